#include "diff/compared_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/numbers.hpp"
#include "io/table_reader.hpp"
#include "io/text.hpp"

namespace invar2d::harness {
namespace {

/// For each column of `a`, its position in `b`. The closer likeness counts first.
std::vector<std::size_t> twin_positions(const TraceColumns& a, const TraceColumns& b) {
  std::vector<std::size_t> twins(a.headings.size(), no_position);
  std::vector<bool> taken(b.headings.size());
  const auto pair_by = [&](const auto& are_alike) {
    for (std::size_t i = 0; i < twins.size(); ++i) {
      for (std::size_t k = 0; k < taken.size() && twins[i] == no_position; ++k) {
        if (!taken[k] && are_alike(i, k)) {
          twins[i] = k;
          taken[k] = true;
        }
      }
    }
  };
  pair_by([&](std::size_t i, std::size_t k) {
    return a.meanings[i] && a.meanings[i] == b.meanings[k];
  });
  pair_by([&](std::size_t i, std::size_t k) { return a.headings[i] == b.headings[k]; });
  pair_by([&](std::size_t i, std::size_t k) {
    return heading_key(a.headings[i]) == heading_key(b.headings[k]);
  });
  return twins;
}

/// A hash or a generator's state, of which a double would drop the last digits.
bool is_long_integer(std::string_view text) {
  constexpr std::size_t exact_digits = 15;
  text.remove_prefix(text.starts_with('-') ? 1 : 0);
  return text.size() > exact_digits &&
         text.find_first_not_of("0123456789") == std::string_view::npos;
}

FieldValue cell_value(std::string_view text, std::optional<Column> meaning) {
  const bool is_flag = meaning == Column::is_static || meaning == Column::sleeping;
  if (meaning && means_nothing(text)) {
    return is_flag || is_zero_if_empty(*meaning) ? FieldValue(0.0) : FieldValue("");
  }
  if (is_flag && (same_ignoring_case(text, "true") || same_ignoring_case(text, "false"))) {
    return same_ignoring_case(text, "true") ? 1.0 : 0.0;
  }
  for (const std::optional<double> number : {parse_number(text), parse_non_finite(text)}) {
    if (number) {
      return *number;
    }
  }
  return meaning == Column::event ? lower_case(text) : std::string(text);
}

}  // namespace

bool ColumnPair::is_in_both() const {
  return positions[0] != no_position && positions[1] != no_position;
}

/// The gross columns are scales for the audit, and no part of the state.
bool ColumnPair::is_motion() const { return meaning && *meaning < Column::j_gross; }

std::vector<ColumnPair> pair_columns(const TraceColumns& a, const TraceColumns& b) {
  std::vector<ColumnPair> pairs;
  const auto add = [&](const TraceColumns& trace, std::size_t at, std::size_t in_a,
                       std::size_t in_b) {
    const std::optional<Column> meaning = trace.meanings[at];
    if (meaning == Column::step || meaning == Column::id) {
      return;
    }
    ColumnPair pair{
        meaning ? std::string(name_of(*meaning)) : trace.headings[at], {}, {in_a, in_b}};
    if (pair.is_in_both() && meaning == b.meanings[in_b]) {
      pair.meaning = meaning;
    }
    if (pair.name.empty()) {
      pair.name = fmt::format("column {}", at + 1);
      pair.is_named = false;
    }
    pairs.push_back(pair);
  };
  const std::vector<std::size_t> twins = twin_positions(a, b);
  for (std::size_t k = 0; k < twins.size(); ++k) {
    add(a, k, k, twins[k]);
  }
  for (std::size_t k = 0; k < b.headings.size(); ++k) {
    if (std::ranges::count(twins, k) == 0) {
      add(b, k, no_position, k);
    }
  }
  std::ranges::stable_sort(pairs, {}, [](const ColumnPair& pair) {
    return pair.is_motion() ? index_of(*pair.meaning) : column_names.size();
  });
  return pairs;
}

bool are_within(double a, double b, double tolerance) {
  return a == b || std::abs(a - b) <= tolerance || (std::isnan(a) && std::isnan(b));
}

std::optional<std::array<FieldValue, 2>> differing_cells(const ColumnPair& column,
                                                         const TraceRow& a, const TraceRow& b,
                                                         double tolerance) {
  const auto cell = [](const TraceRow& row, std::size_t position) {
    return position == no_position ? std::string_view() : row.cells[position];
  };
  const std::array texts{cell(a, column.positions[0]), cell(b, column.positions[1])};
  if (texts[0] == texts[1]) {
    return std::nullopt;
  }
  if (!column.is_motion() && std::ranges::all_of(texts, is_long_integer)) {
    return {{std::string(texts[0]), std::string(texts[1])}};
  }
  std::array values{cell_value(texts[0], column.meaning), cell_value(texts[1], column.meaning)};
  const double* const number_a = std::get_if<double>(&values[0]);
  const double* const number_b = std::get_if<double>(&values[1]);
  const bool same = number_a != nullptr && number_b != nullptr
                        ? are_within(*number_a, *number_b, tolerance)
                        : values[0] == values[1];
  return same ? std::nullopt : std::optional(std::move(values));
}

}  // namespace invar2d::harness
