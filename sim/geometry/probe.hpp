#pragma once

#include <optional>
#include <span>

#include "geometry/casts.hpp"

// Casts and overlap tests. What is probed is always a disc or the outer edges of a solid, so an
// inner edge can never give a hit. Shapes that meet by no more than rounding only touch: they do
// not overlap, and they slide along each other freely.

namespace invar2d::detail {

/// A point or a shape, and the way it moves.
struct Probe : PlacedShape {
  V2 motion;
  double slack = 0;  ///< the rounding of its coordinates

  [[nodiscard]] bool is_point() const { return polygon == nullptr && radius == 0; }
};

/// Around the probe where it starts, with its slack.
Region region_of(const Probe& probe);
/// All that a region covers on its way from one shift to another.
Region swept(const Region& region, V2 first_shift, V2 last_shift);

/// The hit of a probe that starts inside something.
ProbeHit hit_at_start(const Probe& probe);

/// A disc, a ring of edges that has solid matter on its left, or any other shape by its cores.
struct Solid {
  std::span<const V2> ring;  ///< empty for a disc
  double radius = 0;
  Frame frame;
  bool hollow = false;  ///< the ring turns +y toward +x, and all around it is solid
  /// Set for a polygon that may lie against its own images, on a torus of size `period`.
  const Polygon* wound = nullptr;
  V2 period;
  const Polygon* polygon = nullptr;  ///< null for a disc and for the walls
  V2 one_way;                        ///< if not zero, the only side from which a sweep hits it

  /// Whether a ring or a disc is all that there is to it.
  [[nodiscard]] bool is_plain() const { return polygon == nullptr || polygon->is_sharp(); }
};

Solid solid_of(const Polygon& polygon, const Frame& frame);

/// Includes the solid's edge.
bool solid_contains(const Solid& solid, V2 point);
/// Whether the probe, where it starts, is inside the solid by more than rounding.
bool probe_overlaps(const Probe& probe, const Solid& solid);
/// Where the probe first moves into the solid. One that starts across an edge is stopped by it
/// only if it moves deeper.
std::optional<ProbeHit> sweep_probe(const Probe& probe, const Solid& solid);

/// Whether all around a point is solid, which tells a seam between two pieces from their surface.
template <class Contains>
bool is_surrounded(V2 point, double slack, const Contains& contains) {
  V2 way{3 * slack, slack};
  for (int quarter = 0; quarter < 4; ++quarter, way = perp(way)) {
    if (!contains(point + way) || !contains(point + V2{way.y, way.x})) {
      return false;
    }
  }
  return true;
}

// The parts of those tests, for a solid that is not one ring. The edge runs from `a` to `b`, in
// world coordinates.

/// For a point: whether it is on the edge. For a shape: whether the edge passes through it.
bool probe_meets_edge(const Probe& probe, V2 a, V2 b);
std::optional<ProbeHit> sweep_probe(const Probe& probe, V2 a, V2 b);

/// A point inside one of its colliders. A probe that meets no edge of a solid is inside it if one
/// of these is.
V2 inner_point(const Probe& probe, std::size_t collider);

}  // namespace invar2d::detail
