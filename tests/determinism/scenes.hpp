#pragma once

#include <invar2d/world.hpp>
#include <string>
#include <vector>

namespace invar2d::determinism {

struct Scene {
  std::string name;
  WorldDef def;
  void (*fill)(World&, Random&) = nullptr;
  int steps = 120;
  bool too_large_for_brute = false;
  void (*steer)(World&, int step) = nullptr;  ///< before each step
};

/// Between them, these use every feature of the core.
std::vector<Scene> scenes();

/// The one with the shapes, joints and controls of games.
Scene playground();

}  // namespace invar2d::determinism
