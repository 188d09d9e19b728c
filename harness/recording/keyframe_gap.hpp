#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "recording/recording.hpp"

namespace invar2d::harness {

/// How far the state of a replay is from a keyframe.
struct KeyframeGap {
  std::uint64_t step = 0;
  bool readable = true;
  std::size_t bodies = 0;              ///< that differ at all
  double position = 0;                 ///< the greatest distance of a body that both have
  double velocity = 0;                 ///< the greatest difference of a coordinate
  std::string farthest;                ///< the body at that distance
  std::vector<std::string> unmatched;  ///< the bodies that only one of the two has
  double turn = 0;  ///< the farthest that a difference in angle alone moves a point of a body
  std::string most_turned;
};

/// With the world's values first. Nothing if the keyframe cannot be read.
[[nodiscard]] std::optional<std::vector<Difference>> differences_from(const Keyframe& keyframe,
                                                                      const World& world);
[[nodiscard]] KeyframeGap measure_gap(const Keyframe& keyframe, const World& world);

}  // namespace invar2d::harness
