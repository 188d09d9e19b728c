#pragma once

#include <cstddef>
#include <span>

#include "collide/contact.hpp"
#include "collide/manifold.hpp"

// The commonest polygons in vector lanes: convex, of `few_corners` at most, and with no internal
// edge. They get the very contacts that `ManifoldFinder` would give them.

namespace invar2d::detail {

struct ConvexPair {
  struct Turns {
    Rotation a;
    Rotation b;
  };
  struct Lengths {
    V2 offset;  ///< from a to b
    double margin = 0;
    double probe = 0;
  };

  Turns turns;
  Lengths lengths;
  std::span<const Convex::Corner> a;
  std::span<const Convex::Corner> b;
  std::size_t contact = 0;  ///< its index
};

struct ConvexPairJob {
  std::span<const ConvexPair> pairs;
  Contact* contacts = nullptr;
  bool some_apart = false;  ///< the result
};

/// Gives the contact of each pair its normal, points and count, which is 0 if they are apart.
void collide_convex_pairs(ConvexPairJob& job, bool simd);

}  // namespace invar2d::detail
