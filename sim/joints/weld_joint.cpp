#include "joints/joint_kind.hpp"

namespace invar2d::detail {
namespace {

/// b − a = 0, and angle = 0.
JointRows weld_rows(const Joint& /*joint*/, const JointPose& pose) {
  JointRows rows;
  rows.add_pivot(pose.anchors);
  rows.add(turn_of(pose));
  return rows;
}

}  // namespace

const JointKind weld_joint{.name = "a weld", .rows = weld_rows};

}  // namespace invar2d::detail
