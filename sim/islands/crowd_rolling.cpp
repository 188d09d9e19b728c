// Rolling resistance in a crowd. Few crowds have any, so it is a scalar pass of its own after each
// sweep, and costs the lanes nothing.

#include <algorithm>

#include "collide/surfaces.hpp"
#include "islands/crowd.hpp"

namespace invar2d::detail {

void CrowdSolver::find_rollers(const Context& context, const Island& island) {
  rollers_.clear();
  for (std::uint32_t index = 0; context.scene.census.rolling > 0 && index < lanes_.slots.size();
       ++index) {
    const Contact& contact = *lanes_.slots[index].contact;
    if (const double lever = rolling_lever(context.scene, contact); lever > 0) {
      const WarmStart* last = starts_cold_ ? nullptr : island.last_load(contact);
      rollers_.push_back({index, lever, last != nullptr ? context.dt * last->rolling_torque : 0});
    }
  }
}

void CrowdSolver::turn_roller(const Roller& roller, double impulse) {
  const ColouredContacts::Slot& slot = lanes_.slots[roller.slot];
  for (const auto& [member, sign] : {std::pair{slot.a, -1.0}, std::pair{slot.b, 1.0}}) {
    bodies_.impose(member, {{}, sign * impulse * bodies_.members[member].inverse_inertia});
  }
}

void CrowdSolver::apply_rollers() {
  for (const Roller& roller : rollers_) {
    turn_roller(roller, roller.impulse);
  }
}

/// Returns the most that it changed the speed of a surface.
double CrowdSolver::resist_rolling(const Context& context) {
  double change = 0;
  for (Roller& roller : rollers_) {
    const ColouredContacts::Slot& slot = lanes_.slots[roller.slot];
    const ContactBatch& batch = lanes_.batches[slot.batch];
    const double push = (batch.first.impulse.now[slot.lane] +
                         (slot.two_points ? batch.second.impulse.now[slot.lane] : 0)) /
                        bodies_.scales.impulse;
    const double bound = roller.lever * std::max(push, 0.0);
    const Member& a = bodies_.members[slot.a];
    const Member& b = bodies_.members[slot.b];
    const double give = a.inverse_inertia + b.inverse_inertia;
    const double spin = (b.before.spin - a.before.spin) +
                        (bodies_.change_of(slot.b).spin - bodies_.change_of(slot.a).spin);
    const double impulse = std::clamp(roller.impulse - spin / give, -bound, bound);
    turn_roller(roller, impulse - roller.impulse);
    change = std::max(change, std::abs(impulse - roller.impulse) * give *
                                  context.bodies.thickness[slot.contact->a]);
    roller.impulse = impulse;
  }
  return change;
}

}  // namespace invar2d::detail
