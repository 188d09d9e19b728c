#include "trace/trace_header.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "trace/column_guesses.hpp"

namespace invar2d::harness {
namespace {

/// In the order of a usual header.
constexpr std::array needed_for_motion{Column::step, Column::id, Column::mass, Column::x,
                                       Column::y,    Column::vx, Column::vy};

const std::string* own_heading(Column column, const TraceFormat& format) {
  const auto found = std::ranges::find_if(format.headings,
                                          [&](const auto& named) { return named.first == column; });
  return found == format.headings.end() ? nullptr : &found->second;
}

/// Those that are spelled just so come first, as "pos[0]" and "pos[1]" have one key.
std::vector<std::size_t> positions_headed(std::string_view wanted,
                                          std::span<const std::string> headings) {
  const std::string key = heading_key(wanted);
  std::array<std::vector<std::size_t>, 3> found;
  for (std::size_t k = 0; k < headings.size(); ++k) {
    if (same_ignoring_case(headings[k], wanted)) {
      found[headings[k] == wanted ? 0 : 1].push_back(k);
    } else if (!key.empty() && heading_key(headings[k]) == key) {
      found[2].push_back(k);
    }
  }
  return found[!found[0].empty() ? 0 : !found[1].empty() ? 1 : 2];
}

struct HeaderMatch {
  TraceColumns columns;
  std::string fault;  ///< the first, other than a column that is missing

