#pragma once

#include <memory>
#include <vector>

#include "geometry/polygon.hpp"

namespace invar2d::detail {

struct CutPiece {
  std::shared_ptr<const Polygon> polygon;  ///< its `centroid` is in the parent's coordinates
  bool left = false;                       ///< on the side that perp(direction) points to
};

/// Whether the polygon has a vertex on each side of a line, by more than `blur` and its own
/// rounding.
bool line_crosses(const Polygon& polygon, V2 point, V2 direction, double blur);

/// The pieces on both sides of a line, those on the left first; none if the line misses.
/// `direction` is a unit vector. A vertex within `blur` of the line, or within the polygon's own
/// rounding, counts as on it, so that a cut along an edge shaves off no dust.
std::vector<CutPiece> cut_polygon(const Polygon& polygon, V2 point, V2 direction, double blur = 0);

}  // namespace invar2d::detail
