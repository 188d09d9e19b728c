#include "joints/joint_rows.hpp"

namespace invar2d::detail {
namespace {

/// The gap between the anchors along `direction`, with both impulses at the one point that lies
/// `share` of the way from a's anchor to b's. So a joint that is slightly open adds no torque.
JointRow gap_row(const Anchors& anchors, V2 direction, double share) {
  return {RowRole::hold,
          {direction, cross(anchors.arm_a + share * anchors.gap, direction),
           cross(anchors.arm_b - (1 - share) * anchors.gap, direction)},
          dot(anchors.gap, direction)};
}

JointRow distance_row(const Anchors& anchors, double rest_length) {
  const double distance = length(anchors.gap);
  const V2 direction = distance > 0 ? anchors.gap / distance : V2{1, 0};
  return {RowRole::hold,
          {direction, cross(anchors.arm_a, direction), cross(anchors.arm_b, direction)},
          distance - rest_length};
}

}  // namespace

JointRows rows_of(const Joint& joint, const LinkPose& a, const LinkPose& b) {
  const Anchors anchors = anchors_of(joint, {a.position, a.rotation}, {b.position, b.rotation});
  const JointRow turn{RowRole::hold, {{}, -1, -1}, (a.angle - b.angle) - joint.angle};
  JointRows rows;
  const auto add = [&](const JointRow& row) { rows.rows[rows.count++] = row; };
  const auto add_limits = [&](const JointRow& row) {
    if (joint.limited != 0 && joint.low == joint.high) {
      add({RowRole::hold, row.axle, row.error - joint.low});
    } else if (joint.limited != 0) {
      const Jacobian& axle = row.axle;
      add({RowRole::limit, axle, row.error - joint.low});
      add({RowRole::limit,
           {-axle.direction, -axle.lever_a, -axle.lever_b},
           joint.high - row.error});
    }
  };
  const auto add_pivot = [&] {
    add(gap_row(anchors, {1, 0}, 0.5));
    add(gap_row(anchors, {0, 1}, 0.5));
  };
  switch (joint.type()) {
    case JointType::distance:
      add(distance_row(anchors, joint.length));
      break;
    case JointType::hinge:
      add_pivot();
      add_limits(turn);
      if (joint.motorised != 0) {
        add({RowRole::motor, turn.axle, 0});
      }
      break;
    case JointType::slider: {
      const V2 axis = rotate(b.rotation, joint.axis);
      add(gap_row(anchors, perp(axis), 0));
      add(turn);
      add_limits(gap_row(anchors, -axis, 0));
      break;
    }
    case JointType::weld:
      add_pivot();
      add(turn);
      break;
    case JointType::spring:
      break;
  }
  return rows;
}

}  // namespace invar2d::detail
