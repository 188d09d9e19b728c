#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <invar2d/world.hpp>
#include <memory>
#include <numbers>
#include <string>
#include <vector>

namespace invar2d::test {

inline BodyDef disc(double radius, const Vec2& position, const Vec2& velocity = {0, 0},
                    std::optional<double> mass = {}) {
  return {.shape = Shape::circle(radius), .position = position, .velocity = velocity, .mass = mass};
}

inline BodyDef box(double width, double height, const Vec2& position, const Vec2& velocity = {0, 0},
                   std::optional<double> mass = {}) {
  return {
      .shape = Shape::box(width, height), .position = position, .velocity = velocity, .mass = mass};
}

inline BodyDef fixed(BodyDef def) {
  def.type = BodyType::fixed;
  return def;
}

inline WorldDef walled(double width, double height, const Vec2& gravity = {0, 0}) {
  return {.boundary = Boundary::walls, .size = {width, height}, .gravity = gravity};
}

inline WorldDef rough(WorldDef def, double friction = 0.6, double restitution = 0) {
  def.friction = friction;
  def.restitution = restitution;
  return def;
}

inline double worst(const RelativeErrors& errors) {
  const double sum = errors.mass + errors.momentum + errors.angular_momentum + errors.energy;
  return std::isnan(sum)
             ? sum
             : std::max({errors.mass, errors.momentum, errors.angular_momentum, errors.energy});
}

/// Steps a world under the default gates. A new world's books start from its bodies.
inline void run(World& world, int steps) {
  if (world.steps() == 0) {
    world.open_books();
  }
  for (int step = 0; step < steps; ++step) {
    world.step();
  }
  EXPECT_LE(worst(world.ledger().residual), 1e-13);
  EXPECT_LE(worst(world.ledger().split), 1e-14);
}

inline double fastest(const World& world) {
  double speed = 0;
  for (const BodyId body : world.bodies()) {
    speed = std::max(speed, world.state(body).velocity.norm());
  }
  return speed;
}

inline double booked_energy(const World& world, Account account) {
  return world.ledger()[account].energy;
}

inline testing::AssertionResult near(const Vec2& got, const Vec2& want, double within) {
  if ((got - want).norm() <= within) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "(" << got.x() << ", " << got.y() << ") is " << (got - want).norm() << " from ("
         << want.x() << ", " << want.y() << ")";
}

/// The side of a square that `count` bodies of radius 0.5 fill to a fifth.
inline double gas_side(int count) { return std::sqrt(count * std::numbers::pi / 4 / 0.2); }

/// Discs or rocks at speed 5, one in each cell of a lattice.
inline void add_gas(World& world, int count, bool rocks = false) {
  Random random = Random::stream(world.def().seed, "gas");
  const int columns = static_cast<int>(std::ceil(std::sqrt(count)));
  const double pitch = world.def().size.x() / columns;
  for (int k = 0; k < count; ++k) {
    const int row = k / columns;
    const double radius = random.between(0.4, 0.6);
    BodyDef def = disc(radius, {(k % columns + 0.5) * pitch, (row + 0.5) * pitch},
                       rotated({5, 0}, random.angle()));
    if (rocks) {
      def.shape = Shape::rock(radius, 9, 0.3, random);
      def.spin = random.between(-2, 2);
    }
    world.spawn(def);
  }
}

}  // namespace invar2d::test
