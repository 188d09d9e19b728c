#pragma once

#include "dynamics/context.hpp"
#include "dynamics/exchange.hpp"

// The laws by which impulses and displacements are booked.

namespace invar2d::detail {

/// Whether it changes the totals of the dynamic bodies.
inline bool leaves_pair(const Bodies& bodies, const Exchange& exchange) {
  return !bodies.is_dynamic(exchange.a) || !bodies.is_dynamic(exchange.b) ||
         exchange.shift != V2{} ||
         bodies.either_uses(exchange.a, exchange.b, feature::fixed_rotation);
}

/// A body's motion around an impulse, or around a whole solve.
struct Passage {
  Motion before;
  Motion after;

  [[nodiscard]] Motion mean() const { return detail::mean(before, after); }
};

inline Motion pushed(const Motion& motion, V2 impulse, double torque, double inverse_mass,
                     double inverse_inertia) {
  return {motion.velocity + inverse_mass * impulse, motion.spin + inverse_inertia * torque};
}

/// J·v + T·ω
inline double power(V2 impulse, double torque, const Motion& motion) {
  return dot(impulse, motion.velocity) + torque * motion.spin;
}

/// The part of a torque that the lock of a body with a fixed rotation takes.
inline double locked_out(const Bodies& bodies, std::uint32_t body, double torque) {
  return bodies.uses(body, feature::fixed_rotation) ? torque : 0;
}

/// What an impulse J and a torque T give a body, with its lock: J, x × J + T, and the work
/// J·v̄ + T·ω̄.
inline Entry given_to(const Bodies& bodies, std::uint32_t body, V2 impulse, double torque,
                      const Passage& passage) {
  return {0, impulse,
          cross(bodies.position(body), impulse) + (torque - locked_out(bodies, body, torque)),
          power(impulse, torque, passage.mean())};
}

/// The magnitudes of its terms.
[[gnu::always_inline]] inline Scale impulse_terms(const Context& context, std::uint32_t body,
                                                  V2 impulse, double torque,
                                                  const Passage& passage) {
  const double size = terms_of(impulse);
  const double speeds = terms_of(passage.before.velocity) + terms_of(passage.after.velocity) +
                        terms_of(context.gravity_on(body)) * context.dt;
  const double spins = std::abs(passage.before.spin) + std::abs(passage.after.spin);
  // A torque that is zero on the whole may be the sum of large ones, as on a flat face.
  const double arm = context.bodies.is_dynamic(body) ? context.bodies.radius[body] : 0;
  return {0, size,
          cross_terms(context.bodies.position(body), impulse) + (std::abs(torque) + size * arm),
          0.5 * (size * speeds + std::abs(torque) * spins)};
}

/// Books what a body that is not dynamic gives, what a lock takes, and the torque −s × J of an
/// impulse across a seam. Returns the work of that body.
double book_reaction(Context& context, const Exchange& exchange, const Passage& a,
                     const Passage& b);

/// For the books of each body: between two dynamic ones, T_a + T_b + (x_b − x_a) × J = 0.
void dispute_torques(Context& context, const Exchange& exchange);

/// Books what leaves the pair, and what each of the two receives.
[[gnu::always_inline]] inline void book_transfer(Context& context, const Exchange& exchange,
                                                 const Passage& a, const Passage& b) {
  const Bodies& bodies = context.bodies;
  if (leaves_pair(bodies, exchange)) {
    book_reaction(context, exchange, a, b);
  }
  if (context.body_ledger != nullptr) {
    context.body_ledger->credit(
        exchange.a, given_to(bodies, exchange.a, -exchange.impulse, exchange.torque_a, a));
    context.body_ledger->credit(
        exchange.b, given_to(bodies, exchange.b, exchange.impulse, exchange.torque_b, b));
    dispute_torques(context, exchange);
  }
}

/// Books all of an exchange but for the energy that it takes or gives, which depends on its cause.
[[gnu::always_inline]] inline void book_exchange(Context& context, const Exchange& exchange,
                                                 const Passage& a, const Passage& b) {
  context.books.weigh(impulse_terms(context, exchange.a, exchange.impulse, exchange.torque_a, a) +
                      impulse_terms(context, exchange.b, exchange.impulse, exchange.torque_b, b));
  book_transfer(context, exchange, a, b);
}

/// Changes the two motions by an exchange, and books it as `book_exchange` does. Returns its work
/// on their relative motion.
double apply_exchange(Context& context, const Exchange& exchange);

/// Within a substep, velocities are behind the forces by a time τ, which is negative after the
/// kicks. The laws of impact and energy go by v + a·τ.
inline Motion true_motion(const Context& context, std::uint32_t body, const Motion& motion,
                          double lag) {
  return motion + lag * context.acceleration_of(body);
}

/// An impulse at such a time changes how far the forces act, and so their work by −τ·J·a. Uniform
/// gravity's part is in the potential energy. This books the rest, but for applied forces in the
/// middle of the substep, which `Forces::book_applied_work` sees to.
inline void book_lag(Context& context, const Exchange& exchange, double lag) {
  if (context.accelerations.empty() || lag == 0) {
    return;
  }
  const Motion applied_a = context.applied_acceleration(exchange.a);
  const Motion applied_b = context.applied_acceleration(exchange.b);
  if (context.drifting) {
    context.books.book_energy(Account::input, -lag * exchange.work(applied_a, applied_b));
  }
  context.books.book_energy(Account::integrator,
                            -lag * exchange.work(context.accelerations[exchange.a] - applied_a,
                                                 context.accelerations[exchange.b] - applied_b));
}

/// A belt that adds the speed s to the slip does the work −J·s against the friction J. Books that,
/// and returns what it adds to the work of friction.
inline double book_belt(Context& context, double friction, double speed) {
  if (speed != 0) {
    context.books.book_energy(Account::supports, -friction * speed);
  }
  return friction * speed;
}

/// Books what a dynamic body's lock takes of a torque on it.
inline void book_lock(Context& context, std::uint32_t body, double torque) {
  if (const double held = locked_out(context.bodies, body, torque); held != 0) {
    context.books.book(Account::supports, {0, {}, -held, 0});
  }
}

/// Changes a dynamic body's motion by an impulse from outside, and books it.
void apply_outside_impulse(Context& context, std::uint32_t body, V2 impulse, double torque,
                           Account account);

/// Books a dynamic body's jump by Δx: m Δx × v, and −m g·Δx.
void book_displacement(Context& context, std::uint32_t body, V2 displacement, Account account);

}  // namespace invar2d::detail
