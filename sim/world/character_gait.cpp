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

// A push at a slant could wedge a body between the character and the floor.
bool Gait::can_drive(V2 normal, V2 direction) const {
  return !is_walkable(normal) && dot(normal, direction) < -0.9;
}

std::optional<Stop> Gait::walk_and_push(V2 motion) {
  std::optional<Stop> stop = walker_.walk(motion);
  if (!stop || !is_dynamic(*stop)) {
    return stop;
  }
  const double before = stop->fraction;
  const V2 rest = (1 - before) * motion;
  if (pushes_ && rest != V2{} && can_drive(stop->normal, unit(rest))) {
    clear_way(rest);
    const V2 start = walker_.position();
    stop = walker_.walk(rest);
    encounters_.pushing += walker_.position() - start;
    if (stop) {
      stop->fraction = before + (1 - before) * stop->fraction;
    }
  }
  if (stop && is_dynamic(*stop)) {
    encounters_.stopped = true;
    const Scene& scene = walker_.scene();
    if (pushes_ && !is_walkable(stop->normal) &&
        scene.bodies.mass[stop->body.index] <= options_.max_push_mass &&
        (scene.joint_graph.holds(stop->body.index) || !can_drive(stop->normal, unit(motion)))) {
      encounters_.nudged = stop;
    }
  }
  return stop;
}

/// Moves the obstacles that it can push on by as much as they can give.
void Gait::clear_way(V2 motion) {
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
  met.room = other ? other->fraction * way : way;
  const PushedRow row = whole_row(walker_, met, options_);
  const bool jams = row.room < met.room;
  // A body that is not jammed must not stop it by rounding.
  const double spare = jams ? 0 : 4 * walker_.slack();
  for (Obstacle& obstacle : walker_.obstacles()) {
    const auto pushed = std::ranges::find(row.bodies, obstacle.body, &PushedBody::body);
    if (pushed != row.bodies.end()) {
      const double more = row.room + spare - pushed->lead - dot(obstacle.pushed, direction);
      obstacle.pushed += std::max(0.0, more) * direction;
      obstacle.solid.frame.origin += std::max(0.0, more) * direction;
    }
  }
  if (jams) {
    encounters_.jams.push_back(row);
  }
}

}  // namespace invar2d::detail
