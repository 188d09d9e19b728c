#pragma once

#include <vector>

#include "scenario/placement/obstacles.hpp"
#include "scenario/scenario.hpp"

// Whether populations fit. To find that out by placing them takes time and memory in proportion to
// their size, so large ones are judged beforehand.

namespace invar2d::harness {

/// Refuses populations that cover more than their regions can hold.
void check_room(const std::vector<Population>& populations);

/// The same for the room that the obstacles leave. Where that depends on how well their shapes
/// pack, gives a small scenario that is as crowded, to be placed first.
[[nodiscard]] std::vector<Scenario> check_free_room(const Scenario& scenario, Obstacles& obstacles);

[[noreturn]] void refuse_as_jammed(const Population& population);

}  // namespace invar2d::harness
