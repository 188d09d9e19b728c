#pragma once

#include <invar2d/settings.hpp>
#include <invar2d/shape.hpp>
#include <vector>

// For hosts that draw between steps.

namespace invar2d {

/// The pose at `fraction` of the way from `before` to `after`. It turns the short way round, and
/// on a torus it takes the short way across a seam, and lies inside the world.
[[nodiscard]] Pose interpolated(const WorldDef& world, const Pose& before, const Pose& after,
                                double fraction);

/// The other places to draw a body that reaches `radius` from its pose: one if it lies on a seam
/// of a torus, three on a corner, and otherwise none.
[[nodiscard]] std::vector<Pose> mirror_images(const WorldDef& world, const Pose& pose,
                                              double radius);

}  // namespace invar2d
