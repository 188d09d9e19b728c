// A break of 16 balls, which lose speed to the cloth and the cushions until they sleep.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "game.hpp"

namespace games {
namespace {

class Pool : public Game {
 public:
  explicit Pool(const Setup& setup)
      : Game(setup,
             {.width = width, .height = height, .settings = {.damping = 0.7, .sleeps = true}}) {
    const double pitch = 2 * radius + 0.5;
    for (int row = 0; row < 5; ++row) {
      for (int k = 0; k <= row; ++k) {
        const double x = 560 + row * pitch * std::numbers::sqrt3 / 2 + random.between(-0.1, 0.1);
        const double y = height / 2 + (k - row / 2.0) * pitch + random.between(-0.1, 0.1);
        world.add({.material = ball, .motion = {x, y}, .radius = radius});
      }
    }
    const double aside = random.between(-60, 60);
    const double aim = std::atan2(random.between(-6, 6) - aside, 360);
    const double speed = random.between(1000, 1400);
    const Motion shot = {200, height / 2 + aside, speed * std::cos(aim), speed * std::sin(aim)};
    world.add({.material = ball, .motion = shot, .radius = radius});
    world.add_walls(cushion);
  }

  void update() override {
    world.run_physics();
    if (fault.is_due("doubled-speed", world.step(), 60)) {
      double_speed();
    }
    if (fault.is_due("through-cushion", world.step(), 0)) {
      pass_cushion();
    }
  }

 private:
  void double_speed() {
    std::vector<int> rolling = world.ids();
    std::erase_if(rolling, [&](int id) {
      return std::hypot(world.motion(id).vx, world.motion(id).vy) <= 20;
    });
    if (!rolling.empty()) {
      const int id = random.pick(rolling);
      const Motion motion = world.motion(id);
      world.set_velocity(id, 2 * motion.vx, 2 * motion.vy);
      fault.expected = {{id}, world.step()};
    }
  }

  double beyond_in(int id, double seconds) const {
    const Motion motion = world.motion(id);
    return world.beyond_edge(motion.x + motion.vx * seconds, motion.y + motion.vy * seconds);
  }

  void pass_cushion() {
    if (ghost_ == 0) {
      // It is about to touch, and fast enough to get all the way out.
      const auto leaving = std::find_if(world.ids().begin(), world.ids().end(), [&](int id) {
        return beyond_in(id, 0) < -radius && beyond_in(id, 2 * step_seconds) > -radius &&
               beyond_in(id, 0.8) > radius;
      });
      if (leaving == world.ids().end()) {
        return;
      }
      ghost_ = *leaving;
      world.stop_colliding(ghost_);
    }
    if (beyond_in(ghost_, 0) < -radius) {
      ghost_clear_at_ = world.step();
    } else if (beyond_in(ghost_, 0) > radius) {
      fault.expected = {{ghost_}, ghost_clear_at_ + 1, world.step()};
    }
  }

  static constexpr double width = 800, height = 400, radius = 12;
  static constexpr Material ball = {.friction = 0.05, .restitution = 0.92};
  static constexpr Material cushion = {.friction = 0.2, .restitution = 0.75};
  int ghost_ = 0;           ///< the ball that cushions no longer stop
  int ghost_clear_at_ = 0;  ///< the last step in which it was clear of them
};

}  // namespace

std::unique_ptr<Game> make_pool(const Setup& setup) { return std::make_unique<Pool>(setup); }

}  // namespace games
