#include "dynamics/strike.hpp"

#include <array>

#include "dynamics/impact_law.hpp"

namespace invar2d::detail {
namespace {

/// The stretch over which a body meets a flat surface, in the coordinates of the impact law.
struct Face {
  std::array<Axle, 3> axles;  ///< normal, tangent, turn
  double span = 0;

  [[nodiscard]] Triple rates(const Motion& a, const Motion& b) const {
    return {axles[0].rate(a, b), axles[1].rate(a, b), axles[2].rate(a, b)};
  }
  [[nodiscard]] Exchange exchange(const Contact& contact, const Triple& impulse) const {
    Exchange result{contact.a, contact.b, contact.shift};
    result.add(axles[0], impulse.normal);
    result.add(axles[1], impulse.tangent);
    result.add(axles[2], impulse.turn);
    return result;
  }
};

/// Two legs of one body, or one box on two tiles, must not be two impacts: it would start to spin.
Face face_of(const Bodies& bodies, std::span<const Contact> contacts, std::size_t index) {
  const Contact& contact = contacts[index];
  const ContactPoint& first = contact.points[0];
  double low = first.lever_a;
  double high = contact.points[1].lever_a;
  const auto join = [&](const Contact& other) {
    const bool same_partner = other.b == contact.b ? other.shift == contact.shift
                                                   : !bodies.has(other.b, flag::moves) &&
                                                         !bodies.has(contact.b, flag::moves);
    if (same_partner && !other.sensor && other.surface == contact.surface &&
        dot(other.normal, contact.normal) > 1 - 1e-14) {
      low = std::min(low, other.points[0].lever_a);
      high = std::max(high, other.points[1].lever_a);
    }
  };
  if (bodies.has(contact.a, flag::polygon)) {
    for (std::size_t k = index; k > 0 && contacts[k - 1].a == contact.a; --k) {
      join(contacts[k - 1]);
    }
    for (std::size_t k = index + 1; k < contacts.size() && contacts[k].a == contact.a; ++k) {
      join(contacts[k]);
    }
  }
  const ContactPoint& second = contact.points[1];
  return {{{{contact.normal, low, first.lever_b + (low - first.lever_a)},
            {perp(contact.normal), 0.5 * (first.reach_a + second.reach_a),
             0.5 * (first.reach_b + second.reach_b)},
            {{}, 1, 1}}},
          high - low};
}

Mobility free_mobility(const Bodies& bodies, const Contact& contact, const Face& face) {
  const double linear = bodies.inverse_mass(contact.a) + bodies.inverse_mass(contact.b);
  const double turn_a = bodies.inverse_inertia(contact.a);
  const double turn_b = bodies.inverse_inertia(contact.b);
  const auto turning = [&](std::size_t p, std::size_t q) {
    return turn_a * face.axles[p].lever_a * face.axles[q].lever_a +
           turn_b * face.axles[p].lever_b * face.axles[q].lever_b;
  };
  return {linear + turning(0, 0), linear + turning(1, 1), turning(2, 2),
          turning(0, 1),          turning(0, 2),          turning(1, 2)};
}

/// The two ends of a contact, of which at least one is part of a mechanism.
class JointedEnds {
 public:
  JointedEnds(Context& context, Mechanisms& mechanisms, const Contact& contact)
      : context_(context),
        contact_(contact),
        loose_{link_of(context.bodies, contact.a), link_of(context.bodies, contact.b)} {
    for (std::size_t end = 0; end < 2; ++end) {
      Mechanism* mechanism = mechanisms.of(loose_[end].body);
      ends_[end] = mechanism != nullptr ? &mechanism->link(loose_[end].body) : &loose_[end];
      if (mechanism != nullptr && (count_ == 0 || mechanisms_[0] != mechanism)) {
        mechanism->load(context);
        mechanisms_[count_++] = mechanism;
      }
    }
  }

