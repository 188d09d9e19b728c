#pragma once

#include <memory>

#include "geometry/polygon.hpp"

// Capsules and rounded polygons: one convex core with a skin.

namespace invar2d::detail {

std::shared_ptr<const Polygon> make_capsule(double half_length, double radius);

/// The polygon's outline stays where it is, so it must lie about the centroid of the result. Throws
/// `Error` unless it is convex.
std::shared_ptr<const Polygon> make_rounded(const Polygon& sharp, double radius);

/// The same for any convex polygon, whose centroid the rounding shifts.
std::shared_ptr<const Polygon> round_about_centroid(const Polygon& sharp, double radius);

}  // namespace invar2d::detail
