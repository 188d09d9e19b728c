#pragma once

#include <span>
#include <string>

#include "sweep/sweep_result.hpp"

namespace invar2d::harness {

/// Sums up the files of a sweep's shards. What keeps them from being the whole sweep goes into
/// `SweepResult::problems`, and hides nothing of the rest.
[[nodiscard]] SweepResult merge_sweeps(std::span<const std::string> paths);

}  // namespace invar2d::harness
