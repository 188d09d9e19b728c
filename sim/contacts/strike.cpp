#include "contacts/strike.hpp"

#include "collide/contact_finder.hpp"
#include "collide/surfaces.hpp"
#include "contacts/face.hpp"
#include "contacts/jointed_impact.hpp"

namespace invar2d::detail {
namespace {

/// A frictionless impact through both centroids, as between discs, turns nothing.
ImpactResult strike_head_on(Context& context, Contact& contact, double approach, double lag) {
  Bodies& bodies = context.bodies;
  const double give_a = bodies.inverse_mass(contact.a);
  const double give_b = bodies.inverse_mass(contact.b);
  const ImpactResult result = smooth_impact(give_a + give_b, approach, contact.surface.restitution);
  const V2 impulse = result.impulse.normal * contact.normal;
  const Motion a = bodies.motion(contact.a);
  const Motion b = bodies.motion(contact.b);
  const Passage of_a{a, {a.velocity - give_a * impulse, a.spin}};
  const Passage of_b{b, {b.velocity + give_b * impulse, b.spin}};
  bodies.set_velocity(contact.a, of_a.after.velocity);
  if (give_b != 0) {
    bodies.set_velocity(contact.b, of_b.after.velocity);
  }
  const Exchange exchange{contact.a, contact.b, contact.shift, impulse, 0, 0};
  book_exchange(context, exchange, of_a, of_b);
  book_lag(context, exchange, lag);
  contact.impulse += impulse;
  if (context.witness != nullptr) {
    context.witness->hear_alone(contact, exchange, 0, lag);
  }
  return result;
}

bool is_head_on(const Bodies& bodies, const Contact& contact) {
  return contact.surface.friction == 0 && !bodies.has(contact.a, flag::polygon) &&
         (contact.points[0].lever_b == 0 || !bodies.has(contact.b, flag::moves));
}

/// For the books of each body: a free pair's impulse does the work that its law of impact books.
void dispute_work(Context& context, const Exchange& exchange, const Motion& a, const Motion& b,
                  double lag, double by_law) {
  const auto midway = [&](std::uint32_t body, const Motion& before) {
    return mean(before, true_motion(context, body, context.bodies.motion(body), lag));
  };
  const double work = exchange.work(midway(exchange.a, a), midway(exchange.b, b));
  context.body_ledger->dispute(exchange.a, exchange.b, {0, {}, 0, work - by_law});
}

void report_impact(Context& context, std::span<const Contact> contacts, std::size_t index,
                   const ImpactResult& result) {
  ++context.counters.impacts;
  if (context.bounces != nullptr) {
    const Contact& contact = contacts[index];
    const Face face = face_of(context.bodies, contacts, index);
    const V2 arm =
        arm_of(contact.normal, face.axles[1].lever_a, face.axles[0].lever_a + result.place);
    PairTouch touch = touch_of(contact, {});
    touch.point = context.bodies.position(contact.a) + arm;
    context.bounces->push_back({touch, result.impulse.normal, result.approach});
  }
}

}  // namespace

/// A lossless body that is caught between a wall and one R times as heavy takes π·√R bounces to
/// turn that round. At one bounce a step, the heavy one would sink in. So the light one counts as
/// driven, and its next impacts come at their true times.
inline void Striker::jolt_if_outweighed(Bodies& bodies, const Contact& contact) {
  constexpr double heavy_ratio = 4;
  const double give_a = bodies.inverse_mass(contact.a);
  const double give_b = bodies.inverse_mass(contact.b);
  if (give_b != 0 && std::max(give_a, give_b) > heavy_ratio * std::min(give_a, give_b)) {
    bodies.mark(give_a > give_b ? contact.a : contact.b, status::jolted);
    some_jolted_ = true;
  }
}

bool Striker::strike(Context& context, std::span<Contact> contacts, std::size_t index, double lag) {
  const Bodies& bodies = context.bodies;
  Contact& contact = contacts[index];
  Motion a = bodies.motion(contact.a);
  Motion b = bodies.motion(contact.b);
  if (lag != 0) {
    a = true_motion(context, contact.a, a, lag);
    b = true_motion(context, contact.b, b, lag);
  }
  const Closing closing = closing_of(contact, a, b);
  if (!(closing.speed > closing.noise)) {
    return false;
  }
  const double threshold = context.restitution_threshold(contact);
  const Surface surface = contact.surface;
  ImpactResult result;
  const bool jointed = is_jointed(context.scene, contact.a, contact.b);
  if (!jointed && is_head_on(bodies, contact)) {
    result = strike_head_on(context, contact, closing.speed, lag);
    if (context.body_ledger != nullptr) {
      dispute_work(context,
                   {contact.a, contact.b, contact.shift, result.impulse.normal * contact.normal}, a,
                   b, lag, result.normal_energy);
    }
  } else {
    const Face face = face_of(bodies, contacts, index);
    const double noise = 1e3 * closing.noise + 1e-9 * threshold;
    const double belt = belt_speed(context.scene, contact);
    Triple speed = face.rates(a, b);
    speed.tangent += belt;
    result = jointed
                 ? strike_jointed(context, mechanisms_, assembly_,
                                  {contact, face, speed, lag, noise, belt})
                 : solve_impact(free_mobility(bodies, contact, face), speed, face.span, surface);
    const Exchange exchange = face.exchange(contact, result.impulse);
    const double of_belt = book_belt(context, result.impulse.tangent, belt);
    if (!jointed) {
      apply_exchange(context, exchange);
    }
    if (!jointed && context.body_ledger != nullptr) {
      dispute_work(context, exchange, a, b, lag,
                   result.normal_energy + result.friction_energy - of_belt);
    }
    book_lag(context, exchange, lag);
    contact.impulse += exchange.impulse;
    const double spread = face.span - (contact.points[1].lever_a - contact.points[0].lever_a);
    if (result.approach > 0 && jointed) {
      context.tell({.exchange = exchange, .contact = &contact, .spread = spread});
      context.conclude(Occasion::impact, lag);
    } else if (result.approach > 0 && context.witness != nullptr) {
      context.witness->hear_alone(contact, exchange, spread, lag);
    }
  }
  if (!(result.approach > 0)) {
    return false;
  }
  if (surface.lossless()) {
    jolt_if_outweighed(context.bodies, contact);
  } else {
    context.books.book_energy(surface.restitution > 1 ? Account::input : Account::restitution,
                              result.normal_energy);
    context.books.book_energy(Account::friction, result.friction_energy);
  }
  // Under the threshold only a lossless pair bounces, and that is trembling and not an impact.
  if (closing.speed > threshold) {
    report_impact(context, contacts, index, result);
  }
  return true;
}

double impact_speed(const Context& context, const Contact& contact, double lag) {
  const Bodies& bodies = context.bodies;
  const Closing closing =
      closing_of(contact, true_motion(context, contact.a, bodies.motion(contact.a), lag),
                 true_motion(context, contact.b, bodies.motion(contact.b), lag));
  return closing.speed > std::max(closing.noise, context.restitution_threshold(contact))
             ? closing.speed
             : 0;
}

void report_stop(Context& context, std::span<const Contact> contacts, double speed,
                 std::span<const WarmStart> warm_starts) {
  const double load = load_of(warm_starts_of(warm_starts, contacts.front().key()));
  const auto push_of = [](const Contact& contact) { return dot(contact.impulse, contact.normal); };
  const Contact* strongest = &contacts.front();
  double impulse = 0;
  for (const Contact& contact : contacts) {
    impulse += push_of(contact);
    strongest = push_of(contact) > push_of(*strongest) ? &contact : strongest;
  }
  const double dt = context.scene.setup.def.dt;
  // What rounding leaves of an approach that has been stopped is no second impact.
  if (impulse <= 2 * dt * load || speed * dt <= touch_share * strongest->thickness) {
    return;
  }
  ++context.counters.impacts;
  if (context.bounces != nullptr) {
    context.bounces->push_back(
        {touch_of(*strongest, context.bodies.position(strongest->a)), impulse, speed});
  }
}

}  // namespace invar2d::detail
