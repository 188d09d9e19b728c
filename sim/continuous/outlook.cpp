#include "continuous/outlook.hpp"

#include <algorithm>

#include "collide/contact.hpp"
#include "geometry/separation.hpp"

// Any plane that has one convex collider behind it bounds the gap from below: by the height of the
// other's lowest corner. Each bound here follows such a plane through time, and the best one
// counts.

namespace invar2d::detail {
namespace {

/// A body that slides along a floor is sunk by up to the slop, and so clips each next tile. A clip
/// of up to this share of the thickness is no impact.
constexpr double graze_share = 2 * slop_share;

struct Times {
  double quiet = 0;
  double safe = 0;
};

Times later_of(const Times& a, const Times& b) {
  return {std::max(a.quiet, b.quiet), std::max(a.safe, b.safe)};
}

Times earlier_of(const Times& a, const Times& b) {
  return {std::min(a.quiet, b.quiet), std::min(a.safe, b.safe)};
}

double turning_of(const MovingShape& body) { return std::abs(body.motion.spin) * body.lever; }

/// For a plane whose normal is fixed in the world, the gap shrinks no faster than `speed`: that at
/// which the centroids close along it, plus those at which the two surfaces advance by turning.
Times times_at_speed(double gap, double speed, const LookLimits& limits) {
  const bool touches = gap <= touch_share * limits.thickness;
  if (speed <= limits.least_speed || (speed <= 0 && !touches)) {
    return {endless, endless};
  }
  if (speed <= 0) {
    return {0, endless};
  }
  return {touches ? 0 : gap / speed, (std::max(gap, 0.0) + limits.stride) / speed};
}

/// The first s in [0, 1] at which height + rate·s − ½·fall·s² is 0, or else 1. Neither `height` nor
/// `fall` is negative.
double share_until_zero(double height, double rate, double fall) {
  if (height + rate - 0.5 * fall > 0) {
    return 1;
  }
  const double root = std::sqrt(rate * rate + 2 * fall * height);
  const double share = rate > 0 ? (rate + root) / fall : 2 * height / (root - rate);
  // An overflow gives no number, and so no time.
  return share > 0 ? std::min(share, 1.0) : 0;
}

/// Of a collider's corners. A tile's are about its own centre.
double longest_arm(const Collider& collider, const MovingShape& body) {
  double squared = 0;
  for (std::size_t k = 0; body.shape.radius == 0 && k < collider.core.size(); ++k) {
    squared = std::max(squared, dot(collider.core[k].point, collider.core[k].point));
  }
  return body.shape.radius == 0 ? std::sqrt(squared) : body.shape.radius;
}

/// A plane that moves and turns with its owner.
struct CarriedPlane {
  V2 normal;          ///< out of the owner
  double height = 0;  ///< of the other's centroid above it
  V2 offset;          ///< from the owner's centroid to the other's
  Motion motion;      ///< the owner's
};

/// Seen from the owner, two bodies that move and turn together stand still, however fast they are.
///
/// Over a time T, let the other's centroid, at d, move by V relative to the owner's. Let the owner
/// turn by θ, and the other by φ more. At the share s of T, a corner with the arm r is at
///     x(s) = R(−θs)·(d + V·s) + R(φs)·r
/// in the owner's axes, so with J for a quarter turn, and D = |d| + |V|:
///     x′(0) = V − θ·J·d + φ·J·r          |x″| ≤ 2|θ||V| + θ²·D + φ²|r|
///     x″(0) = −2θ·J·V − θ²·d − φ²·r      |x‴| ≤ 3θ²|V| + |θ|³·D + |φ|³|r|
/// The rate of its height n·x thus falls by no more than s·min(|x″|, ½|x‴| − n·x″(0)). The second
/// of these knows the sign: it sees that the pieces of a spinning body fly apart.
Times times_from_owner(const CarriedPlane& plane, const Collider& other, const MovingShape& body,
                       const LookLimits& limits) {
  const bool is_lone_disc = body.shape.polygon == nullptr && !other.has_faces();
  const double spin = !is_lone_disc ? body.motion.spin - plane.motion.spin : 0;
  const double spins = std::abs(plane.motion.spin) + std::abs(spin);
  // Beyond a radian the bounds are too coarse to be of use.
  const double span = spins * limits.horizon > 1 ? 1 / spins : limits.horizon;
  const V2 way = span * (body.motion.velocity - plane.motion.velocity);
  const double turn = span * plane.motion.spin;
  const double twist = span * spin;
  const double moved = turn != 0 ? length(way) : 0;
  const double farthest = turn != 0 ? length(plane.offset) + moved : 0;
  const double swing = twist * twist * longest_arm(other, body);
  const double most_second = 2 * std::abs(turn) * moved + turn * turn * farthest + swing;
  const double most_third =
      turn * turn * (3 * moved + std::abs(turn) * farthest) + std::abs(twist) * swing;
  const double centre_rate = dot(plane.normal, way - turn * perp(plane.offset));
  const double centre_second = -turn * dot(plane.normal, 2 * perp(way) + turn * plane.offset);

  const V2 normal = unrotate(other.frame.rotation, plane.normal);
  const double slow = limits.least_speed * span;
  Times shares{1, 1};
  for (const Convex::Corner& corner : other.core) {
    const double rise = dot(normal, corner.point);
    const double height = plane.height + rise - other.radius;
    const double rate = centre_rate + twist * cross(corner.point, normal);
    const double second = centre_second - twist * twist * rise;
    const double fall = std::max(0.0, std::min(most_second, 0.5 * most_third - second));
    // It is slow for as long as −rate + fall·s ≤ slow.
    if (fall - rate <= slow) {
      continue;
    }
    const double apart =
        height > touch_share * limits.thickness ? share_until_zero(height, rate, fall) : 0;
    if (apart < 1) {
      const double quiet = std::max(apart, slow + rate > 0 ? (slow + rate) / fall : 0);
      const double safe = share_until_zero(std::max(height, 0.0) + limits.stride, rate, fall);
      shares = earlier_of(shares, {quiet, std::max(quiet, safe)});
    }
  }
  return {shares.quiet * span, shares.safe * span};
}

/// One of two colliders, with its body.
struct Side {
  const Collider& collider;
  const MovingShape& body;
};

/// For the plane that touches `owner`, with that normal.
Times times_along(const Side& owner, const Side& other, V2 normal, const LookLimits& limits) {
  const Collider& own = owner.collider;
  const V2 offset = other.collider.frame.origin - own.frame.origin;
  const double reach = project(own.core, unrotate(own.frame.rotation, normal)).high + own.radius;
  return times_from_owner({normal, dot(normal, offset) - reach, offset, owner.body.motion},
                          other.collider, other.body, limits);
}

/// The face of a floor or a platform may show that a body only slides along it, although the
/// nearest points are elsewhere.
Times times_along_faces(const Side& floor, const Side& other, const LookLimits& limits) {
  const Collider& own = floor.collider;
  const Frame in_other = seen_from(other.collider.frame, own.frame);
  const double least_gap = own.radius + other.collider.radius - graze_share * limits.thickness;
  Times best;
  const auto try_face = [&](std::uint32_t face, double gap) {
    if (gap >= least_gap) {
      const V2 normal = rotate(own.frame.rotation, own.core[face].normal);
      best = later_of(best, times_along(floor, other, normal, limits));
    }
    return best.quiet < limits.horizon;
  };
  for_each_face_gap(own.core, other.collider.core, try_face,
                    [&](const Convex::Corner& corner) { return placed_corner(in_other, corner); });
  return best;
}

/// The most that a gap between the two shrinks in a unit of time, up to the horizon: in the world,
/// or as either of them sees the other. The tiles are too wide for a to see them so.
double relative_speed(const MovingShape& a, const MovingShape& b, bool b_is_tiles, double horizon) {
  const V2 velocity = b.motion.velocity - a.motion.velocity;
  const double speed = length(velocity);
  const auto seen_by = [&](const MovingShape& owner, const MovingShape& other) {
    const double spin = owner.motion.spin;
    const double arm = other.shape.polygon != nullptr ? other.shape.radius : 0;
    return length(velocity - spin * perp(b.shape.frame.origin)) + std::abs(spin) * horizon * speed +
           std::abs(other.motion.spin - spin) * arm;
  };
  const double in_world = speed + turning_of(a) + turning_of(b);
  return b_is_tiles || (a.motion.spin == 0 && b.motion.spin == 0)
             ? in_world
             : std::min({in_world, seen_by(a, b), seen_by(b, a)});
}

/// Gathers the times of many planes.
struct Lookout {
  const LookLimits& limits;
  Outlook outlook{endless, endless};

