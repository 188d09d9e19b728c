#pragma once

#include <invar2d/events.hpp>
#include <vector>

#include "world/engine.hpp"

// A joint that cannot carry a step's load goes as that step begins, and the step is taken again.
// Had it gone afterwards, it would first have stopped a blow of any size.

namespace invar2d::detail {

/// After the bodies have moved: lists the most overloaded joints of each mechanism, as the rest may
/// hold once those are gone; or all that are overloaded. False if there are none.
bool find_overloads(Engine& engine, bool all, std::vector<JointBreak>& overloads);

/// With the world as the step began.
void break_joints(Engine& engine, const std::vector<JointBreak>& overloads);

}  // namespace invar2d::detail
