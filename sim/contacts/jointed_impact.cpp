#include "contacts/jointed_impact.hpp"

#include "joints/joint_stages.hpp"
#include "solver/row_books.hpp"

namespace invar2d::detail {
namespace {

/// The two ends of a contact, of which at least one is part of a mechanism. Its motors and
/// limits are either locked for the impact, or off.
class JointedEnds {
 public:
  JointedEnds(Context& context, const Mechanisms& mechanisms, Assembly& assembly,
              const JointedBlow& blow)
      : context_(context), mechanisms_(mechanisms), blow_(blow), solver_(assembly.solver) {
    assembly.start_with_holders(context, mechanisms, blow.contact);
    a_ = assembly.link(context.bodies, blow.contact.a);
    b_ = assembly.link(context.bodies, blow.contact.b);
    for (Row& row : solver_.rows) {
      if (row.role == RowRole::motor) {
        row.bound_by(no_bound);
      }
    }
    solver_.prepare(context.tasks.simd);
  }

  /// K, from the response to each unit impulse. Also takes out of `speed` the motion that the
  /// joints are about to stop anyway: by symmetry, that is each row's impulse times its rate.
  Mobility mobility(Triple& speed) {
    const auto respond = [&](const Triple& unit, double& rate) {
      push(blow_.face.exchange(blow_.contact, unit), [](const Link&) { return Motion{}; });
      for (const Row& row : solver_.rows) {
        if (row.role != RowRole::motor) {
          const Link& a = solver_.links[row.a];
          const Link& b = solver_.links[row.b];
          rate +=
              row.impulse * row.jacobian.rate(true_motion(context_, a.body, a.before, blow_.lag),
                                              true_motion(context_, b.body, b.before, blow_.lag));
        }
      }
      return blow_.face.rates(solver_.links[a_].motion, solver_.links[b_].motion);
    };
    const Triple normal = respond({1, 0, 0}, speed.normal);
    const Triple tangent = respond({0, 1, 0}, speed.tangent);
    const Triple turn = respond({0, 0, 1}, speed.turn);
    return {normal.normal, tangent.tangent, turn.turn, normal.tangent, normal.turn, tangent.turn};
  }

  void try_out(const Exchange& exchange) {
    push(exchange, [](const Link& link) { return link.before; });
  }

  /// After a try: lets go a motor that is too weak and a limit that pulls, and locks a limit that
  /// the blow would carry a link through. False if all is as it should be.
  bool revise_locks(bool may_lock) {
    bool revised = false;
    for (Row& row : solver_.rows) {
      const bool was_locked = row.high > 0;
      bool locked = was_locked;
      if (row.role == RowRole::motor) {
        locked =
            locked && std::abs(row.impulse) <= context_.joints[row.source].strength * context_.dt;
      } else if (row.role == RowRole::limit) {
        const double rate = solver_.rate(row);
        locked = locked ? row.impulse >= 0
                        : may_lock && rate < row.target - rounding_of(row) &&
                              row.error + 0.5 * context_.dt * rate < 0;
        if (locked && !was_locked) {
          note_unused_travel(row, rate);
        }
      }
      row.bound_by(locked ? no_bound : 0);
      revised = revised || locked != was_locked;
    }
    return revised;
  }

  /// Makes the last try real. Returns its work with that of the joints, but for the motors'.
  double commit(const Exchange& exchange) {
    const Link& a = solver_.links[a_];
    const Link& b = solver_.links[b_];
    book_exchange(context_, exchange, {a.before, a.motion}, {b.before, b.motion});
    const auto average = [&](const Link& link) {
      return true_motion(context_, link.body, mean(link.before, link.motion), blow_.lag);
    };
    const RowWork of_joints = commit_rows(context_, solver_, blow_.lag);
    for (const Row& row : solver_.rows) {
      context_.joints[row.source].jolted |= jolt::numerical;
    }
    return exchange.work(average(a), average(b)) + (of_joints.holds + of_joints.stops);
  }

 private:
  /// Of its rate. A link that a motor holds still must not seem to run into its limit.
  [[nodiscard]] double rounding_of(const Row& row) const {
    const Link& link = solver_.links[solver_.links[row.a].is_dynamic() ? row.a : row.b];
    return 1e-9 * std::abs(blow_.speed.normal) / (row.is_turn() ? link.radius : 1);
  }

  /// A lock holds a link where it is. If that leaves it well short of its limit, its mechanism
  /// needs substeps in which it can get there.
  void note_unused_travel(const Row& row, double rate) {
    constexpr double slight = 0.05;  // of a radian, or of the thickness
    const Joint& joint = context_.joints[row.source];
    if (row.error > slight * unit_of(context_, row)) {
      Mechanism& mechanism =
          *mechanisms_.of(context_.bodies.is_dynamic(joint.a) ? joint.a : joint.b);
      mechanism.limit_pace = std::max(mechanism.limit_pace, -rate / row.error);
    }
  }

  /// From the motions `start(link)`, whose rates the locked rows keep.
  template <class Start>
  void push(const Exchange& exchange, const Start& start) {
    for (Link& link : solver_.links) {
      link.motion = link.free = start(link);
    }
    for (Row& row : solver_.rows) {
      row.impulse = 0;
      row.target = solver_.rate(row);
    }
    Link& a = solver_.links[a_];
    Link& b = solver_.links[b_];
    a.free =
        pushed(a.free, -exchange.impulse, exchange.torque_a, a.inverse_mass, a.inverse_inertia);
    b.free = pushed(b.free, exchange.impulse, exchange.torque_b, b.inverse_mass, b.inverse_inertia);
    solver_.solve(context_.counters);
  }

  Context& context_;
  const Mechanisms& mechanisms_;
  const JointedBlow& blow_;
  DirectSolver& solver_;
  std::uint32_t a_ = 0;  ///< among the links
  std::uint32_t b_ = 0;
};

}  // namespace

ImpactResult strike_jointed(Context& context, const Mechanisms& mechanisms, Assembly& assembly,
                            const JointedBlow& blow) {
  // Locks can cycle. A limit that is left off is met by the next solve, so the later rounds only
  // let go.
  constexpr int locking_rounds = 5;
  constexpr int most_rounds = 12;
  const Face& face = blow.face;
  JointedEnds ends(context, mechanisms, assembly, blow);
  const Mobility loose = free_mobility(context.bodies, blow.contact, face);
  ImpactResult result;
  for (int round = 1;; ++round) {
    Triple allowed = blow.speed;
    Mobility k = ends.mobility(allowed);
    const bool yields = k.normal + face.span * face.span * k.turn > 1e-9 * loose.normal;
    // A mechanism may have no freedom at all in some direction. A trace of its links' own keeps the
    // law from dividing by zero there.
    constexpr double trace = 1e-12;
    k.normal += trace * loose.normal;
    k.tangent += trace * loose.tangent;
    k.turn += trace * loose.turn;
    result = solve_impact(k, allowed, face.span, blow.contact.surface);
    if (!(result.approach > blow.noise)) {
      return {};
    }
    ends.try_out(face.exchange(blow.contact, result.impulse));
    if (round == most_rounds || !ends.revise_locks(round <= locking_rounds)) {
      if (!yields) {
        return {};
      }
      break;
    }
  }
  const double work =
      ends.commit(face.exchange(blow.contact, result.impulse)) + result.impulse.tangent * blow.belt;
  context.books.book_energy(Account::integrator,
                            work - (result.normal_energy + result.friction_energy));
  return result;
}

}  // namespace invar2d::detail
