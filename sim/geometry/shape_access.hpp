#pragma once

#include <invar2d/shape.hpp>
#include <utility>

#include "geometry/polygon.hpp"

namespace invar2d::detail {

struct ShapeAccess {
  /// Null for a disc.
  static const Polygon* polygon(const Shape& shape) { return shape.polygon_.get(); }

  static Shape wrap(std::shared_ptr<const Polygon> polygon) {
    Shape shape;
    shape.radius_ = polygon->radius;
    shape.polygon_ = std::move(polygon);
    return shape;
  }
};

}  // namespace invar2d::detail
