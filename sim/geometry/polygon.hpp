#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "math/v2.hpp"

namespace invar2d::detail {

/// A strictly convex polygon that turns +x toward +y, in its body's coordinates.
/// Edge k runs from corner k to corner k + 1.
struct Convex {
  struct Corner {
    V2 point;
    V2 normal;  ///< of edge k: unit, outward
  };
  std::vector<Corner> corners;
  V2 centre;  ///< of a circle around the corners
  double radius = 0;
};

/// A circle around some consecutive parts. In a list of these, a group is followed by its two
/// halves, unless it is small.
struct PartGroup {
  static constexpr std::uint32_t small = 8;

  V2 centre;
  double radius = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint32_t next = 0;  ///< the group after all of its own
};

/// A simple polygon about its centroid: one outline for mass and cuts, convex parts for collision.
struct Polygon {
  std::vector<V2> outline;        ///< turns +x toward +y; no repeated points
  std::vector<Convex> parts;      ///< tile the outline; exactly one if it is convex
  std::vector<PartGroup> groups;  ///< a bounding volume hierarchy; empty if the parts are few
  Convex hull;                    ///< empty if the outline is convex
  V2 centroid;                    ///< among the points that it was made from
  double area = 0;
  double second_moment = 0;  ///< about the centroid, at density 1
  double radius = 0;
  /// How deep something can sink in and still be pushed out on the side where it entered: half of
  /// the narrowest limb's width.
  double half_thickness = 0;
};

inline const Convex& hull_of(const Polygon& polygon) {
  return polygon.parts.size() == 1 ? polygon.parts.front() : polygon.hull;
}

/// The most that any of its surface advances along its normal, for each radian that it turns.
double longest_lever(const Polygon& polygon);

/// Whether a point in the polygon's own coordinates is inside its outline, or on it. Exact.
bool outline_contains(const Polygon& polygon, V2 point);

/// The polygon that has exactly this `outline` and `centroid`. Every other field follows from the
/// outline alone, so these two are all that a snapshot stores. Throws `Error` on a bad outline.
std::shared_ptr<const Polygon> polygon_from_centred(std::vector<V2> outline, V2 centroid);
/// The same, but null for a bad outline.
std::shared_ptr<const Polygon> try_polygon(std::vector<V2> outline, V2 centroid);
/// Centres a ring that turns +x toward +y. Null unless the result is a simple polygon.
std::shared_ptr<const Polygon> try_polygon_around_centroid(std::vector<V2> ring);

/// The distance from `centre` to the farthest of the points.
double reach_from(V2 centre, std::span<const V2> points);

}  // namespace invar2d::detail
