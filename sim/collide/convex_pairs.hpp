#pragma once

#include <array>
#include <cstddef>

#include "collide/contact.hpp"
#include "collide/manifold.hpp"

// The commonest polygons in vector lanes: convex, of `few_corners` at most, and with no internal
// edge. They get the very contacts that `ManifoldFinder` would give them.

namespace invar2d::detail {

struct ConvexPair {
  Rotation turn_a;
  Rotation turn_b;
  V2 offset;  ///< from a to b
  double margin = 0;
  double probe = 0;  ///< if 0, only its gap is wanted
  Core a;
  Core b;
};

/// Pairs that wait for others to share a vector with, and then what came of each.
struct ConvexPairs {
  static constexpr std::size_t capacity = 64;
  static constexpr std::size_t most_lanes = 8;
  using Column = std::array<double, capacity>;
  struct Points {
    Column lever_a;
    Column lever_b;
    Column reach_a;
    Column reach_b;
    Column depth;
  };

  alignas(64) Column counts{};  ///< of points: 0 if they are apart
  Column gaps;                  ///< the widest that a face shows
  Column normal_x;
  Column normal_y;
  std::array<Points, 2> points;
  std::array<ConvexPair, capacity> pairs;
  std::size_t size = 0;

  /// Gives a contact the normal and the points of that pair.
  void copy_to(std::size_t pair, Contact& contact) const {
    contact.count = static_cast<std::uint8_t>(counts[pair]);
    contact.normal = {normal_x[pair], normal_y[pair]};
    for (std::size_t k = 0; k < points.size(); ++k) {
      const Points& own = points[k];
      contact.points[k] = {own.lever_a[pair], own.lever_b[pair], own.reach_a[pair],
                           own.reach_b[pair], own.depth[pair]};
    }
  }
};

void collide_convex_pairs(ConvexPairs& job, bool simd);

}  // namespace invar2d::detail
