#include "diff/trace_diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/quoting.hpp"

namespace invar2d::harness {
namespace {

/// The gross columns are scales for the audit, and no part of the state.
std::vector<Column> compared_columns(const TraceColumns& a, const TraceColumns& b) {
  std::vector<Column> columns;
  for (std::size_t k = 0; k < index_of(Column::j_gross); ++k) {
    if (a.present[k] && b.present[k]) {
      columns.push_back(static_cast<Column>(k));
    }
  }
  return columns;
}

void compare_rows(const TraceRow& a, const TraceRow& b, const std::vector<Column>& columns,
                  std::vector<Difference>& differences) {
  constexpr std::array<std::string_view, 3> prefixes{"", "spawn.", "remove."};
  for (const Column column : columns) {
    if (a[column] != b[column] && !(std::isnan(a[column]) && std::isnan(b[column]))) {
      differences.push_back({a.id,
                             fmt::format("{}{}", prefixes[static_cast<std::size_t>(a.kind)],
                                         column_names[index_of(column)]),
                             a[column], b[column]});
    }
  }
}

void compare_lists(const std::vector<TraceRow>& a, const std::vector<TraceRow>& b,
                   const std::vector<Column>& columns, std::vector<Difference>& differences) {
  const auto same_key = [](const TraceRow& one, const TraceRow& other) {
    return one.kind == other.kind && one.id == other.id;
  };
  if (std::ranges::equal(a, b, same_key)) {
    for (std::size_t k = 0; k < a.size(); ++k) {
      compare_rows(a[k], b[k], columns, differences);
    }
    return;
  }
  std::map<std::pair<std::string_view, RowKind>, std::array<std::vector<const TraceRow*>, 2>> sides;
  for (const TraceRow& row : a) {
    sides[{row.id, row.kind}][0].push_back(&row);
  }
  for (const TraceRow& row : b) {
    sides[{row.id, row.kind}][1].push_back(&row);
  }
  constexpr std::array<const char*, 3> counted{"exists", "spawn", "remove"};
  for (const auto& [key, rows] : sides) {
    if (rows[0].size() != rows[1].size()) {
      differences.push_back({std::string(key.first), counted[static_cast<std::size_t>(key.second)],
                             static_cast<double>(rows[0].size()),
                             static_cast<double>(rows[1].size())});
      continue;
    }
    for (std::size_t k = 0; k < rows[0].size(); ++k) {
      compare_rows(*rows[0][k], *rows[1][k], columns, differences);
    }
  }
}

struct TraceSide {
  const std::string& path;
  TraceReader reader;
  TraceStep step;
  bool has_step = false;
};

std::optional<Divergence> diff_pass(TraceSide& a, TraceSide& b) {
  const std::vector<Column> columns = compared_columns(a.reader.columns(), b.reader.columns());
  for (bool is_first = true;; is_first = false) {
    a.has_step = a.reader.next(a.step);
    b.has_step = b.reader.next(b.step);
    if (!a.has_step && !b.has_step) {
      return std::nullopt;
    }
    Divergence found{a.step.step,
                     is_first ? Divergence::Cause::scenario : Divergence::Cause::physics};
    if (!a.has_step || !b.has_step || a.step.step != b.step.step) {
      const bool a_has_it = !b.has_step || (a.has_step && a.step.step < b.step.step);
      TraceSide& lacking = a_has_it ? b : a;
      found.step = (a_has_it ? a : b).step.step;
      found.cause = Divergence::Cause::scenario;
      found.note = fmt::format("{} {} step {}", lacking.path,
                               lacking.has_step ? "has no" : "ends before", found.step);
      lacking.step = {};
    }
    compare_lists(a.step.states, b.step.states, columns, found.differences);
    compare_lists(a.step.events, b.step.events, columns, found.differences);
    if (!found.differences.empty()) {
      return found;
    }
  }
}

void note_columns(const TraceSide& one, const TraceSide& other, std::vector<std::string>& notes) {
  const TraceColumns& columns = one.reader.columns();
  for (std::size_t k = 0; k < index_of(Column::j_gross); ++k) {
    if (columns.present[k] && !other.reader.columns().present[k]) {
      notes.push_back(fmt::format("only {} has the column \"{}\", so it is not compared", one.path,
                                  column_names[k]));
    }
  }
  for (const std::string& name : columns.unknown) {
    const std::string note = fmt::format("the column {} is not compared", in_quotes(name));
    if (std::ranges::find(notes, note) == notes.end()) {
      notes.push_back(note);
    }
  }
}

}  // namespace

TraceDiff diff_traces(const std::string& a, const std::string& b, const RollbackWindow& window) {
  std::array sides{TraceSide{a, TraceReader(a, window)}, TraceSide{b, TraceReader(b, window)}};
  TraceDiff diff{diff_pass(sides[0], sides[1])};
  // A later rollback may yet void the rows that differ.
  const std::array voided{sides[0].reader.start_over(), sides[1].reader.start_over()};
  if (voided[0] || voided[1]) {
    for (std::size_t k = 0; k < sides.size(); ++k) {
      if (!voided[k]) {
        sides[k].reader.rewind();
      }
    }
    diff.divergence = diff_pass(sides[0], sides[1]);
  }
  note_columns(sides[0], sides[1], diff.notes);
  note_columns(sides[1], sides[0], diff.notes);
  return diff;
}

}  // namespace invar2d::harness
