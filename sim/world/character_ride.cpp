#include "world/character_ride.hpp"

#include <algorithm>
#include <utility>

#include "math/convert.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail {
namespace {

/// Of its thickness. No contact leaves it as deep in a body as this.
constexpr double buried_share = 0.5;

/// How far it keeps above dynamic ground in a step, which could else never gain speed upward.
double hover_height(const Walker& walker) { return speculative_share * walker.thickness(); }

/// Out of a surface; straight up from ground, so that it does not creep downhill.
void give_way(Gait& gait, V2 normal, double depth) {
  const V2 way =
      gait.is_walkable(normal) ? depth / dot(normal, gait.up()) * gait.up() : depth * normal;
  gait.cross(way.x);
  gait.rise_or_fall(way.y);
}

/// The deepest of its overlaps. Until the next call, it does not heed what it lies in.
Separation deepest_overlap(Walker& walker) {
  Separation deepest;
  for (Obstacle& obstacle : walker.obstacles()) {
    const Separation overlap = walker.separation_from(obstacle.solid);
    const V2 side = obstacle.solid.one_way;
    obstacle.heeded =
        overlap.gap >= -walker.slack() || (side != V2{} && !faces_side(overlap.normal, side));
    if (!obstacle.heeded && overlap.gap < deepest.gap) {
      deepest = overlap;
    }
  }
  return deepest;
}

/// Returns the depth that remains.
double leave_overlaps(Walker& walker, Gait& gait) {
  constexpr int most_tries = 16;
  Separation overlap = deepest_overlap(walker);
  for (int tries = 0; tries < most_tries && overlap.gap < 0; ++tries) {
    const V2 before = walker.position();
    give_way(gait, overlap.normal, -overlap.gap);
    const Separation next = deepest_overlap(walker);
    // A slope may turn its way out into one that leads deeper.
    if (walker.position() == before || next.gap < overlap.gap) {
      walker.place(before);
      break;
    }
    overlap = next;
  }
  for (Obstacle& obstacle : walker.obstacles()) {
    obstacle.heeded = true;
  }
  return -overlap.gap;
}

/// For one that was put into a dynamic body, whose nearest way out may lead into the floor.
void climb_out(Walker& walker, Gait& gait) {
  constexpr int most_rises = 64;
  const V2 start = walker.position();
  bool is_free = false;
  for (int rises = 0; rises < most_rises && !is_free; ++rises) {
    is_free = deepest_overlap(walker).gap == 0;
    if (!is_free && walker.walk(buried_share * walker.thickness() * gait.up())) {
      is_free = deepest_overlap(walker).gap == 0;
      break;
    }
  }
  for (Obstacle& obstacle : walker.obstacles()) {
    obstacle.heeded = true;
  }
  if (is_free) {
    walker.walk(start - walker.position());
  } else {
    walker.place(start);
  }
}

bool pressed_in_last_step(const Scene& scene, std::uint32_t body, std::uint32_t character) {
  const std::uint64_t key = pair_key(body, character);
  return std::any_of(
      std::ranges::lower_bound(scene.touches, key, {}, &PairTouch::key),
      std::ranges::upper_bound(scene.touches, key, {}, &PairTouch::key),
      [](const PairTouch& touch) { return touch.gone == 0 && touch.impulse != V2{}; });
}

/// Dynamic ground is not expected to sink: if it landed instead, the character would crush it.
V2 shift_of_dynamic_ground(const Walker& walker, V2 up, BodyId body, V2 foot) {
  const Scene& scene = walker.scene();
  const V2 way = scene.setup.def.dt * velocity_at(scene, body.index, foot);
  const double rise = std::max({0.0, dot(way, up), dot(driven_from_behind(walker, body, up), up)});
  const bool stirs = std::max(length(way), rise) > walker.slack() ||
                     pressed_in_last_step(scene, body.index, walker.body().index);
  return stirs ? V2{way.x, 0} + (rise + hover_height(walker)) * up : V2{};
}

void foresee(const Walker& walker, V2 up, bool stands, Obstacle& obstacle) {
  const Scene& scene = walker.scene();
  const std::uint32_t body = obstacle.body.index;
  if (!obstacle.dynamic) {
    obstacle.shift = scene.setup.def.dt * scene.bodies.velocity(body);
    obstacle.driven = scene.bodies.motion(body) != Motion{};
    return;
  }
  const Separation near = walker.separation_from(obstacle.solid, walker.thickness());
  if (near.gap == endless) {
    return;
  }
  const auto underfoot =
      stands ? walker.sweep(walker.position(), -hover_height(walker) * up, obstacle.solid)
             : std::nullopt;
  const bool bears = underfoot && dot(underfoot->normal, up) > 0.05;
  obstacle.shift = bears ? shift_of_dynamic_ground(walker, up, obstacle.body, underfoot->point)
                         : driven_from_behind(walker, obstacle.body, near.normal);
  if (!bears && obstacle.shift == V2{}) {
    // It may end above a crate that a lift raises beside it.
    obstacle.shift = driven_from_behind(walker, obstacle.body, up);
  }
  obstacle.driven = obstacle.shift != V2{};
  obstacle.rams = obstacle.driven && !bears;
}

double turn_in_step(const Scene& scene, const Obstacle& obstacle) {
  return obstacle.dynamic ? 0 : scene.setup.def.dt * scene.bodies.spin[obstacle.body.index];
}

V2 carried_by(Walker& walker, const Stop& ground) {
  const auto found = std::ranges::find(walker.obstacles(), ground.body, &Obstacle::body);
  if (found == walker.obstacles().end()) {
    return {};
  }
  V2 arm = ground.point - walker.scene().bodies.position(ground.body.index);
  arm += nearest_shift(walker.scene().setup, arm);
  return found->shift + (rotate(rotation_of(turn_in_step(walker.scene(), *found)), arm) - arm);
}

}  // namespace

