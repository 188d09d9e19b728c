#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "diff/divergence.hpp"
#include "trace/trace.hpp"

// Which column of one trace is held against which of the other, and when two cells are the same.

namespace invar2d::harness {

struct ColumnPair {
  std::string name;                      ///< ours, or else the log's heading
  std::optional<Column> meaning;         ///< if it has one in both traces
  std::array<std::size_t, 2> positions;  ///< `no_position` in a trace that lacks it
  bool is_named = true;                  ///< false if its heading is empty

  [[nodiscard]] bool is_in_both() const;
  /// A number of the motion or of the outside impulses, which both traces have.
  [[nodiscard]] bool is_motion() const;
};

/// Every column of either trace, but for step and id.
[[nodiscard]] std::vector<ColumnPair> pair_columns(const TraceColumns& a, const TraceColumns& b);

[[nodiscard]] bool are_within(double a, double b, double tolerance);
/// The two values, if they differ. The rows have their `cells`; one that a trace lacks is empty.
[[nodiscard]] std::optional<std::array<FieldValue, 2>> differing_cells(const ColumnPair& column,
                                                                       const TraceRow& a,
                                                                       const TraceRow& b,
                                                                       double tolerance);

}  // namespace invar2d::harness
