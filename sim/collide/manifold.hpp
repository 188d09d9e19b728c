#pragma once

#include <array>
#include <vector>

#include "collide/cover.hpp"
#include "geometry/polygon.hpp"

// Contact between two convex pieces.

namespace invar2d::detail {

/// Up to this many corners, trying each against each is quicker than any search.
inline constexpr std::size_t few_corners = 12;
/// Between two flat faces b's wins, so that the normal does not flicker from step to step: a's gap
/// must be wider by this share of the probe.
inline constexpr double flat_face_share = 0.05;

struct ConvexPiece {
  const Convex* convex = nullptr;  ///< null for a disc
  double radius = 0;               ///< a disc's
  Frame frame;
  Cover cover;
};

struct Manifold {
  V2 normal;  ///< from the first piece to the second
  int count = 0;
  std::array<V2, 2> points;
  std::array<double, 2> depths{};
};

/// A gap that two pieces have at least, along a direction from the first to the second. For pieces
/// that overlap it is minus their depth.
struct Clearance {
  double gap = 0;
  V2 normal;
};

/// Holds the scratch space, so each thread needs its own.
class PieceCollider {
 public:
  /// The points at which the pieces are nearer than `margin`; none if they meet at inner edges.
  /// `probe` is a length too small to matter. At least one piece is a polygon.
  const Manifold& collide(const ConvexPiece& a, const ConvexPiece& b, double margin, double probe);
  Clearance clearance(const ConvexPiece& a, const ConvexPiece& b);

  /// An edge of one polygon, and how far the other is in front of it.
  struct Axis {
    double gap = 0;
    std::uint32_t edge = 0;
    bool of_b = false;
  };

 private:
  void bring_into_b(const ConvexPiece& a, const ConvexPiece& b);
  void collide_polygons(const ConvexPiece& a, const ConvexPiece& b, double margin, double probe);
  void next_exposed(const ConvexPiece& a, const ConvexPiece& b, double least_gap, double margin,
                    double probe);
  void clip(const Axis& axis, const Convex& b, double margin);
  [[nodiscard]] bool hidden(const ConvexPiece& a, const ConvexPiece& b, double probe) const;

  Manifold manifold_;
  Frame a_in_b_;
  std::vector<Convex::Corner> corners_;  ///< a's, in b's coordinates
  std::vector<Axis> axes_;
};

/// From one disc to another, whose centre is at `offset` and whose radii add up to `reach`.
inline Clearance disc_clearance(V2 offset, double reach) {
  const double distance = length(offset);
  // Discs at one point have no line of centres; any fixed direction parts them.
  return {distance - reach, distance > 1e-100 * reach ? offset / distance : V2{1, 0}};
}

/// A quick test that settles most polygons which do not touch: along the line of the centroids,
/// which is `offset`.
bool clearly_apart(const Convex& a, Rotation turn_a, const Convex& b, Rotation turn_b, V2 offset,
                   double margin);

/// A polygon or a disc against the solid half-plane of the points p with normal·p ≥ offset.
Manifold collide_half_plane(const ConvexPiece& piece, V2 normal, double offset, double margin);

}  // namespace invar2d::detail
