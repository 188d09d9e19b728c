#include "contacts/strike.hpp"

#include "contacts/face.hpp"
#include "contacts/jointed_impact.hpp"

namespace invar2d::detail {
namespace {

/// A frictionless impact through both centroids, as between discs, turns nothing.
ImpactResult strike_head_on(Context& context, const Contact& contact, double approach,
                            double restitution) {
  Bodies& bodies = context.bodies;
  const double give_a = bodies.inverse_mass(contact.a);
  const double give_b = bodies.inverse_mass(contact.b);
  const ImpactResult result = smooth_impact(give_a + give_b, approach, restitution);
  const V2 impulse = result.impulse.normal * contact.normal;
  const Motion a = bodies.motion(contact.a);
  const Motion b = bodies.motion(contact.b);
  const Passage of_a{a, {a.velocity - give_a * impulse, a.spin}};
  const Passage of_b{b, {b.velocity + give_b * impulse, b.spin}};
  bodies.set_velocity(contact.a, of_a.after.velocity);
  if (give_b != 0) {
    bodies.set_velocity(contact.b, of_b.after.velocity);
  }
  book_exchange(context, {contact.a, contact.b, contact.shift, impulse, 0, 0}, of_a, of_b);
  return result;
}

bool is_head_on(const Bodies& bodies, const Contact& contact) {
  return contact.surface.friction == 0 && !bodies.has(contact.a, flag::polygon) &&
         (contact.points[0].lever_b == 0 || !bodies.has(contact.b, flag::moves));
}

void report_impact(Context& context, std::span<const Contact> contacts, std::size_t index,
                   const ImpactResult& result) {
  ++context.counters.impacts;
  if (context.bounces != nullptr) {
    const Contact& contact = contacts[index];
    const Face face = face_of(context.bodies, contacts, index);
    const V2 arm =
        arm_of(contact.normal, face.axles[1].lever_a, face.axles[0].lever_a + result.place);
    context.bounces->push_back({{contact.a, contact.b, context.bodies.position(contact.a) + arm,
                                 contact.normal, std::max(contact.depth(), 0.0)},
                                result.impulse.normal,
                                result.approach});
  }
}

}  // namespace

bool strike(Context& context, Mechanisms& mechanisms, std::span<const Contact> contacts,
            std::size_t index, double gravity_time) {
  const Bodies& bodies = context.bodies;
  const Contact& contact = contacts[index];
  const Motion a = true_motion(context, contact.a, bodies.motion(contact.a), gravity_time);
  const Motion b = true_motion(context, contact.b, bodies.motion(contact.b), gravity_time);
  const Closing closing = closing_of(contact, a, b);
  if (!(closing.speed > closing.noise)) {
    return false;
  }
  // Under the rest speed, only a lossless pair bounces, and that is trembling and not an impact.
  const double rest_speed = context.rest_speed(contact.a, contact.b);
  const bool lively = closing.speed > rest_speed;
  const Surface surface =
      lively || contact.surface.lossless() ? contact.surface : Surface{0, contact.surface.friction};
  ImpactResult result;
  const bool jointed = mechanisms.of(contact.a) != nullptr || mechanisms.of(contact.b) != nullptr;
  if (!jointed && is_head_on(bodies, contact)) {
    result = strike_head_on(context, contact, closing.speed, surface.restitution);
  } else if (const Face face = face_of(bodies, contacts, index); jointed) {
    result = strike_jointed(context, mechanisms, contact, face, face.rates(a, b), gravity_time,
                            surface, 1e3 * closing.noise + 1e-9 * rest_speed);
  } else {
    result =
        solve_impact(free_mobility(bodies, contact, face), face.rates(a, b), face.span, surface);
    apply_exchange(context, face.exchange(contact, result.impulse));
  }
  if (!(result.approach > 0)) {
    return false;
  }
  if (!surface.lossless()) {
    context.books.book_energy(surface.restitution > 1 ? Account::input : Account::restitution,
                              result.normal_energy);
    context.books.book_energy(Account::friction, result.friction_energy);
  }
  if (lively) {
    report_impact(context, contacts, index, result);
  }
  return true;
}

}  // namespace invar2d::detail
