#pragma once

#include <functional>
#include <invar2d/world.hpp>
#include <set>
#include <string>

#include "scenario/scenario.hpp"

namespace invar2d::harness {

/// The names that a scenario lists or spawns, and those that its world has now.
struct RollCall {
  using Names = std::set<std::string, std::less<>>;

  RollCall(const Scenario& scenario, const World& world);

  Names repeating;  ///< of what a trigger spawns, whose copies are numbered
  Names bodies;     ///< of the scenario; `World::find` knows the rest
  Names groups;
  Names parts;
};

}  // namespace invar2d::harness
