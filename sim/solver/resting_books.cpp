#include <algorithm>

#include "solver/resting.hpp"

// What resting contacts book, and keep for the next step.

namespace invar2d::detail {

/// A resting impulse books J·(ū − a·dt/2), with ū the mean relative speed around the whole solve
/// and a the relative acceleration from all forces. So a body at rest books nothing.
void RestingSolver::book(Context& context, std::vector<WarmStart>& warm_starts) {
  const auto passage_of = [&](std::size_t member) {
    return Passage{graph_.members[member].before, motion_of(graph_.motions[member])};
  };
  for (std::size_t member = 0; member < loads_.size(); ++member) {
    const Motion average = passage_of(member).mean();
    const Motion gain = graph_.members[member].gain;
    loads_[member].midway = {average.velocity - 0.5 * gain.velocity,
                             average.spin - 0.5 * gain.spin};
  }
  RunningSum normal_work;
  RunningSum friction_work;
  RunningSum work_against_forces;
  const double per_time = 1 / context.dt;
  warm_starts.resize(graph_.seats.size());
  auto warm = warm_starts.begin();
  for (const ContactGraph::Seat seat : graph_.seats) {
    const Contact& contact = *seat.contact;
    const ContactBatch& batch = graph_.batches[seat.batch];
    const std::size_t lane = seat.lane;
    const double first = batch.first.impulse.now[lane];
    const double second = seat.two_points ? batch.second.impulse.now[lane] : 0;
    const double friction = batch.friction_impulse.now[lane];
    const double low = per_time * (seat.two_points ? first : 0.5 * first);
    *warm++ = {contact.a,
               contact.b,
               contact.parts,
               {low, seat.two_points ? per_time * second : low},
               per_time * friction};

    Load& a = loads_[seat.a];
    Load& b = loads_[seat.b];
    Exchange exchange{contact.a, contact.b, contact.shift};
    exchange.add({contact.normal, seat.point(0).lever_a, seat.point(0).lever_b}, first);
    if (seat.two_points) {
      exchange.add({contact.normal, seat.point(1).lever_a, seat.point(1).lever_b}, second);
    }
    normal_work += exchange.work(a.midway, b.midway);
    const Jacobian across{perp(contact.normal), batch.reach_a[lane], batch.reach_b[lane]};
    friction_work += friction * across.rate(a.midway, b.midway);
    exchange.add(across, friction);

    const V2 size{std::abs(exchange.impulse.x), std::abs(exchange.impulse.y)};
    a.impulses += size;
    b.impulses += size;
    a.torques += std::abs(exchange.torque_a);
    b.torques += std::abs(exchange.torque_b);
    if (context.body_ledger != nullptr || leaves_pair(context.bodies, exchange)) {
      book_transfer(context, exchange, passage_of(seat.a), passage_of(seat.b));
    }
    if (!context.accelerations.empty()) {
      work_against_forces +=
          0.5 * context.dt *
          exchange.work(context.accelerations[contact.a], context.accelerations[contact.b]);
    }
  }
  for (std::size_t member = 1; member < loads_.size(); ++member) {
    context.books.weigh(impulse_terms(context, graph_.members[member].body, loads_[member].impulses,
                                      loads_[member].torques, passage_of(member)));
  }
  // Neither kind of force can give energy. Work above zero first offsets the other's loss, as an
  // unfinished solve shifts work between them; any that is left is the solver's error.
  const double total = normal_work.value() + friction_work.value();
  const double loss = std::min(total, 0.0);
  const double by_friction = std::clamp(friction_work.value(), loss, 0.0);
  context.books.book_energy(Account::friction, by_friction);
  context.books.book_energy(Account::restitution, loss - by_friction);
  context.books.book_energy(Account::integrator, work_against_forces.value() + (total - loss));
}

}  // namespace invar2d::detail
