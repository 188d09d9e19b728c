#include <algorithm>

#include "contacts/strike.hpp"
#include "joints/joint_stages.hpp"
#include "solver/row_books.hpp"

// Impacts at one instant between the same two sides, by Poisson's law. The compression stops all
// their approaches together. The expansion then gives each contact e times its normal impulse, with
// friction solved anew. Without friction that is v⁺ = v⁻ + (1 + e)·Δv, as for a lone impact.

namespace invar2d::detail {
namespace {

/// The two phases, worked out on the true motions that the joints allow.
class PoissonImpact {
 public:
  /// The solver has its rows, of which only those that hold are on.
  PoissonImpact(Context& context, std::span<const Contact> contacts, DirectSolver& solver,
                double lag, std::vector<double>& scratch)
      : context_(context), contacts_(contacts), solver_(solver), impulses_(scratch) {
    impulses_.assign(solver.rows.size(), 0);
    for (Link& link : solver.links) {
      link.free = true_motion(context, link.body, link.before, lag);
    }
    for (Row& row : solver.rows) {
      row.target = 0;
    }
    solver.prepare(context.tasks.simd);
    solver.solve(context.counters);
  }

  /// False if the contacts have no approach, or cannot be stopped.
  bool compress() {
    const double approach = fastest_approach();
    for (Row& row : solver_.rows) {
      row.high = row.role == RowRole::contact ? no_bound : row.high;
      row.friction = row.role == RowRole::friction ? contacts_[row.source].surface.friction : 0;
    }
    solve_phase();
    return approach > 0 && fastest_approach() < 1e-4 * approach;
  }

  /// False if friction or unequal restitutions have made it give back more than it took, which
  /// Poisson's law can.
  bool expand(bool bumper) {
    const double taken = -(normal_energy + friction_energy);
    for (Row& row : solver_.rows) {
      if (row.role == RowRole::contact) {
        row.low = row.high = contacts_[row.source].surface.restitution * row.impulse;
      }
    }
    solve_phase();
    return bumper || normal_energy + friction_energy <= 1e-9 * taken;
  }

  /// Leaves the solver with the impulses of both phases, on the motions that the bodies have.
  void finish() {
    for (Link& link : solver_.links) {
      link.free = link.before;
    }
    for (std::size_t k = 0; k < impulses_.size(); ++k) {
      solver_.rows[k].impulse = impulses_[k];
    }
    solver_.apply_impulses();
  }

  double normal_energy = 0;
  double friction_energy = 0;
  double limit_energy = 0;

 private:
  [[nodiscard]] double fastest_approach() const {
    double approach = 0;
    for (const Row& row : solver_.rows) {
      approach = std::max(approach, row.role == RowRole::contact ? -solver_.rate(row) : 0);
    }
    return approach;
  }

  /// Joints keep their rates. A motor has half of a substep's strength for each phase.
  void solve_phase() {
    for (Link& link : solver_.links) {
      link.free = link.motion;
    }
    for (Row& row : solver_.rows) {
      row.impulse = row.role == RowRole::contact ? row.low : 0;
      row.target = row.of_contact() ? 0 - row.belt : solver_.rate(row);
    }
    brace_joints(context_, 0.5, solver_);
    solver_.solve(context_.counters);
    for (std::size_t k = 0; k < impulses_.size(); ++k) {
      const Row& row = solver_.rows[k];
      const double work = solver_.work_of(row);
      normal_energy += row.role == RowRole::contact ? work : 0;
      friction_energy += row.role == RowRole::friction ? work : 0;
      limit_energy += row.role == RowRole::limit ? work : 0;
      impulses_[k] += row.impulse;
    }
  }

  Context& context_;
  std::span<const Contact> contacts_;
  DirectSolver& solver_;
  std::vector<double>& impulses_;  ///< of both phases
};

}  // namespace

std::uint64_t Striker::sides_of(const Context& context, std::uint64_t key) const {
  const auto side = [&](std::uint32_t body) {
    const Mechanism* mechanism = holder_of(context, mechanisms_, body);
    return mechanism != nullptr              ? mechanism->bodies().front()
           : context.bodies.is_dynamic(body) ? body
                                             : walls_slot;
  };
  const std::uint32_t a = side(first_of(key));
  const std::uint32_t b = side(second_of(key));
  return pair_key(std::min(a, b), std::max(a, b));
}

bool Striker::strike_together(Context& context, std::span<Contact> contacts, double lag) {
  const Contact& first = contacts.front();
  const auto is_like_first = [&](const Contact& contact) {
    return contact.a == first.a && (contact.b == first.b || !context.bodies.is_dynamic(contact.b));
  };
  const auto is_bumper = [](const Contact& contact) { return contact.surface.restitution > 1; };
  const bool bumper = is_bumper(first);
  if (std::ranges::all_of(contacts, is_like_first) ||
      std::ranges::any_of(contacts,
                          [&](const Contact& each) { return is_bumper(each) != bumper; })) {
    return false;
  }
  DirectSolver& solver = assembly_.solver;
  assembly_.start_with_holders(context, mechanisms_, first);
  speeds_.clear();
  for (std::uint32_t index = 0; index < contacts.size(); ++index) {
    speeds_.push_back(impact_speed(context, contacts[index], lag));
    for (Row& row : assembly_.add_contact(context.scene, contacts[index], index, context.dt)) {
      row.high = row.friction = 0;
    }
  }
  PoissonImpact impact(context, contacts, solver, lag, impulses_);
  if (!impact.compress() || !impact.expand(bumper)) {
    return false;
  }
  impact.finish();
  const RowWork work = commit_rows(context, solver, lag, contacts);
  context.conclude(Occasion::impacts, lag);
  // A limit is inelastic, and its loss may show in the work of the contacts.
  const auto is_stop = [](const Row& row) { return row.role == RowRole::limit && row.impulse > 0; };
  const bool lossless =
      std::ranges::none_of(solver.rows, is_stop) &&
      std::ranges::all_of(contacts, [](const Contact& each) { return each.surface.lossless(); });
  const double by_material = lossless ? 0 : impact.normal_energy + impact.friction_energy;
  if (bumper) {
    context.books.book_energy(Account::input, impact.normal_energy);
    book_contact_work(context, impact.limit_energy, impact.friction_energy);
  } else {
    book_contact_work(context, by_material - impact.friction_energy + impact.limit_energy,
                      impact.friction_energy);
  }
  context.books.book_energy(Account::integrator, (work.holds + work.stops + work.friction) -
                                                     (by_material + impact.limit_energy));
  for (const Row& row : solver.rows) {
    if (!row.of_contact()) {
      context.joints[row.source].jolted |= jolt::numerical;
    }
  }
  for_each_stop(contacts, speeds_, [&](std::span<const Contact> pair, double speed) {
    report_stop(context, pair, speed, {});
  });
  return true;
}

}  // namespace invar2d::detail
