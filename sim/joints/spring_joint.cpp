#include "joints/spring_joint.hpp"

namespace invar2d::detail {
namespace {

/// Its stiffness is a force. Only its damper is a row, so that it feels what holds its ends.
JointRows spring_rows(const Joint& joint, const JointPose& pose) {
  JointRows rows;
  if (joint.damping > 0) {
    rows.add({RowRole::damper, stretch_of(pose.anchors, joint.length).jacobian, 0});
  }
  return rows;
}

}  // namespace

const JointKind spring_joint{.rows = spring_rows, .two_anchors = true};

Exchange spring_impulse(const Joint& spring, const Bodies& bodies, double time) {
  const Anchors anchors = anchors_of(spring, bodies);
  Exchange exchange{spring.a, spring.b, spring.shift};
  // Anchors at one point have no line to push along.
  if (anchors.gap != V2{}) {
    const JointRows::Coordinate stretch = stretch_of(anchors, spring.length);
    exchange.add(stretch.jacobian, -spring.stiffness * stretch.error * time);
  }
  return exchange;
}

double spring_energy(const Joint& spring, const Bodies& bodies) {
  const double stretch = length(anchors_of(spring, bodies).gap) - spring.length;
  return 0.5 * spring.stiffness * stretch * stretch;
}

}  // namespace invar2d::detail
