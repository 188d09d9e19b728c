#include "laws/lone_impact.hpp"

namespace invar2d::detail::laws {
namespace {

/// A start that is moved by no more than this share of the thickness crosses nothing.
constexpr double most_moved = 0.35;

struct Blow {
  Motion change;
  double work = 0;
  double terms = 0;
  bool is_slight = true;
};

[[gnu::always_inline]] inline void take(Blow& blow, const Inquiry& inquiry, std::uint32_t body,
                                        V2 impulse, double torque, double time) {
  const Bodies& bodies = inquiry.subject.bodies;
  const Witnessed& copy = inquiry.witnessed;
  if (!bodies.is_dynamic(body)) {
    blow.is_slight = !bodies.has(body, flag::moves);
    return;
  }
  V2 velocity{copy.velocity_x[body], copy.velocity_y[body]};
  if (const V2 gravity = inquiry.subject.gravity(); gravity != V2{}) {
    velocity += (copy.weight[body] * time) * gravity;
  }
  blow.change.velocity = (1 / bodies.mass[body]) * impulse;
  blow.work = dot(impulse, velocity + 0.5 * blow.change.velocity);
  blow.terms = size_of(impulse) * size_of(velocity);
  double speed = size_of(blow.change.velocity);
  if (torque != 0) {
    blow.change.spin = torque / bodies.inertia[body];
    blow.work += torque * (copy.spin[body] + 0.5 * blow.change.spin);
    blow.terms += std::abs(torque * copy.spin[body]);
    speed += std::abs(blow.change.spin) * bodies.radius[body];
  }
  blow.is_slight =
      inquiry.replay.is_untouched(body) && speed * time <= most_moved * bodies.thickness[body];
}

[[gnu::always_inline]] inline void restart_flight(Inquiry& inquiry, std::uint32_t body,
                                                  const Motion& change, double time) {
  Witnessed& copy = inquiry.witnessed;
  copy.velocity_x[body] += change.velocity.x;
  copy.velocity_y[body] += change.velocity.y;
  copy.x[body] -= time * change.velocity.x;
  copy.y[body] -= time * change.velocity.y;
  if (change.spin != 0) {
    copy.spin[body] += change.spin;
    copy.angle[body] -= time * change.spin;
  }
  inquiry.replay.note_folded(body);
}

}  // namespace

bool fold_into_flight(Inquiry& inquiry, const Exchange& exchange) {
  const double time = 0.5 * inquiry.subject.def.dt;
  Blow a;
  Blow b;
  take(a, inquiry, exchange.a, -exchange.impulse, exchange.torque_a, time);
  take(b, inquiry, exchange.b, exchange.impulse, exchange.torque_b, time);
  if (!(a.is_slight && b.is_slight && std::abs(a.work + b.work) <= 1e-13 * (a.terms + b.terms))) {
    return false;
  }
  restart_flight(inquiry, exchange.a, a.change, time);
  if (inquiry.subject.bodies.is_dynamic(exchange.b)) {
    restart_flight(inquiry, exchange.b, b.change, time);
  }
  return true;
}

}  // namespace invar2d::detail::laws
