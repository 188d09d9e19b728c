#include "joints/rope_joint.hpp"

#include <algorithm>

namespace invar2d::detail {
namespace {

/// |b − a| ≤ length.
JointRows rope_rows(const Joint& joint, const JointPose& pose) {
  JointRows rows;
  const JointRows::Coordinate stretch = stretch_of(pose.anchors, joint.length);
  rows.add({RowRole::limit, stretch.jacobian.reversed(), -stretch.error});
  return rows;
}

}  // namespace

const JointKind rope_joint{
    .name = "a rope", .rows = rope_rows, .two_anchors = true, .takes_length = true, .is_rod = true};

/// d″ = v⊥²/d + n·(ω_a²·r_a − ω_b²·r_b), and the chord needs d″·h/2.
double rope_chord_speed(const Joint& rope, const Bodies& bodies, double time) {
  const Anchors anchors = anchors_of(rope, bodies);
  const V2 along = stretch_of(anchors, 0).jacobian.direction;
  const Motion a = bodies.motion(rope.a);
  const Motion b = bodies.motion(rope.b);
  const double passing = cross(along, (b.velocity + b.spin * perp(anchors.arm_b)) -
                                          (a.velocity + a.spin * perp(anchors.arm_a)));
  const double curvature =
      passing * passing / rope.length +
      dot(along, a.spin * a.spin * anchors.arm_a - b.spin * b.spin * anchors.arm_b);
  return 0.5 * time * std::max(curvature, 0.0);
}

}  // namespace invar2d::detail
