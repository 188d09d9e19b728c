#pragma once

#include <gtest/gtest.h>

#include <invar2d/character.hpp>
#include <invar2d/queries.hpp>
#include <numbers>
#include <ostream>

#include "support/laws.hpp"

namespace invar2d::test {

struct StrollKind {
  bool capsule = false;
  double unit = 1;  ///< the length of a pixel
  double up = -1;   ///< along y
};

inline std::ostream& operator<<(std::ostream& out, const StrollKind& kind) {
  return out << (kind.capsule ? "capsule" : "box") << (kind.up > 0 ? "_y_up" : "_y_down");
}

inline const auto stroll_kinds =
    testing::Values(StrollKind{false, 1, -1}, StrollKind{true, 1e-7, -1},
                    StrollKind{false, 1e6 / 3, 1}, StrollKind{true, 0.03, 1});

/// A hero, 24 wide and 32 high, under a gravity of 1000, and the least rules that drive it. Tests
/// speak in pixels, and of heights, whatever the world's units and its way up.
class Stroll {
 public:
  explicit Stroll(const StrollKind& kind, WorldDef def = {.restitution = 0, .friction = 0.5})
      : world(with_gravity(kind, std::move(def)), judged()), kind_(kind) {}

  [[nodiscard]] Vec2 at(double x, double height) const {
    return kind_.unit * Vec2(x, kind_.up * height);
  }
  [[nodiscard]] Vec2 in_pixels(const Vec2& point) const {
    return Vec2(point.x(), kind_.up * point.y()) / kind_.unit;
  }
  [[nodiscard]] Vec2 place_of(BodyId body) const { return in_pixels(world.state(body).position); }
  [[nodiscard]] Vec2 feet() const { return place_of(hero) - Vec2(0, 16); }

  [[nodiscard]] BodyDef box(BodyType type, double left, double bottom, double width,
                            double height) const {
    return {.type = type,
            .shape = Shape::box(kind_.unit * width, kind_.unit * height),
            .position = at(left + width / 2, bottom + height / 2)};
  }
  BodyId block(double left, double bottom, double width, double height) {
    return world.spawn(box(BodyType::fixed, left, bottom, width, height));
  }
  BodyId floor() { return block(-1000, -50, 2000, 50); }
  BodyId crate(double left, double bottom = 0, double size = 28) {
    return world.spawn(box(BodyType::dynamic, left, bottom, size, size));
  }
  BodyId platform(double left, double top, const Vec2& velocity, bool one_way = false) {
    BodyDef def = box(BodyType::kinematic, left, top - 8, 200, 8);
    def.velocity = at(velocity.x(), velocity.y());
    def.one_way = at(0, one_way ? 1 : 0);
    return world.spawn(def);
  }
  /// Through these points, as a chain or as the top of a polygon.
  BodyId terrain(std::vector<Vec2> points, bool chain) {
    if (!chain) {
      points.insert(points.end(), {{points.back().x(), -500}, {points.front().x(), -500}});
    }
    for (Vec2& point : points) {
      point = at(point.x(), point.y());
    }
    const Shape shape = chain ? Shape::chain(points) : Shape::polygon(points);
    return world.spawn({.type = BodyType::fixed, .shape = shape, .position = shape.centroid()});
  }

  void enter(double x, double height) {
    hero = world.spawn({.type = BodyType::kinematic,
                        .shape = kind_.capsule ? Shape::capsule(8 * kind_.unit, 12 * kind_.unit)
                                               : Shape::box(32 * kind_.unit, 24 * kind_.unit),
                        .position = at(x, height + 16),
                        .angle = std::numbers::pi / 2});
    last = settle(world, hero, {}, options);
    world.open_books();
  }

  void jump() { rising_ = last.grounded ? 400 : rising_; }

  void run(double speed, int steps = 1) {
    const double dt = world.def().dt;
    for (int step = 0; step < steps; ++step) {
      last = move_and_slide(world, hero, dt * at(speed, rising_ - 500 * dt), options);
      rising_ = last.blocked_y ? 0 : rising_ - 1000 * dt;
      world.step();
      breach = breach.empty() ? breach_in_last_step(world) : breach;
      last = settle(world, hero, last, options);
    }
  }

  /// What a body lies in by over a share of its size.
  [[nodiscard]] std::vector<BodyId> overlapped(BodyId body, double share) const {
    const BodyState state = world.state(body);
    return overlap_shape(world, world.shape(body).scaled(1 - share), {state.position, state.angle},
                         {.accepts = [&](BodyId other) { return other != body; }});
  }

  World world;
  BodyId hero;
  SlideOptions options;
  SlideResult last;
  std::string breach;  ///< the first

 private:
  static WorldDef with_gravity(const StrollKind& kind, WorldDef def) {
    def.gravity = {0, -1000 * kind.up * kind.unit};
    return def;
  }

  StrollKind kind_;
  double rising_ = 0;
};

}  // namespace invar2d::test
