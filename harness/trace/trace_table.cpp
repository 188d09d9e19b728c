#include "trace/trace_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"
#include "trace/trace_header.hpp"

namespace invar2d::harness {
TraceTable::TraceTable(const std::string& path, const TraceFormat& format)
    : format_(format),
      table_(
          path,
          [&](std::span<const std::string> headings) { return trace_header_fit(headings, format); },
          "step,id,mass,x,y,vx,vy"),
      columns_(read_trace_header(table_.headings(), format, {path, table_.line()})) {
  positions_.fill(no_position);
  std::size_t least_cells = 0;
  for (std::size_t k = 0; k < columns_.meanings.size(); ++k) {
    if (const std::optional<Column> column = columns_.meanings[k]) {
      positions_[index_of(*column)] = k;
      unproven_[index_of(*column)] = may_be_foreign(*column, format);
      least_cells = is_required(*column, format) ? k + 1 : least_cells;
    }
  }
  // The mass comes first, as it tells whether the others may be empty.
  std::vector<std::size_t> numeric{position(Column::step)};
  for (std::size_t k = 0; k < index_of(Column::radius); ++k) {
    if (columns_.present[k]) {
      numbers_.push_back(static_cast<Column>(k));
      numeric.push_back(positions_[k]);
    }
  }
  table_.expect(std::move(numeric), least_cells);
}

bool TraceTable::next(std::uint64_t& step, TraceRow& row) {
  if (!table_.next()) {
    return false;
  }
  step = read_step();
  row.line = table_.line();
  row.id = cell(Column::id);
  if (row.id.empty()) {
    table_.fail("this row has no id");
  }
  return true;
}

void TraceTable::read_values(TraceRow& row) {
  read_event(row);
  row.parent = cell(Column::parent);
  row.is_static = columns_.has(Column::is_static) && read_flag(Column::is_static);
  row.is_asleep = columns_.has(Column::sleeping) && read_flag(Column::sleeping);
  row[Column::mass] = format_.mass.value_or(0);
  for (const Column column : numbers_) {
    if (!table_.read_number(position(column), row[column])) {
      row[column] = absent_number(column, row);
    }
  }
  if (row[Column::mass] < 0 && row.kind == RowKind::state && !row.is_static &&
      format_.use == TraceUse::audit) {
    table_.refuse_cell(position(Column::mass), "mass", "0 or more");
  }
  if (columns_.has(Column::radius)) {
    row[Column::radius] = read_radius(row);
  }
  if (columns_.has(Column::potential)) {
    row[Column::potential] = read_potential();
  }
  if (format_.use == TraceUse::diff_all) {
    keep_cells(row);
  }
}

std::uint64_t TraceTable::read_step() {
  constexpr double largest_exact = 0x1p53;
  const std::string_view text = cell(Column::step);
  std::uint64_t step = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), step);
  if (error == std::errc{} && end == text.data() + text.size()) {
    return step;
  }
  const std::optional<double> number = table_.number(position(Column::step));
  if (!number) {
    table_.refuse_number(position(Column::step), "step");
  }
  if (*number != std::floor(*number) || *number < 0 || *number > largest_exact) {
    table_.refuse_cell(position(Column::step), "step", "a whole number, 0 or more");
  }
  return static_cast<std::uint64_t>(*number);
}

void TraceTable::read_event(TraceRow& row) {
  const std::string_view text = cell(Column::event);
  row.kind = RowKind::state;
  row.is_moved = false;
  if (text.empty() || means_nothing(text)) {
    return;
  }
  if (same_ignoring_case(text, "spawn")) {
    row.kind = RowKind::spawn;
  } else if (same_ignoring_case(text, "remove")) {
    row.kind = RowKind::remove;
  } else {
    columns_.has_other_events = true;
    row.is_moved = same_ignoring_case(text, "move");
    if (!row.is_moved) {
      reject(Column::event, "move, spawn, remove or empty");
    }
  }
}

/// What stands for a cell that is no number.
double TraceTable::absent_number(Column column, const TraceRow& row) {
  const bool is_empty = means_nothing(cell(column));
  const bool is_position = column == Column::x || column == Column::y;
  if (is_empty && (is_zero_if_empty(column) || (!is_position && row.is_immovable()))) {
    return 0;
  }
  // Not all that a game logs has a place or a mass, and a diff needs none.
  if (format_.use == TraceUse::diff_all || (format_.use == TraceUse::diff && is_empty)) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  table_.refuse_number(position(column), name_of(column));
}

bool TraceTable::read_flag(Column column) {
  const std::string_view text = cell(column);
  const bool is_true = same_ignoring_case(text, "true");
  std::optional<double> number = is_true ? 1 : 0;
  if (!is_true && !same_ignoring_case(text, "false")) {
    number = parse_number(text, true);
  }
  // Some logs count the steps of a sleep.
  if (number && (*number == 0 || *number == 1 || (column == Column::sleeping && *number > 0))) {
    unproven_[index_of(column)] = false;
    return *number != 0;
  }
  reject(column, "true, false, 1 or 0");
  return false;
}

double TraceTable::read_potential() {
  if (const std::optional<double> number = table_.number(position(Column::potential))) {
    unproven_[index_of(Column::potential)] = false;
    return *number;
  }
  reject(Column::potential, "a number");
  return 0;
}

double TraceTable::read_radius(const TraceRow& row) {
  const bool moves = !row.is_static && row[Column::mass] > 0 && std::isfinite(row[Column::mass]);
  const std::optional<double> number = table_.number(position(Column::radius));
  const bool is_endless = number && !std::isfinite(*number);
  const bool is_valid = number && (is_endless ? !moves : *number >= 0);
  const double radius = is_valid && !is_endless ? *number : 0;
  if (radius == 0 && format_.needs_radius && moves && row.kind == RowKind::state) {
    table_.refuse_cell(
        position(Column::radius), "the radius of " + in_quotes(row.id),
        "a finite number above 0: --laws all needs it of each body that is not static");
  }
  if (is_valid) {
    unproven_[index_of(Column::radius)] = false;
  } else if (unproven_[index_of(Column::radius)] || !may_be_foreign(Column::radius, format_)) {
    // Otherwise it is only for the page, and a log may say anything of a body that is not round.
    reject(Column::radius, "a finite number, 0 or more");
  }
  return radius;
}

/// For a cell of an optional column that is not `wanted`. It may be empty, and a diff compares
/// such a cell as text or not at all. If it is the first with a value, the column is not ours.
void TraceTable::reject(Column column, std::string_view wanted) {
  if (format_.use != TraceUse::audit || means_nothing(cell(column))) {
    return;
  }
  if (unproven_[index_of(column)]) {
    columns_.present.reset(index_of(column));
    columns_.meanings[position(column)].reset();
    columns_.unknown.push_back(columns_.headings[position(column)]);
  } else {
    const bool is_needed = column == Column::radius && format_.needs_radius;
    table_.refuse_cell(
        position(column), name_of(column),
        is_needed ? std::string(wanted)
                  : fmt::format("{}; if the column means something else, add --columns {}=", wanted,
                                name_of(column)));
  }
}

void TraceTable::keep_cells(TraceRow& row) const {
  row.cells.resize(columns_.headings.size());
  for (std::size_t k = 0; k < row.cells.size(); ++k) {
    std::string& text = row.cells[k] = table_.cell(k);
    const std::size_t comma = text.find(',');
    if (comma != std::string::npos && table_.takes_decimal_commas() && parse_number(text, true)) {
      text[comma] = '.';
    }
  }
}

}  // namespace invar2d::harness
