#pragma once

#include <optional>

#include "geometry/collider.hpp"

// Where a collider that moves without turning first meets an edge or a disc. All is in the core's
// own coordinates, an edge from `a` to `b` has solid matter on its left, and a depth under `slack`
// is rounding. For a target with a radius, add that to the collider's.

namespace invar2d::detail {

/// The rounding that a shape of this place and radius has gathered, with room to spare.
inline double slack_at(V2 position, double radius) {
  return 0x1p-45 * (std::abs(position.x) + std::abs(position.y) + radius);
}

struct ProbeHit {
  double fraction = 0;
  V2 point;
  V2 normal;  ///< out of what was hit
};

/// Keeps the earlier of two hits, or else the first.
inline void keep_earlier(std::optional<ProbeHit>& first, const std::optional<ProbeHit>& other) {
  if (other && (!first || other->fraction < first->fraction)) {
    first = other;
  }
}

/// From the origin. The ends may be the same.
double distance_to_edge(V2 a, V2 b);

/// A disc at the origin, or a point if `radius` is 0, against a disc at `centre`.
std::optional<ProbeHit> cast_disc_to_disc(double radius, V2 motion, V2 centre, double other_radius,
                                          double slack);

/// The edge must face the motion. A ray is a `point_core` without a radius.
std::optional<ProbeHit> cast_to_edge(Core core, double radius, V2 motion, V2 a, V2 b, double slack);

}  // namespace invar2d::detail
