#pragma once

#include "geometry/collider.hpp"

// On a torus, a body as wide as the world lies against its own images.

namespace invar2d::detail {

/// Whether a shape of this radius can come close to its images, in a world of this size.
inline bool may_meet_own_image(double radius, V2 size) {
  return 2.01 * radius >= std::min(size.x, size.y);
}

/// Whether another image of a polygon holds a point, which is in the polygon's own coordinates.
bool own_image_contains(const Polygon& polygon, Rotation rotation, V2 size, V2 point);

}  // namespace invar2d::detail
