#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "session/run.hpp"
#include "sweep/sweep_result.hpp"

namespace invar2d::harness {

struct SweepOptions {
  std::size_t threads = 1;  ///< how many runs go at once
  std::string out;          ///< the sweep file, if any
  /// Called by one thread at a time, before the first run and after each.
  std::function<void(const SweepResult&)> on_progress;
};

/// Runs the plan's shard, or what `options.out` still lacks of it. `variants` has a run for each
/// of the plan's variants, and gives the part of the plan that says what is run.
[[nodiscard]] SweepResult sweep(SweepPlan plan, std::span<const RunSpec> variants,
                                const SweepOptions& options = {});

}  // namespace invar2d::harness
