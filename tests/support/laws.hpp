#pragma once

#include <gtest/gtest.h>

#include <string>

#include "support/worlds.hpp"

namespace invar2d::test {

inline WorldOptions judged(LawMode mode = LawMode::all) { return {.laws = mode}; }

/// The names of the laws that a world has broken so far, with spaces between.
inline std::string broken_laws(const World& world) {
  const LawValues values = world.ledger().laws;
  std::string names;
  for (std::size_t k = 0; k < law_names.size(); ++k) {
    if (!(values.values[k] <= law_limits.values[k])) {
      names.append(names.empty() ? "" : " ").append(law_names[k]);
    }
  }
  return names;
}

/// What the last step did against a law, in words; or nothing.
inline std::string breach_in_last_step(const World& world) {
  for (std::size_t k = 0; k < law_names.size(); ++k) {
    const LawFinding finding = world.law_finding(static_cast<Law>(k));
    if (!(finding.value <= law_limits.values[k])) {
      return "step " + std::to_string(world.steps()) + ", " + std::to_string(finding.value) + ": " +
             finding.cause;
    }
  }
  return {};
}

/// Stops after the first step that breaks a law.
inline std::string first_broken_laws(World& world, int steps) {
  if (world.steps() == 0) {
    world.open_books();
  }
  for (int step = 0; step < steps && broken_laws(world).empty(); ++step) {
    world.step();
  }
  return broken_laws(world);
}

inline BodyDef named(const char* name, BodyDef def) {
  def.name = name;
  return def;
}

inline BodyDef kinematic(BodyDef def) {
  def.type = BodyType::kinematic;
  return def;
}

}  // namespace invar2d::test
