#pragma once

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// A joint as its two bodies stand.
struct JointView {
  V2 arm_a;  ///< from each centroid to its anchor
  V2 arm_b;
  V2 gap;  ///< from a's anchor to b's
  V2 axis;
  double angle = 0;  ///< of a relative to b, from the start
  double thickness = 0;
  double blur = 0;  ///< of its lengths
};

/// With the bodies where they are between steps.
JointView view_of(const Subject& subject, const Joint& joint);
/// With the bodies where they are on the present occasion.
JointView present_view(const Inquiry& inquiry, std::uint32_t joint);

/// The engine keeps a joint in its bodies' frames. That must be the joint that was declared.
void check_declared_joint(Inquiry& inquiry, std::uint32_t joint, const JointDef& def);

void check_declared_joint(Inquiry& inquiry, std::uint32_t joint, const JointChange& change);

/// How far its spring is from rest: a length, or the angle of a hinge.
double stretch_in(const Joint& joint, const JointView& view);
/// How fast a's anchor moves along the axis of b.
double travel_rate(const JointView& view, const Motion& a, const Motion& b);

/// Whether a joint is off its anchors, axis or limits by more than a step leaves it.
bool is_open(const Subject& subject, const Joint& joint);
/// Whether its angle is wrong, and neither of its bodies can turn.
bool cannot_close(const Subject& subject, const Joint& joint);
/// Between steps.
void check_joint_closed(Inquiry& inquiry, std::uint32_t joint);

/// An impulse of a joint's own: one that holds it, a limit's, a motor's or a target's.
void check_joint_impulse(Inquiry& inquiry, Occasion occasion, const Impulse& impulse);

}  // namespace invar2d::detail::laws
