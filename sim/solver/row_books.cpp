#include "solver/row_books.hpp"

#include <algorithm>
#include <array>

namespace invar2d::detail {
namespace {

/// A stabiliser has no true reaction, so all that it gives is the integrator's error.
void book_stabiliser(Context& context, const Exchange& exchange, const Link& a, const Link& b) {
  const auto book = [&](const Link& link, V2 impulse, double torque) {
    if (!link.is_dynamic()) {
      return;
    }
    const Passage passage{link.before, link.motion};
    Entry given = given_to(context.bodies, link.body, impulse, torque, passage);
    context.books.weigh(impulse_terms(context, link.body, impulse, torque, passage));
    if (context.body_ledger != nullptr) {
      context.body_ledger->credit(link.body, given);
    }
    given.energy -= 0.5 * context.dt * power(impulse, torque, context.acceleration_of(link.body));
    context.books.book(Account::integrator, given);
  };
  book(a, -exchange.impulse, exchange.torque_a);
  book(b, exchange.impulse, exchange.torque_b);
}

Cause cause_of(const Row& row) {
  constexpr std::array causes{Cause::hold,      Cause::limit,   Cause::motor,  Cause::damper,
                              Cause::numerical, Cause::contact, Cause::contact};
  return row.role == RowRole::hold && row.compliance > 0
             ? Cause::give
             : causes[static_cast<std::size_t>(row.role)];
}

/// The rows of a contact are one impulse. A motor or a damper that does nothing is news too.
void tell_rows(Witness& witness, const RowSystem& system, std::span<const Contact> contacts) {
  std::vector<Impulse>& told = witness.impulses;
  for (const Row& row : system.rows) {
    const bool drives = (row.role == RowRole::motor || row.role == RowRole::damper) && row.high > 0;
    if (row.impulse == 0 && !drives) {
      continue;
    }
    const Contact* contact = row.of_contact() ? &contacts[row.source] : nullptr;
    if (contact == nullptr || told.empty() || told.back().contact != contact) {
      told.push_back({{system.links[row.a].body, system.links[row.b].body, row.shift},
                      cause_of(row),
                      row.source,
                      contact});
    }
    told.back().exchange.add(row.jacobian, row.impulse);
  }
}

}  // namespace

RowWork commit_rows(Context& context, const RowSystem& system, double lag,
                    std::span<Contact> contacts) {
  RunningSum holds;
  RunningSum stops;
  RunningSum friction;
  if (context.witness != nullptr) {
    tell_rows(*context.witness, system, contacts);
  }
  for (const Row& row : system.rows) {
    if (row.impulse == 0) {
      continue;
    }
    const Link& a = system.links[row.a];
    const Link& b = system.links[row.b];
    Exchange exchange{a.body, b.body, row.shift};
    exchange.add(row.jacobian, row.impulse);
    book_lag(context, exchange, lag);
    if (row.role == RowRole::stabiliser) {
      book_stabiliser(context, exchange, a, b);
      continue;
    }
    book_exchange(context, exchange, {a.before, a.motion}, {b.before, b.motion});
    const double work = exchange.work(true_motion(context, a.body, mean(a.before, a.motion), lag),
                                      true_motion(context, b.body, mean(b.before, b.motion), lag));
    if (row.role == RowRole::motor) {
      context.books.book_energy(Account::input, work);
    } else if (row.role == RowRole::damper) {
      context.books.book_energy(work < 0 ? Account::drag : Account::integrator, work);
    } else {
      // No material takes what a rigid joint or a lossless contact loses.
      const bool ideal = row.of_contact() ? contacts[row.source].surface.lossless()
                                          : row.role == RowRole::hold && row.compliance == 0;
      (ideal ? holds : row.role == RowRole::friction ? friction : stops) += work;
    }
    if (row.of_contact()) {
      contacts[row.source].impulse += exchange.impulse;
    } else {
      context.joints[row.source].impulse -= exchange.impulse;
      context.joints[row.source].angular_impulse += exchange.torque_a;
    }
  }
  for (const Link& link : system.links) {
    if (link.is_dynamic()) {
      context.bodies.set_motion(link.body, link.motion);
    }
  }
  return {holds.value(), stops.value(), friction.value()};
}

void book_contact_work(Context& context, double stops, double friction, Account account) {
  const double total = stops + friction;
  const double loss = std::min(total, 0.0);
  const double by_friction = std::clamp(friction, loss, 0.0);
  context.books.book_energy(Account::friction, by_friction);
  context.books.book_energy(account, loss - by_friction);
  context.books.book_energy(Account::integrator, total - loss);
}

void displace(Context& context, std::uint32_t body, const Motion& by, Account account) {
  Bodies& bodies = context.bodies;
  if (bodies.is_dynamic(body) && by != Motion{}) {
    bodies.set_position(body, bodies.position(body) + by.velocity);
    bodies.angle[body] += by.spin;
    book_displacement(context, body, by.velocity, account);
    if (context.witness != nullptr) {
      context.witness->corrections.push_back({body, by});
    }
  }
}

}  // namespace invar2d::detail
