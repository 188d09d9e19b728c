#include <algorithm>
#include <array>
#include <invar2d/queries.hpp>
#include <invar2d/rules.hpp>
#include <limits>

#include "games/built_in_rules.hpp"
#include "games/shooter.hpp"

namespace invar2d::harness {
namespace {

/// Concave 10-gons, whose area over radius² is 1.60, 1.71, 1.82, 1.94, 2.05 and 2.16.
std::vector<Shape> wave_outlines() {
  // clang-format off
  constexpr std::array<std::array<double, 20>, 6> coordinates{{
      {15, 0,  19, 15,  10, 23,  -8, 28,  -11, 9,  -16, 2,  -21, -19,  -5, -28,  7, -28,  10, -8},
      {29, -3,  12, 8,  6, 25,  -12, 27,  -12, 7,  -27, -2,  -21, -13,  -7, -28,  6, -16,  20, -13},
      {26, -2,  19, 17,  6, 29,  -8, 18,  -16, 9,  -30, 2,  -22, -17,  -5, -14,  7, -27,  25, -14},
      {27, 1,  16, 11,  10, 28,  -4, 18,  -24, 18,  -25, 3,  -22, -17,  -3, -15,  11, -25,  23, -17},
      {25, -2,  21, 19,  11, 26,  -11, 27,  -11, 8,  -28, -4,  -23, -19,  -10, -25,  11, -23,  13, -10},
      {27, 2,  16, 10,  10, 24,  -12, 26,  -22, 14,  -25, -2,  -22, -13,  -6, -16,  10, -26,  22, -15}}};
  // clang-format on
  std::vector<Shape> outlines;
  for (const auto& row : coordinates) {
    std::vector<Vec2> points;
    for (std::size_t k = 0; k < row.size(); k += 2) {
      points.emplace_back(row[k], row[k + 1]);
    }
    outlines.push_back(Shape::polygon(points));
  }
  return outlines;
}

BodyDef read_wave_ship(Setup& setup) {
  const std::array<Vec2, 4> dart{Vec2{12, 0}, Vec2{-8, 8}, Vec2{-4, 0}, Vec2{-8, -8}};
  BodyDef ship;
  ship.name = ship_name;
  ship.shape = setup.shape("ship_shape", Shape::polygon(dart));
  ship.position = setup.world().size / 2;
  ship.angle = facing_up;
  ship.damping = setup.number("damping", 0.6, amount_range);
  ship.spin_damping = setup.number("spin_damping", 6, amount_range);
  ship.ignore = {std::string(rock_group)};
  return ship;
}

/// What all rocks have in common.
BodyDef read_wave_rock(Setup& setup) {
  BodyDef rock;
  rock.group = rock_group;
  if (!setup.flag("rocks_collide", false)) {
    rock.ignore = {rock.group};
  }
  rock.split =
      setup.split_rule("split", {.mode = SplitMode::halves, .separation = 40, .generations = 2});
  return rock;
}

std::vector<Shape> read_wave_outlines(Setup& setup, double radius) {
  std::vector<Shape> outlines =
      setup.flag("own_outlines", false) ? setup.shapes() : wave_outlines();
  if (outlines.empty()) {
    setup.refuse("own_outlines", "is set, but the scenario has no \"shapes\"");
  }
  for (Shape& outline : outlines) {
    outline = outline.scaled(radius / outline.radius());
  }
  return outlines;
}

struct WaveParameters {
  explicit WaveParameters(Setup& setup)
      : ship(read_wave_ship(setup)),
        torque(setup.number("torque", 90'000, amount_range)),
        thrust(setup.number("thrust", 25'000, amount_range)),
        lives(setup.integer("lives", 3, count_range)),
        shield_steps(steps_in(setup.number("shield_time", 2, amount_range), setup.world().dt)),
        reload_steps(steps_in(setup.number("reload_time", 0.1, amount_range), setup.world().dt)),
        bullet_step(setup.number("bullet_step", 8.5, size_range)),
        bullet_steps(setup.integer("bullet_steps", 40, count_range)),
        bullet_impulse(setup.number("bullet_impulse", 8000, amount_range)),
        points(setup.integer("points", 100, {0, 1e6})),
        rock(read_wave_rock(setup)),
        rock_radius(setup.number("rock_radius", 30, size_range)),
        outlines(read_wave_outlines(setup, rock_radius)),
        rocks(setup.integer("rocks", 6, {0, 10'000})),
        more_rocks(setup.integer("more_rocks", 1, {0, 1000})),
        rock_speed(read_interval(setup, "rock_speed", {15, 45}, amount_range)),
        rock_spin(setup.number("rock_spin", 1, amount_range)),
        clearance(setup.number("clearance", 70, amount_range)) {}

  BodyDef ship;
  double torque;
  double thrust;
  int lives;
  int shield_steps;
  int reload_steps;
  double bullet_step;
  int bullet_steps;
  double bullet_impulse;
  int points;
  BodyDef rock;
  double rock_radius;
  std::vector<Shape> outlines;
  int rocks;
  int more_rocks;
  Range rock_speed;
  double rock_spin;
  double clearance;
};

struct WaveBullet {
  Vec2 position{0, 0};
  Vec2 direction{0, 0};
  int steps_left = 0;

  void state(Fields& fields) {
    fields.field("position", position);
    fields.field("direction", direction);
    fields.field("steps_left", steps_left);
  }
};

QueryFilter only_rocks(const World& world) {
  return {.accepts = [&world](BodyId body) { return world.group(body) == rock_group; }};
}

/// How far a shape reaches along its own +x.
double nose_length(const Shape& shape) {
  const std::vector<Vec2> vertices = shape.vertices();
  double length = vertices.empty() ? shape.radius() : 0;
  for (const Vec2& vertex : vertices) {
    length = std::max(length, vertex.x() + shape.rounding());
  }
  return length;
}

class Wave final : public Rules {
 public:
  explicit Wave(Setup& setup) : actions_(declare_ship_actions(setup)), parameters_(setup) {
    if (setup.world().boundary != Boundary::wrap) {
      setup.refuse("rules",
                   "is the wave, which is played on a torus: set world.boundary to \"wrap\"");
    }
  }

  void state(Fields& fields) override {
    fields.field("score", score_);
    fields.field("lives", lives_);
    fields.field("wave", wave_);
    fields.field("shots", shots_);
    fields.field("hits", hits_);
    fields.field("bullets", bullets_);
    fields.field("shield_steps", shield_steps_);
    fields.field("reload_steps", gun_.reload_steps);
    fields.field("rock_serial", rock_serial_);
    fields.field("ship", ship_);
    fields.field("random", random_);
  }

  void start(World& world) override {
    random_ = Random::stream(world.def().seed, "wave");
    ship_ = find_or_spawn_ship(world, parameters_.ship);
    begin_game(world);
  }

  bool before_step(World& world, const Input& input) override {
    if (input.pressed(actions_.restart)) {
      remove_all_rocks(world);
      reset_ship(world, ship_, parameters_.ship);
      begin_game(world);
    }
    if (lives_ == 0) {
      return false;
    }
    if (world.exists(ship_)) {
      fly_ship(world, input);
    }
    return true;
  }

  void after_step(World& world, const Input& input) override {
    if (world.exists(ship_) && gun_.fires(input.held(actions_.fire), parameters_.reload_steps)) {
      shoot(world);
    }
    fly_bullets(world);
    count_down(shield_steps_);
    if (shield_steps_ == 0 && ship_touches_a_rock(world)) {
      lose_a_life(world);
    }
    if (lives_ > 0 && parameters_.rocks > 0 && all_rocks(world).empty()) {
      ++wave_;
      spawn_wave(world);
    }
  }

  [[nodiscard]] std::vector<Figure> figures(const World& /*world*/) const override {
    std::vector<Figure> streaks;
    for (const WaveBullet& bullet : bullets_) {
      const Vec2 tail = bullet.position - bullet.direction * parameters_.bullet_step;
      streaks.push_back({.points = {tail, bullet.position}});
    }
    return streaks;
  }

 private:
  void begin_game(World& world) {
    score_ = shots_ = hits_ = 0;
    lives_ = parameters_.lives;
    wave_ = 1;
    shield_steps_ = 0;
    gun_ = {};
    bullets_.clear();
    spawn_wave(world);
  }

  void spawn_wave(World& world) {
    const int count = parameters_.rocks + (wave_ - 1) * parameters_.more_rocks;
    const auto last_outline = static_cast<std::int64_t>(parameters_.outlines.size()) - 1;
    for (int k = 0; k < count; ++k) {
      BodyDef rock = parameters_.rock;
      rock.name = next_rock_name(world, rock_serial_);
      rock.shape = parameters_.outlines[static_cast<std::size_t>(random_.integer(0, last_outline))];
      rock.position = free_place(world);
      rock.angle = random_.angle();
      const double speed = random_.between(parameters_.rock_speed.low, parameters_.rock_speed.high);
      rock.velocity = heading(random_.angle()) * speed;
      rock.spin = random_.between(-parameters_.rock_spin, parameters_.rock_spin);
      world.spawn(rock);
    }
  }

  /// A random place for a rock: clear of the ship, and of all other bodies while there is room.
  Vec2 free_place(const World& world) {
    constexpr int tries = 64;
    const Shape bound = Shape::circle(parameters_.rock_radius);
    Vec2 best{0, 0};
    double best_gap = std::numeric_limits<double>::lowest();
    for (int k = 0; k < tries; ++k) {
      const double x = random_.between(0, world.def().size.x());
      Vec2 place{x, random_.between(0, world.def().size.y())};
      const double gap = distance_to_ship(world, place) - parameters_.rock_radius;
      if (gap >= parameters_.clearance && overlap_shape(world, bound, {place}).empty()) {
        return place;
      }
      if (gap > best_gap) {
        best = place;
        best_gap = gap;
      }
    }
    return best;
  }

  [[nodiscard]] double distance_to_ship(const World& world, const Vec2& place) const {
    const Vec2 ship = world.exists(ship_) ? world.state(ship_).position : parameters_.ship.position;
    return offset_between(world, ship, place).norm();
  }

  void fly_ship(World& world, const Input& input) const {
    if (const double turn = steering(input, actions_.left, actions_.right); turn != 0) {
      world.apply_torque(ship_, turn * parameters_.torque);
    }
    if (input.held(actions_.thrust)) {
      world.apply_force(ship_, heading(world.state(ship_).angle) * parameters_.thrust);
    }
  }

  void shoot(const World& world) {
    const BodyState ship = world.state(ship_);
    const Vec2 direction = heading(ship.angle);
    bullets_.push_back({.position = ship.position + direction * nose_length(world.shape(ship_)),
                        .direction = direction,
                        .steps_left = parameters_.bullet_steps});
    ++shots_;
  }

  void fly_bullets(World& world) {
    for (WaveBullet& bullet : bullets_) {
      const Vec2 end = bullet.position + bullet.direction * parameters_.bullet_step;
      if (const auto hit = cast_ray(world, bullet.position, end, only_rocks(world))) {
        strike(world, *hit, bullet.direction);
        bullet.steps_left = 0;
      }
      bullet.position = wrapped_point(end, world.def().size);
      count_down(bullet.steps_left);
    }
    std::erase_if(bullets_, [](const WaveBullet& bullet) { return bullet.steps_left == 0; });
  }

  void strike(World& world, const CastHit& hit, const Vec2& direction) {
    const Vec2 centre = world.state(hit.body).position;
    const Vec2 point = centre + offset_between(world, centre, hit.point);
    world.apply_impulse(hit.body, direction * parameters_.bullet_impulse, point);
    world.split(hit.body, Line{point, direction});
    ++hits_;
    score_ += parameters_.points;
  }

  [[nodiscard]] bool ship_touches_a_rock(const World& world) const {
    if (!world.exists(ship_)) {
      return false;
    }
    const BodyState ship = world.state(ship_);
    return !overlap_shape(world, world.shape(ship_), {ship.position, ship.angle}, only_rocks(world))
                .empty();
  }

  void lose_a_life(World& world) {
    --lives_;
    if (lives_ > 0) {
      reset_ship(world, ship_, parameters_.ship);
      shield_steps_ = parameters_.shield_steps;
    }
  }

  ShipActions actions_;
  WaveParameters parameters_;

  std::int64_t score_ = 0;
  int lives_ = 0;
  int wave_ = 0;
  std::int64_t shots_ = 0;
  std::int64_t hits_ = 0;
  std::vector<WaveBullet> bullets_;
  int shield_steps_ = 0;
  Gun gun_;
  int rock_serial_ = 0;  ///< goes on through a restart, so that no name comes twice
  BodyId ship_;
  Random random_;
};

}  // namespace

std::unique_ptr<Rules> make_wave(Setup& setup) { return std::make_unique<Wave>(setup); }

}  // namespace invar2d::harness
