#pragma once

#include <memory>
#include <vector>

#include "geometry/polygon.hpp"
#include "math/convert.hpp"

// Shapes of several parts.

namespace invar2d::detail {

inline V2 position_of(const Part& part) {
  return plain(part.position.value_or(part.shape.centroid()));
}

/// `density` is for a part that has none.
inline double mass_of(const Part& part, double density) {
  return part.sensor ? 0 : part.material.density.value_or(density) * part.shape.area();
}

/// The same for any shape.
double mass_of(const Shape& shape, double density);

/// The parts stay where they are, so they must lie about their centre of mass. Both throw `Error`.
std::shared_ptr<const Polygon> make_compound(std::vector<Part> parts, double density, V2 centroid);
std::shared_ptr<const Polygon> compound_around_centroid(std::vector<Part> parts, double density);

/// The shape as a body of that density has it: about the centre of mass that its parts then have.
Shape weighed_at(const Shape& shape, double density);

}  // namespace invar2d::detail
