#pragma once

#include "math/v2.hpp"

namespace invar2d::detail {

/// Exactly {1, 0} for 0. NaN for an angle that is not finite.
Rotation rotation_of(double angle);

}  // namespace invar2d::detail
