#pragma once

#include <invar2d/shape.hpp>

#include "math/v2.hpp"

namespace invar2d::detail::laws {

/// A shape's measures, as integrals along its outline by Green's theorem.
struct Measures {
  double area = 0;
  double mass = 0;
  double radius = 0;
  V2 centroid;
  double gyration = 0;        ///< the inertia about the origin, over the mass
  double most_thickness = 0;  ///< no disc within a convex outline has a greater radius
};

/// `density` is for all but the parts that have their own.
Measures measures_of(const Shape& shape, double density);

Frame frame_of_part(const Part& part);

}  // namespace invar2d::detail::laws
