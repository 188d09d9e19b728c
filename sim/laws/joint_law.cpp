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

bool has_axis(const Joint& joint) {
  return joint.type() == JointType::slider || joint.type() == JointType::wheel;
}

/// The coordinate that its limits bound, and the unit of that.
std::pair<double, double> limited_coordinate(const Joint& joint, const JointView& view) {
  return has_axis(joint) ? std::pair{-dot(view.gap, view.axis), view.thickness}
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
                      : type == JointType::rope   ? length(view.gap) - joint.length
                      : has_axis(joint)           ? std::abs(cross(view.axis, view.gap))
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

/// Its torque or force is within its strength, and with strength to spare it has its speed.
void check_motor(Inquiry& inquiry, Occasion occasion, const Impulse& impulse) {
  const Joint& joint = inquiry.subject.joints[impulse.joint];
  const Replay& replay = inquiry.replay;
  const Track& a = *replay.find(joint.a);
  const Track& b = *replay.find(joint.b);
  const bool slides = joint.type() == JointType::slider;
  const JointView view = slides ? present_view(inquiry, impulse.joint) : JointView{};
  const auto rate = [&](const Motion& of_a, const Motion& of_b) {
    return slides ? travel_rate(view, of_a, of_b) : of_a.spin - of_b.spin;
  };
  const double torque =
      (slides ? -dot(view.axis, impulse.exchange.impulse) : impulse.exchange.torque_a) /
      replay.substep();
  inquiry.findings.note(Clause::motor_too_strong, std::abs(torque) / joint.strength - (1 + 1e-9),
                        {joint.a, joint.b, std::abs(torque), joint.strength, impulse.joint});
  if (occasion != Occasion::solve) {
    return;
  }
  const double speed = rate(a.now.motion + replay.half_gain(a), b.now.motion + replay.half_gain(b));
  const double short_by = joint.motor_speed - speed;
  const double spare = 1 - (short_by > 0 ? torque : -torque) / joint.strength;
  const double scale = std::abs(joint.motor_speed) + std::abs(rate(a.before, {})) +
                       std::abs(rate({}, b.before)) +
                       1e-3 * (slides ? view.thickness : 1) / inquiry.subject.def.dt;
  inquiry.findings.note(Clause::motor_idle, std::min(spare, std::abs(short_by) / scale) - 1e-9,
                        {joint.a, joint.b, speed, joint.motor_speed, impulse.joint});
}

/// F = k·g − c·v, within max_force. The gap g lies between those of this substep and its two
/// neighbours, and the anchor's velocity v between its mean in the substep and its last.
void check_pull(Inquiry& inquiry, const Impulse& impulse) {
  const Joint& joint = inquiry.subject.joints[impulse.joint];
  const Replay& replay = inquiry.replay;
  const Track& own = *replay.find(joint.a);
  const JointView view = present_view(inquiry, impulse.joint);
  const auto at_anchor = [&](const Motion& motion) {
    return motion.velocity + motion.spin * perp(view.arm_a);
  };
  const V2 first = at_anchor(own.before - replay.half_gain(own));
  const V2 last = at_anchor(own.now.motion + replay.half_gain(own));
  const V2 force = -impulse.exchange.impulse / replay.substep();
  const V2 due = joint.stiffness * view.gap - joint.damping * (0.25 * first + 0.75 * last);
  const double leeway =
      0.25 * (joint.stiffness * replay.substep() + joint.damping) * length(last - first);
  const double most = joint.motorised != 0 ? joint.strength : endless;
  // At its bound it may keep the direction that it had as the substep began.
  const V2 at_first = joint.stiffness * view.gap - joint.damping * first;
  const bool is_bounded = length(force) > 0.999 * most && length(due) + leeway > length(force) &&
                          (dot(force, at_first) > 0 || dot(force, due) > 0);
  const double error =
      std::max(length(force) - most, is_bounded ? 0 : length(force - due) - leeway);
  const double scale = length(force) + std::min(length(due), most) +
                       joint.stiffness * (1e-3 * view.thickness) +
                       joint.damping * (1e-3 * view.thickness / inquiry.subject.def.dt);
  inquiry.findings.note(
      Clause::wrong_pull, error / scale - 1e-6,
      {joint.a, joint.b, length(force), std::min(length(due), most), impulse.joint});
}

/// How much of an impulse that holds a joint acts against a motion that the joint allows.
double against_freedom(const Joint& joint, const JointView& view, const Exchange& exchange) {
  const double arm = size_of(view.arm_a) + size_of(view.gap) + view.thickness;
  const double size = length(exchange.impulse) + std::abs(exchange.torque_a) / arm;
  const double couple = std::abs(exchange.torque_a + cross(view.arm_a, exchange.impulse));
  const bool is_locked = joint.limited != 0 && joint.low == joint.high;
  if (joint.type() == JointType::distance || joint.type() == JointType::rope) {
    return (std::abs(cross(view.gap, exchange.impulse)) / length(view.gap) + couple / arm) / size;
  }
  if (joint.type() == JointType::wheel) {
    return ((is_locked ? 0 : std::abs(dot(view.axis, exchange.impulse))) + couple / arm) / size;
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
  const bool slides = has_axis(joint);
  const bool is_rope = joint.type() == JointType::rope;
  const auto rate = [&](const Motion& of_a, const Motion& of_b) {
    return is_rope ? length(relative_velocity(of_a, view.arm_a, of_b, view.arm_b))
                   : std::abs(slides ? travel_rate(view, of_a, of_b) : of_a.spin - of_b.spin);
  };
  const auto [at, unit] = limited_coordinate(joint, view);
  const double push = slides ? -dot(view.axis, exchange.impulse) : exchange.torque_a;
  const double room = push > 0 ? at - joint.low : joint.high - at;
  const double pace = rate(a.before, b.before) + rate(a.now.motion, b.now.motion) +
                      rate(inquiry.replay.half_gain(a), inquiry.replay.half_gain(b));
  if (is_rope) {
    const double slack = joint.length - length(view.gap) - inquiry.subject.def.dt * pace;
    return dot(view.gap, exchange.impulse) > 0
               ? 1
               : std::max(slack / view.thickness, against_freedom(joint, view, exchange));
  }
  return (room - inquiry.subject.def.dt * pace) / unit;
}

/// A limit stops its joint, and sends it no faster back than the chord of a swing leaves the arc,
/// or than a loop that has given creeps.
void check_no_bounce(Inquiry& inquiry, std::uint32_t slot, const JointView& view,
                     const Exchange& exchange) {
  const Joint& joint = inquiry.subject.joints[slot];
  const Replay& replay = inquiry.replay;
  const Track& a = *replay.find(joint.a);
  const Track& b = *replay.find(joint.b);
  const double size = exchange.impulse != V2{} ? length(exchange.impulse)
                                               : std::abs(exchange.torque_a) / view.thickness;
  const auto inward = [&](const Motion& of_a, const Motion& of_b) {
    return (dot(exchange.impulse, of_b.velocity - of_a.velocity) + exchange.torque_a * of_a.spin +
            exchange.torque_b * of_b.spin) /
           size;
  };
  const double approach = -inward(a.before, b.before);
  const double parting =
      inward(a.now.motion + replay.half_gain(a), b.now.motion + replay.half_gain(b));
  double chord = 0;
  if (joint.type() == JointType::rope) {
    const V2 passing = relative_velocity(a.before, view.arm_a, b.before, view.arm_b);
    chord = dot(passing, passing) / joint.length +
            a.before.spin * a.before.spin * length(view.arm_a) +
            b.before.spin * b.before.spin * length(view.arm_b);
  }
  const double allowed = replay.substep() * chord + 0.02 * view.thickness / inquiry.subject.def.dt;
  inquiry.findings.note(Clause::limit_bounces, (parting - allowed) / (std::abs(approach) + allowed),
                        {joint.a, joint.b, parting, 0, slot});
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
  const bool two_anchors = def.type == JointType::distance || def.type == JointType::spring ||
                           def.type == JointType::rope;
  const V2 on_a = point(two_anchors ? def.anchor_a : def.anchor, centre_a);
  const V2 on_b = two_anchors ? point(def.anchor_b, centre_b) : point(def.target, on_a);
  const double apart = length(subject.short_way(on_b - on_a));
  const double off = size_of(subject.short_way(centre_a + view.arm_a - on_a)) +
                     size_of(subject.short_way(centre_b + view.arm_b - on_b)) +
                     std::abs(length(view.gap) - apart) +
                     (two_anchors ? std::abs(made.length - def.length.value_or(apart)) : 0);

  const V2 axis = point(def.axis, {});
  const JointLimits limits = def.limits.value_or(JointLimits{});
  const Motor motor = def.motor.value_or(Motor{});
  const bool has_its_numbers =
      made.type() == def.type && made.stiffness == def.stiffness && made.damping == def.damping &&
      (made.limited != 0) == def.limits.has_value() && made.low == limits.low &&
      made.high == limits.high && (made.motorised != 0) == (def.motor || def.max_force) &&
      made.motor_speed == motor.speed &&
      made.strength == std::max({motor.max_torque, motor.max_force, def.max_force.value_or(0)}) &&
      made.break_force == def.break_force.value_or(0) &&
      made.break_torque == def.break_torque.value_or(0) && (made.collides != 0) == def.collide;
  const double turned =
      size_of(view.axis / size_of(view.axis) - axis / size_of(axis)) + std::abs(view.angle);
  inquiry.findings.note(
      Clause::joint_misread,
      (off - view.blur) / view.thickness + turned - 1e-9 + (has_its_numbers ? 0 : 1),
      {made.a, made.b, 0, 0, joint});
}

void check_declared_joint(Inquiry& inquiry, std::uint32_t joint, const JointChange& change) {
  const Joint& made = inquiry.subject.joints[joint];
  const std::optional<double> strength = change.max_torque ? change.max_torque : change.max_force;
  const bool has_its_numbers =
      made.motor_speed == change.speed.value_or(made.motor_speed) &&
      made.strength == strength.value_or(made.strength) &&
      (!change.target || made.anchor_b == V2{change.target->x(), change.target->y()});
  inquiry.findings.note(Clause::joint_misread, has_its_numbers ? 0 : 1,
                        {made.a, made.b, 0, 0, joint});
}

double stretch_in(const Joint& joint, const JointView& view) {
  return joint.type() == JointType::spring ? length(view.gap) - joint.length
                                           : limited_coordinate(joint, view).first;
}

double travel_rate(const JointView& view, const Motion& a, const Motion& b) {
  return -dot(view.axis, relative_velocity(a, view.arm_a, b, view.arm_b - view.gap));
}

bool is_open(const Subject& subject, const Joint& joint) {
  return joint.is_rigid() && !is_idle(joint, subject.bodies) &&
         worst_misfit(joint, view_of(subject, joint)).value > 0.1 * law_limits[Law::joint];
}

bool cannot_close(const Subject& subject, const Joint& joint) {
  if (subject.bodies.turns(joint.a) || subject.bodies.turns(joint.b)) {
    return false;
  }
  const Clause clause = worst_misfit(joint, view_of(subject, joint)).clause;
  return clause == Clause::joint_turned || (clause == Clause::past_limit && !has_axis(joint));
}

void check_joint_closed(Inquiry& inquiry, std::uint32_t joint) {
  const Joint& own = inquiry.subject.joints[joint];
  const Misfit misfit = worst_misfit(own, view_of(inquiry.subject, own));
  inquiry.findings.note(cannot_close(inquiry.subject, own) ? Clause::locked_askew : misfit.clause,
                        misfit.value, {own.a, own.b, misfit.found, misfit.expected, joint});
}

void check_joint_impulse(Inquiry& inquiry, Occasion occasion, const Impulse& impulse) {
  if (impulse.cause == Cause::motor) {
    check_motor(inquiry, occasion, impulse);
    return;
  }
  if (impulse.cause == Cause::pull) {
    check_pull(inquiry, impulse);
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

  if (impulse.cause == Cause::limit && occasion == Occasion::solve) {
    check_no_bounce(inquiry, impulse.joint, view, impulse.exchange);
  }
  const double error = impulse.cause == Cause::limit
                           ? limit_error(inquiry, joint, view, impulse.exchange)
                           : against_freedom(joint, view, impulse.exchange);
  inquiry.findings.note(Clause::holds_freedom, error - 1e-9 - view.blur / view.thickness,
                        {joint.a, joint.b, 0, 0, impulse.joint});
}

}  // namespace invar2d::detail::laws
