#pragma once

#include <invar2d/character.hpp>
#include <vector>

#include "world/character_walker.hpp"

// A kinematic body stops for nothing, so a character must know beforehand what can give way to it,
// and what cannot help coming at it.

namespace invar2d::detail {

/// The cosine of the widest angle at which a push is sure to drive a body on. One at more of a
/// slant could wedge it against the floor.
inline constexpr double squarely = 0.99;

struct PushedBody {
  BodyId body;
  double lead = 0;  ///< how far the character goes before this one has to move
};

/// The dynamic bodies that a character pushes, directly or through each other.
struct PushedRow {
  V2 direction;
  double room = 0;  ///< how far the character can go
  std::vector<PushedBody> bodies;
  /// It ends at a slant or at a joint, so only the solver can tell whether it goes on.
  bool may_yield = false;
};

/// From the bodies that the character itself meets, and the room that it wants: adds all that they
/// meet in turn, and cuts the room to how far they can all go straight on.
PushedRow whole_row(const Walker& walker, const PushedRow& met, const SlideOptions& options);

/// Whether a kinematic body can drive a row without harm. It would drive bouncy bodies ever faster,
/// and friction could lock one that is very rough, that is held from both sides, or that is about
/// to land.
bool slides_freely(const Walker& walker, const PushedRow& row);

/// How far a kinematic body behind a dynamic one drives it in the coming step, also through others.
/// Behind is against `direction`.
V2 driven_from_behind(const Walker& walker, BodyId body, V2 direction);

}  // namespace invar2d::detail
