#pragma once

#include <invar2d/body.hpp>
#include <invar2d/ledger.hpp>
#include <invar2d/random.hpp>
#include <optional>
#include <vector>

#include "fracture/fragment_placement.hpp"
#include "fracture/piece.hpp"

namespace invar2d::detail {

struct SplitPlan {
  std::vector<Piece> fragments;  ///< empty if the line missed
  /// By the rule's law. Its energy is kinetic plus the potential of uniform gravity.
  Amounts booked;
  double booked_potential = 0;  ///< the potential part of `booked.energy`
  SplitErrors errors;           ///< with a count of 1, unless the line missed
  Amounts unbooked;             ///< fragments − parent − booked
};

/// Never `automatic`.
SplitMode mode_for(const Shape& shape, const SplitRule& rule);

/// Whether a line passes through the body, and does not just touch it.
bool line_hits(const Piece& body, const Line& line);

/// How far from its parent's centroid a split may ask about obstacles. 0 if it does not ask.
double obstacle_reach(const Piece& parent, const SplitRule& rule);

/// What becomes of `parent`. On a torus, give the image of the line that is nearest to it. Throws
/// `Error` for a mode that cannot split its shape exactly.
SplitPlan plan_split(const Piece& parent, const SplitRule& rule, const std::optional<Line>& line,
                     V2 gravity, Random& random, const Obstacles* obstacles = nullptr);

}  // namespace invar2d::detail
