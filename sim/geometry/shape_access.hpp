#pragma once

#include <invar2d/shape.hpp>
#include <utility>

#include "geometry/polygon.hpp"

namespace invar2d::detail {

struct ShapeAccess {
  /// Null for a disc.
  static const Polygon* polygon(const Shape& shape) { return shape.polygon_.get(); }

  static double thickness(const Shape& shape) {
    return shape.polygon_ ? shape.polygon_->half_thickness : shape.radius_;
  }
  /// How far it reaches beyond its cores.
  static double skin(const Shape& shape) {
    return shape.polygon_ ? shape.polygon_->skin : shape.radius_;
  }

  /// The shape that has exactly the declared members of that one. Throws `Error` if there is none.
  static Shape rebuild(Polygon declared);

  static Shape wrap(std::shared_ptr<const Polygon> polygon) {
    Shape shape;
    shape.radius_ = polygon->radius;
    shape.polygon_ = std::move(polygon);
    return shape;
  }
};

}  // namespace invar2d::detail
