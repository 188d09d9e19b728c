#pragma once

#include "joints/mechanism.hpp"

// What a mechanism goes through in a step, in this order.

namespace invar2d::detail {

/// At the start: if an operation has given it a motion that its joints do not allow, stops that as
/// a plastic impact would.
void project_jolts(Context& context, Mechanism& mechanism);

/// In the middle of each substep, after the kicks: adds it to a system with its rows aimed, and
/// with the impulses of the last substep. After the solve, `keep_joint_forces`.
void add_aimed_joints(const Context& context, Mechanism& mechanism, RowSystem& system);
void keep_joint_forces(Context& context, const RowSystem& system);

/// At the end of each substep: takes out the rates and the gaps that straight flight has left.
void project_joints(Context& context, Mechanism& mechanism);

}  // namespace invar2d::detail
