#include "joints/joint_kind.hpp"

namespace invar2d::detail {

JointRows::Coordinate gap_along(const Anchors& anchors, V2 direction, double share) {
  return {RowRole::hold,
          {direction, cross(anchors.arm_a + share * anchors.gap, direction),
           cross(anchors.arm_b - (1 - share) * anchors.gap, direction)},
          dot(anchors.gap, direction)};
}

JointRows::Coordinate stretch_of(const Anchors& anchors, double length) {
  const double distance = detail::length(anchors.gap);
  const V2 direction = distance > 0 ? anchors.gap / distance : V2{1, 0};
  return {RowRole::hold,
          {direction, cross(anchors.arm_a, direction), cross(anchors.arm_b, direction)},
          distance - length};
}

JointRows::Coordinate turn_of(const JointPose& pose) {
  return {RowRole::hold, {{}, -1, -1}, pose.angle};
}

void JointRows::add_pivot(const Anchors& anchors) {
  add(gap_along(anchors, {1, 0}, 0.5));
  add(gap_along(anchors, {0, 1}, 0.5));
}

void JointRows::add_limits(const Joint& joint, const Coordinate& coordinate) {
  const Jacobian& along = coordinate.jacobian;
  if (joint.limited != 0 && joint.low == joint.high) {
    add({RowRole::hold, along, coordinate.error - joint.low});
  } else if (joint.limited != 0) {
    add({RowRole::limit, along, coordinate.error - joint.low});
    add({RowRole::limit,
         {-along.direction, -along.lever_a, -along.lever_b},
         joint.high - coordinate.error});
  }
}

}  // namespace invar2d::detail
