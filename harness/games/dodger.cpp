#include <algorithm>
#include <invar2d/rules.hpp>
#include <utility>

#include "games/built_in_rules.hpp"
#include "games/dodger_rocks.hpp"
#include "games/shooter.hpp"

namespace invar2d::harness {
namespace {

BodyDef read_dodger_ship(Setup& setup, const Vec2& screen) {
  BodyDef ship;
  ship.name = ship_name;
  ship.shape = Shape::circle(setup.number("ship_radius", 16, size_range));
  ship.mass = setup.number("ship_mass", 500, size_range);
  ship.position = screen / 2;
  ship.angle = facing_up;
  ship.ignore = {std::string(rock_group)};
  return ship;
}

struct DodgerParameters {
  explicit DodgerParameters(Setup& setup)
      : screen{setup.number("width", 800, size_range), setup.number("height", 600, size_range)},
        ship(read_dodger_ship(setup, screen)),
        turn_rate(setup.number("turn_rate", 3, amount_range)),
        acceleration(setup.number("acceleration", 300, amount_range)),
        drag(setup.number("drag", 1.8, amount_range)),
        max_speed(setup.number("max_speed", 420, amount_range)),
        hp(setup.integer("hp", 100, count_range)),
        damage(setup.integer("damage", 20, {0, 1e6})),
        shield_steps(steps_in(setup.number("shield_time", 1.5, amount_range), setup.world().dt)),
        reload_steps(steps_in(setup.number("reload_time", 0.15, amount_range), setup.world().dt)),
        muzzle(setup.number("muzzle", 22, amount_range)),
        bullet_speed(setup.number("bullet_speed", 600, size_range)),
        first_wait(setup.number("first_wait", 3, amount_range)),
        wait_cut(setup.number("wait_cut", 0.15, amount_range)),
        min_wait(setup.number("min_wait", 0.6, amount_range)) {}

  Vec2 screen;
  BodyDef ship;
  double turn_rate;
  double acceleration;
  double drag;
  double max_speed;
  int hp;
  int damage;
  int shield_steps;
  int reload_steps;
  double muzzle;
  double bullet_speed;
  double first_wait;
  double wait_cut;
  double min_wait;
};

struct DodgerBullet {
  Vec2 position{0, 0};
  Vec2 velocity{0, 0};

  void state(Fields& fields) {
    fields.field("position", position);
    fields.field("velocity", velocity);
  }
};

class Dodger final : public Rules {
 public:
  Dodger(Setup& setup, RockStyle style)
      : actions_(declare_ship_actions(setup)),
        parameters_(setup),
        rocks_(setup, style, parameters_.screen) {}

  void state(Fields& fields) override {
    fields.field("score", score_);
    fields.field("hp", hp_);
    fields.field("over", over_);
    fields.field("shots", shots_);
    fields.field("hits", hits_);
    fields.field("spawned", spawned_);
    fields.field("bullets", bullets_);
    rocks_.state(fields);
    fields.field("steps_survived", steps_survived_);
    fields.field("shield_steps", shield_steps_);
    fields.field("reload_steps", gun_.reload_steps);
    fields.field("spawn_steps", spawn_steps_);
    fields.field("ship", ship_);
  }

  void start(World& world) override {
    ship_ = find_or_spawn_ship(world, parameters_.ship);
    begin_game(world);
  }

  bool before_step(World& world, const Input& input) override {
    if (input.pressed(actions_.restart)) {
      rocks_.remove_all(world);
      reset_ship(world, ship_, parameters_.ship);
      begin_game(world);
    }
    over_ = over_ || !world.exists(ship_);
    if (over_) {
      return false;
    }
    rocks_.take_stock(world);
    fly_ship(world, input);
    score_ = static_cast<double>(++steps_survived_) * world.def().dt;
    run_spawner(world);
    return true;
  }

  // The ship moves with the rocks, so its wrap and its shot come here: a bullet starts from where
  // the ship has got to. Neither depends on the spawner or on the rocks' motion.
  void after_step(World& world, const Input& input) override {
    wrap_ship(world);
    if (gun_.fires(input.held(actions_.fire), parameters_.reload_steps)) {
      shoot(world);
    }
    fly_bullets(world);
    rocks_.remove_strays(world);
    meet_rocks(world);
  }

  [[nodiscard]] std::vector<Figure> figures(const World& world) const override {
    std::vector<Figure> shown = rocks_.outlines(world);
    for (const DodgerBullet& bullet : bullets_) {
      const Vec2 tail = bullet.position - bullet.velocity * world.def().dt;
      shown.push_back({.points = {tail, bullet.position}});
    }
    return shown;
  }

