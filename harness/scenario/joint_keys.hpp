#pragma once

#include <invar2d/joint.hpp>
#include <string>

#include "io/fields.hpp"
#include "scenario/draws.hpp"

// The one table of the types of joints, and of the keys that each takes.

namespace invar2d::harness {

/// All but its name and its bodies. `joint` has a checked format.
[[nodiscard]] JointDef read_joint_def(const ObjectFields& joint, const DrawnNumbers& drawn);
/// Fails at the first key of a script's `motor` action that the joint has no use for.
void check_motor_keys(const ObjectFields& motor, const JointDef& joint);

namespace keys {
/// `point` is the format of its world points.
[[nodiscard]] Format joint(const Format& point);
}  // namespace keys

}  // namespace invar2d::harness
