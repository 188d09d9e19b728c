#include "joints/joint_kind.hpp"

namespace invar2d::detail {
namespace {

/// (b − a) × axis = 0, angle = 0, and low ≤ (a − b)·axis ≤ high. The axis turns with b, so both
/// bodies are pushed at the anchor of a.
JointRows slider_rows(const Joint& joint, const JointPose& pose) {
  JointRows rows;
  rows.add(gap_along(pose.anchors, perp(pose.axis), 0));
  rows.add(turn_of(pose));
  rows.add_limits(joint, gap_along(pose.anchors, -pose.axis, 0));
  return rows;
}

}  // namespace

const JointKind slider_joint{.rows = slider_rows, .takes_limits = true, .slides = true};

}  // namespace invar2d::detail
