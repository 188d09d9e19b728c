#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// A trace is a table with a row for each body and step. docs/traces.md describes it.

namespace invar2d::harness {

/// The columns that hold numbers come first.
enum class Column : std::uint8_t {
  mass,
  inertia,
  x,
  y,
  angle,
  vx,
  vy,
  spin,
  jx,
  jy,
  jl,
  work,
  // The sums of the magnitudes that went into j, jl and work. Where impulses cancel, as on a body
  // at rest, these give the scale of the rounding that is left.
  j_gross,
  jl_gross,
  work_gross,
  radius,
  potential,
  step,
  id,
  event,
  parent,
  is_static,
  sleeping,
};

/// Indexed by `Column`.
inline constexpr std::array<std::string_view, 23> column_names{
    "mass",      "inertia", "x",  "y",     "angle",   "vx",       "vy",         "spin",
    "jx",        "jy",      "jl", "work",  "j_gross", "jl_gross", "work_gross", "radius",
    "potential", "step",    "id", "event", "parent",  "static",   "sleeping"};

[[nodiscard]] constexpr std::size_t index_of(Column column) {
  return static_cast<std::size_t>(column);
}

[[nodiscard]] constexpr std::string_view name_of(Column column) {
  return column_names[index_of(column)];
}

inline constexpr std::size_t number_columns = index_of(Column::step);

/// An empty cell of these columns of numbers is 0.
[[nodiscard]] constexpr bool is_zero_if_empty(Column column) {
  return column == Column::angle || (column >= Column::jx && column < Column::step);
}

/// What the header of a trace says.
struct TraceColumns {
  std::bitset<column_names.size()> present;
  std::bitset<column_names.size()> renamed;  ///< found under a heading that the format gave
  std::vector<std::string> unknown;
  // These two are in the order of the file.
  std::vector<std::string> headings;
  std::vector<std::optional<Column>> meanings;
  bool has_other_events = false;  ///< than spawn and remove, in the rows so far

  [[nodiscard]] bool has(Column column) const { return present[index_of(column)]; }
};

enum class RowKind : std::uint8_t { state, spawn, remove };

struct TraceRow {
  RowKind kind = RowKind::state;
  bool is_static = false;
  bool is_asleep = false;
  bool is_moved = false;  ///< the game put it here on purpose
  std::string id;
  std::string parent;
  std::array<double, number_columns> numbers{};  ///< 0 where the trace says nothing
  std::size_t line = 0;
  std::vector<std::string> cells;  ///< the whole row, for `TraceUse::diff_all` alone

  [[nodiscard]] double operator[](Column column) const { return numbers[index_of(column)]; }
  double& operator[](Column column) { return numbers[index_of(column)]; }
  [[nodiscard]] bool is_immovable() const {
    return is_static || (*this)[Column::mass] == std::numeric_limits<double>::infinity();
  }
};

/// The rows of one step. No two states have the same id.
struct TraceStep {
  std::uint64_t step = 0;
  std::size_t line = 0;  ///< of its first row
  std::vector<TraceRow> states;
  std::vector<TraceRow> events;
};

/// A diff needs only `step` and `id`, and each of its two logs may lack a heading of the format.
enum class TraceUse : std::uint8_t { audit, diff, diff_all };

/// How to read a log that was not written for us.
struct TraceFormat {
  std::vector<std::pair<Column, std::string>> headings;  ///< the log's own; empty if it has none
  std::optional<double> mass;        ///< of every body, if it has no such column
  std::vector<std::string> ignored;  ///< globs of the ids to leave out
  bool needs_radius = false;         ///< on every row that is not static
  TraceUse use = TraceUse::audit;
};

}  // namespace invar2d::harness
