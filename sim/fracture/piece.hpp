#pragma once

#include <invar2d/shape.hpp>

#include "math/v2.hpp"

namespace invar2d::detail {

/// A body as a split sees it.
struct Piece {
  Shape shape;
  double mass = 0;
  double inertia = 0;
  V2 position;
  double angle = 0;
  V2 velocity;
  double spin = 0;
  Material material;  ///< of a part that comes free, in place of its body's
};

/// The same product in every place, so that a body made again from its description has its bits.
inline double inertia_of(const Shape& shape, double mass) {
  return mass * (shape.second_moment() / shape.area());
}

}  // namespace invar2d::detail
