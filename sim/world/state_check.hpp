#pragma once

#include "world/state.hpp"

namespace invar2d::detail {

/// Throws `Error` unless the state keeps all that a step takes for granted: the lengths of its
/// columns, the slots that its lists name, and their order. Motion may be anything, NaN included.
void check_state(const State& state);

}  // namespace invar2d::detail
