#include "solver/hinge_tree.hpp"

#include <algorithm>

namespace invar2d::detail {
namespace {

using Limb = HingeTree::Limb;

/// Moving every wrong hinge at once mostly ends in a few turns, but can cycle. One at a time
/// cannot, but for rounding. In the end hinges only give way, so that no impulse is left out of its
/// bounds.
constexpr int turns_for_all = 5;
constexpr int turns_for_any = 100;

bool fixes_rate(const Limb& limb) { return limb.step % 2 == 0; }

double free_torque(const Limb& limb) {
  return limb.step == HingeTree::pushing ? limb.strength : -limb.strength;
}

double most_torque(const Limb& limb) {
  return limb.step == HingeTree::at_low    ? no_bound
         : limb.step <= HingeTree::driving ? limb.strength
                                           : -limb.strength;
}

double least_torque(const Limb& limb) {
  return limb.step == HingeTree::at_high   ? -no_bound
         : limb.step >= HingeTree::driving ? -limb.strength
                                           : limb.strength;
}

double reachable_speed(const Limb& limb) {
  return std::min(std::max(limb.speed, limb.lowest), limb.highest);
}

/// +1 or −1 if the solution lies beyond that end of the limb's step, by more than rounding.
int way_off_step(const Limb& limb, const Limb& parent) {
  if (fixes_rate(limb)) {
    const double slack = 1e-12 * (limb.strength + terms_of(limb.impulse) * terms_of(limb.arm));
    return limb.torque > most_torque(limb) + slack    ? -1
           : limb.torque < least_torque(limb) - slack ? 1
                                                      : 0;
  }
  const double rate = limb.motion.spin - parent.motion.spin;
  const double slack = 1e-12 * (std::abs(limb.motion.spin) + std::abs(limb.free.spin));
  const bool pushes = limb.step == HingeTree::pushing;
  return rate < (pushes ? limb.lowest : reachable_speed(limb)) - slack    ? -1
         : rate > (pushes ? reachable_speed(limb) : limb.highest) + slack ? 1
                                                                          : 0;
}

/// Passes over a step that has no length.
HingeTree::Step next_step(const Limb& limb, int way) {
  const int next = limb.step + way;
  const bool is_empty = next == HingeTree::driving ? limb.strength == 0
                        : next == HingeTree::pushing
                            ? limb.speed <= limb.lowest
                            : next == HingeTree::braking && limb.speed >= limb.highest;
  return static_cast<HingeTree::Step>(is_empty ? next + way : next);
}

}  // namespace

double HingeTree::Limb::rate() const {
  return step == at_low ? lowest : step == at_high ? highest : reachable_speed(*this);
}

double HingeTree::Limb::motor_torque() const {
  if (!fixes_rate(*this)) {
    return torque;
  }
  return speed == rate() ? std::min(std::max(torque, -strength), strength)
                         : std::copysign(strength, speed - rate());
}

void HingeTree::factor() {
  branches_.resize(limbs.size());
  for (std::size_t k = 0; k < limbs.size(); ++k) {
    const Limb& limb = limbs[k];
    Branch& own = branches_[k];
    own.xx = own.yy = limb.mass;
    own.xy = 0;
    own.coupling = -limb.mass * perp(limb.arm);
    own.turning = limb.inertia + limb.mass * dot(limb.arm, limb.arm);
    own.reach = limb.parent_arm - limbs[limb.parent].arm;
  }
  for (std::size_t k = limbs.size(); k-- > 1;) {
    Branch& own = branches_[k];
    Branch& parent = branches_[limbs[k].parent];
    own.inverse_turning = 1 / own.turning;
    // A hinge that gives way hands on no turn.
    const bool holds = fixes_rate(limbs[k]);
    const V2 lost = (holds ? 0 : own.inverse_turning) * own.coupling;
    const double xx = own.xx - lost.x * own.coupling.x;
    const double xy = own.xy - lost.x * own.coupling.y;
    const double yy = own.yy - lost.y * own.coupling.y;
    const V2 coupling = holds ? own.coupling : V2{};
    const V2 swing = perp(own.reach);
    const V2 swung{xx * swing.x + xy * swing.y, xy * swing.x + yy * swing.y};
    parent.xx += xx;
    parent.xy += xy;
    parent.yy += yy;
    parent.coupling += swung + coupling;
    parent.turning += dot(swing, swung + 2 * coupling) + (holds ? own.turning : 0);
  }
  branches_[0].inverse_turning = 1 / branches_[0].turning;
  factored_ = true;
}

void HingeTree::gather_biases() {
  for (Branch& branch : branches_) {
    branch.bias = {};
  }
  for (std::size_t k = limbs.size(); k-- > 1;) {
    const Limb& limb = limbs[k];
    const Motion& above = limbs[limb.parent].free;
    Branch& own = branches_[k];
    own.slip = limb.target - ((limb.free.velocity - above.velocity) +
                              perp(limb.free.spin * limb.arm - above.spin * limb.parent_arm));
    // What it would take of a parent that did not change.
    const double of_slip = dot(own.coupling, own.slip) - own.bias.torque;
    const double spin = fixes_rate(limb) ? limb.rate() - (limb.free.spin - above.spin)
                                         : (free_torque(limb) - of_slip) * own.inverse_turning;
    own.change.spin = spin;
    const V2 impulse =
        V2{own.xx * own.slip.x + own.xy * own.slip.y, own.xy * own.slip.x + own.yy * own.slip.y} +
        spin * own.coupling - own.bias.force;
    Wrench& bias = branches_[limb.parent].bias;
    bias.force -= impulse;
    bias.torque -= (of_slip + own.turning * spin) + cross(own.reach, impulse);
  }
}

void HingeTree::spread_changes() {
  Branch& root = branches_[0];
  const V2 lost = root.inverse_turning * root.coupling;
  const double xx = root.xx - lost.x * root.coupling.x;
  const double xy = root.xy - lost.x * root.coupling.y;
  const double yy = root.yy - lost.y * root.coupling.y;
  const V2 push = root.bias.force - root.bias.torque * lost;
  // By elimination, as a determinant would square the masses.
  const double slope = xy / xx;
  const double up = (push.y - slope * push.x) / (yy - slope * xy);
  root.change.velocity = {push.x / xx - slope * up, up};
  root.change.spin = root.bias.torque * root.inverse_turning - dot(lost, root.change.velocity);
  limbs[0].motion = limbs[0].free + root.change;
  for (std::size_t k = 1; k < limbs.size(); ++k) {
    Limb& limb = limbs[k];
    Branch& own = branches_[k];
    const Motion above = branches_[limb.parent].change;
    const V2 carried = above.velocity + above.spin * perp(own.reach);
    const V2 velocity = carried + own.slip;
    const bool holds = fixes_rate(limb);
    const double spin =
        own.change.spin + (holds ? above.spin : -dot(own.coupling, carried) * own.inverse_turning);
    own.change = {velocity, spin};
    limb.impulse =
        V2{own.xx * velocity.x + own.xy * velocity.y, own.xy * velocity.x + own.yy * velocity.y} +
        spin * own.coupling - own.bias.force;
    limb.torque = holds ? dot(own.coupling, velocity) + own.turning * spin - own.bias.torque
                        : free_torque(limb);
    limb.motion = limb.free + Motion{velocity - spin * perp(limb.arm), spin};
  }
}

/// False if every hinge is on its step.
bool HingeTree::pivot(int turn) {
  bool moved = false;
  for (std::size_t k = 1; k < limbs.size() && (turn < turns_for_all || !moved); ++k) {
    Limb& limb = limbs[k];
    const int way = way_off_step(limb, limbs[limb.parent]);
    if (way == 0 || (turn >= turns_for_any && !fixes_rate(limb))) {
      continue;
    }
    const bool held = fixes_rate(limb);
    limb.step = turn < turns_for_any ? next_step(limb, way) : static_cast<Step>(limb.step + way);
    factored_ = factored_ && held == fixes_rate(limb);
    moved = true;
  }
  return moved;
}

std::size_t HingeTree::solve() {
  int turn = 0;
  do {
    if (!factored_) {
      factor();
    }
    gather_biases();
    spread_changes();
  } while (pivot(turn++));
  return static_cast<std::size_t>(turn);
}

void HingeTree::apply_impulses() {
  for (Branch& branch : branches_) {
    branch.bias = {};
  }
  for (std::size_t k = limbs.size(); k-- > 0;) {
    Limb& limb = limbs[k];
    Wrench& own = branches_[k].bias;
    if (k > 0) {
      // Rounding must not give a limit that is far off a share.
      limb.torque = std::min(std::max(limb.torque, least_torque(limb)), most_torque(limb));
      Wrench& above = branches_[limb.parent].bias;
      own.force += limb.impulse;
      own.torque += cross(limb.arm, limb.impulse) + limb.torque;
      above.force -= limb.impulse;
      above.torque -= cross(limb.parent_arm, limb.impulse) + limb.torque;
    }
    limb.motion = pushed(limb.free, own.force, own.torque, 1 / limb.mass, 1 / limb.inertia);
  }
}

}  // namespace invar2d::detail
