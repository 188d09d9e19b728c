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
};

/// Between them, these use every feature of the core.
std::vector<Scene> scenes();

}  // namespace invar2d::determinism
