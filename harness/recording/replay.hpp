#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "recording/recording.hpp"

namespace invar2d::harness {

/// How far the state of a replay is from a keyframe.
struct KeyframeGap {
  std::uint64_t step = 0;
  bool readable = true;
  std::size_t bodies = 0;  ///< that differ at all
  double position = 0;     ///< the greatest difference of a coordinate
  double velocity = 0;
  std::string farthest;  ///< the body with that position
};

struct Replay {
  RunReport report;                       ///< with the check "diverged"
  std::optional<std::uint64_t> diverged;  ///< the first step that came out differently
  /// At each keyframe from there on; at all of them for another physics revision.
  std::vector<KeyframeGap> gaps;
  /// Why a run that had diverged could not go on. The observers then got no `end`.
  std::string stopped_by;
};

/// Runs `spec`, which comes from `recorded_run`, and verifies every step. It begins at the last
/// keyframe before `spec.observe_from`, unless `from_the_start` or the physics revision forbids.
[[nodiscard]] Replay replay(const Recording& recording, RunSpec spec,
                            std::span<Observer* const> observers = {}, bool from_the_start = false);

}  // namespace invar2d::harness
