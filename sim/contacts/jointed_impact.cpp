#include "contacts/jointed_impact.hpp"

namespace invar2d::detail {
namespace {

/// The two ends of a contact, of which at least one is part of a mechanism. Its motors and
/// limits are either locked for the impact, or off.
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
        for (Mechanism::Row& row : mechanism->rows) {
          if (row.role == RowRole::motor) {
            mechanism->set_bound(row, Mechanism::unbounded);
          }
        }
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
          rate += row.role != RowRole::motor
                      ? row.impulse * row.axle.rate(before(row.a), before(row.b))
                      : 0;
        }
      }
      return face.rates(ends_[0]->motion, ends_[1]->motion);
    };
    const Triple normal = respond({1, 0, 0}, speed.normal);
    const Triple tangent = respond({0, 1, 0}, speed.tangent);
    const Triple turn = respond({0, 0, 1}, speed.turn);
    return {normal.normal, tangent.tangent, turn.turn, normal.tangent, normal.turn, tangent.turn};
  }

  void try_out(const Exchange& exchange) {
    restart([](const Link& link) { return link.before; });
    push(exchange);
  }

  /// After a try: lets go a motor that is too weak and a limit that pulls, and locks a limit that
  /// the blow would carry a link through. False if all is as it should be.
  bool revise_locks() {
    bool revised = false;
    for (Mechanism* mechanism : mechanisms()) {
      for (Mechanism::Row& row : mechanism->rows) {
        bool locked = row.free;
        if (row.role == RowRole::motor) {
          locked = locked &&
                   std::abs(row.impulse) <= context_.joints[row.joint].max_torque * context_.dt;
        } else if (row.role == RowRole::limit) {
          const double rate = mechanism->rate(row);
          locked = locked ? row.impulse >= 0
                          : rate < row.target && row.error + 0.5 * context_.dt * rate < 0;
        }
        if (locked != row.free) {
          mechanism->set_bound(row, locked ? Mechanism::unbounded : 0);
          revised = true;
        }
      }
    }
    return revised;
  }

  /// Makes the last try real. Returns its work with that of the joints, but for the motors'.
  double commit(const Exchange& exchange, double gravity_time) {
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
        const double own = mechanism->work(context_, row, gravity_time);
        if (row.role == RowRole::motor) {
          context_.books.book_energy(Account::input, own);
        } else {
          work += own;
        }
        context_.joints[row.joint].jolted |= jolt::numerical;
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

}  // namespace

ImpactResult strike_jointed(Context& context, Mechanisms& mechanisms, const Contact& contact,
                            const Face& face, const Triple& speed, double gravity_time,
                            Surface surface, double noise) {
  constexpr int most_rounds = 6;
  JointedEnds ends(context, mechanisms, contact);
  const Mobility loose = free_mobility(context.bodies, contact, face);
  ImpactResult result;
  for (int round = 1;; ++round) {
    Triple allowed = speed;
    Mobility k = ends.mobility(face, gravity_time, allowed);
    const bool yields = k.normal + face.span * face.span * k.turn > 1e-9 * loose.normal;
    // A mechanism may have no freedom at all in some direction. A trace of its links' own keeps the
    // law from dividing by zero there.
    constexpr double trace = 1e-12;
    k.normal += trace * loose.normal;
    k.tangent += trace * loose.tangent;
    k.turn += trace * loose.turn;
    result = solve_impact(k, allowed, face.span, surface);
    if (!(result.approach > noise)) {
      return {};
    }
    ends.try_out(face.exchange(contact, result.impulse));
    if (round == most_rounds || !ends.revise_locks()) {
      if (!yields) {
        return {};
      }
      break;
    }
  }
  const double work = ends.commit(face.exchange(contact, result.impulse), gravity_time);
  context.books.book_energy(Account::integrator,
                            work - (result.normal_energy + result.friction_energy));
  return result;
}

}  // namespace invar2d::detail
