#pragma once

#include <invar2d/world.hpp>

namespace invar2d {

struct SlideResult {
  Vec2 moved{0, 0};  ///< how far it really went
  /// Something stopped it on that axis.
  bool blocked_x = false;
  bool blocked_y = false;
  /// It stands on something, in the direction of the world's gravity (+y if there is none).
  bool grounded = false;
};

/// The character controller: moves a body along x, then along y, and stops it on each axis at the
/// first wall, tile or fixed body that it does not ignore. Swept, so it never tunnels. The move
/// is booked as `World::move` books it.
SlideResult move_and_slide(World& world, BodyId body, const Vec2& displacement);

}  // namespace invar2d
