#pragma once

#include <cstdint>
#include <invar2d/shape.hpp>
#include <memory>
#include <span>
#include <vector>

#include "math/v2.hpp"

namespace invar2d::detail {

/// All points within `skin` of a point, a segment or a strictly convex polygon that turns +x toward
/// +y, in its body's coordinates. Edge k runs from corner k to corner k + 1.
struct Convex {
  struct Corner {
    V2 point;
    V2 normal;  ///< of edge k: unit, outward; zero for a lone point
  };
  std::vector<Corner> corners;
  V2 centre;  ///< of a circle around it
  double radius = 0;
  double skin = 0;
  std::uint16_t part = 0;  ///< of a compound, from 1

  [[nodiscard]] bool is_line() const { return corners.size() == 2 && skin == 0; }
};

/// A circle around some consecutive cores. In a list of these, a group is followed by its two
/// halves, unless it is small.
struct CoreGroup {
  static constexpr std::uint32_t small = 8;

  V2 centre;
  double radius = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint32_t next = 0;  ///< the group after all of its own
};

/// Any shape but a disc, about its centroid: what was declared, for mass and cuts, and convex cores
/// for collision.
struct Polygon {
  ShapeKind kind = ShapeKind::polygon;
  std::vector<V2> outline;  ///< as `Shape::vertices`; no point repeats the one before
  double skin = 0;
  bool loop = false;
  std::vector<Part> parts;  ///< each with its position
  double density = 0;       ///< of the parts that have none
  V2 centroid;              ///< among the points that it was made from

  // The rest follows from those.
  std::vector<Convex> cores;      ///< tile the solid; exactly one if it is convex
  std::vector<CoreGroup> groups;  ///< a bounding volume hierarchy; empty if the cores are few
  /// Empty if there is one core. That of a chain or a compound is only a box around it.
  Convex hull;
  /// The convex hull of a few cores, with their thickest skin, if that has few corners. Else empty.
  Convex wrap;
  /// Each part that is a sensor, in the same coordinates. Nothing else here has them but `radius`.
  std::vector<Polygon> sensors;
  double area = 0;
  double second_moment = 0;  ///< about the centroid, at a mean density of 1
  double radius = 0;
  /// How deep something can sink in and still be pushed out on the side where it entered: half of
  /// the narrowest limb's width. A chain has no such limit, and has its radius.
  double half_thickness = 0;
  /// The radius of the empty circle about its centroid, as in a drum. Not positive if there is
  /// none.
  double hollow = 0;
  bool has_lines = false;  ///< some core has no area

  /// Whether its outline is all that there is to it.
  [[nodiscard]] bool is_sharp() const { return kind == ShapeKind::polygon && skin == 0; }
};

inline const Convex& hull_of(const Polygon& polygon) {
  return polygon.cores.size() == 1 ? polygon.cores.front() : polygon.hull;
}

/// Gives it a hierarchy, if its cores are many, or else a wrap; and its hollow.
void group_cores(Polygon& polygon);

/// The most that any of its surface advances along its normal, for each radian that it turns.
double longest_lever(const Polygon& polygon);

/// Whether a point in its own coordinates is inside the solid, or on it. Exact if it is sharp.
bool polygon_contains(const Polygon& polygon, V2 point);

/// The polygon that has exactly this `outline` and `centroid`. Every other field follows from the
/// outline alone, so a snapshot stores these two. Throws `Error` on a bad outline.
std::shared_ptr<const Polygon> polygon_from_centred(std::vector<V2> outline, V2 centroid);
/// The same, but null for a bad outline.
std::shared_ptr<const Polygon> try_polygon(std::vector<V2> outline, V2 centroid);
/// Centres a ring that turns +x toward +y. Null unless the result is a simple polygon.
std::shared_ptr<const Polygon> try_polygon_around_centroid(std::vector<V2> ring);

/// The distance from `centre` to the farthest of the points.
double reach_from(V2 centre, std::span<const V2> points);

}  // namespace invar2d::detail