  void note(std::string cause) { fault = fault.empty() ? std::move(cause) : fault; }
  void take(Column column, std::size_t position) {
    columns.present.set(index_of(column));
    columns.meanings[position] = column;
  }
};

void match_own_headings(const TraceFormat& format, HeaderMatch& match) {
  const std::vector<std::string>& headings = match.columns.headings;
  for (const auto& [column, heading] : format.headings) {
    if (heading.empty()) {
      continue;
    }
    const std::vector<std::size_t> found = positions_headed(heading, headings);
    const std::string given =
        fmt::format("--columns takes {} from {}", name_of(column), in_quotes(heading));
    if (found.empty()) {
      if (format.use == TraceUse::audit) {
        match.note(given + ", which is not in the header" + suggestion(heading, headings));
      }
    } else if (found.size() > 1) {
      match.note(fmt::format("{}, which fits both {} and {} in the header", given,
                             in_quotes(headings[found[0]]), in_quotes(headings[found[1]])));
    } else if (const std::optional<Column> other = match.columns.meanings[found[0]]) {
      match.note(
          fmt::format("{}, and {} too; a heading can be only one column", given, name_of(*other)));
    } else {
      match.take(column, found[0]);
      match.columns.renamed.set(index_of(column));
    }
  }
}

void match_our_headings(const TraceFormat& format, HeaderMatch& match) {
  TraceColumns& columns = match.columns;
  std::array<std::vector<std::size_t>, column_names.size()> found;
  for (std::size_t k = 0; k < columns.headings.size(); ++k) {
    const std::optional<Column> column = column_named(columns.headings[k]);
    if (column && !columns.meanings[k]) {
      found[index_of(*column)].push_back(k);
    }
  }
  for (std::size_t k = 0; k < found.size(); ++k) {
    const auto column = static_cast<Column>(k);
    const std::string* const own = own_heading(column, format);
    if (found[k].empty() || columns.has(column) || (own != nullptr && own->empty()) ||
        (found[k].size() > 1 && may_be_foreign(column, format))) {
      continue;
    }
    match.take(column, found[k][0]);
    if (found[k].size() > 1) {
      const std::string& first = columns.headings[found[k][0]];
      match.note(fmt::format("the header has the column \"{}\" twice{}", name_of(column),
                             first == columns.headings[found[k][1]]
                                 ? ""
                                 : "; choose one, as in --columns " +
                                       shell_word(fmt::format("{}={}", name_of(column), first))));
    }
  }
}

HeaderMatch match_header(std::span<const std::string> headings, const TraceFormat& format) {
  HeaderMatch match;
  match.columns.headings.assign(headings.begin(), headings.end());
  match.columns.meanings.resize(headings.size());
  match_own_headings(format, match);
  match_our_headings(format, match);
  for (std::size_t k = 0; k < headings.size(); ++k) {
    if (!match.columns.meanings[k] && !headings[k].empty()) {
      match.columns.unknown.push_back(headings[k]);
    }
  }
  return match;
}

std::vector<Column> missing_columns(const TraceColumns& columns, const TraceFormat& format) {
  std::vector<Column> missing;
  for (const Column column : needed_for_motion) {
    if (is_required(column, format) && !columns.has(column)) {
      missing.push_back(column);
    }
  }
  if (format.use == TraceUse::audit && columns.has(Column::inertia) != columns.has(Column::spin)) {
    missing.push_back(columns.has(Column::spin) ? Column::inertia : Column::spin);
  }
  if (format.needs_radius && !columns.has(Column::radius)) {
    missing.push_back(Column::radius);
  }
  return missing;
}

std::string header_refusal(const TraceColumns& columns, const TraceFormat& format,
                           const std::vector<Column>& missing) {
  const auto lacks = [&](Column column) { return std::ranges::count(missing, column) != 0; };
  std::vector<std::string> names;
  names.reserve(missing.size());
  for (const Column column : missing) {
    names.push_back(in_quotes(name_of(column)));
  }
  std::string text =
      fmt::format("the header has no column{} {}", names.size() > 1 ? "s" : "", word_list(names));
  if (lacks(Column::inertia) || lacks(Column::spin)) {
    text += "; give both inertia and spin, or neither";
  }
  if (lacks(Column::radius)) {
    text += "; --laws all needs each body's radius";
  }
  const FlagGuess guess = guess_flags(columns, format, missing);
  text += "; try " + guess.flags;
  if (guess.has_blanks) {
    constexpr std::size_t most_headings = 24;
    names.clear();
    for (std::size_t k = 0; k < std::min(columns.unknown.size(), most_headings); ++k) {
      names.push_back(in_quotes(columns.unknown[k]));
    }
    text += names.empty() ? " once the log has such a column"
                          : " with the log's own HEADING; it also has " + word_list(names);
  }
  return text;
}

}  // namespace

bool is_required(Column column, const TraceFormat& format) {
  if (format.use != TraceUse::audit) {
    return column == Column::step || column == Column::id;
  }
  return std::ranges::count(needed_for_motion, column) != 0 &&
         !(column == Column::mass && format.mass);
}

bool may_be_foreign(Column column, const TraceFormat& format) {
  return own_heading(column, format) == nullptr && !format.needs_radius &&
         (column == Column::radius || column == Column::potential || column == Column::is_static ||
          column == Column::sleeping);
}

HeaderFit trace_header_fit(std::span<const std::string> headings, const TraceFormat& format) {
  const TraceColumns columns = match_header(headings, format).columns;
  const auto is_there = [&](Column column) {
    return columns.has(column) || !is_required(column, format);
  };
  return {std::ranges::all_of(needed_for_motion, is_there),
          columns.present.count() +
              static_cast<std::size_t>(std::ranges::count_if(columns.unknown, is_usual_heading))};
}

TraceColumns read_trace_header(std::span<const std::string> headings, const TraceFormat& format,
                               const Place& place) {
  const HeaderMatch match = match_header(headings, format);
  if (!match.fault.empty()) {
    throw InputError(place, match.fault);
  }
  if (format.mass && match.columns.has(Column::mass)) {
    throw InputError(place,
                     "--mass is for a log without masses, but this one has a column of them; drop "
                     "the flag, or set the column aside with --columns mass=");
  }
  if (const std::vector<Column> missing = missing_columns(match.columns, format);
      !missing.empty()) {
    throw InputError(place, header_refusal(match.columns, format, missing));
  }
  return match.columns;
}

}  // namespace invar2d::harness
