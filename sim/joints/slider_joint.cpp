#include "joints/joint_kind.hpp"

namespace invar2d::detail {
namespace {

/// (b − a) × axis = 0, angle = 0, and low ≤ (a − b)·axis ≤ high. The motor drives the travel.
JointRows slider_rows(const Joint& joint, const JointPose& pose) {
  JointRows rows;
  rows.add(gap_along(pose.anchors, perp(pose.axis), 0));
  rows.add(turn_of(pose));
  rows.add_limits(joint, travel_of(pose));
  rows.add_motor(joint, travel_of(pose));
  rows.add_damper(joint, travel_of(pose));
  return rows;
}

}  // namespace

const JointKind slider_joint{
    .name = "a slider",
    .rows = slider_rows,
    .sprung = [](const Joint& /*joint*/, const JointPose& pose) { return travel_of(pose); },
    .motor = Drive::travel,
    .takes_limits = true,
    .slides = true};

}  // namespace invar2d::detail
