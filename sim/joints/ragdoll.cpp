#include "joints/ragdoll.hpp"

#include <algorithm>

#include "math/prefetch.hpp"
#include "solver/row_books.hpp"

namespace invar2d::detail {
namespace {

/// Where a limited hinge keeps the forces of its rows.
constexpr std::size_t low_row = 2;
constexpr std::size_t high_row = 3;
constexpr std::size_t motor_row = 4;

/// Of the thickness, or in radians: a gap that is left as it is.
constexpr double slight_error = 1e-4;

/// The one that its last forces show.
HingeTree::Step last_step(const Joint& joint, double side) {
  const double motor = joint.forces[motor_row];
  const int step = joint.forces[low_row] > 0                  ? HingeTree::at_low
                   : joint.forces[high_row] > 0               ? HingeTree::at_high
                   : std::abs(motor) < 0.999 * joint.strength ? HingeTree::driving
                   : motor > 0                                ? HingeTree::pushing
                                                              : HingeTree::braking;
  return static_cast<HingeTree::Step>(side > 0 ? step : HingeTree::at_high - step);
}

}  // namespace

bool Ragdoll::suits(const Bodies& all_bodies, const std::vector<Joint>& all_joints,
                    std::span<const std::uint32_t> bodies, std::span<const std::uint32_t> joints) {
  constexpr std::size_t fewest_hinges = 5;
  const auto is_plain = [&](std::uint32_t slot) {
    const Joint& joint = all_joints[slot];
    return joint.type() == JointType::hinge && joint.limited != 0 && joint.low < joint.high &&
           joint.stiffness == 0 && joint.damping == 0 && all_bodies.turns(joint.a) &&
           all_bodies.turns(joint.b);
  };
  const auto [lightest, heaviest] =
      std::ranges::minmax(bodies, {}, [&](std::uint32_t body) { return all_bodies.mass[body]; });
  return joints.size() >= fewest_hinges && std::ranges::all_of(joints, is_plain) &&
         all_bodies.mass[heaviest] <= most_mass_ratio * all_bodies.mass[lightest];
}

Ragdoll::Ragdoll(const Bodies& all_bodies, const std::vector<Joint>& all_joints,
                 const JointGraph& graph, std::uint32_t root)
    : bones_{{root}} {
  tree_.limbs.push_back({0, all_bodies.mass[root], all_bodies.inertia[root]});
  for (std::uint32_t parent = 0; parent < bones_.size(); ++parent) {
    const Bone above = bones_[parent];
    graph.for_each_joint(above.body, [&](std::uint32_t slot) {
      if (parent != 0 && slot == above.joint) {
        return;
      }
      const Joint& joint = all_joints[slot];
      const double low = joint.angle + joint.low;
      const double high = joint.angle + joint.high;
      Bone& bone = bones_.emplace_back(
          joint.b == above.body
              ? Bone{joint.a, slot, 1, joint.anchor_a, joint.anchor_b, low, high}
              : Bone{joint.b, slot, -1, joint.anchor_b, joint.anchor_a, -high, -low});
      bone.thickness = std::min(all_bodies.thickness[bone.body], all_bodies.thickness[above.body]);
      bone.give = std::max(length(bone.anchor) / all_bodies.inertia[bone.body],
                           length(bone.parent_anchor) / all_bodies.inertia[above.body]);
      tree_.limbs.push_back({parent, all_bodies.mass[bone.body], all_bodies.inertia[bone.body]});
    });
  }
}

std::pair<double, double> Ragdoll::pace(const Context& context) const {
  double stiffest = 0;
  double fastest = std::abs(context.bodies.spin[bones_.front().body]);
  for (const Bone& bone : std::span(bones_).subspan(1)) {
    const Joint& joint = context.joints[bone.joint];
    stiffest = std::max(stiffest, joint.tension * bone.give);
    fastest =
        std::max({fastest, std::abs(context.bodies.spin[bone.body]), std::abs(joint.motor_speed)});
  }
  return {stiffest, fastest};
}

/// Both impulses of a hinge act midway between its anchors, so one that is open adds no torque.
void Ragdoll::measure(const Context& context) {
  const Bodies& bodies = context.bodies;
  for (std::size_t k = 0; k < bones_.size(); ++k) {
    Bone& bone = bones_[k];
    HingeTree::Limb& limb = tree_.limbs[k];
    if (const double angle = bodies.angle[bone.body]; angle != bone.angle) {
      bone.angle = angle;
      bone.rotation = rotation_of(angle + 0.0);
    }
    limb.free = bone.before = bodies.motion(bone.body);
    if (k == 0) {
      continue;
    }
    const Bone& parent = bones_[limb.parent];
    const V2 arm = rotate(bone.rotation, bone.anchor);
    const V2 parent_arm = rotate(parent.rotation, bone.parent_anchor);
    const V2 shift =
        context.scene.setup.wraps ? bone.side * context.joints[bone.joint].shift : V2{};
    bone.gap =
        ((bodies.position(bone.body) - bodies.position(parent.body)) - shift) + (arm - parent_arm);
    limb.arm = arm - 0.5 * bone.gap;
    limb.parent_arm = parent_arm + 0.5 * bone.gap;
    bone.room_below = (bone.angle - parent.angle) - bone.low;
    bone.room_above = bone.high - (bone.angle - parent.angle);
  }
  tree_.prepare();
}

V2 Ragdoll::slip_of(std::size_t limb, const Motion& own, const Motion& parent) const {
  const HingeTree::Limb& hinge = tree_.limbs[limb];
  return (own.velocity - parent.velocity) +
         perp(own.spin * hinge.arm - parent.spin * hinge.parent_arm);
}

void Ragdoll::prefetch() const {
  prefetch_all(std::span(bones_));
  prefetch_all(std::span(tree_.limbs));
}

bool Ragdoll::coast(Context& context) {
  const std::uint32_t root = bones_.front().body;
  const Motion flight{context.bodies.velocity(root)};
  const Motion fall{context.acceleration_of(root).velocity};
  const auto keeps_up = [&](const Bone& bone) {
    return context.bodies.motion(bone.body) == flight && context.acceleration_of(bone.body) == fall;
  };
  const auto is_idle = [&](const Bone& bone) {
    const Joint& joint = context.joints[bone.joint];
    return joint.motor_speed == 0 && joint.forces == decltype(joint.forces){};
  };
  const auto hinges = std::span(bones_).subspan(1);
  if (!std::ranges::all_of(bones_, keeps_up) || !std::ranges::all_of(hinges, is_idle)) {
    return false;
  }
  for (std::size_t k = 0; context.tells_idle_drives() && k < hinges.size(); ++k) {
    if (const Joint& joint = context.joints[hinges[k].joint]; joint.strength > 0) {
      context.tell({{joint.a, joint.b, joint.shift}, Cause::motor, hinges[k].joint});
    }
  }
  return true;
}

void Ragdoll::aim(const Context& context) {
  measure(context);
  const double per_time = 1 / context.dt;
  for (std::size_t k = 0; k < bones_.size(); ++k) {
    const Bone& bone = bones_[k];
    HingeTree::Limb& limb = tree_.limbs[k];
    limb.motion = bone.before - context.gain_of(bone.body);  // as the substep began
    if (k == 0) {
      continue;
    }
    const Joint& joint = context.joints[bone.joint];
    const Motion& parent = tree_.limbs[limb.parent].motion;
    const double rate = limb.motion.spin - parent.spin;
    limb.target = -slip_of(k, limb.motion, parent);
    limb.lowest = -std::max({per_time * bone.room_below, rate, 0.0});
    limb.highest = std::max({per_time * bone.room_above, -rate, 0.0});
    limb.speed = bone.side * joint.motor_speed;
    limb.strength = joint.strength * context.dt;
    limb.step = last_step(joint, bone.side);
  }
  for (HingeTree::Limb& limb : tree_.limbs) {
    limb.motion = limb.free;
  }
}

void Ragdoll::stand_still(const Context& context) {
  for (std::size_t k = 0; k < bones_.size(); ++k) {
    HingeTree::Limb& limb = tree_.limbs[k];
    limb.free = limb.motion = {};
    limb.target = {};
    limb.lowest = -std::max(bones_[k].room_below, 0.0) / context.dt;
    limb.highest = std::max(bones_[k].room_above, 0.0) / context.dt;
    limb.speed = limb.strength = 0;
    limb.step = HingeTree::pushing;
  }
  tree_.prepare();
}

void Ragdoll::solve(Counters& counters) {
  counters.solver_rows += 3 * (bones_.size() - 1) * tree_.solve();
}

/// As `commit_rows`.
Ragdoll::Work Ragdoll::give_impulses(Context& context, double lag) {
  tree_.apply_impulses();
  Work work;
  double of_motors = 0;
  for (std::size_t k = 1; k < bones_.size(); ++k) {
    const Bone& bone = bones_[k];
    const HingeTree::Limb& limb = tree_.limbs[k];
    Joint& joint = context.joints[bone.joint];
    const bool is_a = bone.side > 0;
    const V2 shift =
        context.scene.setup.wraps ? joint.shift : V2{};  // which is seldom in the cache
    const V2 impulse = -bone.side * limb.impulse;
    const Exchange hold{joint.a,
                        joint.b,
                        shift,
                        impulse,
                        -cross(is_a ? limb.arm : limb.parent_arm, impulse),
                        cross(is_a ? limb.parent_arm : limb.arm, impulse)};
    const double torque = bone.side * limb.torque;
    const double motor = bone.side * limb.motor_torque();
    const auto tell = [&](Cause cause, double couple) {
      context.tell({{joint.a, joint.b, shift, {}, couple, -couple}, cause, bone.joint});
    };
    if (limb.strength > 0 && (motor != 0 || context.tells_idle_drives())) {
      tell(Cause::motor, motor);
    }
    if (torque != motor) {
      tell(Cause::limit, torque - motor);
    }
    if (impulse == V2{} && torque == 0 && motor == 0) {
      continue;
    }
    context.tell({hold, Cause::hold, bone.joint});
    const Passage own{bone.before, limb.motion};
    const Passage parent{bones_[limb.parent].before, tree_.limbs[limb.parent].motion};
    const Passage& a = is_a ? own : parent;
    const Passage& b = is_a ? parent : own;
    const Exchange all{
        joint.a, joint.b, shift, impulse, hold.torque_a + torque, hold.torque_b - torque};
    book_lag(context, all, lag);
    book_exchange(context, all, a, b);
    const Motion of_a = true_motion(context, joint.a, a.mean(), lag);
    const Motion of_b = true_motion(context, joint.b, b.mean(), lag);
    work.holds += hold.work(of_a, of_b);
    work.stops += (torque - motor) * (of_a.spin - of_b.spin);
    of_motors += motor * (of_a.spin - of_b.spin);
    context.books.weigh({0, 0, 0, std::abs(motor) * (std::abs(of_a.spin) + std::abs(of_b.spin))});
    joint.impulse -= impulse;
    joint.angular_impulse += torque;
  }
  for (std::size_t k = 0; k < bones_.size(); ++k) {
    context.bodies.set_motion(bones_[k].body, tree_.limbs[k].motion);
  }
  if (of_motors != 0) {
    context.books.book_energy(Account::input, of_motors);
  }
  return work;
}

void Ragdoll::commit(Context& context) {
  const Work work = give_impulses(context, -0.5 * context.dt);
  context.books.book_energy(Account::integrator, work.holds);
  book_contact_work(context, work.stops, 0);
  const double per_time = 1 / context.dt;
  for (std::size_t k = 1; k < bones_.size(); ++k) {
    const HingeTree::Limb& limb = tree_.limbs[k];
    Joint& joint = context.joints[bones_[k].joint];
    const double per_side = per_time * bones_[k].side;
    const V2 pull = -per_side * limb.impulse;
    const double motor = limb.motor_torque();
    const double stop = per_side * (limb.torque - motor);
    joint.forces = {pull.x, pull.y, std::max(stop, 0.0), std::max(-stop, 0.0), per_side * motor};
    joint.tension = length(pull);
    joint.jolted |= stop != 0 ? jolt::plastic : 0;
  }
}

/// As a share of what is slight.
double Ragdoll::widest_error() const {
  double widest = 0;
  for (const Bone& bone : std::span(bones_).subspan(1)) {
    widest =
        std::max({widest, terms_of(bone.gap) / bone.thickness, -bone.room_below, -bone.room_above});
  }
  return widest / slight_error;
}

/// Newton's method, in which motions stand for displacements.
void Ragdoll::close_gaps(Context& context) {
  constexpr int most_rounds = 6;
  constexpr double most_turn = 0.3;
  for (int round = 0; round < most_rounds && widest_error() > 1; ++round) {
    for (std::size_t k = 0; k < bones_.size(); ++k) {
      HingeTree::Limb& limb = tree_.limbs[k];
      limb.free = {};
      limb.target = -bones_[k].gap;
      limb.lowest = -bones_[k].room_below;
      limb.highest = bones_[k].room_above;
      limb.speed = limb.strength = 0;
      limb.step = limb.lowest >= 0    ? HingeTree::at_low
                  : limb.highest <= 0 ? HingeTree::at_high
                                      : HingeTree::pushing;
    }
    tree_.prepare();
    solve(context.counters);
    double turn = most_turn;
    for (const HingeTree::Limb& limb : tree_.limbs) {
      turn = std::max(turn, std::abs(limb.motion.spin));
    }
    for (std::size_t k = 0; k < bones_.size(); ++k) {
      displace(context, bones_[k].body, (most_turn / turn) * tree_.limbs[k].motion,
               Account::integrator);
    }
    measure(context);
  }
  if (widest_error() > 1) {
    context.joints[bones_[1].joint].jolted |= jolt::numerical;  // so that it is not passed over
  }
}

void Ragdoll::project(Context& context, unsigned jolts) {
  measure(context);
  bool is_calm = true;
  for (std::size_t k = 1; k < bones_.size(); ++k) {
    const Bone& bone = bones_[k];
    HingeTree::Limb& limb = tree_.limbs[k];
    const Joint& joint = context.joints[bone.joint];
    const Motion& parent = bones_[limb.parent].before;
    const V2 slip = slip_of(k, bone.before, parent);
    is_calm = is_calm && terms_of(slip) * context.dt <= 0.01 * slight_error * bone.thickness;
    limb.target = (jolts != 0 ? 0 : 0.9) * slip;
    limb.lowest = -no_bound;
    limb.highest = no_bound;
    limb.speed = bone.before.spin - parent.spin;
    limb.strength = std::max(joint.strength - std::abs(joint.forces[motor_row]), 0.0) * context.dt;
    limb.step = limb.strength > 0 ? HingeTree::driving : HingeTree::pushing;
  }
  const bool plastic = (jolts & jolt::plastic) != 0;
  if (!is_calm) {
    solve(context.counters);
    const Work work = give_impulses(context, 0);
    context.books.book_energy(plastic ? Account::restitution : Account::integrator, work.holds);
  }
  close_gaps(context);
  context.conclude(plastic ? Occasion::catching : Occasion::projection);
}

}  // namespace invar2d::detail