  /// K, from the response to each unit impulse. Also takes out of `speed` the motion that the
  /// joints are about to stop anyway: by symmetry, that is each row's impulse times its rate.
  Mobility mobility(const Face& face, double gravity_time, Triple& speed) {
    const auto respond = [&](const Triple& unit, double& rate) {
      restart([](const Link&) { return Motion{}; });
      push(face.exchange(contact_, unit));
      for (const Mechanism* mechanism : mechanisms()) {
        const auto before = [&](std::uint32_t link) {
          const Link& each = mechanism->links[link];
          return true_motion(context_, each.body, each.before, gravity_time);
        };
        for (const Mechanism::Row& row : mechanism->rows) {
          rate += row.impulse * row.axle.rate(before(row.a), before(row.b));
        }
      }
      return face.rates(ends_[0]->motion, ends_[1]->motion);
    };
    const Triple normal = respond({1, 0, 0}, speed.normal);
    const Triple tangent = respond({0, 1, 0}, speed.tangent);
    const Triple turn = respond({0, 0, 1}, speed.turn);
    return {normal.normal, tangent.tangent, turn.turn, normal.tangent, normal.turn, tangent.turn};
  }

  /// Returns the work of the exchange and of the joints' answer to it.
  double apply(const Exchange& exchange, double gravity_time) {
    restart([](const Link& link) { return link.before; });
    push(exchange);
    const Link& a = *ends_[0];
    const Link& b = *ends_[1];
    book_exchange(context_, exchange, {a.before, a.motion}, {b.before, b.motion});
    const auto average = [&](const Link& link) {
      return true_motion(context_, link.body, mean(link.before, link.motion), gravity_time);
    };
    double work = exchange.work(average(a), average(b));
    for (const Link* end : ends_) {
      if (context_.bodies.is_dynamic(end->body)) {
        context_.bodies.set_motion(end->body, end->motion);
      }
    }
    for (const Mechanism* mechanism : mechanisms()) {
      mechanism->store(context_);
      for (const Mechanism::Row& row : mechanism->rows) {
        work += mechanism->work(context_, row, gravity_time);
        context_.joints[row.joint].jolted |= jolt::sudden;
      }
    }
    return work;
  }

 private:
  std::span<Mechanism*> mechanisms() { return std::span(mechanisms_).first(count_); }

  template <class Start>
  void restart(const Start& start) {
    for (Link& link : loose_) {
      link.motion = start(link);
    }
    for (Mechanism* mechanism : mechanisms()) {
      for (Link& link : mechanism->links) {
        link.motion = start(link);
      }
      for (Mechanism::Row& row : mechanism->rows) {
        row.impulse = 0;
        row.target = mechanism->rate(row);
      }
    }
  }

  void push(const Exchange& exchange) {
    Link& a = *ends_[0];
    Link& b = *ends_[1];
    a.motion =
        pushed(a.motion, -exchange.impulse, exchange.torque_a, a.inverse_mass, a.inverse_inertia);
    b.motion =
        pushed(b.motion, exchange.impulse, exchange.torque_b, b.inverse_mass, b.inverse_inertia);
    for (Mechanism* mechanism : mechanisms()) {
      mechanism->solve();
    }
  }

  Context& context_;
  const Contact& contact_;
  std::array<Link, 2> loose_;
  std::array<Link*, 2> ends_{};
  std::array<Mechanism*, 2> mechanisms_{};
  std::size_t count_ = 0;
};

ImpactResult strike_jointed(Context& context, Mechanisms& mechanisms, const Contact& contact,
                            const Face& face, Triple speed, double gravity_time, Surface surface,
                            double noise) {
  JointedEnds ends(context, mechanisms, contact);
  const Mobility loose = free_mobility(context.bodies, contact, face);
  Mobility k = ends.mobility(face, gravity_time, speed);
  // A mechanism may have no freedom at all in some direction. A trace of its links' own keeps the
  // law from dividing by zero there.
  constexpr double trace = 1e-12;
  k.normal += trace * loose.normal;
  k.tangent += trace * loose.tangent;
  k.turn += trace * loose.turn;
  const ImpactResult result = solve_impact(k, speed, face.span, surface);
  if (!(result.approach > noise)) {
    return {};
  }
  const double work = ends.apply(face.exchange(contact, result.impulse), gravity_time);
  context.books.book_energy(Account::integrator,
                            work - (result.normal_energy + result.friction_energy));
  return result;
}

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
