#pragma once

#include <invar2d/world.hpp>

namespace invar2d::harness {

/// Two runs have visibly parted once they are this far apart.
inline constexpr double visible_distance = 0.1;

/// The farthest that a body is from itself in the other world, in its own radii; on a torus, the
/// short way. A polygon's turn counts in radians, and a body that one world lacks as 1.
[[nodiscard]] double world_distance(const World& a, const World& b);

}  // namespace invar2d::harness
