#include "joints/joint_kind.hpp"

namespace invar2d::detail {
namespace {

/// b − a = 0, and low ≤ angle ≤ high. The motor drives the rate of the angle.
JointRows hinge_rows(const Joint& joint, const JointPose& pose) {
  JointRows rows;
  rows.add_pivot(pose.anchors);
  rows.add_limits(joint, turn_of(pose));
  rows.add_motor(joint, turn_of(pose));
  rows.add_damper(joint, turn_of(pose));
  return rows;
}

}  // namespace

const JointKind hinge_joint{
    .name = "a hinge",
    .rows = hinge_rows,
    .sprung = [](const Joint& /*joint*/, const JointPose& pose) { return turn_of(pose); },
    .motor = Drive::turn,
    .takes_limits = true};

}  // namespace invar2d::detail
