#include "joints/joint_kind.hpp"

namespace invar2d::detail {
namespace {

/// b − a = 0, and low ≤ angle ≤ high. The motor drives the rate of the angle.
JointRows hinge_rows(const Joint& joint, const JointPose& pose) {
  JointRows rows;
  rows.add_pivot(pose.anchors);
  rows.add_limits(joint, turn_of(pose));
  if (joint.motorised != 0) {
    rows.add({RowRole::motor, turn_of(pose).jacobian, 0});
  }
  return rows;
}

}  // namespace

const JointKind hinge_joint{.rows = hinge_rows, .takes_limits = true, .takes_motor = true};

}  // namespace invar2d::detail
