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

JointRows::Coordinate travel_of(const JointPose& pose) {
  return gap_along(pose.anchors, -pose.axis, 0);
}

JointPose pose_of(const Joint& joint, const Bodies& bodies) {
  const Frame b = frame_of(bodies, joint.b);
  return {anchors_of(joint, frame_of(bodies, joint.a), b), rotate(b.rotation, joint.axis),
          (bodies.angle[joint.a] - bodies.angle[joint.b]) - joint.angle};
}

double torque_against_locks(const Joint& joint, const Bodies& bodies) {
  if (bodies.turns(joint.a) || bodies.turns(joint.b) ||
      kind_of(joint.type()).motor != Drive::turn) {
    return 0;
  }
  const double rate = bodies.spin[joint.a] - bodies.spin[joint.b];
  const double lag = joint.motorised != 0 ? joint.motor_speed - rate : 0;
  return (lag != 0 ? std::copysign(joint.strength, lag) : 0) -
         (joint.type() == JointType::hinge ? joint.damping * rate : 0);
}

void JointRows::add_motor(const Joint& joint, const Coordinate& coordinate) {
  if (joint.motorised != 0) {
    add({RowRole::motor, coordinate.jacobian, 0});
  }
}

/// A stiffness is a force. Only the damper is a row, so that it feels what holds its ends.
void JointRows::add_damper(const Joint& joint, const Coordinate& coordinate) {
  if (joint.damping > 0) {
    add({RowRole::damper, coordinate.jacobian, 0});
  }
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
    add({RowRole::limit, along.reversed(), joint.high - coordinate.error});
  }
}

}  // namespace invar2d::detail
