#include <invar2d/character.hpp>
#include <invar2d/rules.hpp>

#include "games/built_in_rules.hpp"

namespace invar2d::harness {
namespace {

class Platformer final : public Rules {
 public:
  explicit Platformer(Setup& setup)
      : left_(setup.action("left", {.held_steps = 25, .idle_steps = 50})),
        right_(setup.action("right", {.held_steps = 40, .idle_steps = 35})),
        jump_(setup.action("jump", {.held_steps = 6, .idle_steps = 30})),
        restart_(setup.action("restart", {.held_steps = 2, .idle_steps = 2400})),
        player_name_(setup.body_name("player", "hero", BodyType::kinematic)),
        speed_(setup.number("speed", 200, {0, 1e9})),
        jump_speed_(setup.number("jump_speed", 400, {0, 1e9})) {}

  void state(Fields& fields) override {
    fields.field("grounded", grounded_);
    fields.field("home", home_);
    fields.field("player", player_);
  }

  void start(World& world) override {
    player_ = world.find(player_name_).value();
    home_ = world.state(player_).position;
    grounded_ = move_and_slide(world, player_, {0, 0}).grounded;
  }

  bool before_step(World& world, const Input& input) override {
    if (!world.exists(player_)) {
      grounded_ = false;
      return true;
    }
    if (input.pressed(restart_)) {
      world.move(player_, {home_, world.state(player_).angle});
      world.set_velocity(player_, {0, 0}, 0);
      grounded_ = move_and_slide(world, player_, {0, 0}).grounded;
    }
    plan_move(world, launch_velocity(world, input));
    return true;
  }

  void after_step(World& world, const Input& /*input*/) override {
    if (world.exists(player_)) {
      world.move(player_, planned_pose_);
      world.set_velocity(player_, planned_velocity_, 0);
    }
  }

 private:
  [[nodiscard]] Vec2 launch_velocity(const World& world, const Input& input) const {
    Vec2 velocity = world.state(player_).velocity;
    velocity.x() = (input.held(right_) ? speed_ : 0) - (input.held(left_) ? speed_ : 0);
    if (grounded_ && input.held(jump_)) {
      velocity.y() = world.def().gravity.y() < 0 ? jump_speed_ : -jump_speed_;
    }
    return velocity;
  }

  /// Finds where the player gets to, and then lets the physics carry it there, so that it pushes
  /// loose bodies with its true speed and the work is booked.
  void plan_move(World& world, const Vec2& velocity) {
    const double dt = world.def().dt;
    const Vec2 gain = world.def().gravity * (world.describe(player_).gravity_scale * dt);
    const BodyState before = world.state(player_);
    // v·dt + ½·g·dt² follows the parabola exactly, so a jump is v²/2g high at any dt.
    const SlideResult slide = move_and_slide(world, player_, (velocity + gain / 2) * dt);
    grounded_ = slide.grounded;
    planned_pose_ = {world.state(player_).position, before.angle};
    planned_velocity_ = {slide.blocked_x ? 0 : velocity.x() + gain.x(),
                         slide.blocked_y ? 0 : velocity.y() + gain.y()};
    world.move(player_, {before.position, before.angle});
    world.set_velocity(player_, slide.moved / dt, 0);
  }

  Action left_;
  Action right_;
  Action jump_;
  Action restart_;
  std::string player_name_;
  double speed_;
  double jump_speed_;

  bool grounded_ = false;
  Vec2 home_{0, 0};
  BodyId player_;

  // These last from `before_step` to `after_step`, and so are no state.
  Pose planned_pose_;
  Vec2 planned_velocity_{0, 0};
};

}  // namespace

std::unique_ptr<Rules> make_platformer(Setup& setup) { return std::make_unique<Platformer>(setup); }

}  // namespace invar2d::harness
