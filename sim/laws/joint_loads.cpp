#include "laws/joint_loads.hpp"

namespace invar2d::detail::laws {
namespace {

constexpr unsigned bit_of(Cause cause) { return 1U << static_cast<unsigned>(cause); }

/// Between bodies that cannot turn there is no impulse to hear, and a motor gives all that it has.
double stall_torque(const Bodies& bodies, const Joint& joint) {
  const bool is_hinge = joint.type() == JointType::hinge;
  if (bodies.turns(joint.a) || bodies.turns(joint.b) ||
      (!is_hinge && joint.type() != JointType::wheel)) {
    return 0;
  }
  const double spin = bodies.spin[joint.a] - bodies.spin[joint.b];
  const int way = spin < joint.motor_speed ? 1 : spin > joint.motor_speed ? -1 : 0;
  return way * joint.strength - (is_hinge ? joint.damping * spin : 0);
}

}  // namespace

/// A joint's forces and couples are told one by one. The law of joints holds the forces to its
/// anchor.
void JointLoads::hear(const Inquiry& inquiry, const Impulse& impulse) {
  Load& load = loads_[impulse.joint];
  load.causes |= bit_of(impulse.cause);
  if (inquiry.subject.joints[impulse.joint].can_break()) {
    const Exchange& exchange = impulse.exchange;

    load.impulse.force -= exchange.impulse;
    load.impulse.torque += exchange.impulse == V2{} ? exchange.torque_a : 0;
  }
}

Evidence JointLoads::worse_load(const Subject& subject, std::uint32_t joint) const {
  const Joint& own = subject.joints[joint];
  const double force = length(loads_[joint].impulse.force) / subject.def.dt;
  const double torque =
      std::abs(loads_[joint].impulse.torque / subject.def.dt + stall_torque(subject.bodies, own));
  const bool by_force =
      own.break_torque == 0 ||
      (own.break_force > 0 && force / own.break_force > torque / own.break_torque);
  return {own.a, own.b, by_force ? force : torque, by_force ? own.break_force : own.break_torque,
          joint};
}

void JointLoads::check_broken(Inquiry& inquiry, std::uint32_t joint) const {
  const Evidence load = worse_load(inquiry.subject, joint);
  inquiry.findings.note(Clause::broke_early, load.expected > 0 ? 1 - load.found / load.expected : 1,
                        load);
}

void JointLoads::check_whole(Inquiry& inquiry, std::uint32_t joint) const {
  const Subject& subject = inquiry.subject;
  const Joint& own = subject.joints[joint];
  if (own.can_break()) {
    const Evidence load = worse_load(subject, joint);
    inquiry.findings.note(Clause::unbroken, load.found / load.expected - 1 - 1e-9, load);
  }
  // A body that sleeps, or wakes late in the step, has had no solve.
  if (subject.def.sleep || !inquiry.samples(0)) {
    return;
  }
  const bool may_turn = subject.bodies.turns(own.a) || subject.bodies.turns(own.b);
  unsigned due = 0;
  if (own.type() == JointType::target) {
    due = own.motorised == 0 || own.strength > 0 ? bit_of(Cause::pull) : 0;
  } else {
    due |= own.motorised != 0 && own.strength > 0 && (may_turn || own.type() == JointType::slider)
               ? bit_of(Cause::motor)
               : 0;
    due |=
        own.damping > 0 && (may_turn || own.type() != JointType::hinge) ? bit_of(Cause::damper) : 0;
    due |= own.stiffness > 0 ? bit_of(Cause::spring) : 0;
  }
  inquiry.findings.note(Clause::drive_missing, (due & ~loads_[joint].causes) != 0 ? 1 : 0,
                        {own.a, own.b, 0, 0, joint});
}

}  // namespace invar2d::detail::laws
