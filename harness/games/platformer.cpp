#include <algorithm>
#include <invar2d/character.hpp>
#include <invar2d/rules.hpp>

#include "games/built_in_rules.hpp"

namespace invar2d::harness {
namespace {

double player_mass(const BodyDef& player, const WorldDef& world) {
  return player.mass.value_or(player.material.density.value_or(world.density) *
                              player.shape.area());
}

class Platformer final : public Rules {
 public:
  explicit Platformer(Setup& setup)
      : left_(setup.action("left", {.held_steps = 25, .idle_steps = 50})),
        right_(setup.action("right", {.held_steps = 40, .idle_steps = 35})),
        jump_(setup.action("jump", {.held_steps = 6, .idle_steps = 30})),
        restart_(setup.action("restart", {.held_steps = 2, .idle_steps = 2400})),
        player_name_(setup.body_name("player", "hero", BodyType::kinematic)),
        speed_(setup.number("speed", 200, {0, 1e9})),
        jump_speed_(setup.number("jump_speed", 400, {0, 1e9})),
        max_slope_(setup.number("max_slope", SlideOptions{}.max_slope, {0, 1.5})),
        max_step_(setup.number("max_step", SlideOptions{}.max_step, {0, 1})),
        strength_(setup.number("strength", 100, {0, 1e30})),
        weighs_(setup.flag("weighs", false)) {}

  void state(Fields& fields) override {
    fields.field("grounded", grounded_);
    fields.field("crushed", crushed_);
    fields.field("home", home_);
    fields.field("player", player_);
  }

  void start(World& world) override {
    player_ = world.find(player_name_).value();
    home_ = world.state(player_).position;
    note(settle(world, player_, {}, options_for(world.describe(player_), world.def())));
  }

  bool before_step(World& world, const Input& input) override {
    if (!world.exists(player_)) {
      note({});
      return true;
    }
    const BodyDef player = world.describe(player_);
    options_ = options_for(player, world.def());
    if (input.pressed(restart_)) {
      world.move(player_, {home_, player.angle});
      world.set_velocity(player_, {0, 0}, 0);
      note(settle(world, player_, {}, options_));
    }
    const double dt = world.def().dt;
    const Vec2 gravity = world.def().gravity * player.gravity_scale;
    const Vec2 velocity = launch_velocity(world, input);
    const Vec2 gain = gravity * dt;
    // v·dt + ½·g·dt² follows the parabola exactly, so a jump is v²/2g high at any dt.
    move_ = move_and_slide(world, player_, (velocity + gain / 2) * dt, options_);
    planned_velocity_ = {move_.blocked_x ? 0 : velocity.x() + gain.x(),
                         move_.blocked_y ? 0 : velocity.y() + gain.y()};
    if (weighs_ && move_.ground && world.state(move_.ground->body).type == BodyType::dynamic) {
      world.apply_force(move_.ground->body, player_mass(player, world.def()) * gravity,
                        move_.ground->point);
    }
    return true;
  }

  void after_step(World& world, const Input& /*input*/) override {
    if (world.exists(player_)) {
      note(settle(world, player_, move_, options_));
      world.set_velocity(player_, planned_velocity_, 0);
    }
  }

 private:
  [[nodiscard]] SlideOptions options_for(const BodyDef& player, const WorldDef& world) const {
    return {max_slope_, max_step_, strength_ * player_mass(player, world)};
  }

  void note(const SlideResult& result) {
    grounded_ = result.grounded;
    crushed_ = result.crushed;
  }

  [[nodiscard]] Vec2 launch_velocity(World& world, const Input& input) const {
    Vec2 velocity = world.state(player_).velocity;
    velocity.x() = (input.held(right_) ? speed_ : 0) - (input.held(left_) ? speed_ : 0);
    if (grounded_ && input.held(jump_)) {
      // A lift that rises adds its speed, or else a fast one would catch up with the jump.
      const double up = world.def().gravity.y() < 0 ? 1 : -1;
      const std::optional<Ground> ground = settle(world, player_, {}, options_).ground;
      velocity.y() = up * (jump_speed_ + (ground ? std::max(0.0, up * ground->velocity.y()) : 0));
    }
    return velocity;
  }

  Action left_;
  Action right_;
  Action jump_;
  Action restart_;
  std::string player_name_;
  double speed_;
  double jump_speed_;
  double max_slope_;
  double max_step_;
  double strength_;
  bool weighs_;

  bool grounded_ = false;
  bool crushed_ = false;
  Vec2 home_{0, 0};
  BodyId player_;

  // These last from `before_step` to `after_step`, and so are no state.
  SlideOptions options_;
  SlideResult move_;
  Vec2 planned_velocity_{0, 0};
};

}  // namespace

std::unique_ptr<Rules> make_platformer(Setup& setup) { return std::make_unique<Platformer>(setup); }

}  // namespace invar2d::harness