bool come_free(Walker& walker, Gait& gait) {
  const double touching = speculative_share * walker.thickness();
  const double buried = buried_share * walker.thickness();
  bool crushed = false;
  std::erase_if(walker.obstacles(), [&](const Obstacle& obstacle) {
    const double depth = -walker.separation_from(obstacle.solid).gap;
    if (obstacle.solid.one_way != V2{}) {
      return depth > touching;
    }
    // To leave one that is passing through it would fling it out.
    const bool runs_over = !obstacle.dynamic && depth > buried;
    crushed = crushed || runs_over;
    return runs_over;
  });
  double depth = leave_overlaps(walker, gait);
  if (depth > buried) {
    climb_out(walker, gait);
    depth = leave_overlaps(walker, gait);
  }
  return crushed || depth > touching;
}

std::optional<Stop> find_ground(Walker& walker, Gait& gait, double sunk) {
  const Scene& scene = walker.scene();
  const double dt = scene.setup.def.dt;
  double reach = walker.slack();
  for (const Obstacle& obstacle : walker.obstacles()) {
    if (obstacle.dynamic) {
      const V2 feet = walker.position() - walker.thickness() * gait.up();
      const double sinking = -dot(velocity_at(scene, obstacle.body.index, feet), gait.up());
      const double own = sunk + 2 * hover_height(walker) +
                         dt * (std::max(0.0, sinking) + dt * std::abs(scene.setup.gravity.y));
      const auto hit = walker.sweep(walker.position(), -own * gait.up(), obstacle.solid);
      reach = hit ? std::max(reach, own) : reach;
    }
  }
  return gait.drop(reach);
}

bool ride(Walker& walker, Gait& gait, const std::optional<Stop>& ground) {
  const Scene& scene = walker.scene();
  const V2 start = walker.position();
  bool any = false;
  for (Obstacle& obstacle : walker.obstacles()) {
    foresee(walker, gait.up(), ground.has_value(), obstacle);
    obstacle.heeded = !obstacle.driven;
    any = any || obstacle.driven;
  }
  if (!any) {
    return false;
  }
  const V2 carried = ground ? carried_by(walker, *ground) : V2{};
  gait.cross(carried.x);
  gait.rise_or_fall(carried.y);
  for (Obstacle& obstacle : walker.obstacles()) {
    if (!obstacle.driven) {
      continue;
    }
    // Swept as the obstacle sees it, so that none passes through at any speed.
    const V2 relative = walker.position() - start - obstacle.shift;
    if (const auto hit = walker.sweep(start, relative, obstacle.solid)) {
      give_way(gait, hit->normal, std::max(0.0, (hit->fraction - 1) * dot(relative, hit->normal)));
    }
    obstacle.solid.frame.origin += obstacle.shift;
    if (const double turn = turn_in_step(scene, obstacle); turn != 0) {
      const V2 side = unrotate(obstacle.solid.frame.rotation, obstacle.solid.one_way);
      if (obstacle.solid.polygon != nullptr) {
        obstacle.solid.frame.rotation = rotation_of(scene.bodies.angle[obstacle.body.index] + turn);
        obstacle.solid.one_way = rotate(obstacle.solid.frame.rotation, side);
      }
    }
  }
  const double depth = leave_overlaps(walker, gait);
  const auto is_relentless = [](const Obstacle& each) {
    return each.driven && (each.rams || !each.dynamic);
  };
  if (depth > walker.slack() && std::ranges::none_of(walker.obstacles(), is_relentless)) {
    // Loose ground cannot carry it where there is no room, and goes on without it.
    walker.place(start);
    for (Obstacle& obstacle : walker.obstacles()) {
      obstacle.solid.frame.origin -= std::exchange(obstacle.shift, {});
    }
    return false;
  }
  if (ground) {
    // Ground that turns, or that has slid on under it, is no longer where its foot went.
    const V2 slipped = walker.position() - start - carried;
    const double turn = std::abs(scene.bodies.spin[ground->body.index]) * scene.setup.def.dt;
    gait.drop(gait.step_height() + length(slipped) +
              2 * turn * scene.bodies.radius[walker.body().index] + walker.slack());
  }
  return depth > speculative_share * walker.thickness();
}

V2 belt_velocity(const Scene& scene, const Stop& ground) {
  const std::uint32_t body = ground.body.index;
  if (!scene.bodies.uses(body, feature::conveyor)) {
    return {};
  }
  const V2 along = perp(ground.normal);
  const V2 belt = rotate(rotation_of(scene.bodies.angle[body]),
                         plain(scene.catalog.traits(body).surface_velocity));
  return dot(belt, along) * along;
}

}  // namespace invar2d::detail
