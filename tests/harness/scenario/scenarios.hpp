#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "scenario/scenario.hpp"
#include "support/input_errors.hpp"

namespace invar2d::harness {

inline Scenario parsed(const std::string& text, const Overrides& overrides = {}) {
  return parse_scenario(text, "s.json", overrides);
}

/// The message with which loading or building fails.
inline std::string refusal(const std::string& text, const Overrides& overrides = {}) {
  return test::refusal_of([&] { return build_world(parsed(text, overrides)); });
}

inline std::uint64_t hash_after(const Scenario& scenario, int steps) {
  World world = build_world(scenario).world;
  for (int step = 0; step < steps; ++step) {
    world.step();
  }
  return world.hash();
}

}  // namespace invar2d::harness
