#pragma once

#include <cstdint>

#include "scenario/scenario.hpp"

namespace invar2d::harness {

/// The scenario with `bodies` members in its populations, at the same density, and without its
/// checks. The world and the regions stretch about the origin, and listed bodies move with them
/// unless there are joints. A scenario without a population is an `InputError`.
[[nodiscard]] Scenario scaled_scenario(const Scenario& scenario, std::uint64_t bodies);

}  // namespace invar2d::harness