 private:
  void begin_game(const World& world) {
    score_ = 0;
    hp_ = parameters_.hp;
    over_ = false;
    shots_ = hits_ = spawned_ = steps_survived_ = 0;
    bullets_.clear();
    shield_steps_ = 0;
    gun_ = {};
    spawn_steps_ = steps_in(parameters_.first_wait, world.def().dt);
    rocks_.take_stock(world);
  }

  void fly_ship(World& world, const Input& input) const {
    const double dt = world.def().dt;
    const BodyState ship = world.state(ship_);
    const double turn = steering(input, actions_.left, actions_.right);
    const double angle = ship.angle + turn * parameters_.turn_rate * dt;
    if (turn != 0) {
      world.move(ship_, {ship.position, angle});
    }
    // No force: drag and the cap must see this step's thrust before the ship moves.
    if (input.held(actions_.thrust)) {
      world.apply_impulse(ship_, heading(angle) * (ship.mass * parameters_.acceleration * dt));
    }
    // Only the keys turn the ship, so it keeps no spin.
    world.damp(ship_, std::max(0.0, 1 - parameters_.drag * dt), 0);
    if (const double speed = world.state(ship_).velocity.norm(); speed > parameters_.max_speed) {
      world.damp(ship_, parameters_.max_speed / speed);
    }
  }

  void run_spawner(World& world) {
    count_down(spawn_steps_);
    if (spawn_steps_ > 0) {
      return;
    }
    rocks_.spawn(world);
    ++spawned_;
    const double wait =
        parameters_.first_wait - static_cast<double>(spawned_) * parameters_.wait_cut;
    spawn_steps_ = steps_in(std::max(wait, parameters_.min_wait), world.def().dt);
  }

  [[nodiscard]] bool on_screen(const Vec2& point) const {
    return point.minCoeff() >= 0 && (point - parameters_.screen).maxCoeff() <= 0;
  }

  void wrap_ship(World& world) const {
    const BodyState ship = world.state(ship_);
    if (!on_screen(ship.position) && ship.position.allFinite()) {
      world.move(ship_, {wrapped_point(ship.position, parameters_.screen), ship.angle},
                 Account::wrap);
    }
  }

  void shoot(const World& world) {
    const BodyState ship = world.state(ship_);
    const Vec2 direction = heading(ship.angle);
    bullets_.push_back({.position = ship.position + direction * parameters_.muzzle,
                        .velocity = direction * parameters_.bullet_speed});
    ++shots_;
  }

  /// All bullets fly before any rock breaks, so that two in one rock are one hit.
  void fly_bullets(World& world) {
    std::vector<std::pair<BodyId, Line>> struck;
    std::vector<DodgerBullet> flying;
    for (const DodgerBullet& bullet : bullets_) {
      const Vec2 end = bullet.position + bullet.velocity * world.def().dt;
      const std::optional<BodyId> rock = rocks_.first_hit(world, bullet.position, end);
      const auto same_rock = [&](const auto& earlier) { return earlier.first == rock; };
      if (rock && std::none_of(struck.begin(), struck.end(), same_rock)) {
        struck.emplace_back(*rock, Line{bullet.position, bullet.velocity});
      }
      if (!rock && on_screen(end)) {
        flying.push_back({end, bullet.velocity});
      }
    }
    bullets_ = std::move(flying);
    for (const auto& [rock, path] : struck) {
      rocks_.split(world, rock, path);
      ++hits_;
    }
  }

  void meet_rocks(World& world) {
    count_down(shield_steps_);
    const std::vector<BodyId> touched = rocks_.touching(world, ship_);
    for (const BodyId rock : touched) {
      const Vec2 line = world.state(ship_).position - world.state(rock).position;
      if (line.squaredNorm() > 0) {
        world.bounce(rock, ship_, line.normalized());
      }
    }
    if (!touched.empty() && shield_steps_ == 0) {
      hp_ = std::max(0, hp_ - parameters_.damage);
      over_ = hp_ == 0;
      shield_steps_ = parameters_.shield_steps;
    }
  }

  ShipActions actions_;
  DodgerParameters parameters_;

  double score_ = 0;
  int hp_ = 0;
  bool over_ = false;
  std::int64_t shots_ = 0;
  std::int64_t hits_ = 0;
  std::int64_t spawned_ = 0;
  std::vector<DodgerBullet> bullets_;
  DodgerRocks rocks_;
  std::int64_t steps_survived_ = 0;
  int shield_steps_ = 0;
  Gun gun_;
  int spawn_steps_ = 0;
  BodyId ship_;
};

}  // namespace

std::unique_ptr<Rules> make_dodger(Setup& setup) {
  return std::make_unique<Dodger>(setup, RockStyle::arcade);
}

std::unique_ptr<Rules> make_exact_dodger(Setup& setup) {
  return std::make_unique<Dodger>(setup, RockStyle::exact);
}

}  // namespace invar2d::harness
