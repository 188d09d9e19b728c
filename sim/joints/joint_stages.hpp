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

/// For an impact, turns on limits and motors, whose targets are their present rates. A limit lets
/// its gap close within a substep. A motor keeps its speed with that share of a substep's strength.
void brace_joints(const Context& context, double motor_share, RowSystem& system);

/// What a row's error is measured in: the thickness of its joint's bodies, or a radian.
double unit_of(const Context& context, const Row& row);

/// Whether its own solver has just left it so calm that `project_joints` may pass it over.
bool lies_still(const Context& context, Mechanism& mechanism);

}  // namespace invar2d::detail
