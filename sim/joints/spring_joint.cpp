#include "joints/spring_joint.hpp"

namespace invar2d::detail {
namespace {

JointRows::Coordinate spring_stretch(const Joint& joint, const JointPose& pose) {
  return stretch_of(pose.anchors, joint.length);
}

JointRows spring_rows(const Joint& joint, const JointPose& pose) {
  JointRows rows;
  rows.add_damper(joint, spring_stretch(joint, pose));
  return rows;
}

}  // namespace

const JointKind spring_joint{.name = "a spring",
                             .rows = spring_rows,
                             .sprung = spring_stretch,
                             .two_anchors = true,
                             .takes_length = true};

Exchange spring_impulse(const Joint& spring, const Bodies& bodies, double time) {
  const JointKind& kind = kind_of(spring.type());
  const JointPose pose = pose_of(spring, bodies);
  Exchange exchange{spring.a, spring.b, spring.shift};
  // Two anchors at one point have no line to push along.
  if (!kind.two_anchors || pose.anchors.gap != V2{}) {
    const JointRows::Coordinate stretch = kind.sprung(spring, pose);
    exchange.add(stretch.jacobian, -spring.stiffness * stretch.error * time);
  }
  return exchange;
}

double spring_energy(const Joint& spring, const Bodies& bodies) {
  if (is_idle(spring, bodies)) {
    return 0;
  }
  const double stretch = kind_of(spring.type()).sprung(spring, pose_of(spring, bodies)).error;
  return 0.5 * spring.stiffness * stretch * stretch;
}

}  // namespace invar2d::detail
