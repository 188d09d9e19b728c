#pragma once

#include <cstdint>

#include "scenario/scenario.hpp"

namespace invar2d::fuzz {

inline constexpr std::uint64_t most_steps = 10;

/// A sound file may ask for hours of work, which is no finding.
inline bool is_small(const harness::Scenario& scenario) {
  std::uint64_t bodies = scenario.bodies.size();
  for (const harness::Population& population : scenario.populations) {
    bodies += population.count;
  }
  return bodies <= 40 && scenario.solid_tiles <= 10'000;
}

}  // namespace invar2d::fuzz
