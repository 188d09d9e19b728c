#include "geometry/probe.hpp"

#include "geometry/outline.hpp"
#include "geometry/sweeps.hpp"
#include "math/direction.hpp"

namespace invar2d::detail {
namespace {

/// The solid's coordinates, placed in the probe's.
Frame seen_from(const Probe& probe, const Solid& solid) {
  const V2 axis = unrotate(probe.frame.rotation, {solid.frame.rotation.c, solid.frame.rotation.s});
  return {to_local(probe.frame, solid.frame.origin), {axis.x, axis.y}};
}

double slack_between(const Probe& probe, const Solid& solid) {
  return probe.slack + slack_at(solid.frame.origin, solid.radius);
}

/// Whether a disc around the probe misses one around the solid, all along `motion`.
bool stays_clear(const Probe& probe, V2 motion, const Solid& solid) {
  const V2 start = probe.frame.origin - solid.frame.origin;
  const double reach = probe.radius + solid.radius + slack_between(probe, solid);
  return !solid.hollow && distance_to_edge(start, start + motion) > reach + slack_at(motion, reach);
}

/// A polygon meets a disc as the disc would meet the polygon.
std::pair<Probe, Solid> with_roles_swapped(const Probe& probe, const Solid& disc) {
  const double slack = slack_between(probe, disc);
  // A radius of 0 keeps the polygon's size from being counted in the slack a second time.
  return {{nullptr, disc.radius, {disc.frame.origin, {}}, -probe.motion, slack},
          {probe.polygon->outline, 0, probe.frame}};
}

// These two work in the probe's own coordinates.

bool meets_own_edge(const Probe& probe, V2 a, V2 b, double slack) {
  if (a == b) {
    return false;
  }
  if (probe.polygon == nullptr) {
    return distance_to_edge(a, b) <= (probe.is_point() ? slack : probe.radius - slack);
  }
  return std::any_of(probe.polygon->parts.begin(), probe.polygon->parts.end(),
                     [&](const Convex& part) { return edge_enters_convex(part, a, b, slack); });
}

std::optional<ProbeHit> sweep_to_own_edge(const Probe& probe, V2 motion, V2 a, V2 b, double slack) {
  if (cross(motion, b - a) >= 0) {
    return std::nullopt;
  }
  if (probe.polygon == nullptr) {
    return probe.is_point() ? sweep_point_to_edge(motion, a, b, slack)
                            : sweep_disc_to_edge(probe.radius, motion, a, b, slack);
  }
  const V2 direction = unit(motion);
  std::optional<ProbeHit> first;
  for (const Convex& part : probe.polygon->parts) {
    if (cross(direction, a - part.centre) >= -part.radius &&
        cross(direction, b - part.centre) <= part.radius) {
      keep_earlier(first, sweep_convex_to_edge(part, motion, a, b, slack));
    }
  }
  return first;
}

std::optional<ProbeHit> placed_in_world(const Probe& probe, std::optional<ProbeHit> hit) {
  if (hit) {
    hit->point = to_world(probe.frame, hit->point);
    hit->normal = rotate(probe.frame.rotation, hit->normal);
  }
  return hit;
}

bool overlaps_ring(const Probe& probe, const Solid& solid) {
  const Frame frame = seen_from(probe, solid);
  const double slack = slack_between(probe, solid);
  V2 a = to_world(frame, solid.ring.back());
  for (const V2 vertex : solid.ring) {
    const V2 b = to_world(frame, vertex);
    if (meets_own_edge(probe, a, b, slack)) {
      return !probe.is_point();
    }
    a = b;
  }
  for (std::size_t k = 0; k < count_inner_points(probe); ++k) {
    if (solid_contains(solid, inner_point(probe, k))) {
      return true;
    }
  }
  return false;
}

std::optional<ProbeHit> sweep_to_ring(const Probe& probe, const Solid& solid) {
  const Frame frame = seen_from(probe, solid);
  const double slack = slack_between(probe, solid);
  const V2 motion = unrotate(probe.frame.rotation, probe.motion);
  std::optional<ProbeHit> first;
  V2 a = to_world(frame, solid.ring.back());
  for (const V2 vertex : solid.ring) {
    const V2 b = to_world(frame, vertex);
    keep_earlier(first, sweep_to_own_edge(probe, motion, a, b, slack));
    a = b;
  }
  return placed_in_world(probe, first);
}

}  // namespace

Region region_of(const Probe& probe) {
  V2 low{-probe.radius, -probe.radius};
  V2 high = -low;
  if (probe.polygon != nullptr) {
    std::swap(low, high);
    for (const Convex::Corner& corner : hull_of(*probe.polygon).corners) {
      const V2 point = rotate(probe.frame.rotation, corner.point);
      low = {std::min(low.x, point.x), std::min(low.y, point.y)};
      high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    }
  }
  const V2 margin{2 * probe.slack, 2 * probe.slack};
  return {probe.frame.origin + low - margin, probe.frame.origin + high + margin};
}

Region swept(const Region& region, V2 first_shift, V2 last_shift) {
  const double margin = slack_at(last_shift, 0);
  const V2 least{std::min(first_shift.x, last_shift.x), std::min(first_shift.y, last_shift.y)};
  const V2 most{std::max(first_shift.x, last_shift.x), std::max(first_shift.y, last_shift.y)};
  return {region.low + least - V2{margin, margin}, region.high + most + V2{margin, margin}};
}

ProbeHit hit_at_start(const Probe& probe) {
  return {0, probe.frame.origin, probe.motion == V2{} ? V2{} : -unit(probe.motion)};
}

bool solid_contains(const Solid& solid, V2 point) {
  if (solid.ring.empty()) {
    return length(point - solid.frame.origin) <= solid.radius;
  }
  const Place place = place_in(solid.ring, to_local(solid.frame, point));
  return place != (solid.hollow ? Place::inside : Place::outside);
}

bool probe_overlaps(const Probe& probe, const Solid& solid) {
  if (stays_clear(probe, {}, solid)) {
    return false;
  }
  if (!solid.ring.empty()) {
    return overlaps_ring(probe, solid);
  }
  if (probe.polygon != nullptr) {
    const auto [disc, polygon] = with_roles_swapped(probe, solid);
    return overlaps_ring(disc, polygon);
  }
  return length(probe.frame.origin - solid.frame.origin) <
         probe.radius + solid.radius - slack_between(probe, solid);
}

std::optional<ProbeHit> sweep_probe(const Probe& probe, const Solid& solid) {
  if (probe.motion == V2{} || stays_clear(probe, probe.motion, solid)) {
    return std::nullopt;
  }
  if (!solid.ring.empty()) {
    return sweep_to_ring(probe, solid);
  }
  if (probe.polygon != nullptr) {
    const auto [disc, polygon] = with_roles_swapped(probe, solid);
    const std::optional<ProbeHit> hit = sweep_to_ring(disc, polygon);
    if (!hit) {
      return std::nullopt;
    }
    return ProbeHit{hit->fraction, hit->point + hit->fraction * probe.motion, -hit->normal};
  }
  return placed_in_world(
      probe, sweep_disc_to_disc(probe.radius, unrotate(probe.frame.rotation, probe.motion),
                                to_local(probe.frame, solid.frame.origin), solid.radius,
                                slack_between(probe, solid)));
}

bool probe_meets_edge(const Probe& probe, V2 a, V2 b) {
  return meets_own_edge(probe, to_local(probe.frame, a), to_local(probe.frame, b),
                        probe.slack + slack_at(a, 0));
}

std::optional<ProbeHit> sweep_probe(const Probe& probe, V2 a, V2 b) {
  return placed_in_world(probe,
                         sweep_to_own_edge(probe, unrotate(probe.frame.rotation, probe.motion),
                                           to_local(probe.frame, a), to_local(probe.frame, b),
                                           probe.slack + slack_at(a, 0)));
}

std::size_t count_inner_points(const Probe& probe) {
  return probe.polygon == nullptr ? 1 : probe.polygon->parts.size();
}

V2 inner_point(const Probe& probe, std::size_t index) {
  if (probe.polygon == nullptr) {
    return probe.frame.origin;
  }
  const std::vector<Convex::Corner>& corners = probe.polygon->parts[index].corners;
  V2 sum;
  for (const Convex::Corner& corner : corners) {
    sum += corner.point;
  }
  return to_world(probe.frame, sum / static_cast<double>(corners.size()));
}

}  // namespace invar2d::detail
