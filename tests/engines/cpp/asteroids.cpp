// Spinning rocks collide on a torus, and now and then one is shot in two.

#include <cmath>
#include <map>
#include <numbers>

#include "game.hpp"

namespace games {
namespace {

double wrapped(double value, double period) { return value - period * std::floor(value / period); }

class Asteroids : public Game {
 public:
  explicit Asteroids(const Setup& setup)
      : Game(setup, {.width = width, .height = height, .wraps = true}) {
    for (int k = 0; k < 12; ++k) {
      const int row = k / 4;
      const Motion motion = {.x = 200 * (k % 4) + random.between(40, 160),
                             .y = 200 * row + random.between(40, 160),
                             .vx = random.between(-150, 150),
                             .vy = random.between(-150, 150),
                             .spin = random.between(-3, 3)};
      radii_[world.add({.material = rock, .motion = motion, .radius = full_radius})] = full_radius;
    }
  }

  void update() override {
    // Some games run their rules before the physics, and some after it. The shots take turns.
    const int phase = world.step() % (2 * steps_per_shot);
    if (phase == steps_per_shot) {
      shoot();
    }
    world.run_physics();
    for (const int id : world.ids()) {
      wrap(id);
    }
    if (phase == 0) {
      shoot();
    }
    if (fault.is_due("teleport", world.step(), 110)) {
      const int id = random.pick(world.ids());
      const Motion motion = world.motion(id);
      world.set_position(id, wrapped(motion.x + 120, width), wrapped(motion.y + 90, height));
      fault.expected = {{id}, world.step()};
    }
  }

 private:
  void wrap(int id) {
    const int step = world.step();
    const double x = world.motion(id).x, y = world.motion(id).y;
    const double beyond = world.beyond_edge(x, y);
    if (beyond <= 0) {
      if (id == stray_) {
        stray_ = 0;  // knocked back in before it was wholly outside
      }
    } else if (id == stray_) {
      if (beyond > radii_.at(id) && !fault.expected) {
        fault.expected = {{id}, stray_since_, step};
      }
    } else if (stray_ == 0 && fault.is_due("missed-wrap", step, 100)) {
      stray_ = id;
      stray_since_ = step;
    } else if (x != wrapped(x, width) && fault.is_due("wrong-wrap", step, 100)) {
      world.set_position(id, wrapped(x, height), wrapped(y, height));
      fault.expected = {{id}, step};
    } else {
      world.set_position(id, wrapped(x, width), wrapped(y, height));
    }
  }

  // Each half has mass M/2 and inertia I/4, and they lie at ±d from the parent's centre. Turning as
  // one body, they have the inertia I' = I/2 + M d², so the spin ω I/I' keeps the angular momentum
  // L. The energy L²/2I' does not rise, as halves that do not overlap have I' ≥ 3I/2.
  void shoot() {
    std::vector<int> targets = world.ids();
    std::erase_if(targets, [&](int id) { return radii_.at(id) <= 20 || id == stray_; });
    const int parent = random.pick(targets);
    const double angle = random.between(0, 2 * std::numbers::pi);
    const Motion motion = world.motion(parent);
    const double inertia_per_mass = radii_.at(parent) * radii_.at(parent) / 2;
    const double radius = radii_.at(parent) / std::numbers::sqrt2;
    const double d = 1.02 * radius;
    const double spin = motion.spin * inertia_per_mass / (inertia_per_mass / 2 + d * d);

    BodyDef half = {.material = rock, .motion = {.spin = spin}, .radius = radius, .angle = angle};
    bool slipped = true;
    if (fault.is_due("wrong-mass", world.step(), 60)) {
      half.material.density *= 0.99;
    } else if (radii_.at(parent) == full_radius &&
               fault.is_due("rounded-radius", world.step(), 60)) {
      half.radius = 21.213;
    } else if (std::abs(spin) > 0.3 && fault.is_due("lost-spin", world.step(), 60)) {
      half.motion.spin = 0;
    } else {
      slipped = false;
    }

    const auto half_at = [&](double offset) {
      const double dx = offset * std::cos(angle), dy = offset * std::sin(angle);
      BodyDef placed = half;
      placed.motion = {wrapped(motion.x + dx, width), wrapped(motion.y + dy, height),
                       motion.vx - spin * dy, motion.vy + spin * dx, half.motion.spin};
      return placed;
    };
    const auto [first, second] = world.split(parent, {half_at(d), half_at(-d)});
    radii_[first] = radii_[second] = half.radius;
    if (slipped) {
      fault.expected = {{parent, first, second}, world.step()};
    }
  }

  static constexpr double width = 800, height = 600, full_radius = 30;
  static constexpr Material rock = {.friction = 0.2, .restitution = 0.8};
  static constexpr int steps_per_shot = 35;
  std::map<int, double> radii_;
  int stray_ = 0;  ///< the rock that the wrap has missed
  int stray_since_ = 0;
};

}  // namespace

std::unique_ptr<Game> make_asteroids(const Setup& setup) {
  return std::make_unique<Asteroids>(setup);
}

}  // namespace games
