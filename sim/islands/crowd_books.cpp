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

}  // namespace

/// Of what this solve added to the last one's impulses, the share that the next should start from.
/// What it added to stop a motion would start the opposite one: a pile would ring, and throw back
/// what has landed on it. With w a body's change of velocity from forces and warm start, and d that
/// from the iterations, the share s that leaves the least acceleration minimises Σ m·|w + s·d|².
double CrowdSolver::lasting_share(const Context& context) const {
  double along = 0;
  double added = 0;
  for (std::size_t index = 1; index < loads_.size(); ++index) {
    const SolverMember& member = lanes_.members[index];
    if (is_loose(context, member)) {
      const double mass = context.bodies.mass[member.body];
      const V2 warm = loads_[index].warm_velocity - member.before.velocity + member.gain.velocity;
      const V2 more = motion_of(lanes_.motions[index]).velocity - loads_[index].warm_velocity;
      along -= mass * dot(warm, more);
      added += mass * dot(more, more);
    }
  }
  return added > 0 && along < added ? std::max(along, 0.0) / added : 1;
}

/// The law is that of `commit_solve`, summed body by body where that is quicker.
template <bool rolls_or_conveys>
void CrowdSolver::book_contacts(Context& context, const Island& island) {
  const auto passage_of = [&](std::size_t member) {
    return Passage{lanes_.members[member].before, motion_of(lanes_.motions[member])};
  };
  for (std::size_t member = 0; member < loads_.size(); ++member) {
    const Motion average = passage_of(member).mean();
    const Motion gain = lanes_.members[member].gain;
    loads_[member].midway = {average.velocity - 0.5 * gain.velocity,
                             average.spin - 0.5 * gain.spin};
  }
  RunningSum normal_work;
  RunningSum friction_work;
  const double per_time = 1 / context.dt;
  const double lasting = lasting_share(context);
  auto roller = rollers_.begin();
  for (const ColouredContacts::Slot slot : lanes_.slots) {
    Contact& contact = *slot.contact;
    const ContactBatch& batch = lanes_.batches[slot.batch];
    const std::size_t lane = slot.lane;
    const double first = batch.first.impulse.now[lane];
    const double second = slot.two_points ? batch.second.impulse.now[lane] : 0;
    const double friction = batch.friction_impulse.now[lane];
    const bool rolls = rolls_or_conveys && roller != rollers_.end() &&
                       lanes_.slots[roller->slot].contact == &contact;
    const double rolling = rolls ? roller++->impulse : 0;
    const double low = per_time * (slot.two_points ? first : 0.5 * first);
    WarmStart& carried = island.carried[island.index_of(contact)];
    carried.normal_force = {low, slot.two_points ? per_time * second : low};
    carried.friction_force = per_time * friction;
    carried.rolling_torque = per_time * rolling;
    if (lasting < 1) {
      const WarmStart* last = island.last_load(contact);
      blend(carried, last != nullptr && !starts_cold_ ? *last : WarmStart{}, lasting);
    }

    Load& a = loads_[slot.a];
    Load& b = loads_[slot.b];
    Exchange exchange{contact.a, contact.b, contact.shift};
    exchange.add({contact.normal, slot.point(0).lever_a, slot.point(0).lever_b}, first);
    if (slot.two_points) {
      exchange.add({contact.normal, slot.point(1).lever_a, slot.point(1).lever_b}, second);
    }
    normal_work += exchange.work(a.midway, b.midway);
    const Jacobian across{perp(contact.normal), batch.reach_a[lane], batch.reach_b[lane]};
    friction_work += friction * across.rate(a.midway, b.midway);
    if (const double belt = rolls_or_conveys ? belt_speed(context.scene, contact) : 0; belt != 0) {
      friction_work += book_belt(context, friction, belt);
    }
    exchange.add(across, friction);
    if (rolls) {
      friction_work += rolling * (b.midway.spin - a.midway.spin);
      exchange.add({{}, 1, 1}, rolling);
    }

    const V2 size{std::abs(exchange.impulse.x), std::abs(exchange.impulse.y)};
    a.impulses += size;
    b.impulses += size;
    a.torques += std::abs(exchange.torque_a);
    b.torques += std::abs(exchange.torque_b);
    if (context.body_ledger != nullptr || leaves_pair(context.bodies, exchange)) {
      book_transfer(context, exchange, passage_of(slot.a), passage_of(slot.b));
    }
    book_lag(context, exchange, -0.5 * context.dt);
    contact.impulse += exchange.impulse;
    if (size != V2{}) {
      context.tell({.exchange = exchange, .contact = &contact, .rolling = rolling});
    }
  }
  for (std::size_t member = 1; member < loads_.size(); ++member) {
    context.books.weigh(impulse_terms(context, lanes_.members[member].body, loads_[member].impulses,
                                      loads_[member].torques, passage_of(member)));
  }
  book_contact_work(context, normal_work.value(), friction_work.value());
}

void CrowdSolver::book(Context& context, const Island& island) {
  if (rollers_.empty() && context.scene.census.conveyors == 0) {
    book_contacts<false>(context, island);
  } else {
    book_contacts<true>(context, island);
  }
}

}  // namespace invar2d::detail
