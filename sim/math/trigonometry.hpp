#pragma once

#include <array>

#include "math/v2.hpp"

namespace invar2d::detail {

/// Exactly {1, 0} for 0. NaN for an angle that is not finite.
Rotation rotation_of(double angle);

/// The same bits for two angles, in little more time than for one.
std::array<Rotation, 2> rotations_of(double first, double second);

}  // namespace invar2d::detail
