#include "joints/joint_kind.hpp"

namespace invar2d::detail {
namespace {

/// |b − a| = length
JointRows distance_rows(const Joint& joint, const JointPose& pose) {
  JointRows rows;
  rows.add(stretch_of(pose.anchors, joint.length));
  return rows;
}

}  // namespace

const JointKind distance_joint{
    .name = "a distance joint", .rows = distance_rows, .two_anchors = true, .is_rod = true};

}  // namespace invar2d::detail
