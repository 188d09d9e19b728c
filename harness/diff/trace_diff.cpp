#include "diff/trace_diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "diff/compared_columns.hpp"
#include "io/errors.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"

namespace invar2d::harness {
namespace {

struct RowComparison {
  std::vector<ColumnPair> columns;
  bool by_cells = false;
  double tolerance = 0;
};

void compare_rows(const TraceRow& a, const TraceRow& b, const RowComparison& how,
                  std::vector<FieldDifference>& differences) {
  constexpr std::array<const char*, 3> prefixes{"", "spawn.", "remove."};
  const char* const prefix = prefixes[static_cast<std::size_t>(a.kind)];
  for (const ColumnPair& column : how.columns) {
    if (how.by_cells) {
      if (const auto values = differing_cells(column, a, b, how.tolerance)) {
        differences.push_back({a.id, prefix + column.name, (*values)[0], (*values)[1]});
      }
    } else if (!are_within(a[*column.meaning], b[*column.meaning], how.tolerance)) {
      differences.push_back({a.id, prefix + column.name, a[*column.meaning], b[*column.meaning]});
    }
  }
}

void compare_lists(const std::vector<TraceRow>& a, const std::vector<TraceRow>& b,
                   const RowComparison& how, std::vector<FieldDifference>& differences) {
  const auto same_key = [](const TraceRow& one, const TraceRow& other) {
    return one.kind == other.kind && one.id == other.id;
  };
  if (std::ranges::equal(a, b, same_key)) {
    for (std::size_t k = 0; k < a.size(); ++k) {
      compare_rows(a[k], b[k], how, differences);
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
      compare_rows(*rows[0][k], *rows[1][k], how, differences);
    }
  }
}

struct TraceSide {
  const std::string& path;
  TraceReader reader;
  TraceStep step;
  bool has_step = false;

  void advance() { has_step = reader.next(step); }
};

std::optional<Divergence> diff_pass(TraceSide& a, TraceSide& b, const RowComparison& how) {
  a.advance();
  b.advance();
  for (bool is_first = true; a.has_step || b.has_step;) {
    Divergence found{a.step.step,
                     is_first ? Divergence::Cause::scenario : Divergence::Cause::physics};
    if (!a.has_step || !b.has_step || a.step.step != b.step.step) {
      const bool a_has_it = !b.has_step || (a.has_step && a.step.step < b.step.step);
      TraceSide& having = a_has_it ? a : b;
      TraceSide& lacking = a_has_it ? b : a;
      if (having.step.states.empty() && having.step.events.empty()) {  // all are ignored
        having.advance();
        continue;
      }
      found.step = having.step.step;
      found.cause = Divergence::Cause::scenario;
      found.note = fmt::format("{} {} step {}", lacking.path,
                               lacking.has_step ? "has no" : "ends before", found.step);
      lacking.step = {};
    }
    compare_lists(a.step.states, b.step.states, how, found.differences);
    compare_lists(a.step.events, b.step.events, how, found.differences);
    if (!found.differences.empty()) {
      return found;
    }
    is_first = false;
    a.advance();
    b.advance();
  }
  return std::nullopt;
}

void require_own_headings(const TraceColumns& a, const TraceColumns& b, const TraceFormat& format) {
  for (const auto& [column, heading] : format.headings) {
    if (!heading.empty() && !(a.renamed | b.renamed)[index_of(column)]) {
      throw InputError(fmt::format("--columns takes {} from {}, which is in neither header{}",
                                   name_of(column), in_quotes(heading),
                                   suggestion(heading, a.headings)));
    }
  }
}

/// Spawn and remove rows are always counted, so `event` is left out only if it says more.
std::vector<std::string> left_out_columns(const TraceColumns& a, const TraceColumns& b) {
  std::vector<std::string> names;
  const bool events_say_more = a.has_other_events || b.has_other_events;
  for (const ColumnPair& column : pair_columns(a, b)) {
    const bool is_in_a = column.positions[0] != no_position;
    const TraceColumns& trace = is_in_a ? a : b;
    const std::size_t position = column.positions[is_in_a ? 0 : 1];
    if (column.is_named && !column.is_motion() &&
        (trace.meanings[position] != Column::event || events_say_more)) {
      names.push_back(trace.headings[position]);
    }
  }
  return names;
}

std::vector<std::string> diff_warnings(const TraceSide& a, const TraceSide& b, bool by_cells) {
  std::vector<std::string> warnings;
  for (const ColumnPair& column : pair_columns(a.reader.columns(), b.reader.columns())) {
    if (column.is_named && !column.is_in_both() && (by_cells || column.name != "event")) {
      warnings.push_back(fmt::format("only {} has the column {}, so it is {}",
                                     (column.positions[0] != no_position ? a : b).path,
                                     in_quotes(column.name),
                                     by_cells ? "compared with empty cells" : "not compared"));
    }
  }
  for (const std::string& glob : a.reader.unused_globs()) {
    if (std::ranges::count(b.reader.unused_globs(), glob) != 0) {
      warnings.push_back(fmt::format("--ignore {} matches no body", in_quotes(glob)));
    }
  }
  return warnings;
}

}  // namespace

DiffResult diff_traces(const std::string& a, const std::string& b,
                       const TraceDiffOptions& options) {
  std::array sides{TraceSide{a, TraceReader(a, options.window, options.format)},
                   TraceSide{b, TraceReader(b, options.window, options.format)}};
  const auto columns = [&](std::size_t side) { return sides[side].reader.columns(); };
  require_own_headings(columns(0), columns(1), options.format);
  RowComparison how{pair_columns(columns(0), columns(1)), options.format.use == TraceUse::diff_all,
                    options.tolerance};
  std::erase_if(how.columns,
                [&](const ColumnPair& column) { return !how.by_cells && !column.is_motion(); });

  DiffResult result{.files = {a, b},
                    .divergence = diff_pass(sides[0], sides[1], how),
                    .tolerance = options.tolerance};
  // A later rollback may yet void the rows that differ.
  const std::array voided{sides[0].reader.start_over(), sides[1].reader.start_over()};
  if (voided[0] || voided[1]) {
    for (std::size_t k = 0; k < sides.size(); ++k) {
      if (!voided[k]) {
        sides[k].reader.rewind();
      }
    }
    result.divergence = diff_pass(sides[0], sides[1], how);
  }
  if (!how.by_cells) {
    result.not_compared = left_out_columns(columns(0), columns(1));
  }
  if (how.columns.empty() && !result.not_compared.empty()) {
    throw InputError(
        "the traces share none of mass, x, y, vx, vy and the like, so no column would be compared; "
        "add --compare all, or name those columns with --columns");
  }
  result.lacks_columns = !how.by_cells && std::ranges::any_of(how.columns, [](const auto& column) {
    return column.is_named && !column.is_in_both();
  });
  result.warnings = diff_warnings(sides[0], sides[1], how.by_cells);
  return result;
}

}  // namespace invar2d::harness
