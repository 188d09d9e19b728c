#include "fracture/fragment_placement.hpp"

#include <algorithm>
#include <numbers>
#include <vector>

#include "geometry/shape_access.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail {
namespace {

Probe probe_of_piece(const Piece& piece, V2 shift, V2 motion) {
  const V2 start = piece.position + shift;
  return {
      {ShapeAccess::polygon(piece.shape), piece.shape.radius(), {start, rotation_of(piece.angle)}},
      motion,
      slack_at(start, piece.shape.radius())};
}

/// A few points that are inside a piece, which the centroid of a concave one need not be.
std::vector<V2> points_inside(const Piece& piece) {
  constexpr std::size_t most_points = 4;
  const Probe probe = probe_of_piece(piece, {}, {});
  const std::size_t count = probe.collider_count();
  const std::size_t taken = std::min(count, most_points);
  std::vector<V2> points(taken);
  for (std::size_t k = 0; k < taken; ++k) {
    points[k] = inner_point(probe, k * count / taken);
  }
  return points;
}

/// Judges the places of one fragment, each given as a shift from where it is.
struct PlaceJudge {
  const Obstacles& obstacles;
  const Piece& fragment;
  std::vector<V2> in_parent;
  std::vector<V2> in_fragment;

  /// Each of the two is connected, so one clear line between them shows that they share a side.
  [[nodiscard]] bool sees_parent(V2 shift) const {
    return std::any_of(in_parent.begin(), in_parent.end(), [&](V2 from) {
      return std::any_of(in_fragment.begin(), in_fragment.end(), [&](V2 to) {
        const Probe ray{{nullptr, 0, {from, {}}}, to + shift - from, slack_at(from, 0)};
        return obstacles.free_share(ray) == 1;
      });
    });
  }

  [[nodiscard]] bool accepts(V2 shift) const {
    return !obstacles.overlap(probe_of_piece(fragment, shift, {})) && sees_parent(shift);
  }
};

}  // namespace

double free_share_of(const Obstacles& obstacles, const Piece& fragment, V2 offset) {
  return obstacles.free_share(probe_of_piece(fragment, {}, offset));
}

// Tries rings of places, from the inside out. On the first ring that has a free one, each free one
// slides back until it touches, and the shortest move wins.
V2 way_to_free_place(const Obstacles& obstacles, const Piece& parent, const Piece& fragment) {
  constexpr int rings = 12;
  constexpr int spokes = 16;
  const PlaceJudge judge{obstacles, fragment, points_inside(parent), points_inside(fragment)};
  if (judge.accepts({})) {
    return {};
  }
  const double range = free_place_range * (parent.shape.radius() + fragment.shape.radius());
  std::optional<V2> shortest;
  for (int ring = 1; ring <= rings && !shortest; ++ring) {
    for (int spoke = 0; spoke < spokes; ++spoke) {
      const Rotation turn = rotation_of(parent.angle + 2 * std::numbers::pi * spoke / spokes);
      const V2 far = range * ring / rings * V2{turn.c, turn.s};
      if (judge.accepts(far)) {
        const V2 way = (1 - obstacles.free_share(probe_of_piece(fragment, far, -far))) * far;
        if (!shortest || dot(way, way) < dot(*shortest, *shortest)) {
          shortest = way;
        }
      }
    }
  }
  if (shortest) {
    return *shortest;
  }
  return judge.sees_parent({}) ? V2{} : judge.in_parent.front() - judge.in_fragment.front();
}

}  // namespace invar2d::detail
