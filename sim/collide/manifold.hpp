#pragma once

#include <array>
#include <utility>
#include <vector>

#include "collide/edge_filter.hpp"
#include "geometry/separation.hpp"

// The contact manifold of two colliders: a normal and one or two points.

namespace invar2d::detail {

/// Between two flat faces b's wins, so that the normal does not flicker from step to step: a's gap
/// must be wider by this share of the probe.
inline constexpr double flat_face_share = 0.05;

struct Manifold {
  V2 normal;  ///< from a to b
  int count = 0;
  std::array<V2, 2> points;
  std::array<double, 2> depths{};
};

struct EdgeFilters {
  EdgeFilter a;
  EdgeFilter b;
};

/// Holds the scratch space, so each thread needs its own.
class ManifoldFinder {
 public:
  /// The points at which the colliders are nearer than `margin`; none if they meet at internal
  /// edges. `probe` is a length too small to matter.
  ///
  /// Two sharp corners that only face each other across a gap have no point: most such bodies pass
  /// each other, and a speculative contact would stop them on nothing.
  const Manifold& collide(const Collider& a, const Collider& b, const EdgeFilters& filters,
                          double margin, double probe);

  /// The greatest depth of the manifolds that a filter has hidden since the last call.
  double take_hidden_depth() { return std::exchange(hidden_depth_, 0); }

 private:
  /// A face of one core, and how far the other is in front of it.
  struct Axis {
    double gap = 0;
    std::uint32_t face = 0;
    bool of_b = false;
  };
  struct Pair;

  void collide_faces(const Pair& pair);
  void take_nearest_points(const Pair& pair, const Separation& way);
  void next_exposed(const Pair& pair, double least_gap);
  void clip(const Pair& pair, const Axis& axis);
  [[nodiscard]] bool hidden(const Pair& pair) const;
  void note_hidden();

  Manifold manifold_;
  double hidden_depth_ = 0;
  Frame a_in_b_;
  std::vector<Convex::Corner> corners_;  ///< a's, in b's coordinates
  std::vector<Axis> axes_;
};

/// A quick test that settles most cores which do not touch: along the line of the centroids, which
/// is `offset`.
bool clearly_apart(Core a, Rotation turn_a, Core b, Rotation turn_b, V2 offset, double margin);

/// Against the solid half-plane of the points p with normal·p ≥ offset.
Manifold collide_half_plane(const Collider& collider, V2 normal, double offset, double margin,
                            double probe);

}  // namespace invar2d::detail
