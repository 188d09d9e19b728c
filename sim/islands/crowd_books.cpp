#include <algorithm>

#include "islands/crowd.hpp"
#include "solver/row_books.hpp"

// What the contacts of a crowd book, and keep for the next step.

namespace invar2d::detail {
namespace {

void blend(WarmStart& now, const WarmStart& before, double share) {
  const auto mix = [&](double& force, double earlier) {
    force = earlier + share * (force - earlier);
  };
  mix(now.normal_force[0], before.normal_force[0]);
  mix(now.normal_force[1], before.normal_force[1]);
  mix(now.friction_force, before.friction_force);
  mix(now.rolling_torque, before.rolling_torque);
}

bool tells_loads(const Context& context, const Island& island) {
  return context.witness != nullptr && context.witness->takes_sums && island.is_lossy &&
         context.scene.census.conveyors == 0;
}

}  // namespace

/// Of what this solve added to the last one's impulses, the share that the next should start from.
/// What it added to stop a motion would start the opposite one: a pile would ring, and throw back
/// what has landed on it. With w a body's change of velocity from forces and warm start, and d that
/// from the iterations, the share s that leaves the least acceleration minimises Σ m·|w + s·d|².
double CrowdSolver::lasting_share(const Context& context) const {
  double along = 0;
  double added = 0;
  for (std::uint32_t index = 1; index < bodies_.members.size(); ++index) {
    const Member& member = bodies_.members[index];
    if (is_loose(context, index)) {
      const double mass = context.bodies.mass[member.body];
      const V2 warm = warm_changes_[index] + member.gain.velocity;
      const V2 more = bodies_.change_of(index).velocity - warm_changes_[index];
      along -= mass * dot(warm, more);
      added += mass * dot(more, more);
    }
  }
  return added > 0 && along < added ? std::max(along, 0.0) / added : 1;
}

/// Takes each contact's impulses out of its lane, into the loads of its members.
template <bool plain>
void CrowdSolver::sum_impulses(Context& context, const Island& island) {
  const double per_time = 1 / context.dt;
  const double unit = 1 / bodies_.scales.impulse;
  const double lasting = lasting_share(context);
  const bool tells_each = !tells_loads(context, island);
  auto roller = rollers_.begin();
  Load* const loads = loads_.data();
  const Member* const members = bodies_.members.data();
  const ContactBatch* const batches = lanes_.batches.data();
  for (const Slot slot : lanes_.slots) {
    Contact& contact = *slot.contact;
    prefetch_ahead(contact);
    const ContactBatch& batch = batches[slot.batch];
    const std::size_t lane = slot.lane;
    const double first = unit * batch.first.impulse.now[lane];
    const double second = slot.two_points ? unit * batch.second.impulse.now[lane] : 0;
    // The lanes may have rounded it out of its cone.
    const double most = contact.surface.friction * (first + second);
    const double friction =
        std::max(std::min(unit * batch.friction_impulse.now[lane], most), -most);
    const bool rolls =
        !plain && roller != rollers_.end() && lanes_.slots[roller->slot].contact == &contact;
    const double rolling = rolls ? roller++->impulse : 0;
    const double low = per_time * (slot.two_points ? first : 0.5 * first);
    WarmStart& carried = island.open_carried(contact, first + second != 0);
    prefetch_ahead(carried);
    carried.normal_force = {low, slot.two_points ? per_time * second : low};
    carried.friction_force = per_time * friction;
    carried.rolling_torque = per_time * rolling;
    if (lasting < 1) {
      const WarmStart* last = island.last_load(contact);
      blend(carried, last != nullptr && !starts_cold_ ? *last : WarmStart{}, lasting);
    }
    if (first + second == 0) {
      continue;
    }

    const auto& [p, q] = contact.points;
    const V2 push = (first + second) * contact.normal;
    const V2 rub = friction * perp(contact.normal);
    const Wrench push_a{push, first * p.lever_a + second * q.lever_a};
    const Wrench push_b{push, first * p.lever_b + second * q.lever_b};
    Wrench rub_a{rub, friction * (0.5 * (p.reach_a + q.reach_a))};
    Wrench rub_b{rub, friction * (0.5 * (p.reach_b + q.reach_b))};
    if (rolls) {
      rub_a.torque += rolling;
      rub_b.torque += rolling;
    }
    const V2 size{std::abs(push.x) + std::abs(rub.x), std::abs(push.y) + std::abs(rub.y)};
    loads[slot.a].take(-1, push_a, rub_a, size);
    loads[slot.b].take(1, push_b, rub_b, size);
    contact.impulse += push + rub;
    if (plain && members[slot.a].inverse_inertia != 0 && members[slot.b].inverse_inertia != 0) {
      continue;
    }
    const Exchange exchange{contact.a,
                            contact.b,
                            contact.shift,
                            push + rub,
                            -(push_a.torque + rub_a.torque),
                            push_b.torque + rub_b.torque};
    work_of_belts_ += book_belt(context, friction, belt_speed(context.scene, contact));
    if (context.body_ledger != nullptr || leaves_pair(context.bodies, exchange)) {
      transfers_.push_back({exchange, slot.a, slot.b});
    }
    book_lag(context, exchange, -0.5 * context.dt);
    if (tells_each) {
      context.tell({.exchange = exchange, .contact = &contact, .rolling = rolling});
    }
  }
}

/// The motions are made anew from the impulses.
void CrowdSolver::give_impulses(Context& context, const Island& island) {
  loads_.assign(bodies_.members.size(), {});
  transfers_.clear();
  work_of_belts_ = 0;
  if (rollers_.empty() && is_plain(context, island)) {
    sum_impulses<true>(context, island);
  } else {
    sum_impulses<false>(context, island);
  }
  for (std::size_t index = 1; index < loads_.size(); ++index) {
    const Member& member = bodies_.members[index];
    const Load& load = loads_[index];
    Motion& motion = motions_[member.original];
    motion = pushed(member.original == index ? member.before : motion,
                    load.pushes.force + load.rubs.force, load.pushes.torque + load.rubs.torque,
                    member.inverse_mass, member.inverse_inertia);
  }
  commit_joints(context, island);
  for (std::size_t index = 1; index < loads_.size(); ++index) {
    motions_[index] = motions_[bodies_.members[index].original];
  }
}

/// The law is that of `commit_solve`, summed body by body where that is quicker.
void CrowdSolver::book_impulses(Context& context, const Island& island) {
  RunningSum normal_work;
  RunningSum friction_work{work_of_belts_};
  Scale terms;
  for (std::size_t index = 1; index < loads_.size(); ++index) {
    const Member& member = bodies_.members[index];
    const Load& load = loads_[index];
    const Passage passage{member.before, motions_[index]};
    const Motion midway = passage.mean() - 0.5 * member.gain;
    normal_work += power(load.pushes.force, load.pushes.torque, midway);
    friction_work += power(load.rubs.force, load.rubs.torque, midway);
    terms += impulse_terms(context, member.body, load.impulses, load.torques, passage);
    if (member.inverse_mass != 0) {
      context.bodies.set_motion(member.body, passage.after);
    }
  }
  context.books.weigh(terms);
  for (std::size_t index = 1; tells_loads(context, island) && index < loads_.size(); ++index) {
    if (const Load& load = loads_[index]; load.impulses != V2{}) {
      context.witness->loads.push_back({bodies_.members[index].body,
                                        load.pushes.force + load.rubs.force,
                                        load.pushes.torque + load.rubs.torque});
    }
  }
  for (const auto& [exchange, a, b] : transfers_) {
    book_transfer(context, exchange, {bodies_.members[a].before, motions_[a]},
                  {bodies_.members[b].before, motions_[b]});
  }
  book_contact_work(context, normal_work.value(), friction_work.value());
}

bool CrowdSolver::is_plain(const Context& context, const Island& island) {
  return context.scene.census.conveyors == 0 && !context.scene.setup.wraps &&
         context.body_ledger == nullptr && context.accelerations.empty() &&
         (context.witness == nullptr || tells_loads(context, island));
}

}  // namespace invar2d::detail
