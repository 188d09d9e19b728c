#pragma once

#include <invar2d/body.hpp>
#include <invar2d/ledger.hpp>
#include <invar2d/random.hpp>
#include <optional>
#include <vector>

#include "math/v2.hpp"

namespace invar2d::detail {

/// A body as a split sees it.
struct Piece {
  Shape shape;
  double mass = 0;
  double inertia = 0;
  V2 position;
  double angle = 0;
  V2 velocity;
  double spin = 0;
};

/// The same product in every place, so that a body made again from its description has its bits.
inline double inertia_of(const Shape& shape, double mass) {
  return mass * (shape.second_moment() / shape.area());
}

struct SplitPlan {
  std::vector<Piece> fragments;  ///< empty if the line missed
  /// By the rule's law. Its energy is kinetic plus the potential of uniform gravity.
  Amounts booked;
  double booked_potential = 0;  ///< the potential part of `booked.energy`
  SplitErrors errors;           ///< with a count of 1, unless the line missed
  Amounts unbooked;             ///< fragments − parent − booked
};

/// What becomes of `parent`. On a torus, give the image of the line that is nearest to it. Throws
/// `Error` for a cut through a disc.
SplitPlan plan_split(const Piece& parent, const SplitRule& rule, const std::optional<Line>& line,
                     V2 gravity, Random& random);

}  // namespace invar2d::detail
