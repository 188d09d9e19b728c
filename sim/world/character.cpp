#include <algorithm>
#include <invar2d/character.hpp>
#include <utility>

#include "geometry/shape_queries.hpp"
#include "math/convert.hpp"
#include "math/float_mode.hpp"
#include "math/require.hpp"
#include "math/trigonometry.hpp"
#include "world/character_ride.hpp"

namespace invar2d {
namespace detail {
namespace {

void check_character(const World& world, BodyId body, const SlideOptions& options) {
  require(world.state(body).type == BodyType::kinematic,
          "a character that moves with options must be a kinematic body");
  require(options.max_slope >= 0 && options.max_slope <= 1.5,
          "max_slope must be from 0 to 1.5 radians");
  require(options.max_step >= 0 && options.max_step <= 1,
          "max_step is a share of the body's height, and must be from 0 to 1");
  require(options.max_push_mass >= 0, "max_push_mass must be 0 or more");
}

void note_ground(const Scene& scene, const std::optional<Stop>& ground, SlideResult& result) {
  result.grounded = ground.has_value();
  result.ground.reset();
  if (ground) {
    const V2 velocity =
        velocity_at(scene, ground->body.index, ground->point) + belt_velocity(scene, *ground);
    result.ground =
        Ground{ground->body, exported(ground->point), exported(ground->normal), exported(velocity)};
  }
}

/// Returns where the body is then. Rounding is not worth a move, which wakes what it touches.
V2 put_at(World& world, const Walker& walker, V2 position) {
  const BodyState state = world.state(walker.body());
  if (length(position - plain(state.position)) <= 0.25 * walker.slack()) {
    return plain(state.position);
  }
  world.move(walker.body(), {exported(position), state.angle});
  return position;
}

/// A kinematic body that drives others toward a stop leaves the solver no answer. So the character
/// closes the last of the gap for them, and holds them still.
void place_pushed(World& world, const Walker& walker, const Encounters& met) {
  for (const auto& [body, way] : met.pushed) {
    const BodyState state = world.state(body);
    if (length(way) > walker.slack()) {
      world.move(body, {exported(plain(state.position) + way), state.angle}, Account::supports);
      const V2 aside = perp(unit(way));
      world.set_velocity(body, exported(dot(plain(state.velocity), aside) * aside), 0,
                         Account::supports);
    }
  }
}

/// With what gravity takes back within the step, or a slow walk could lift nothing.
void nudge(World& world, BodyId character, V2 velocity, const Stop& stop) {
  const double spare = length(plain(world.def().gravity)) * world.def().dt;
  world.set_velocity(character, exported(velocity - spare * stop.normal), 0);
  world.bounce(stop.body, character, exported(stop.normal), 0, exported(stop.point));
}

/// A crate that is driven cannot slow down, and friction could wedge one that slips on the
/// character. So that goes along with the first that is near, and keeps ahead of the others.
/// Returns where it has to start for that, and still arrive at `end`. What it pushes goes by
/// `driving`.
V2 start_ahead_of_crates(Walker& walker, V2 from, V2 end, V2 driving) {
  const Scene& scene = walker.scene();
  bool goes_along = false;
  for (const Obstacle& obstacle : walker.obstacles()) {
    if (!obstacle.rams) {
      continue;
    }
    const double coasting = scene.setup.def.dt * length(scene.bodies.velocity(obstacle.body.index));
    const Separation near =
        walker.separation_from(obstacle.solid, length(obstacle.shift) + coasting);
    if (near.gap == endless) {
      continue;
    }
    const V2 way = obstacle.shift + (obstacle.pushed != V2{} ? driving : V2{});
    if (!std::exchange(goes_along, true)) {
      from = end - obstacle.shift - driving;
    } else if (const double closing = dot(way - (end - from), near.normal); closing > near.gap) {
      from -= closing * near.normal;
    }
  }
  return from;
}

/// Takes the character's own move, once what moves has taken it along.
void take_own_way(Walker& walker, Gait& gait, V2 motion, bool stands, SlideResult& result) {
  const V2 start = walker.position();
  result.blocked_x = stands ? gait.follow_ground(motion.x) : gait.cross(motion.x);
  // What a slope has lifted it by counts toward a jump.
  const double rise = dot(motion, gait.up());
  const double climbed = rise > 0 ? dot(walker.position() - start, gait.up()) : 0;
  if (climbed > 0 && climbed >= rise) {
    result.blocked_y = gait.drop(climbed - rise + walker.slack()).has_value();
  } else {
    result.blocked_y = gait.rise_or_fall((rise - climbed) * gait.up().y);
  }
}

}  // namespace
}  // namespace detail

SlideResult move_and_slide(World& world, BodyId body, const Vec2& displacement) {
  using namespace detail;
  const FloatMode mode;
  const V2 motion = checked_point(displacement);
  const V2 gravity = plain(world.def().gravity);
  Walker walker(world, body);
  const V2 start = walker.position();

  SlideResult result;
  result.blocked_x = walker.walk({motion.x, 0}).has_value();
  result.blocked_y = walker.walk({0, motion.y}).has_value();
  const V2 down = gravity == V2{} ? V2{0, 1} : unit(gravity);
  result.grounded = walker.sweep(walker.slack() * down).has_value();
  const V2 moved = walker.position() - start;
  result.moved = {result.blocked_x ? moved.x : motion.x, result.blocked_y ? moved.y : motion.y};
  if (moved != V2{}) {
    world.move(body, {exported(walker.position()), world.state(body).angle});
  }
  return result;
}

SlideResult move_and_slide(World& world, BodyId body, const Vec2& displacement,
                           const SlideOptions& options) {
  using namespace detail;
  const FloatMode mode;
  V2 motion = checked_point(displacement);
  check_character(world, body, options);
  const double dt = world.def().dt;
  Walker walker(world, body);
  walker.look_around(2 * length(motion) / rotation_of(options.max_slope).c);
  Gait gait(walker, options);
  const V2 origin = walker.position();

  SlideResult result;
  result.crushed = come_free(walker, gait);
  const bool jumps = dot(motion, gait.up()) > 0;
  const std::optional<Stop> ground = jumps ? std::nullopt : find_ground(walker, gait);
  const V2 start = walker.position();

  gait.set_pushing(true);
  result.crushed = ride(walker, gait, ground) || result.crushed;
  const V2 carried = walker.position() - start;
  const V2 pushed_while_carried = gait.encounters().pushing;
  motion.x += ground ? dt * belt_velocity(walker.scene(), *ground).x : 0;
  take_own_way(walker, gait, motion, ground.has_value(), result);
  note_ground(walker.scene(), gait.footing(walker.slack()), result);
  const V2 end = walker.position();
  result.moved = exported(end - origin);

  // A moving body of infinite mass wedges what it brushes against. So among loose bodies it goes
  // there at once, and leaves to the step only a platform's way and that of a sure push.
  const Encounters& met = gait.encounters();
  const bool is_among_loose = walker.is_among_loose_bodies(length(end - start));
  const bool hops = is_among_loose || met.stopped || !met.pushed.empty();
  const bool places = is_among_loose || met.cramped || !gait.ends_square_to_pushed();
  const bool on_platform = ground && walker.scene().bodies.has(ground->body.index, flag::kinematic);
  const V2 driving = places ? V2{} : met.pushing;
  const V2 left = (on_platform ? carried - pushed_while_carried : V2{}) + driving;
  const V2 from =
      put_at(world, walker, start_ahead_of_crates(walker, hops ? end - left : start, end, driving));
  if (places) {
    place_pushed(world, walker, met);
  }
  if (met.nudged) {
    nudge(world, body, (carried + motion) / dt, *met.nudged);
  }
  world.set_velocity(body, exported((end - from) / dt), 0);
  return result;
}

SlideResult settle(World& world, BodyId body, const SlideResult& move,
                   const SlideOptions& options) {
  using namespace detail;
  const FloatMode mode;
  check_character(world, body, options);
  Walker walker(world, body);
  walker.look_around(0);
  Gait gait(walker, options);
  const V2 start = walker.position();

  SlideResult result = move;
  result.crushed = come_free(walker, gait);
  std::optional<Stop> ground = gait.footing(walker.slack());
  if (!ground && move.grounded) {
    ground = find_ground(walker, gait, gait.step_height());
    ground = ground ? ground : gait.drop(gait.step_height());
  }
  note_ground(walker.scene(), ground, result);
  result.moved = exported(plain(move.moved) + (put_at(world, walker, walker.position()) - start));
  return result;
}

}  // namespace invar2d
