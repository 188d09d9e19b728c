#include "dynamics/booking.hpp"

namespace invar2d::detail {

double book_reaction(Context& context, const Exchange& exchange, const Passage& a,
                     const Passage& b) {
  const Bodies& bodies = context.bodies;
  const bool a_moves = bodies.is_dynamic(exchange.a);
  if (a_moves == bodies.is_dynamic(exchange.b)) {
    if (a_moves) {
      book_lock(context, exchange.a, exchange.torque_a);
      book_lock(context, exchange.b, exchange.torque_b);
    }
    if (a_moves && exchange.shift != V2{}) {
      context.books.book(Account::wrap, {0, {}, -cross(exchange.shift, exchange.impulse), 0});
    }
    return 0;
  }
  Entry given = a_moves ? given_to(bodies, exchange.a, -exchange.impulse, exchange.torque_a, a)
                        : given_to(bodies, exchange.b, exchange.impulse, exchange.torque_b, b);
  // A support does the work of its own motion against the reaction.
  given.energy = a_moves ? -power(exchange.impulse, exchange.torque_b, b.before)
                         : -power(-exchange.impulse, exchange.torque_a, a.before);
  context.books.book(Account::supports, given);
  return given.energy;
}

void dispute_torques(Context& context, const Exchange& exchange) {
  const Bodies& bodies = context.bodies;
  if (bodies.is_dynamic(exchange.a) && bodies.is_dynamic(exchange.b)) {
    const V2 offset = bodies.position(exchange.b) + exchange.shift - bodies.position(exchange.a);
    context.body_ledger->dispute(
        exchange.a, exchange.b,
        {0, {}, exchange.torque_a + exchange.torque_b + cross(offset, exchange.impulse), 0});
  }
}

double apply_exchange(Context& context, const Exchange& exchange) {
  Bodies& bodies = context.bodies;
  const auto push = [&](std::uint32_t body, V2 impulse, double torque) {
    const Motion before = bodies.motion(body);
    if (bodies.is_dynamic(body)) {
      bodies.set_motion(body, pushed(before, impulse, torque, bodies.inverse_mass(body),
                                     bodies.inverse_inertia(body)));
    }
    return Passage{before, bodies.motion(body)};
  };
  const Passage a = push(exchange.a, -exchange.impulse, exchange.torque_a);
  const Passage b = push(exchange.b, exchange.impulse, exchange.torque_b);
  book_exchange(context, exchange, a, b);
  return exchange.work(a.mean(), b.mean());
}

void apply_outside_impulse(Context& context, std::uint32_t body, V2 impulse, double torque,
                           Account account) {
  Bodies& bodies = context.bodies;
  const Motion before = bodies.motion(body);
  const Passage passage{
      before,
      {before.velocity + impulse / bodies.mass[body],
       before.spin + (torque - locked_out(bodies, body, torque)) / bodies.inertia[body]}};
  bodies.set_motion(body, passage.after);
  const Entry given = given_to(bodies, body, impulse, torque, passage);
  context.books.book(account, given + Entry{0, {}, locked_out(bodies, body, torque), 0});
  book_lock(context, body, torque);
  context.books.weigh(impulse_terms(context, body, impulse, torque, passage));
  if (context.body_ledger != nullptr) {
    context.body_ledger->credit(body, given);
  }
}

void book_displacement(Context& context, std::uint32_t body, V2 displacement, Account account) {
  const double mass = context.bodies.mass[body];
  const V2 momentum = mass * context.bodies.velocity(body);
  const V2 weight = mass * context.gravity_on(body);
  const double angular_momentum = cross(displacement, momentum);
  context.books.book(account, {0, {}, angular_momentum, -dot(weight, displacement)});
  context.books.weigh({0, 0, cross_terms(displacement, momentum), dot_terms(weight, displacement)});
  if (context.body_ledger != nullptr) {
    context.body_ledger->credit(body, {0, {}, angular_momentum, 0});
  }
}

}  // namespace invar2d::detail
