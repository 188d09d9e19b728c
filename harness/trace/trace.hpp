#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// A trace is a table with a row for each body and step. docs/audit.md describes it.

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
  step,
  id,
  event,
  parent,
};

/// Indexed by `Column`.
inline constexpr std::array<std::string_view, 19> column_names{
    "mass", "inertia", "x",       "y",        "angle",      "vx",   "vy", "spin",  "jx",    "jy",
    "jl",   "work",    "j_gross", "jl_gross", "work_gross", "step", "id", "event", "parent"};

[[nodiscard]] constexpr std::size_t index_of(Column column) {
  return static_cast<std::size_t>(column);
}

inline constexpr std::size_t number_columns = index_of(Column::step);

/// What the header of a trace says.
struct TraceColumns {
  std::bitset<column_names.size()> present;
  std::vector<std::string> unknown;

  [[nodiscard]] bool has(Column column) const { return present[index_of(column)]; }
};

enum class RowKind : std::uint8_t { state, spawn, remove };

struct TraceRow {
  RowKind kind = RowKind::state;
  std::string id;
  std::string parent;
  std::array<double, number_columns> numbers{};  ///< 0 where the trace says nothing
  std::size_t line = 0;

  [[nodiscard]] double operator[](Column column) const { return numbers[index_of(column)]; }
  double& operator[](Column column) { return numbers[index_of(column)]; }
};

/// The rows of one step. No two states have the same id.
struct TraceStep {
  std::uint64_t step = 0;
  std::size_t line = 0;  ///< of its first row
  std::vector<TraceRow> states;
  std::vector<TraceRow> events;
};

}  // namespace invar2d::harness
