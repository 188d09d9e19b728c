#include "solver/row_books.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "solver/jam.hpp"

namespace invar2d::detail {
namespace {

/// An impulse that has no true reaction.
void book_unanswered(Context& context, std::uint32_t body, V2 impulse, double torque,
                     const Passage& passage, double lag, Account account) {
  if (!context.bodies.is_dynamic(body)) {
    return;
  }
  Entry given = given_to(context.bodies, body, impulse, torque, passage);
  context.books.weigh(impulse_terms(context, body, impulse, torque, passage));
  if (context.body_ledger != nullptr) {
    context.body_ledger->credit(body, given);
  }
  given.energy += lag * power(impulse, torque, context.acceleration_of(body));
  context.books.book(account, given);
}

Exchange exchange_of(const RowSystem& system, const Row& row) {
  Exchange exchange{system.links[row.a].body, system.links[row.b].body, row.shift};
  exchange.add(row.jacobian, row.impulse);
  return exchange;
}

void add_to_source(Context& context, const Row& row, const Exchange& exchange,
                   std::span<Contact> contacts) {
  if (row.of_contact()) {
    contacts[row.source].impulse += exchange.impulse;
  } else {
    context.joints[row.source].impulse -= exchange.impulse;
    context.joints[row.source].angular_impulse += row.is_turn() ? exchange.torque_a : 0;
  }
}

/// The impulses of a jam all but cancel. Each body gets their exact sum, which no law accounts for.
/// One that would be shot out keeps its motion.
void commit_jam(Context& context, RowSystem& system, double lag, std::span<Contact> contacts) {
  const double too_fast = shot_speed(system);
  if (context.witness != nullptr) {
    context.witness->are_jammed = true;
  }
  struct Sum {
    RunningSum x;
    RunningSum y;
    RunningSum torque;
  };
  std::vector<Sum> sums(system.links.size());
  const auto add = [](Sum& sum, V2 impulse, double torque) {
    sum.x += impulse.x;
    sum.y += impulse.y;
    sum.torque += torque;
  };
  for (const Row& row : system.rows) {
    const Exchange exchange = exchange_of(system, row);
    add(sums[row.a], -exchange.impulse, exchange.torque_a);
    add(sums[row.b], exchange.impulse, exchange.torque_b);
    add_to_source(context, row, exchange, contacts);
  }
  for (std::size_t k = 0; k < sums.size(); ++k) {
    Link& link = system.links[k];
    if (!link.is_dynamic()) {
      continue;
    }
    const V2 impulse{sums[k].x.value(), sums[k].y.value()};
    const double torque = sums[k].torque.value();
    const Motion after =
        pushed(link.before, impulse, torque, link.inverse_mass, link.inverse_inertia);
    if (top_speed(link, after) > too_fast) {
      context.tell({{walls_slot, link.body, {}, -impulse, 0, -torque}, Cause::restraint});
      link.motion = link.before;
      continue;
    }
    book_lag(context, {walls_slot, link.body, {}, impulse, 0, torque}, lag);
    book_unanswered(context, link.body, impulse, torque, {link.before, after}, lag,
                    Account::overlap);
    context.bodies.set_motion(link.body, after);
  }
}

Cause cause_of(const Row& row) {
  constexpr std::array causes{Cause::hold,    Cause::limit,   Cause::motor,
                              Cause::pull,    Cause::damper,  Cause::numerical,
                              Cause::contact, Cause::contact, Cause::contact};
  return row.role == RowRole::hold && row.compliance > 0
             ? Cause::give
             : causes[static_cast<std::size_t>(row.role)];
}

/// Whether a row adds to the impulse before it. The rows of a contact are one impulse, and so are
/// those of a target, and the forces that hold a joint.
bool adds_to(const Impulse& last, const Row& row, const Contact* contact) {
  if (contact != nullptr) {
    return last.contact == contact;
  }
  return last.cause == cause_of(row) && last.joint == row.source &&
         (row.role == RowRole::pull
              ? row.place == 1
              : row.role == RowRole::hold && !row.is_turn() && last.exchange.impulse != V2{});
}

/// A motor or a damper that does nothing is news too.
void tell_rows(Witness& witness, const RowSystem& system, std::span<const Contact> contacts) {
  std::vector<Impulse>& told = witness.impulses;
  for (const Row& row : system.rows) {
    prefetch_ahead(row);
    const bool drives = row.role >= RowRole::motor && row.role <= RowRole::damper && row.high > 0;
    if (row.impulse == 0 && !drives) {
      continue;
    }
    const Contact* contact = row.of_contact() ? &contacts[row.source] : nullptr;
    if (told.empty() || !adds_to(told.back(), row, contact)) {
      // In place, as copying a struct that has just been written stalls.
      Impulse& added = told.emplace_back();
      prefetch_ahead(added);
      added.exchange.a = system.links[row.a].body;
      added.exchange.b = system.links[row.b].body;
      added.exchange.shift = row.shift;
      added.cause = cause_of(row);
      added.joint = row.source;
      added.contact = contact;
    }
    told.back().exchange.add(row.jacobian, row.impulse);
    told.back().rolling += row.role == RowRole::rolling ? row.impulse : 0;
  }
}

}  // namespace

RowWork commit_rows(Context& context, RowSystem& system, double lag, std::span<Contact> contacts) {
  RunningSum holds;
  RunningSum stops;
  RunningSum friction;
  if (context.witness != nullptr) {
    tell_rows(*context.witness, system, contacts);
  }
  if (is_jammed(context.bodies, system, contacts)) {
    commit_jam(context, system, lag, contacts);
    remember_jam(context.bodies, system);
    return {.jammed = true};
  }
  forget_past_jam(context.bodies, system, contacts);
  for (const Row& row : system.rows) {
    prefetch_ahead(row);
    if (row.impulse == 0) {
      continue;
    }
    const Link& a = system.links[row.a];
    const Link& b = system.links[row.b];
    const Exchange exchange = exchange_of(system, row);
    book_lag(context, exchange, lag);
    if (row.role == RowRole::stabiliser) {
      book_unanswered(context, a.body, -exchange.impulse, exchange.torque_a, {a.before, a.motion},
                      lag, Account::integrator);
      book_unanswered(context, b.body, exchange.impulse, exchange.torque_b, {b.before, b.motion},
                      lag, Account::integrator);
      continue;
    }
    book_transfer(context, exchange, {a.before, a.motion}, {b.before, b.motion});
    const V2 size{std::abs(exchange.impulse.x), std::abs(exchange.impulse.y)};
    a.borne = {a.borne.force + size, a.borne.torque + std::abs(exchange.torque_a)};
    b.borne = {b.borne.force + size, b.borne.torque + std::abs(exchange.torque_b)};
    const double work = exchange.work(true_motion(context, a.body, mean(a.before, a.motion), lag),
                                      true_motion(context, b.body, mean(b.before, b.motion), lag)) +
                        book_belt(context, row.impulse, row.belt);
    if (row.role == RowRole::motor || row.role == RowRole::pull) {
      context.books.book_energy(Account::input, work);
    } else if (row.role == RowRole::damper) {
      context.books.book_energy(work < 0 ? Account::drag : Account::integrator, work);
    } else {
      // No material takes what a rigid joint or a lossless contact loses.
      const bool ideal = row.of_contact() ? contacts[row.source].surface.lossless()
                                          : row.role == RowRole::hold && row.compliance == 0;
      (ideal ? holds : row.role >= RowRole::friction ? friction : stops) += work;
    }
    add_to_source(context, row, exchange, contacts);
  }
  for (const Link& link : system.links) {
    if (const Wrench borne = std::exchange(link.borne, {}); borne != Wrench{}) {
      context.books.weigh(
          impulse_terms(context, link.body, borne.force, borne.torque, {link.before, link.motion}));
    }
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