  [[nodiscard]] bool settles(const Times& times) const { return times.quiet >= limits.horizon; }

  void add(const Times& times, double gap) {
    if (!settles(times)) {
      outlook.quiet_time = std::min(outlook.quiet_time, times.quiet);
      outlook.safe_time = std::min(outlook.safe_time, times.safe);
      outlook.touching = outlook.touching || gap <= touch_share * limits.thickness;
    }
  }

  void add_wall(const MovingShape& body, V2 normal, double room) {
    const double speed = dot(body.motion.velocity, normal) + turning_of(body);
    if (settles(times_at_speed(room - body.shape.radius, speed, limits))) {
      return;
    }
    body.shape.for_each_outer_collider([&](const Collider& outer, std::size_t /*index*/) {
      const double gap =
          room - project(outer.core, unrotate(outer.frame.rotation, normal)).high - outer.radius;
      Times times = times_at_speed(gap, speed, limits);
      if (!settles(times)) {
        times = later_of(times, times_from_owner({-normal, room, {}, {}}, outer, body, limits));
      }
      add(times, gap);
      outlook.work += outer.core.size();
    });
  }

  void add_colliders(const Side& a, const Side& b, bool b_is_floor) {
    if (outlook.work > limits.most_work) {
      add({}, endless);
      return;
    }
    const Separation way = separation(a.collider, b.collider);
    const double closing = dot(a.body.motion.velocity - b.body.motion.velocity, way.normal);
    Times times =
        times_at_speed(way.gap, closing + turning_of(a.body) + turning_of(b.body), limits);
    if (!settles(times)) {
      times = later_of(times, way.face_of_b ? times_along(b, a, -way.normal, limits)
                                            : times_along(a, b, way.normal, limits));
    }
    const Side& floor = b_is_floor ? b : a;
    if (!settles(times) && limits.least_speed != LookLimits::any_touch &&
        floor.collider.has_faces() && floor.collider.core.size() <= few_corners) {
      times = later_of(times, times_along_faces(floor, b_is_floor ? a : b, limits));
    }
    add(times, way.gap);
    ++outlook.collider_pairs;
    outlook.work += a.collider.core.size() + b.collider.core.size();
  }
};

}  // namespace

Outlook look_ahead(const Setup& setup, const Encounter& pair, const MovingShape& a,
                   const MovingShape& b, const LookLimits& limits) {
  Lookout lookout{limits};
  if (pair.b == walls_slot) {
    for (const Wall& wall : walls_of(setup)) {
      lookout.add_wall(a, wall.normal, wall.offset - dot(wall.normal, pair.frame_a.origin));
    }
    return lookout.outlook;
  }
  // Colliders beyond the reach cannot meet before it is used up. Convex bodies have no others.
  double reach = limits.reach;
  if (pair.b == tiles_slot || a.shape.collider_count() > 1 || b.shape.collider_count() > 1) {
    const double speed = relative_speed(a, b, pair.b == tiles_slot, limits.horizon);
    const double travel = speed * limits.horizon + 2 * touch_share * limits.thickness;
    if (travel <= reach) {
      reach = travel;
    } else {
      lookout.add({reach / speed, (reach + limits.stride) / speed}, reach);
    }
  }
  const bool b_is_floor = pair.b == tiles_slot || b.shape.radius >= a.shape.radius;
  const std::size_t compared =
      for_each_collider_pair(setup, pair, a.shape, b.shape, reach,
                             [&](const Collider& of_a, const Collider& of_b, std::uint64_t /*id*/) {
                               lookout.add_colliders({of_a, a}, {of_b, b}, b_is_floor);
                             });
  lookout.outlook.work += compared;
  return lookout.outlook;
}

}  // namespace invar2d::detail
