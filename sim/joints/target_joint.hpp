#pragma once

#include "dynamics/context.hpp"
#include "joints/joint_kind.hpp"

namespace invar2d::detail {

/// Turns and aims the two rows of a target, for the middle of a substep.
void aim_target(const Context& context, const RowSystem& system, Row& first, Row& second);

}  // namespace invar2d::detail
