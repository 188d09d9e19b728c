#pragma once

#include "support/worlds.hpp"

namespace invar2d::test {

/// A seeded walled world with a little of everything. No two bodies overlap at the start.
class Jumble {
 public:
  static constexpr double side = 12;

  explicit Jumble(std::uint64_t seed, WorldOptions options = {})
      : random_(Random::stream(seed, "jumble")), world(any_world(seed), std::move(options)) {
    const double speed = pick({1, 5, 60});
    std::optional<BodyId> previous;
    for (int cell = 0; cell < 16; ++cell) {
      const int row = cell / 4;
      const BodyDef def = any_body({1.5 + 3 * (cell % 4), 1.5 + 3 * row}, speed);
      const BodyId body = world.spawn(def);
      if (def.type == BodyType::dynamic && chance(0.3)) {
        join(body, cell % 4 != 0 ? previous : std::nullopt);
      }
      previous = body;
    }
    world.open_books();
  }

  /// Now and then pushes or splits a body, then steps.
  void step() {
    if (chance(0.04)) {
      const std::vector<BodyId> all = world.bodies();
      const BodyId body = all[random_.integer(0, static_cast<std::int64_t>(all.size()) - 1)];
      if (chance(0.7)) {
        world.apply_impulse(body, any_vector(3 * world.state(body).mass));
      } else if (!world.shape(body).is_circle() && world.state(body).type == BodyType::dynamic) {
        world.split(body);
      }
    }
    world.step();
  }

 private:
  bool chance(double share) { return random_.unit() < share; }
  double pick(std::initializer_list<double> values) {
    return values.begin()[random_.integer(0, static_cast<std::int64_t>(values.size()) - 1)];
  }
  Vec2 any_vector(double size) { return rotated({size, 0}, random_.angle()); }

  WorldDef any_world(std::uint64_t seed) {
    WorldDef def = walled(side, side, any_vector(pick({0, 10, 10})));
    def.seed = seed;
    def.restitution = pick({0, 0.5, 1});
    def.friction = pick({0, 0.4, 1});
    if (chance(0.15)) {
      def.attraction = Attraction{2, 0.5};
    }
    return def;
  }

  BodyDef any_body(const Vec2& position, double speed) {
    BodyDef def = disc(random_.between(0.2, 0.9), position);
    if (chance(0.35)) {
      const double width = random_.between(0.3, 2);
      def.shape = Shape::box(width, random_.between(0.1, 1));
    } else if (chance(0.5)) {
      def.shape = Shape::rock(0.7, static_cast<int>(random_.integer(3, 10)), 0.45, random_);
    }
    def.angle = random_.angle();
    if (chance(0.1)) {
      return fixed(def);
    }
    def.velocity = any_vector(speed);
    def.spin = random_.between(-speed, speed);
    def.material.density = pick({0.3, 1, 1, 5});
    if (chance(0.25)) {
      def.material.restitution = random_.unit();
      def.material.friction = random_.unit();
    }
    def.damping = pick({0, 0, 0, 0.5});
    def.split = {.separation = pick({0, 1}), .generations = 2};
    return def;
  }

  void join(BodyId body, std::optional<BodyId> other) {
    const Vec2 anchor = world.state(body).position + any_vector(1);
    JointDef def{.type = static_cast<JointType>(random_.integer(0, 4)), .a = body, .b = other};
    if (def.type != JointType::distance && def.type != JointType::spring) {
      def.anchor = anchor;
    } else if (!other) {
      def.anchor_b = anchor;
    }
    def.axis = any_vector(1);
    const double damping = pick({0, 0.3});
    if (def.type == JointType::spring) {
      def.stiffness = 20 * world.state(body).mass;
      def.damping = damping;
    }
    if ((def.type == JointType::hinge || def.type == JointType::slider) && chance(0.5)) {
      def.limits = {-0.5, 0.7};
    }
    if (def.type == JointType::hinge && chance(0.5)) {
      def.motor = {2, 3};
    }
    world.add_joint(def);
  }

  Random random_;

 public:
  World world;
};

}  // namespace invar2d::test
