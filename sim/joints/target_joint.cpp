#include "joints/target_joint.hpp"

#include <algorithm>

#include "joints/spring_joint.hpp"
#include "math/direction.hpp"

// A target is a hand from outside: it stores nothing, and all of its work is input. Its spring is
// part of its rows, so that one bound holds for the spring and the damper together.

namespace invar2d::detail {
namespace {

JointRows target_rows(const Joint& /*joint*/, const JointPose& pose) {
  JointRows rows;
  for (const V2 direction : {V2{1, 0}, V2{0, 1}}) {
    JointRows::Coordinate gap = gap_along(pose.anchors, direction, 0);
    gap.role = RowRole::pull;
    rows.add(gap);
  }
  return rows;
}

}  // namespace

const JointKind target_joint{.name = "a target", .rows = target_rows};

/// With the gap g taken as the mean over three substeps, g + h·(u_end − u_start)/4, the spring
/// keeps its energy at any stiffness:
///
///     J = −k·h·(g + h·(u_end − u_start)/4) − c·h·(θ·u_end + (1 − θ)·u_start).
///
/// The bound on the force is a circle. The first row is turned along the force that is to come, and
/// the solver leaves the second what that one does not take.
void aim_target(const Context& context, const RowSystem& system, Row& first, Row& second) {
  const Joint& joint = context.joints[first.source];
  const double h = context.dt;
  const Anchors anchors = anchors_of(joint, context.bodies);
  const Motion start = system.links[first.a].motion - context.gain_of(joint.a);
  const V2 wanted = joint.stiffness * anchors.gap -
                    joint.damping * (start.velocity + start.spin * perp(anchors.arm_a));
  const V2 along = wanted != V2{} ? unit(wanted) : V2{1, 0};

  for (Row* row : {&first, &second}) {
    const JointRows::Coordinate gap = gap_along(anchors, row == &first ? along : perp(along), 0);
    row->jacobian = gap.jacobian;
    const double rate = gap.jacobian.rate(start, {});
    const double grip = joint.damping * h;
    const double theta = grip > 0 ? damper_blend(grip, system.inverse_mass(*row)) : 0;
    const double yield = joint.stiffness * h * h / 4;
    row->compliance = 1 / (yield + grip * theta);
    row->target =
        row->compliance * ((yield - grip * (1 - theta)) * rate - joint.stiffness * h * gap.error);
    row->bound_by(joint.motorised != 0 ? joint.strength * h : no_bound);
    row->impulse = 0;
  }
}

}  // namespace invar2d::detail
