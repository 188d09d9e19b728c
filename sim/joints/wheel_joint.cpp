#include "joints/joint_kind.hpp"

namespace invar2d::detail {
namespace {

/// (b − a) × axis = 0, and low ≤ (a − b)·axis ≤ high. The motor drives the rate of the angle.
JointRows wheel_rows(const Joint& joint, const JointPose& pose) {
  JointRows rows;
  rows.add(gap_along(pose.anchors, perp(pose.axis), 0));
  rows.add_limits(joint, travel_of(pose));
  rows.add_motor(joint, turn_of(pose));
  rows.add_damper(joint, travel_of(pose));
  return rows;
}

}  // namespace

const JointKind wheel_joint{
    .name = "a wheel",
    .rows = wheel_rows,
    .sprung = [](const Joint& /*joint*/, const JointPose& pose) { return travel_of(pose); },
    .motor = Drive::turn,
    .takes_limits = true,
    .slides = true};

}  // namespace invar2d::detail
