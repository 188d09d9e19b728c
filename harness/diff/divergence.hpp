#pragma once

#include <cstdint>
#include <invar2d/snapshot.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "recording/recording.hpp"

namespace invar2d::harness {

/// Where two runs part.
struct Divergence {
  enum class Cause : std::uint8_t { scenario, input, physics };

  std::uint64_t step = 0;  ///< the first that came out differently
  Cause cause = Cause::physics;
  /// In the states right after that step, unless there is a `state_step`.
  std::vector<Difference> differences;
  /// This machine cannot reproduce one of the runs, so the states are those after so many steps.
  std::optional<std::uint64_t> state_step;
  std::string note;
};

/// Nothing if they are the same. One that is cut short is compared as far as it goes. With
/// `laws`, the note tells of those that either run breaks in the step in which they part.
[[nodiscard]] std::optional<Divergence> compare_recordings(const Recording& a, const Recording& b,
                                                           std::span<const GameType> games,
                                                           LawMode laws = LawMode::off);

/// How many doubles lie from one to the other. Nothing if either is not a number.
[[nodiscard]] std::optional<std::uint64_t> ulps_between(double a, double b);

}  // namespace invar2d::harness
