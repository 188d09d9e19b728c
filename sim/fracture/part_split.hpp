#pragma once

#include "fracture/split_plan.hpp"

namespace invar2d::detail {

/// Frees each part of a compound that is not a sensor.
SplitPlan plan_parts(const Piece& parent, const SplitRule& rule, V2 gravity);

}  // namespace invar2d::detail
