#include "laws/joint_law.hpp"

#include "math/trigonometry.hpp"

// Lengths count in the thickness of the joint's bodies, and angles in radians.

namespace invar2d::detail::laws {
namespace {

JointView view_from(const Subject& subject, const Joint& joint, const Knot& a, const Knot& b) {
  const Rotation turn_b = rotation_of(b.angle);
  JointView view{rotate(rotation_of(a.angle), joint.anchor_a), rotate(turn_b, joint.anchor_b)};
  view.gap = (b.position + joint.shift + view.arm_b) - (a.position + view.arm_a);
  view.axis = rotate(turn_b, joint.axis);
  view.angle = a.angle - joint.angle - b.angle;
  view.thickness = subject.thickness(joint.a, joint.b);
  view.blur = blur_of(size_of(a.position) + size_of(view.gap) +
                      size_of(view.arm_a) * (1 + std::abs(a.angle)) +
                      size_of(view.arm_b) * (1 + std::abs(b.angle)));
  return view;
}

/// The coordinate that its limits bound, and the unit of that.
std::pair<double, double> limited_coordinate(const Joint& joint, const JointView& view) {
  return joint.type() == JointType::slider ? std::pair{-dot(view.gap, view.axis), view.thickness}
                                           : std::pair{view.angle, 1.0};
}

struct Misfit {
  Clause clause = Clause::joint_open;
  double value = 0;
  double found = 0;
  double expected = 0;
};

Misfit worst_misfit(const Joint& joint, const JointView& view) {
  const JointType type = joint.type();
  const double open = type == JointType::distance ? std::abs(length(view.gap) - joint.length)
                      : type == JointType::slider ? std::abs(cross(view.axis, view.gap))
                                                  : length(view.gap);
  Misfit worst{Clause::joint_open, (open - view.blur) / view.thickness, open};
  if ((type == JointType::slider || type == JointType::weld) &&
      std::abs(view.angle) > worst.value) {
    worst = {Clause::joint_turned, std::abs(view.angle), view.angle};
  }
  if (joint.limited != 0) {
    const auto [at, unit] = limited_coordinate(joint, view);
    const double limit = std::clamp(at, joint.low, joint.high);
    if (const double beyond = std::abs(at - limit) / unit; beyond > worst.value) {
      worst = {Clause::past_limit, beyond, at, limit};
    }
  }
  return worst;
}

/// |T| ≤ max_torque, and with strength to spare it has its speed.
void check_motor(Inquiry& inquiry, Occasion occasion, const Impulse& impulse) {
  const Joint& joint = inquiry.subject.joints[impulse.joint];
  const Replay& replay = inquiry.replay;
  const Track& a = *replay.find(joint.a);
  const Track& b = *replay.find(joint.b);
  const double torque = impulse.exchange.torque_a / replay.substep();
  inquiry.findings.note(Clause::motor_too_strong, std::abs(torque) / joint.max_torque - (1 + 1e-9),
                        {joint.a, joint.b, std::abs(torque), joint.max_torque, impulse.joint});
  if (occasion != Occasion::solve) {
    return;
  }
  const double speed = (a.now.motion.spin + replay.half_gain(a).spin) -
                       (b.now.motion.spin + replay.half_gain(b).spin);
  const double short_by = joint.motor_speed - speed;
  const double spare = 1 - (short_by > 0 ? torque : -torque) / joint.max_torque;
  const double scale = std::abs(joint.motor_speed) + std::abs(a.before.spin) +
                       std::abs(b.before.spin) + 1e-3 / inquiry.subject.def.dt;
  inquiry.findings.note(Clause::motor_idle, std::min(spare, std::abs(short_by) / scale) - 1e-9,
                        {joint.a, joint.b, speed, joint.motor_speed, impulse.joint});
}

/// How much of an impulse that holds a joint acts against a motion that the joint allows.
double against_freedom(const Joint& joint, const JointView& view, const Exchange& exchange) {
  const double arm = size_of(view.arm_a) + size_of(view.gap) + view.thickness;
  const double size = length(exchange.impulse) + std::abs(exchange.torque_a) / arm;
  const double couple = std::abs(exchange.torque_a + cross(view.arm_a, exchange.impulse));
  const bool is_locked = joint.limited != 0 && joint.low == joint.high;
  if (joint.type() == JointType::distance) {
    return (std::abs(cross(view.gap, exchange.impulse)) / length(view.gap) + couple / arm) / size;
  }
  if (joint.type() == JointType::weld || is_locked) {
    return 0;
  }
  return joint.type() == JointType::slider
             ? std::abs(dot(view.axis, exchange.impulse)) / size
             : (couple - length(view.gap) * length(exchange.impulse)) / (arm * size);
}

/// A limit pushes inward, and only if the joint would reach it within a step.
double limit_error(const Inquiry& inquiry, const Joint& joint, const JointView& view,
                   const Exchange& exchange) {
  const Track& a = *inquiry.replay.find(joint.a);
  const Track& b = *inquiry.replay.find(joint.b);
  const bool slides = joint.type() == JointType::slider;
  const auto rate = [&](const Motion& of_a, const Motion& of_b) {
    return std::abs(
        slides ? dot(view.axis, relative_velocity(of_a, view.arm_a, of_b, view.arm_b - view.gap))
               : of_a.spin - of_b.spin);
  };
  const auto [at, unit] = limited_coordinate(joint, view);
  const double push = slides ? -dot(view.axis, exchange.impulse) : exchange.torque_a;
  const double room = push > 0 ? at - joint.low : joint.high - at;
  const double pace = rate(a.before, b.before) + rate(a.now.motion, b.now.motion) +
                      rate(inquiry.replay.half_gain(a), inquiry.replay.half_gain(b));
  return (room - inquiry.subject.def.dt * pace) / unit;
}

}  // namespace

JointView view_of(const Subject& subject, const Joint& joint) {
  const auto pose = [&](std::uint32_t body) {
    return Knot{0, subject.bodies.position(body), subject.bodies.angle[body]};
  };
  return view_from(subject, joint, pose(joint.a), pose(joint.b));
}

JointView present_view(const Inquiry& inquiry, std::uint32_t joint) {
  const Joint& own = inquiry.subject.joints[joint];
  const Replay& replay = inquiry.replay;
  return view_from(inquiry.subject, own, replay.pose_of(*replay.find(own.a)),
                   replay.pose_of(*replay.find(own.b)));
}

void check_declared_joint(Inquiry& inquiry, std::uint32_t joint, const JointDef& def) {
  const Subject& subject = inquiry.subject;
  const Joint& made = subject.joints[joint];
  const JointView view = view_of(subject, made);
  const V2 centre_a = subject.bodies.position(made.a);
  const V2 centre_b = subject.bodies.position(made.b);
  const auto point = [](const std::optional<Vec2>& given, V2 otherwise) {
    return given ? V2{given->x(), given->y()} : otherwise;
  };
  const bool two_anchors = def.type == JointType::distance || def.type == JointType::spring;
  const V2 on_a = point(two_anchors ? def.anchor_a : def.anchor, centre_a);
  const V2 on_b = two_anchors ? point(def.anchor_b, centre_b) : on_a;
  const double apart = length(subject.short_way(on_b - on_a));
  const double off = size_of(subject.short_way(centre_a + view.arm_a - on_a)) +
                     size_of(subject.short_way(centre_b + view.arm_b - on_b)) +
                     std::abs(length(view.gap) - apart) +
                     std::abs(made.length - def.length.value_or(apart));

  const V2 axis = point(def.axis, {});
  const JointLimits limits = def.limits.value_or(JointLimits{});
  const Motor motor = def.motor.value_or(Motor{});
  const bool has_its_numbers =
      made.type() == def.type && made.stiffness == def.stiffness && made.damping == def.damping &&
      (made.limited != 0) == def.limits.has_value() && made.low == limits.low &&
      made.high == limits.high && (made.motorised != 0) == def.motor.has_value() &&
      made.motor_speed == motor.speed && made.max_torque == motor.max_torque;
  const double turned =
      size_of(view.axis / size_of(view.axis) - axis / size_of(axis)) + std::abs(view.angle);
  inquiry.findings.note(
      Clause::joint_misread,
      (off - view.blur) / view.thickness + turned - 1e-9 + (has_its_numbers ? 0 : 1),
      {made.a, made.b, 0, 0, joint});
}

bool is_open(const Subject& subject, const Joint& joint) {
  return joint.is_rigid() &&
         worst_misfit(joint, view_of(subject, joint)).value > 0.1 * law_limits[Law::joint];
}

void check_joint_closed(Inquiry& inquiry, std::uint32_t joint) {
  const Joint& own = inquiry.subject.joints[joint];
  const Misfit misfit = worst_misfit(own, view_of(inquiry.subject, own));
  inquiry.findings.note(misfit.clause, misfit.value,
                        {own.a, own.b, misfit.found, misfit.expected, joint});
}

void check_joint_impulse(Inquiry& inquiry, Occasion occasion, const Impulse& impulse) {
  if (impulse.cause == Cause::motor) {
    check_motor(inquiry, occasion, impulse);
    return;
  }
  const Joint& joint = inquiry.subject.joints[impulse.joint];
  const JointView view = present_view(inquiry, impulse.joint);
  const double give =
      inquiry.replay.find(joint.a)->inverse_mass + inquiry.replay.find(joint.b)->inverse_mass;
  const double size =
      size_of(impulse.exchange.impulse) + std::abs(impulse.exchange.torque_a) / view.thickness;
  // Rounding has no direction.
  if (give * size * inquiry.subject.def.dt < 1e-12 * view.thickness) {
    return;
  }

  const double error = impulse.cause == Cause::limit
                           ? limit_error(inquiry, joint, view, impulse.exchange)
                           : against_freedom(joint, view, impulse.exchange);
  inquiry.findings.note(Clause::holds_freedom, error - 1e-9 - view.blur / view.thickness,
                        {joint.a, joint.b, 0, 0, impulse.joint});
}

}  // namespace invar2d::detail::laws
