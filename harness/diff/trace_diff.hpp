#pragma once

#include <optional>
#include <string>
#include <vector>

#include "diff/divergence.hpp"
#include "trace/trace_reader.hpp"

namespace invar2d::harness {

struct TraceDiff {
  /// Its `step` is that of the first rows that differ. A difference's `field` is a column;
  /// "spawn.mass" and the like for an event; or "exists", "spawn" or "remove", which count rows.
  std::optional<Divergence> divergence;
  std::vector<std::string> notes;  ///< on what was not compared
};

/// Compares the numbers exactly, whatever the order of rows and columns. Two NaNs are the same.
[[nodiscard]] TraceDiff diff_traces(const std::string& a, const std::string& b,
                                    const RollbackWindow& window = {});

}  // namespace invar2d::harness
