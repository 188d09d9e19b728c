#include "world/character_gait.hpp"

#include <algorithm>

#include "math/trigonometry.hpp"

namespace invar2d::detail {
namespace {

/// The surfaces that one move may follow.
constexpr int most_surfaces = 64;

V2 along_surface(V2 motion, V2 normal) { return dot(motion, perp(normal)) * perp(normal); }

}  // namespace

Gait::Gait(Walker& walker, const SlideOptions& options)
    : walker_(walker),
      options_(options),
      up_{0, walker.scene().setup.gravity.y < 0 ? 1.0 : -1.0},
      least_level_(rotation_of(options.max_slope).c - 1e-9),
      steepest_(std::sqrt(1 - least_level_ * least_level_) / least_level_),
      to_feet_(up_.y > 0 ? -walker.extent().low.y : walker.extent().high.y),
      step_height_(options.max_step * (walker.extent().high.y - walker.extent().low.y)) {}

// A round foot meets the edge of a step at a slant, so there the ground just beyond decides.
bool Gait::bears(const Stop& stop, V2 position) const {
  if (is_walkable(stop.normal)) {
    return true;
  }
  if (dot(stop.point - position, up_) + to_feet_ > step_height_ + walker_.slack()) {
    return false;
  }
  const double beyond = 0x1p-12 * walker_.thickness();
  const V2 above = (steepest_ + 1) * beyond * up_;
  const auto ground =
      walker_.ray(stop.point + V2{stop.normal.x > 0 ? -beyond : beyond, 0} + above, -2 * above);
  return ground && is_walkable(ground->normal);
}

std::optional<Stop> Gait::footing(double reach) const {
  const V2 down = -reach * up_;
  const std::optional<Stop> stop = walker_.sweep(down);
  if (!stop) {
    return std::nullopt;
  }
  const V2 there = walker_.position() + stop->fraction * down;
  if (bears(*stop, there)) {
    return stop;
  }
  // It also stands at the foot of a steep face, and wedged between two.
  const V2 downhill = unit(along_surface(-up_, stop->normal));
  std::optional<Stop> other = walker_.sweep(there, 4 * walker_.slack() * downhill);
  if (!other || !(other->normal.x * stop->normal.x < 0 || bears(*other, there))) {
    return std::nullopt;
  }
  other->fraction = stop->fraction;
  return dot(other->normal, up_) > dot(stop->normal, up_) ? other : stop;
}

std::optional<Stop> Gait::drop(double reach) {
  const std::optional<Stop> ground = footing(reach);
  if (ground) {
    walker_.place(walker_.position() - ground->fraction * reach * up_);
    encounters_.stopped = encounters_.stopped || is_dynamic(*ground);
  }
  return ground;
}

bool Gait::cross(double way, bool takes_steps) {
  const V2 start = walker_.position();
  double slope = 0;
  bool has_levelled = false;
  for (int surface = 0; surface < most_surfaces && way != 0; ++surface) {
    const std::optional<Stop> stop = walk_and_push({way, slope * way});
    if (!stop) {
      return false;
    }
    way *= 1 - stop->fraction;
    if (takes_steps && std::abs(way) <= 8 * walker_.slack() && stop->fraction > 0.5) {
      return false;  // it has arrived but for rounding, which is too little to take a step with
    }
    if (is_walkable(stop->normal)) {
      slope = -stop->normal.x / stop->normal.y;
      continue;
    }
    if (slope != 0 && !has_levelled) {
      // It may have shot over the top of a slope, and into a ceiling that it can pass under.
      drop(std::abs(walker_.position().y - start.y));
      has_levelled = true;
    } else if (!takes_steps || !step_up(way)) {
      return true;
    }
    slope = 0;
  }
  return way != 0;
}

bool Gait::step_up(double& way) {
  const V2 start = walker_.position();
  const double slack = walker_.slack();
  walker_.walk((step_height_ + slack) * up_);
  const double raised = dot(walker_.position() - start, up_);
  const std::optional<Stop> stop = walker_.walk({way, 0});
  if (std::abs(walker_.position().x - start.x) > 4 * slack) {
    const std::optional<Stop> ground = drop(raised + slack);
    if (ground && dot(ground->point - start, up_) + to_feet_ <= step_height_ + 2 * slack) {
      way = stop ? (1 - stop->fraction) * way : 0;
      return true;
    }
  }
  walker_.place(start);
  return false;
}

// In strides, so that at any speed it keeps to the ground, and tells a slope from a cliff.
bool Gait::follow_ground(double way) {
  constexpr int most_strides = 1024;
  const double longest = walker_.thickness();
  for (int strides = 0; strides < most_strides && way != 0; ++strides) {
    const double stride = std::clamp(way, -longest, longest);
    const V2 start = walker_.position();
    const bool blocked = cross(stride, true);
    const V2 gone = walker_.position() - start;
    const double below = std::max(step_height_, std::abs(gone.x) * steepest_);
    const bool stands = drop(dot(gone, up_) + below + 2 * walker_.slack()).has_value();
    if (blocked) {
      return true;
    }
    way -= stride;
    if (!stands) {
      break;
    }
  }
  return cross(way);
}

bool Gait::rise_or_fall(double way) {
  const bool rises = way * up_.y > 0;
  V2 motion{0, way};
  for (int surface = 0; surface < most_surfaces && motion.y * up_.y * (rises ? 1 : -1) > 0;
       ++surface) {
    const std::optional<Stop> stop = rises ? walk_and_push(motion) : walker_.walk(motion);
    if (!stop) {
      return false;
    }
    encounters_.stopped = encounters_.stopped || is_dynamic(*stop);
    const bool wedged = motion.x * stop->normal.x < 0;
    if (wedged || (rises ? is_walkable(-stop->normal) : bears(*stop, walker_.position()))) {
      return true;
    }
    motion = along_surface((1 - stop->fraction) * motion, stop->normal);
  }
  return motion != V2{};
}

bool Gait::is_dynamic(const Stop& stop) const {
  return walker_.scene().bodies.is_dynamic(stop.body.index);
}

bool Gait::can_drive(V2 normal, V2 direction) const {
  return !is_walkable(normal) && dot(normal, direction) < -squarely;
}

std::optional<Stop> Gait::walk_and_push(V2 motion) {
  std::optional<Stop> stop = walker_.walk(motion);
  if (!stop || !is_dynamic(*stop)) {
    return stop;
  }
  const double before = stop->fraction;
  const V2 rest = (1 - before) * motion;
  bool may_yield = true;
  if (pushes_ && rest != V2{} && can_drive(stop->normal, unit(rest))) {
    may_yield = clear_way(rest);
    const V2 start = walker_.position();
    stop = walker_.walk(rest);
    encounters_.pushing += walker_.position() - start;
    if (stop) {
      stop->fraction = before + (1 - before) * stop->fraction;
    }
  }
  if (stop && is_dynamic(*stop)) {
    encounters_.stopped = true;
    if (pushes_ && may_yield && !is_walkable(stop->normal) &&
        walker_.scene().bodies.mass[stop->body.index] <= options_.max_push_mass) {
      encounters_.nudged = stop;
      // It leans on a face with its whole side, which starts no spin.
      const Scene& scene = walker_.scene();
      if (can_drive(stop->normal, unit(motion)) && !scene.joint_graph.holds(stop->body.index)) {
        const V2 across = perp(stop->normal);
        V2 arm = scene.bodies.position(stop->body.index) - stop->point;
        arm += nearest_shift(scene.setup, arm);
        encounters_.nudged->point += dot(arm, across) * across;
      }
    }
  }
  return stop;
}

bool Gait::ends_square_to_pushed() const {
  if (encounters_.pushing == V2{}) {
    return true;
  }
  const V2 direction = unit(encounters_.pushing);
  const double margin = 0.1 * walker_.thickness();
  const V2 from = walker_.position() - 2 * margin * direction;
  const V2 way = encounters_.pushing + 4 * margin * direction;
  const V2 aside = margin * perp(direction);
  return std::ranges::all_of(walker_.obstacles(), [&](const Obstacle& obstacle) {
    if (obstacle.pushed == V2{}) {
      return true;
    }
    const auto hit = walker_.sweep(from, way, obstacle.solid);
    const int sides = (walker_.sweep(from + aside, way, obstacle.solid) ? 1 : 0) +
                      (walker_.sweep(from - aside, way, obstacle.solid) ? 1 : 0);
    return hit ? sides == 2 && can_drive(hit->normal, direction) : sides == 0;
  });
}

/// Moves the obstacles that it can push on by as much as they can give. Returns whether a shove
/// might get them farther.
bool Gait::clear_way(V2 motion) {
  const V2 direction = unit(motion);
  const double way = length(motion);
  PushedRow met{direction};
  std::vector<Obstacle*> in_the_way;
  for (Obstacle& obstacle : walker_.obstacles()) {
    const auto hit = obstacle.heeded && obstacle.dynamic
                         ? walker_.sweep(walker_.position(), motion, obstacle.solid)
                         : std::nullopt;
    if (hit && can_drive(hit->normal, direction)) {
      met.bodies.push_back({obstacle.body, hit->fraction * way - dot(obstacle.pushed, direction)});
      obstacle.heeded = false;
      in_the_way.push_back(&obstacle);
    }
  }
  const std::optional<Stop> other = walker_.sweep(motion);
  for (Obstacle* obstacle : in_the_way) {
    obstacle->heeded = true;
  }
  const double free = other ? other->fraction * way : way;
  met.room = 2 * free + length(encounters_.pushing) + 0.25 * walker_.thickness();
  const PushedRow row = whole_row(walker_, met, options_);
  const bool cramped = row.room < met.room;
  const auto mark_row = [&](bool in_row) {
    for (Obstacle& obstacle : walker_.obstacles()) {
      if (std::ranges::count(row.bodies, obstacle.body, &PushedBody::body) > 0) {
        obstacle.in_row = in_row;
      }
    }
  };
  mark_row(true);
  if (cramped ? row.may_yield
              : !slides_freely(walker_, row) || walker_.is_among_loose_bodies(way)) {
    mark_row(false);
    return true;
  }
  encounters_.cramped = encounters_.cramped || cramped;
  // A body that is not jammed must not stop it by rounding.
  const double gone = std::min(row.room, free + 4 * walker_.slack());
  for (const PushedBody& each : row.bodies) {
    push_along(each.body, direction, gone - each.lead);
  }
  return false;
}

/// So that it is that far from where it started the step, or farther.
void Gait::push_along(BodyId body, V2 direction, double way) {
  std::vector<PushedAlong>& all = encounters_.pushed;
  auto known = std::ranges::find(all, body, &PushedAlong::body);
  if (way < 0 && known == all.end()) {
    return;
  }
  known = known != all.end() ? known : all.insert(known, {body, {}});
  const V2 more = std::max(0.0, way - dot(known->way, direction)) * direction;
  known->way += more;
  for (Obstacle& obstacle : walker_.obstacles()) {
    if (obstacle.body == body) {
      obstacle.pushed += more;
      obstacle.solid.frame.origin += more;
    }
  }
}

}  // namespace invar2d::detail
