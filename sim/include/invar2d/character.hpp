#pragma once

#include <invar2d/world.hpp>
#include <limits>
#include <optional>

namespace invar2d {

struct SlideOptions {
  /// The steepest ground that it stands and walks on, in radians, from 0 to 1.5.
  double max_slope = 0.8;
  /// The highest step that it walks up and down, as a share of its own height, from 0 to 1.
  double max_step = 0.25;
  /// The most mass that it pushes at once.
  double max_push_mass = std::numeric_limits<double>::infinity();
};

/// What a character stands on.
struct Ground {
  BodyId body;
  Vec2 point{0, 0};     ///< on a torus, next to the character, and not wrapped
  Vec2 normal{0, 0};    ///< out of the ground
  Vec2 velocity{0, 0};  ///< of its surface there
};

struct SlideResult {
  Vec2 moved{0, 0};  ///< how far it really went
  /// Something stopped it on that axis.
  bool blocked_x = false;
  bool blocked_y = false;
  /// It stands on something, in the direction of the world's gravity (+y if there is none).
  bool grounded = false;
  // The rest is set only with options.
  std::optional<Ground> ground;
  bool crushed = false;  ///< a body has moved into it, and it has no room to give way
};

/// The character controller: moves a body along x, then along y, and stops it on each axis at the
/// first wall, tile or fixed body that it does not ignore. Swept, so it never tunnels. The move
/// is booked as `World::move` books it.
SlideResult move_and_slide(World& world, BodyId body, const Vec2& displacement);

/// The same for a kinematic body that also takes slopes and steps, rides on what moves, and pushes
/// what can give way. Down is +y, or −y if gravity points that way. The displacement is its own,
/// to which the motion of its ground is added.
///
/// Call it once before each step. It sets the body's velocity, and **the step completes the move**,
/// so that the body pushes at its true speed. The result is that of the whole move.
SlideResult move_and_slide(World& world, BodyId body, const Vec2& displacement,
                           const SlideOptions& options);

/// After that step: takes the body out of what has moved into it, and if `move` left it grounded,
/// puts it back on ground that has sunk. Returns `move`, brought up to date. With an empty one, it
/// tells how a body stands.
SlideResult settle(World& world, BodyId body, const SlideResult& move, const SlideOptions& options);

}  // namespace invar2d
