#pragma once

#include <string>

#include "diff/divergence.hpp"
#include "trace/trace_reader.hpp"

namespace invar2d::harness {

struct TraceDiffOptions {
  /// Its `use` chooses the columns: all, or those of the motion and the outside impulses.
  TraceFormat format{.use = TraceUse::diff};
  double tolerance = 0;  ///< absolute
  RollbackWindow window;
};

/// The order of rows and columns means nothing, and two NaNs are the same. The divergence's `step`
/// is that of the first rows that differ. A difference's `field` is a column; "spawn.mass" and the
/// like for an event; or "exists", "spawn" or "remove", which count rows.
[[nodiscard]] DiffResult diff_traces(const std::string& a, const std::string& b,
                                     const TraceDiffOptions& options = {});

}  // namespace invar2d::harness
