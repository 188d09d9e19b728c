#include "geometry/probe.hpp"

#include "geometry/core_probes.hpp"
#include "geometry/outline.hpp"
#include "geometry/own_images.hpp"
#include "geometry/separation.hpp"

namespace invar2d::detail {
namespace {

double slack_between(const Probe& probe, const Solid& solid) {
  return probe.slack + slack_at(solid.frame.origin, solid.radius);
}

/// Whether a disc around the probe misses one around the solid, all along `motion`.
bool stays_clear(const Probe& probe, V2 motion, const Solid& solid) {
  const V2 start = probe.frame.origin - solid.frame.origin;
  const double reach = probe.radius + solid.radius + slack_between(probe, solid);
  return !solid.hollow && distance_to_edge(start, start + motion) > reach + slack_at(motion, reach);
}

bool goes_by_cores(const Probe& probe, const Solid& solid) {
  return !solid.is_plain() ||
         (solid.ring.empty() && probe.polygon != nullptr && !probe.polygon->is_sharp());
}

PlacedShape placed(const Solid& solid) { return {solid.polygon, solid.radius, solid.frame}; }

/// A polygon meets a disc as the disc would meet the polygon.
std::pair<Probe, Solid> with_roles_swapped(const Probe& probe, const Solid& disc) {
  const double slack = slack_between(probe, disc);
  // A radius of 0 keeps the polygon's size from being counted in the slack a second time.
  return {{{nullptr, disc.radius, {disc.frame.origin, {}}}, -probe.motion, slack},
          {probe.polygon->outline, 0, probe.frame}};
}

// These two work in the probe's own coordinates.

bool meets_own_edge(const Probe& probe, V2 a, V2 b, double slack) {
  if (a == b) {
    return false;
  }
  const std::array<Convex::Corner, 2> edge = segment_core(a, b);
  if (probe.is_point()) {
    return separation_to_point(edge, {}).gap <= slack;
  }
  for (std::size_t index = 0; index < probe.collider_count(); ++index) {
    const BoundingCircle bound = probe.own_bound(index);
    if (std::abs(dot(edge[0].normal, bound.centre - a)) > bound.radius + 2 * slack) {
      continue;
    }
    const Collider own = probe.collider(index);
    if (cores_are_within(own.core, edge, own.radius - slack)) {
      return true;
    }
  }
  return false;
}

std::optional<ProbeHit> sweep_to_own_edge(const Probe& probe, V2 motion, V2 a, V2 b, double slack) {
  if (cross(motion, b - a) >= 0) {
    return std::nullopt;
  }
  if (probe.polygon == nullptr) {
    return cast_to_edge(point_core, probe.radius, motion, a, b, slack);
  }
  const V2 direction = unit(motion);
  std::optional<ProbeHit> first;
  for (std::size_t index = 0; index < probe.collider_count(); ++index) {
    const BoundingCircle bound = probe.own_bound(index);
    if (cross(direction, a - bound.centre) >= -bound.radius &&
        cross(direction, b - bound.centre) <= bound.radius) {
      const Collider own = probe.collider(index);
      keep_earlier(first, cast_to_edge(own.core, own.radius, motion, a, b, slack));
    }
  }
  return first;
}

/// Whether a place on the edge from `a` to `b` lies against another image of the solid. All are in
/// the coordinates in which `frame` places the solid.
bool is_on_a_seam(const Solid& solid, const Frame& frame, V2 a, V2 b, V2 place, double slack) {
  if (solid.wound == nullptr) {
    return false;
  }
  // Kept off the edge's ends, where the point would lie on the image's outline too.
  const V2 along = unit(b - a);
  const double span = dot(along, b - a);
  const double step = std::min(4 * slack, 0.25 * span);
  const V2 outside =
      a + std::clamp(dot(along, place - a), step, span - step) * along - 4 * slack * perp(along);
  return own_image_contains(*solid.wound, solid.frame.rotation, solid.period,
                            to_local(frame, outside));
}

std::optional<ProbeHit> placed_in_world(const Probe& probe, std::optional<ProbeHit> hit) {
  if (hit) {
    hit->point = to_world(probe.frame, hit->point);
    hit->normal = rotate(probe.frame.rotation, hit->normal);
  }
  return hit;
}

bool overlaps_ring(const Probe& probe, const Solid& solid) {
  const Frame frame = seen_from(probe.frame, solid.frame);
  const double slack = slack_between(probe, solid);
  bool on_a_seam = false;
  V2 a = to_world(frame, solid.ring.back());
  for (const V2 vertex : solid.ring) {
    const V2 b = to_world(frame, vertex);
    if (meets_own_edge(probe, a, b, slack)) {
      if (!probe.is_point()) {
        return true;
      }
      if (!is_on_a_seam(solid, frame, a, b, {}, slack)) {
        return false;
      }
      on_a_seam = true;
    }
    a = b;
  }
  if (on_a_seam) {
    return true;
  }
  for (std::size_t k = 0; k < probe.collider_count(); ++k) {
    if (solid_contains(solid, inner_point(probe, k))) {
      return true;
    }
  }
  return false;
}

std::optional<ProbeHit> sweep_to_ring(const Probe& probe, const Solid& solid) {
  const Frame frame = seen_from(probe.frame, solid.frame);
  const double slack = slack_between(probe, solid);
  const V2 motion = unrotate(probe.frame.rotation, probe.motion);
  std::optional<ProbeHit> first;
  V2 a = to_world(frame, solid.ring.back());
  for (const V2 vertex : solid.ring) {
    const V2 b = to_world(frame, vertex);
    const std::optional<ProbeHit> hit = sweep_to_own_edge(probe, motion, a, b, slack);
    if (hit && !is_on_a_seam(solid, frame, a, b, hit->point, slack)) {
      keep_earlier(first, hit);
    }
    a = b;
  }
  return placed_in_world(probe, first);
}

}  // namespace

Region region_of(const Probe& probe) {
  const auto [low, high] = extent_of(probe.hull());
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
  if (!solid.is_plain()) {
    return polygon_contains(*solid.polygon, to_local(solid.frame, point));
  }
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
  if (goes_by_cores(probe, solid)) {
    return probe_overlaps_cores(probe, placed(solid), slack_between(probe, solid));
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
  if (goes_by_cores(probe, solid) || solid.one_way != V2{}) {
    return sweep_to_cores(probe, placed(solid), solid.one_way, slack_between(probe, solid));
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
      probe, cast_disc_to_disc(probe.radius, unrotate(probe.frame.rotation, probe.motion),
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

Solid solid_of(const Polygon& polygon, const Frame& frame) {
  return {.ring = polygon.outline, .radius = polygon.radius, .frame = frame, .polygon = &polygon};
}

V2 inner_point(const Probe& probe, std::size_t collider) {
  const Core corners = probe.collider(collider).core;
  V2 sum;
  for (const Convex::Corner& corner : corners) {
    sum += corner.point;
  }
  return to_world(probe.frame, sum / static_cast<double>(corners.size()));
}

}  // namespace invar2d::detail
