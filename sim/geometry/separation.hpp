#pragma once

#include <algorithm>
#include <limits>

#include "geometry/collider.hpp"

// How far apart two colliders are, by separating axes.
//
// Two convex cores overlap unless one has a face with all of the other in front of it. The face
// with the widest gap gives their depth if they overlap. If they do not, their nearest points lie
// on that face and on the other's face that looks at it. Radii only take their sum off the gap.

namespace invar2d::detail {

/// Up to this many corners, trying each against each is quicker than any search.
inline constexpr std::size_t few_corners = 12;
inline constexpr double endless = std::numeric_limits<double>::max();

struct Separation {
  double gap = 0;  ///< minus the depth, if they overlap
  V2 normal;       ///< from a to b
  /// The point of the other core that is nearest to the one with the face, or deepest in it.
  V2 point;
  bool face_of_b = false;  ///< which of the two has the face that the gap was found from
};

/// Exact up to `limit`. Beyond that the gap is a lower bound, which is also beyond it.
Separation separation(const Collider& a, const Collider& b, double limit = endless);

/// From one disc to another, whose centre is at `offset` and whose radii add up to `reach`.
inline Separation disc_separation(V2 offset, double reach) {
  const double distance = length(offset);
  // Discs at one point have no line of centres; any fixed direction parts them.
  return {distance - reach, distance > 1e-100 * reach ? offset / distance : V2{1, 0}};
}

/// From a core that has faces to a point in its coordinates.
Separation separation_to_point(Core core, V2 point);

/// The same for any core, but the gap alone.
inline double distance_to_core(Core core, V2 point) {
  return core.size() == 1 ? length(point - core[0].point) : separation_to_point(core, point).gap;
}

/// Whether the gap between two cores in the same coordinates is under `limit`. `b` has faces.
bool cores_are_within(Core a, Core b, double limit);

// The steps of `separation`, which manifolds and casts take too.

/// The coordinates of `inner`, placed in those of `outer`.
inline Frame seen_from(const Frame& outer, const Frame& inner) {
  const V2 axis = unrotate(outer.rotation, {inner.rotation.c, inner.rotation.s});
  return {to_local(outer, inner.origin), {axis.x, axis.y}};
}

inline Convex::Corner placed_corner(const Frame& frame, const Convex::Corner& corner) {
  return {to_world(frame, corner.point), rotate(frame.rotation, corner.normal)};
}

/// The least and the most of direction · (corner − origin).
struct Projection {
  double low = endless;
  double high = -endless;
};

inline Projection project(Core core, V2 direction, V2 origin = {}) {
  Projection projection;
  for (const Convex::Corner& corner : core) {
    const double along = dot(direction, corner.point - origin);
    projection = {std::min(projection.low, along), std::max(projection.high, along)};
  }
  return projection;
}

/// The first corner at which normal · point is least.
inline std::uint32_t deepest_corner(Core core, V2 normal) {
  std::uint32_t deepest = 0;
  double least = endless;
  for (std::uint32_t corner = 0; corner < core.size(); ++corner) {
    const double height = dot(normal, core[corner].point);
    deepest = height < least ? corner : deepest;
    least = std::min(least, height);
  }
  return deepest;
}

/// Of the two faces at the deepest corner, the one that looks more directly against `normal`.
inline std::uint32_t incident_face(Core core, std::uint32_t deepest, V2 normal) {
  const auto before = static_cast<std::uint32_t>((deepest == 0 ? core.size() : deepest) - 1);
  return dot(normal, core[before].normal) < dot(normal, core[deepest].normal) ? before : deepest;
}

/// For two cores that are given in the same coordinates.
struct InPlace {
  const Convex::Corner& operator()(const Convex::Corner& corner) const { return corner; }
};

/// Calls `visit(face, gap)` for each face, with the gap to the deepest corner of `other`, until it
/// returns false. `place` takes a corner of `faces` into the coordinates of `other`.
template <class Visit, class Place = InPlace>
void for_each_face_gap(Core faces, Core other, const Visit& visit, const Place& place = {}) {
  std::uint32_t deepest =
      other.size() > few_corners ? deepest_corner(other, place(faces[0]).normal) : 0;
  for (std::uint32_t face = 0; face < faces.size(); ++face) {
    const Convex::Corner& start = place(faces[face]);
    const V2 normal = start.normal;
    double least = dot(normal, other[deepest].point);
    if (other.size() <= few_corners) {
      for (const Convex::Corner& corner : other.subspan(1)) {
        least = std::min(least, dot(normal, corner.point));
      }
    } else {
      // As the faces turn, the deepest corner moves on the same way round: one lap in all. A turn
      // of nearly π can start it at the far end of a tie, so that one is searched afresh.
      if (face > 0 && dot(faces[face].normal, faces[face - 1].normal) < -0.999) {
        deepest = deepest_corner(other, normal);
        least = dot(normal, other[deepest].point);
      }
      for (std::size_t left = other.size();
           left > 0 && dot(normal, other[next_corner(other, deepest)].point) <= least; --left) {
        deepest = next_corner(other, deepest);
        least = dot(normal, other[deepest].point);
      }
    }
    // Heights before their difference: a face of a vast box must not round a small core away.
    if (!visit(face, least - dot(normal, start.point))) {
      return;
    }
  }
}

struct FaceGap {
  double gap = -endless;
  std::uint32_t face = 0;
};

/// The face with the widest gap, or the first whose gap exceeds `limit`.
template <class Place = InPlace>
FaceGap widest_face(Core faces, Core other, double limit, const Place& place = {}) {
  FaceGap widest;
  const auto keep_wider = [&](std::uint32_t face, double gap) {
    widest.face = gap > widest.gap ? face : widest.face;
    widest.gap = std::max(widest.gap, gap);
    return gap <= limit;
  };
  for_each_face_gap(faces, other, keep_wider, place);
  return widest;
}

/// `separation`, for two cores with faces in the same coordinates, whose widest faces are known.
Separation separation_of_cores(Core a, const FaceGap& of_a, Core b, const FaceGap& of_b,
                               double radii);

}  // namespace invar2d::detail
