#include "geometry/core_probes.hpp"

#include "geometry/separation.hpp"
#include "math/direction.hpp"

namespace invar2d::detail {
namespace {

/// Calls `visit(own, other)` for the colliders that may meet along `motion`, in the probe's own
/// coordinates.
template <class Visit>
void for_each_probed_pair(const Probe& probe, PlacedShape shape, V2 motion, double slack,
                          const Visit& visit) {
  const PlacedShape own{probe.polygon, probe.radius, {}};
  shape.frame = seen_from(probe.frame, shape.frame);
  const BoundingCircle path{0.5 * motion, probe.radius + 0.5 * length(motion)};
  for_each_collider_near(shape, path, slack, [&](std::size_t index) {
    const BoundingCircle bound = shape.own_bound(index);
    const V2 centre = to_world(shape.frame, bound.centre);
    const double reach = bound.radius + slack + slack_at(motion, bound.radius);
    if (distance_to_edge(centre, centre - motion) <= probe.radius + reach) {
      for_each_collider_near(own, {centre - 0.5 * motion, 0.5 * length(motion)}, reach,
                             [&](std::size_t k) { visit(own.collider(k), shape.collider(index)); });
    }
  });
}

/// No face of a point or a segment looks along it, so its ends are cast against by themselves.
std::optional<ProbeHit> cast_to_tip(Core core, double radius, V2 motion, V2 tip, double slack) {
  std::optional<ProbeHit> first;
  const V2 direction = unit(motion);
  for (std::uint32_t k = 0; k < core.size(); ++k) {
    const V2 from = core[k].point - tip;
    const V2 to = core[next_corner(core, k)].point - tip;
    if (radius > 0) {
      keep_earlier(first, cast_disc_to_disc(radius, motion, -from, 0, slack));
    }
    // A sharp face that only grazes the tip slides past it.
    const bool spans =
        radius > 0 || (cross(direction, from) < -slack && cross(direction, to) > slack);
    if (core.size() > 1 && spans) {
      if (const auto hit = cast_to_edge(point_core, radius, -motion, from, to, slack)) {
        keep_earlier(first, ProbeHit{hit->fraction, {}, -hit->normal});
      }
    }
  }
  if (first) {
    first->point = tip;
  }
  return first;
}

std::optional<ProbeHit> cast_to_collider(const Collider& own, V2 motion, const Collider& other,
                                         double slack) {
  const double radius = own.radius + other.radius;
  std::optional<ProbeHit> first;
  const auto keep = [&](const std::optional<ProbeHit>& hit) {
    // One that starts in a thin core is behind its far face, which must not keep it there.
    if (hit && (hit->fraction > 0 || dot(hit->normal, separation(own, other).normal) < 0.5)) {
      keep_earlier(first, hit);
    }
  };
  for (std::uint32_t k = 0; other.has_faces() && k < other.core.size(); ++k) {
    const V2 from = to_world(other.frame, other.core[k].point);
    const V2 to = to_world(other.frame, other.core[next_corner(other.core, k)].point);
    if (cross(motion, to - from) < 0) {
      keep(cast_to_edge(own.core, radius, motion, from, to, slack));
    }
  }
  for (std::uint32_t k = 0; other.core.size() <= 2 && k < other.core.size(); ++k) {
    keep(cast_to_tip(own.core, radius, motion, to_world(other.frame, other.core[k].point), slack));
  }
  if (first) {
    first->point += other.radius * first->normal;
  }
  return first;
}

}  // namespace

bool probe_overlaps_cores(const Probe& probe, const PlacedShape& shape, double slack) {
  bool found = false;
  for_each_probed_pair(probe, shape, {}, slack, [&](const Collider& own, const Collider& other) {
    found = found || separation(own, other, 0).gap < -slack;
  });
  return found || (probe.is_point() && shape.collider_count() > 1 &&
                   is_surrounded(probe.frame.origin, slack, [&](V2 point) {
                     return polygon_contains(*shape.polygon, to_local(shape.frame, point));
                   }));
}

std::optional<ProbeHit> sweep_to_cores(const Probe& probe, const PlacedShape& shape, V2 one_way,
                                       double slack) {
  const V2 motion = unrotate(probe.frame.rotation, probe.motion);
  const V2 side = unrotate(probe.frame.rotation, one_way);
  std::optional<ProbeHit> first;
  for_each_probed_pair(
      probe, shape, motion, slack, [&](const Collider& own, const Collider& other) {
        const std::optional<ProbeHit> hit = cast_to_collider(own, motion, other, slack);
        if (hit && (one_way == V2{} || (faces_side(hit->normal, side) &&
                                        separation(own, other, 0).gap >= -4 * slack))) {
          keep_earlier(first, hit);
        }
      });
  if (first) {
    first->point = to_world(probe.frame, first->point);
    first->normal = rotate(probe.frame.rotation, first->normal);
  }
  return first;
}

}  // namespace invar2d::detail
