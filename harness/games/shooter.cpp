#include "games/shooter.hpp"

#include <algorithm>
#include <cmath>

namespace invar2d::harness {
namespace {

Range ordered_interval(Setup& setup, const std::string& name, const Range& interval) {
  if (interval.low > interval.high) {
    setup.refuse("min_" + name, "must not be above \"max_" + name + "\"");
  }
  return interval;
}

double wrapped_along(double value, double span) {
  const double rest = std::fmod(value, span);
  return rest < 0 ? rest + span : rest;
}

}  // namespace

ShipActions declare_ship_actions(Setup& setup) {
  return {.left = setup.action("left", {.held_steps = 15, .idle_steps = 30}),
          .right = setup.action("right", {.held_steps = 15, .idle_steps = 30}),
          .thrust = setup.action("thrust", {.held_steps = 15, .idle_steps = 45}),
          .fire = setup.action("fire", {.held_steps = 60, .idle_steps = 15}),
          .restart = setup.action("restart", {.held_steps = 2, .idle_steps = 2400})};
}

double steering(const Input& input, Action left, Action right) {
  return (input.held(right) ? 1 : 0) - (input.held(left) ? 1 : 0);
}

Range read_interval(Setup& setup, const std::string& name, const Range& fallback,
                    const Range& allowed) {
  const double low = setup.number("min_" + name, fallback.low, allowed);
  const double high = setup.number("max_" + name, fallback.high, allowed);
  return ordered_interval(setup, name, {low, high});
}

Range read_whole_interval(Setup& setup, const std::string& name, const Range& fallback,
                          const Range& allowed) {
  const double low = setup.integer("min_" + name, static_cast<int>(fallback.low), allowed);
  const double high = setup.integer("max_" + name, static_cast<int>(fallback.high), allowed);
  return ordered_interval(setup, name, {low, high});
}

int steps_in(double seconds, double dt) {
  // 0.15 s is 9 steps of 1/60 s, whichever way the quotient rounds.
  constexpr double rounding = 1e-6;
  return static_cast<int>(std::clamp(std::ceil(seconds / dt - rounding), 0.0, 2e9));
}

void count_down(int& steps) { steps = std::max(0, steps - 1); }

bool Gun::fires(bool trigger, int period_steps) {
  count_down(reload_steps);
  if (!trigger || reload_steps > 0) {
    return false;
  }
  reload_steps = period_steps;
  return true;
}

Vec2 heading(double angle) { return {cosine(angle), sine(angle)}; }

Vec2 wrapped_point(const Vec2& point, const Vec2& size) {
  return {wrapped_along(point.x(), size.x()), wrapped_along(point.y(), size.y())};
}

std::vector<BodyId> all_rocks(const World& world) {
  std::vector<BodyId> rocks = world.bodies();
  std::erase_if(rocks, [&](BodyId body) { return world.group(body) != rock_group; });
  return rocks;
}

void remove_all_rocks(World& world) {
  for (const BodyId rock : all_rocks(world)) {
    world.remove(rock);
  }
}

std::string next_rock_name(const World& world, int& serial) {
  std::string name;
  do {
    name = "rock#" + std::to_string(serial++);
  } while (world.find(name));
  return name;
}

BodyId find_or_spawn_ship(World& world, const BodyDef& def) {
  const std::optional<BodyId> listed = world.find(ship_name);
  return listed ? *listed : world.spawn(def);
}

void reset_ship(World& world, BodyId& ship, const BodyDef& def) {
  if (!world.exists(ship)) {
    ship = find_or_spawn_ship(world, def);
  }
  world.set_velocity(ship, {0, 0}, 0);
  world.move(ship, {def.position, def.angle});
}

}  // namespace invar2d::harness
