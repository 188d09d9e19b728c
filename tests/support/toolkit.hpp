#pragma once

#include <gmock/gmock.h>

#include <invar2d/world.hpp>

#include "support/laws.hpp"
#include "support/worlds.hpp"

namespace invar2d::test {

/// Open, with gravity 10 toward −y and the laws on.
inline World downhill(double friction = 0.6, double restitution = 0) {
  return World(rough({.gravity = {0, -10}}, friction, restitution), judged());
}

inline BodyDef shaped(Shape shape, const Vec2& position, const Vec2& velocity = {0, 0}) {
  return {.shape = std::move(shape), .position = position, .velocity = velocity};
}

/// Fixed, and where its own coordinates say.
inline BodyDef scenery(const Shape& shape) { return fixed(shaped(shape, shape.centroid())); }

/// Its top is at y = 0.
inline BodyDef long_floor() { return fixed(box(200, 2, {0, -1})); }

/// Steps a world under the default gates and the laws.
inline void run_lawfully(World& world, int steps) {
  for (int step = 0; step < steps; ++step) {
    run(world, 1);
    ASSERT_EQ(breach_in_last_step(world), "");
  }
}

/// The same, and counts the contact events of a type.
inline int count_events(World& world, int steps, ContactEventType type) {
  int count = 0;
  for (int step = 0; step < steps; ++step) {
    run_lawfully(world, 1);
    count +=
        static_cast<int>(std::ranges::count(world.events().contacts, type, &ContactEvent::type));
  }
  return count;
}

/// The mean contact force on a body in the last step.
inline Vec2 force_on(const World& world, BodyId body) {
  Vec2 sum{0, 0};
  for (const Touch& touch : world.touches()) {
    sum += (touch.b == body ? 1 : touch.a == body ? -1 : 0) * touch.force;
  }
  return sum;
}

inline auto refuses_with(const char* words) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(words));
}

}  // namespace invar2d::test
