#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "geometry/polygon.hpp"
#include "geometry/region.hpp"
#include "math/direction.hpp"

// To contacts, times of impact, queries and the placing of populations, a shape is a list of
// colliders. This file alone knows which: a disc has one, and any other shape has one for each
// core.

namespace invar2d::detail {

/// A point, a segment or a convex polygon. A segment has two faces, one for each side.
using Core = std::span<const Convex::Corner>;

inline constexpr std::array<Convex::Corner, 1> point_core{};

/// Its first face has the solid on the left of the way from `a` to `b`, which must differ.
inline std::array<Convex::Corner, 2> segment_core(V2 a, V2 b) {
  const V2 normal = unit(-perp(b - a));
  return {{{a, normal}, {b, -normal}}};
}

inline std::uint32_t next_corner(Core core, std::uint32_t corner) {
  return corner + 1 == core.size() ? 0 : corner + 1;
}

/// All points within `radius` of a convex core.
struct Collider {
  Core core;
  double radius = 0;
  Frame frame;             ///< of the core's coordinates, which are its body's
  std::uint16_t part = 0;  ///< of a compound, or the kind of a tile; from 1

  [[nodiscard]] bool has_faces() const { return core.size() > 1; }
};

/// Whether a surface with that normal looks toward the side, a unit vector, from which a one-way
/// body stops others: to within 60°.
inline bool faces_side(V2 normal, V2 side) { return dot(normal, side) > 0.5; }

struct BoundingCircle {
  V2 centre;
  double radius = 0;
};

/// Errs toward yes, by far more than rounding.
inline bool circles_within(const BoundingCircle& a, const BoundingCircle& b, double reach) {
  const V2 offset = b.centre - a.centre;
  const double limit = (a.radius + b.radius) * (1 + 1e-9) + reach;
  return dot(offset, offset) <= limit * limit;
}

/// Whether a small circle is beyond `reach` of some face of a core. Errs toward no.
inline bool is_clear_of(const Convex& core, const BoundingCircle& circle, double reach) {
  constexpr std::size_t most_faces = 8;
  if (core.radius < 2 * circle.radius || core.corners.size() > most_faces) {
    return false;
  }
  double widest = 0;
  for (const Convex::Corner& corner : core.corners) {
    widest = std::max(widest, dot(corner.normal, circle.centre - corner.point));
  }
  return widest >
         circle.radius + core.skin + reach + 1e-9 * (core.radius + terms_of(circle.centre));
}

/// A shape at one instant. It borrows the polygon.
struct PlacedShape {
  const Polygon* polygon = nullptr;  ///< null for a disc
  double radius = 0;                 ///< of the bounding circle; 0 for a point
  Frame frame;

  [[nodiscard]] std::size_t collider_count() const {
    return polygon == nullptr ? 1 : polygon->cores.size();
  }
  [[nodiscard]] Collider collider(std::size_t index) const {
    return polygon == nullptr ? Collider{point_core, radius, frame}
                              : Collider{polygon->cores[index].corners, polygon->cores[index].skin,
                                         frame, polygon->cores[index].part};
  }
  /// Around one collider, in the shape's own coordinates.
  [[nodiscard]] BoundingCircle own_bound(std::size_t index) const {
    return polygon == nullptr
               ? BoundingCircle{{}, radius}
               : BoundingCircle{polygon->cores[index].centre, polygon->cores[index].radius};
  }
  /// One collider around all of them.
  [[nodiscard]] Collider hull() const {
    return polygon == nullptr ? collider(0)
                              : Collider{hull_of(*polygon).corners, hull_of(*polygon).skin, frame};
  }
  /// Calls `visit(collider, index)` for those that can touch a plane. A concave polygon does so
  /// where its hull does.
  template <class Visit>
  void for_each_outer_collider(const Visit& visit) const {
    if (polygon == nullptr || polygon->kind == ShapeKind::polygon) {
      visit(hull(), std::size_t{0});
      return;
    }
    for (std::size_t index = 0; index < collider_count(); ++index) {
      visit(collider(index), index);
    }
  }
};

/// The bounding box of a collider, from its frame's origin.
inline Region extent_of(const Collider& collider) {
  V2 low = rotate(collider.frame.rotation, collider.core.front().point);
  V2 high = low;
  for (const Convex::Corner& corner : collider.core.subspan(1)) {
    const V2 point = rotate(collider.frame.rotation, corner.point);
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  const V2 skin{collider.radius, collider.radius};
  return {low - skin, high + skin};
}

/// Calls `visit(index)`, in rising order, for at least each collider within `reach` of a circle.
/// Returns how many circles it compared.
template <class Visit>
std::size_t for_each_collider_near(const PlacedShape& shape, const BoundingCircle& circle,
                                   double reach, const Visit& visit) {
  const BoundingCircle own{to_local(shape.frame, circle.centre), circle.radius};
  const auto try_colliders = [&](std::size_t first, std::size_t count) {
    for (std::size_t index = first; index < first + count; ++index) {
      if (circles_within(shape.own_bound(index), own, reach) &&
          (shape.polygon == nullptr || !is_clear_of(shape.polygon->cores[index], own, reach))) {
        visit(index);
      }
    }
    return count;
  };
  if (shape.polygon == nullptr || shape.polygon->groups.empty()) {
    return try_colliders(0, shape.collider_count());
  }
  const std::vector<CoreGroup>& groups = shape.polygon->groups;
  std::size_t compared = 0;
  for (std::size_t index = 0; index < groups.size(); ++compared) {
    const CoreGroup& group = groups[index];
    const bool near = circles_within({group.centre, group.radius}, own, reach);
    if (near && group.count <= CoreGroup::small) {
      compared += try_colliders(group.first, group.count);
    }
    index = near ? index + 1 : group.next;
  }
  return compared;
}

}  // namespace invar2d::detail
