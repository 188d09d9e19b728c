#include "laws/motion_law.hpp"

#include "laws/joint_law.hpp"
#include "math/trigonometry.hpp"

// Every value is a distance over the body's thickness and travel. A wrong speed counts as the
// distance that it makes in a step.

namespace invar2d::detail::laws {
namespace {

void compare(Inquiry& inquiry, std::uint32_t body, const Moment& expected, double speeds) {
  const Subject& subject = inquiry.subject;
  const Bodies& bodies = subject.bodies;
  const double dt = subject.def.dt;
  const double radius = bodies.radius[body];
  V2 off = bodies.position(body) - expected.position;
  const double turned = std::abs(bodies.angle[body] - expected.angle);
  const double faster = size_of(bodies.velocity(body) - expected.motion.velocity);
  const double spun = std::abs(bodies.spin[body] - expected.motion.spin);
  const double size = bodies.thickness[body] + dt * speeds;
  if (size_of(off) + dt * faster + radius * (turned + dt * spun) <= blur_of(size)) {
    return;
  }
  const double blur = blur_of(size_of(expected.position));
  off = subject.short_way(off);
  const auto hold = [&](Clause clause, double error, double distance) {
    inquiry.findings.note(clause, (distance - blur_of(size)) / size, {body, nobody, error});
  };
  hold(Clause::wrong_position, length(off), length(off) - blur);
  hold(Clause::wrong_angle, turned, radius * (turned - blur_of(std::abs(expected.angle))));
  hold(Clause::wrong_velocity, length(bodies.velocity(body) - expected.motion.velocity),
       dt * faster);
  hold(Clause::wrong_spin, spun, dt * radius * spun);
}

/// A motor that has a speed can rest only if it has stalled, with all of its torque.
void check_stalled(Inquiry& inquiry, std::uint32_t slot) {
  const Joint& joint = inquiry.subject.joints[slot];
  const Bodies& bodies = inquiry.subject.bodies;
  const auto is_all = [&](double force) {
    return std::abs(force - std::copysign(joint.strength, joint.motor_speed)) <=
           1e-6 * joint.strength;
  };
  const bool can_run =
      joint.type() == JointType::slider || bodies.turns(joint.a) || bodies.turns(joint.b);
  if (can_run && joint.motorised != 0 && joint.motor_speed != 0 &&
      (bodies.is(joint.a, status::asleep) || bodies.is(joint.b, status::asleep)) &&
      std::ranges::none_of(joint.forces, is_all)) {
    inquiry.findings.note(Clause::motor_idle, 1, {joint.a, joint.b, 0, joint.motor_speed, slot});
  }
}

/// T = −k·angle for a hinge, and F = −k·travel along the axis, at a's anchor, for the others.
void check_sprung_joint(Inquiry& inquiry, const Impulse& impulse, const JointView& view) {
  const Joint& joint = inquiry.subject.joints[impulse.joint];
  const bool turns = joint.type() == JointType::hinge;
  const double per_stretch = joint.stiffness * inquiry.replay.substep();
  const double due = -per_stretch * stretch_in(joint, view);
  const Exchange& given = impulse.exchange;
  const V2 on_a = turns ? V2{} : due * view.axis;
  const double unit = turns ? 1 : view.thickness;
  const double arms =
      turns ? 1 : size_of(view.arm_a) + size_of(view.arm_b) + size_of(view.gap) + view.thickness;
  const double couple = turns ? due : 0;
  const double error =
      size_of(given.impulse + on_a) +
      std::abs(given.torque_a - couple - cross(view.arm_a, on_a)) / arms +
      (joint.b == walls_slot
           ? 0
           : std::abs(given.torque_b + couple + cross(view.arm_b - view.gap, on_a)) / arms);
  const double blur =
      turns ? blur_of(std::abs(inquiry.subject.bodies.angle[joint.a]) + 1) : view.blur;
  inquiry.findings.note(
      Clause::wrong_spring,
      (error - 1e3 * per_stretch * blur) / (std::abs(due) + per_stretch * unit),
      {joint.a, joint.b,
       (turns ? std::abs(given.torque_a) : length(given.impulse)) / inquiry.replay.substep(),
       std::abs(due) / inquiry.replay.substep(), impulse.joint});
}

/// F = −k·(d − length), along the line of the anchors.
void check_spring(Inquiry& inquiry, const Impulse& impulse, const JointView& view) {
  const Joint& spring = inquiry.subject.joints[impulse.joint];
  const double h = inquiry.replay.substep();
  const double distance = length(view.gap);
  if (distance <= view.blur) {
    return;
  }
  const V2 expected = -spring.stiffness * (1 - spring.length / distance) * h * view.gap;
  const Exchange& given = impulse.exchange;
  const double arms = size_of(view.arm_a) + view.thickness;
  const double error =
      size_of(given.impulse - expected) +
      std::abs(given.torque_a + cross(view.arm_a, expected)) / arms +
      (spring.b == walls_slot ? 0
                              : std::abs(given.torque_b - cross(view.arm_b, expected)) /
                                    (size_of(view.arm_b) + view.thickness));
  const double per_length = spring.stiffness * h * std::max(1.0, spring.length / distance);
  inquiry.findings.note(
      Clause::wrong_spring,
      (error - 1e3 * per_length * view.blur) / (size_of(expected) + per_length * view.thickness),
      {spring.a, spring.b, length(given.impulse) / h, length(expected) / h, impulse.joint});
}

/// F = −c·u, for some u between the mean rate of the substep and its last.
void check_damper(Inquiry& inquiry, const Impulse& impulse, const JointView& view) {
  const Joint& spring = inquiry.subject.joints[impulse.joint];
  Replay& replay = inquiry.replay;
  const Track& a = *replay.find(spring.a);
  const Track& b = *replay.find(spring.b);
  const double distance = length(view.gap);
  const bool spans = spring.type() == JointType::spring;
  const bool turns = spring.type() == JointType::hinge;
  if (spans && distance <= 1e6 * view.blur) {
    return;
  }
  const V2 along = spans ? view.gap / distance : -view.axis;
  const auto force_at = [&](const Motion& of_a, const Motion& of_b) {
    return -spring.damping *
           (spans   ? dot(along, relative_velocity(of_a, view.arm_a, of_b, view.arm_b))
            : turns ? of_a.spin - of_b.spin
                    : travel_rate(view, of_a, of_b));
  };
  const double midway = force_at(a.mean_motion(), b.mean_motion());
  const double last =
      force_at(a.now.motion + replay.half_gain(a), b.now.motion + replay.half_gain(b));
  const double force =
      (turns ? impulse.exchange.torque_a : dot(along, impulse.exchange.impulse)) / replay.substep();
  const double expected = std::clamp(force, std::min(midway, last), std::max(midway, last));
  // The solver finds it by iteration, to a share of all the speeds about it.
  const double speeds = a.jostling + b.jostling + size_of(a.before.velocity) +
                        size_of(b.before.velocity) + view.thickness / inquiry.subject.def.dt;
  const double scale =
      std::abs(expected) + spring.damping * (turns ? speeds / view.thickness : speeds);
  inquiry.findings.note(Clause::wrong_damper, std::abs(force - expected) / scale - 1e-3,
                        {spring.a, spring.b, force, expected, impulse.joint});
}

/// F = −∇U, for U = −G·m·Σ mⱼ/√(r² + softening²).
void check_attraction(Inquiry& inquiry, const Impulse& impulse, const Attraction& attraction) {
  Replay& replay = inquiry.replay;
  const Track& own = *replay.find(impulse.exchange.b);
  const V2 place = replay.position_of(own);
  V2 slope;
  double terms = 0;
  double blur = 0;
  for (const Track& other : replay.tracks()) {
    const V2 offset = replay.position_of(other) - place;
    const double squared = dot(offset, offset) + attraction.softening * attraction.softening;
    if (other.is_dynamic() && &other != &own && squared > 0) {
      const double steepness = 1 / (other.inverse_mass * squared * std::sqrt(squared));
      slope += steepness * offset;
      terms += steepness * size_of(offset);
      blur += steepness * blur_of(size_of(place) + size_of(offset));
    }
  }
  const double strength = attraction.constant / own.inverse_mass;
  const V2 force = impulse.exchange.impulse / replay.substep();
  inquiry.findings.note(Clause::wrong_attraction,
                        (size_of(force - strength * slope) / std::abs(strength) - 4 * blur) / terms,
                        {own.body, nobody, length(force), length(strength * slope)});
}

}  // namespace

void check_untouched(Inquiry& inquiry, std::uint32_t body) {
  const Moment left = inquiry.witnessed.moment_of(body);
  compare(inquiry, body, left, size_of(left.motion.velocity));
}

Motion check_track(Inquiry& inquiry, const Track& track) {
  const Bodies& bodies = inquiry.subject.bodies;
  const Witnessed& witnessed = inquiry.witnessed;
  const std::uint32_t body = track.body;
  Moment expected = track.now;
  if (!witnessed.velocity_kept.empty()) {
    expected.motion = {witnessed.velocity_kept[body] * expected.motion.velocity,
                       witnessed.spin_kept[body] * expected.motion.spin};
  }
  if (inquiry.subject.def.sleep && bodies.is(body, status::asleep)) {
    // Half a second of its last motion may take it a tenth of its thickness.
    const double speed = top_speed(bodies, body, expected.motion);
    inquiry.findings.note(Clause::restless_sleeper, 0.5 * speed / bodies.thickness[body] - 0.1,
                          {body, nobody, speed});
    expected.motion = {};
  }
  const double radius = bodies.radius[body];
  const double speeds =
      size_of(track.now.motion.velocity) + radius * std::abs(track.now.motion.spin) +
      track.jostling * (1 + radius * radius * bodies.mass[body] * track.inverse_inertia);
  compare(inquiry, body, expected, speeds);
  return expected.motion;
}

void check_correction(Inquiry& inquiry, const Track& track) {
  const double way =
      inquiry.subject.def.dt * (size_of(track.start.motion.velocity) + track.jostling);
  const double allowed = 2 * inquiry.subject.bodies.radius[track.body] + way;
  inquiry.findings.note(Clause::long_correction, track.longest_correction / allowed - 1,
                        {track.body, nobody, track.longest_correction});
}

void check_force(Inquiry& inquiry, const Impulse& impulse) {
  if (impulse.cause == Cause::attraction) {
    check_attraction(inquiry, impulse, inquiry.subject.def.attraction.value_or(Attraction{0}));
  } else if (impulse.cause == Cause::spring) {
    const bool spans = inquiry.subject.joints[impulse.joint].type() == JointType::spring;
    (spans ? check_spring : check_sprung_joint)(inquiry, impulse,
                                                present_view(inquiry, impulse.joint));
  } else {
    check_damper(inquiry, impulse, present_view(inquiry, impulse.joint));
  }
}

/// Its contacts and joints keep the impulses of its last step awake. Those that are still there
/// must balance its weight and the force on it.
void check_sleepers(Inquiry& inquiry, std::vector<V2>& scratch) {
  const Subject& subject = inquiry.subject;
  const Bodies& bodies = subject.bodies;
  std::vector<V2>& carried = scratch;
  carried.assign(bodies.count, {});
  const auto lean = [&](std::uint32_t a, std::uint32_t b, V2 on_b) {
    for (const auto& [body, other] : {std::pair{a, b}, std::pair{b, a}}) {
      carried[body] += body == b ? on_b : -on_b;
      if (bodies.is(body, status::asleep) && !bodies.is_dynamic(other)) {
        const double speed = top_speed(bodies, other, bodies.motion(other));
        inquiry.findings.note(Clause::restless_sleeper, speed > 0 ? 1 : 0, {body, other, speed});
      }
    }
  };
  const auto is_there = [&](const PairTouch& touch) {
    const Solid support = inquiry.solid_of(touch.b, touch.b == tiles_slot ? Solid::every_tile : 0);
    const V2 arm = touch.point - bodies.position(touch.b);
    const PlacedSolid placed{support, {{}, rotation_of(bodies.angle[touch.b])}};
    const double reach =
        thickness_between(subject, {touch.a, touch.part_a}, {touch.b, touch.part_b});
    return placed.nearest(arm, reach).distance < 0.5 * reach || subject.wraps();
  };
  for (const PairTouch& touch : subject.touches) {
    if (touch.gone == 0 && touch.sensor == 0 && bodies.is(touch.a, status::asleep) &&
        are_solid(subject, touch.a, touch.b) && (bodies.is_dynamic(touch.b) || is_there(touch))) {
      lean(touch.a, touch.b, touch.impulse);
      for (const auto& [body, belt] : {std::pair{touch.a, touch.b}, std::pair{touch.b, touch.a}}) {
        const double speed = subject.catalog->traits(belt).surface_velocity.norm();
        inquiry.findings.note(Clause::restless_sleeper, speed > 0 ? 1 : 0, {body, belt, speed});
      }
    }
  }
  for (std::uint32_t slot = 0; slot < subject.joints.size(); ++slot) {
    if (const Joint& joint = subject.joints[slot]; joint.alive != 0) {
      lean(joint.a, joint.b, -joint.impulse);
      check_stalled(inquiry, slot);
    }
  }
  for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
    if (!bodies.is(body, status::asleep)) {
      continue;
    }
    inquiry.findings.note(Clause::restless_sleeper, bodies.motion(body) == Motion{} ? 0 : 1,
                          {body, nobody, length(bodies.velocity(body))});
    const V2 weight = bodies.mass[body] * bodies.gravity_scale[body] * subject.gravity();
    const AppliedForce* applied = find_force(bodies, subject.forces, body);
    const V2 force = applied != nullptr ? applied->lasting.force + applied->next.force : V2{};
    const double load = length(weight) + length(force);
    const double left = length(weight + force + carried[body] / subject.def.dt);
    inquiry.findings.note(Clause::unsupported_sleeper, load > 0 ? left / load - 0.25 : 0,
                          {body, nobody, left});
  }
}

}  // namespace invar2d::detail::laws
