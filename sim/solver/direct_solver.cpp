#include "solver/direct_solver.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace invar2d::detail {
namespace {

/// ρ over the mass of the whole system, which no effective mass exceeds but by leverage. Two rounds
/// then reach rounding.
constexpr double penalty_per_mass = 1e8;
/// A motor that presses on a stop must be the one to give way, however strong it is.
constexpr double motor_penalty_per_mass = 1e5;
/// ρ over a row's lighter mass is the condition of the matrix, and this leaves six digits.
constexpr double most_condition = 1e10;

/// Friction's bounds converge linearly, if at all. After this many rounds pivoting finds them. If
/// it cannot, they only shrink, which ends any cycle within the cone.
constexpr int free_rounds = 12;
constexpr int most_multiplier_rounds = free_rounds + 8;

/// Switching every wrong row at once mostly ends in a few turns, but can cycle. A line search
/// cannot.
constexpr int bold_turns = 6;

constexpr std::uint32_t no_edge = ~std::uint32_t{0};

// A link that cannot turn has no lever, which leaves its third coordinate out of the solve.

BlockCholesky::Vector on_a(const Row& row, std::span<const Link> links) {
  const Jacobian& along = row.jacobian;
  return {-along.direction.x, -along.direction.y, links[row.a].turns() ? -along.lever_a : 0};
}
BlockCholesky::Vector on_b(const Row& row, std::span<const Link> links) {
  const Jacobian& along = row.jacobian;
  return {along.direction.x, along.direction.y, links[row.b].turns() ? along.lever_b : 0};
}
Motion as_motion(const BlockCholesky::Vector& values) {
  return {{values[0], values[1]}, values[2]};
}

double within_bounds(const Row& row, double impulse) {
  return std::min(std::max(impulse, row.low), row.high);
}

}  // namespace

void DirectSolver::prepare(bool simd) {
  simd_ = simd;
  masses_.resize(links.size());
  held_.clear();
  double mass = 0;
  double inertia = 0;
  const Link* first = nullptr;
  for (std::size_t k = 0; k < links.size(); ++k) {
    const Link& link = links[k];
    masses_[k] = {1, 1, 1};
    if (!link.turns()) {
      held_.push_back(static_cast<std::uint32_t>(k));
    }
    if (link.is_dynamic()) {
      masses_[k] = {
          1 / link.inverse_mass, 1 / link.inverse_mass,
          link.turns() ? 1 / link.inverse_inertia : link.radius * link.radius / link.inverse_mass};
      first = first != nullptr ? first : &link;
      const V2 arm = link.position - first->position;
      mass += masses_[k][0];
      inertia += masses_[k][2] + masses_[k][0] * (dot(arm, arm) + link.radius * link.radius);
    }
  }
  edges_.clear();
  first_bounded_ = first_stabiliser_ = rows.size();
  terms_.resize(rows.size());
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Row& row = rows[k];
    Term& term = terms_[k];
    prefetch_ahead(row);
    prefetch_ahead(term);
    const Link& a = links[row.a];
    const Link& b = links[row.b];
    term = {};
    if (row.role == RowRole::stabiliser) {
      first_stabiliser_ = std::min(first_stabiliser_, k);
    } else if (row.role >= RowRole::pull) {
      first_bounded_ = std::min(first_bounded_, k);
    }
    term.inverse_mass = inverse_mass(row);
    term.unit = row.is_turn() ? (a.is_dynamic() ? a : b).radius : 1;
    const double per_mass = row.role == RowRole::motor ? motor_penalty_per_mass : penalty_per_mass;
    const double softness = std::max(1 / (per_mass * (row.is_turn() ? inertia : mass)),
                                     term.inverse_mass / most_condition);
    term.penalty = 1 / std::max(softness, row.compliance);
    term.edge = no_edge;
    if (a.is_dynamic() && b.is_dynamic()) {
      if (edges_.empty() || edges_.back() != BlockCholesky::Edge{row.a, row.b}) {
        edges_.push_back({row.a, row.b});
      }
      term.edge = static_cast<std::uint32_t>(edges_.size() - 1);
    }
  }
  matrix_.analyse(links.size(), edges_);
  factored_ = false;
}

/// Also the second row of a target, which has what the first leaves of their circle.
void DirectSolver::bound_friction(int round, bool shrinks) {
  for (std::size_t k = first_bounded_; k < rows.size(); ++k) {
    Row& row = rows[k];
    if (row.role < RowRole::pull) {
      continue;
    }
    const bool is_across =
        row.role == RowRole::pull && row.place == 1 && rows[k - 1].high != no_bound;
    if (row.friction == 0 && !is_across) {
      continue;
    }
    const std::size_t last = k - row.after_points();
    const Row& before = rows[last];
    const double bound =
        is_across ? std::sqrt(std::max(
                        (before.high - before.impulse) * (before.high + before.impulse), 0.0))
                  : row.friction * (before.impulse + (row.place == 2 ? rows[last - 1].impulse : 0));
    if (row.high == 0) {
      terms_[k].side = Side::unknown;
    }
    // A bound that turns back goes only halfway, which ends a cycle of two.
    const double change = bound - row.high;
    const bool turns_back = round > 1 && (change < 0) != (terms_[k].bound_change < 0);
    terms_[k].bound_change = change;
    terms_[k].excess = std::abs(row.impulse) - bound;
    terms_[k].on_its_cone = std::abs(row.impulse) >= std::min(bound, row.high);
    row.bound_by(shrinks ? std::min(bound, row.high) : turns_back ? bound - 0.5 * change : bound);
  }
}

/// A row is met if one step of projected Gauss–Seidel would not change it.
DirectSolver::Misfit DirectSolver::measure() {
  Misfit misfit;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Row& row = rows[k];
    Term& term = terms_[k];
    prefetch_ahead(row);
    prefetch_ahead(term);
    const Link& a = links[row.a];
    const Link& b = links[row.b];
    term.residual = (rate(row) - row.target) + row.compliance * row.impulse;
    const double give = term.inverse_mass + row.compliance;
    const double wanted = row.impulse - term.residual / give;
    const Side side = wanted <= row.low    ? Side::low
                      : wanted >= row.high ? Side::high
                                           : Side::inside;
    const bool lost_its_bound =
        term.side == Side::high ? row.high == no_bound : row.low == -no_bound;
    if (term.side == Side::unknown || row.low == row.high || lost_its_bound) {
      term.side = side;
    }
    const double error =
        term.unit * (side == Side::inside
                         ? std::abs(term.residual)
                         : give * std::abs(within_bounds(row, wanted) - row.impulse));
    if (term.on_its_cone) {
      misfit.friction = std::max({misfit.friction, error, term.unit * give * term.excess});
    }
    // One that has stopped sliding must stick exactly, whatever its last bound.
    if (!term.on_its_cone || side == Side::inside) {
      misfit.rigid = std::max(misfit.rigid, error);
    }
    if (row.low < row.high) {
      // A pair that flies apart has nothing at stake, nor has a limit that is far away.
      // A target is so soft that it gets only a share of what it wants.
      const double wanting = (row.target - row.jacobian.rate(a.free, b.free)) *
                             (row.role == RowRole::pull ? term.inverse_mass / give : 1);
      misfit.scale =
          std::max(misfit.scale, term.unit * (row.low == 0 ? wanting : std::abs(wanting)));
      const double terms = terms_of(a.motion.velocity) + terms_of(b.motion.velocity) +
                           term.unit * (std::abs(row.impulse) * term.inverse_mass +
                                        std::abs(a.motion.spin * row.jacobian.lever_a) +
                                        std::abs(b.motion.spin * row.jacobian.lever_b));
      misfit.rounding = std::max(misfit.rounding, 0x1p-51 * terms);
    }
  }
  return misfit;
}

void DirectSolver::factor(Counters& counters) {
  matrix_.reset(masses_);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Row& row = rows[k];
    Term& term = terms_[k];
    term.factored_inside = term.side == Side::inside;
    if (!term.factored_inside) {
      continue;
    }
    if (links[row.a].is_dynamic()) {
      matrix_.add_to_node(row.a, on_a(row, links), term.penalty);
    }
    if (links[row.b].is_dynamic()) {
      matrix_.add_to_node(row.b, on_b(row, links), term.penalty);
    }
    if (term.edge != no_edge) {
      matrix_.add_to_edge(term.edge, on_a(row, links), on_b(row, links), term.penalty);
    }
  }
  matrix_.factor(simd_);
  factored_ = true;
  factors_left_ -= factors_left_ > 0 ? 1 : 0;
  counters.solver_rows += rows.size();
}

void DirectSolver::add_to_change(const Row& row, double impulse) {
  const Jacobian& along = row.jacobian;
  const V2 push = impulse * along.direction;
  Vector& a = change_[row.a];
  a = {a[0] - push.x, a[1] - push.y, a[2] - impulse * along.lever_a};
  Vector& b = change_[row.b];
  b = {b[0] + push.x, b[1] + push.y, b[2] + impulse * along.lever_b};
}

/// Turns the impulses in `change_` into motions. What cannot move or turn takes none.
void DirectSolver::solve_change() {
  for (const std::uint32_t link : held_) {
    Vector& own = change_[link];
    own = links[link].is_dynamic() ? Vector{own[0], own[1], 0} : Vector{};
  }
  matrix_.solve(change_);
}

double DirectSolver::gain_from_change(const Row& row) const {
  return row.jacobian.rate(as_motion(change_[row.a]), as_motion(change_[row.b]));
}

/// Finds δ, supposing that each row is on its side.
void DirectSolver::solve_sides(Counters& counters) {
  change_.assign(links.size(), {});
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Row& row = rows[k];
    const Term& term = terms_[k];
    const bool inside = term.side == Side::inside;
    factored_ = factored_ && term.factored_inside == inside;
    const double push = inside ? -term.penalty * term.residual
                               : (term.side == Side::low ? row.low : row.high) - row.impulse;
    add_to_change(row, push);
  }
  if (!factored_) {
    factor(counters);
  }
  solve_change();
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Row& row = rows[k];
    Term& term = terms_[k];
    term.trial = row.impulse - term.penalty * (term.residual + gain_from_change(row));
  }
  counters.solver_rows += rows.size();
}

bool DirectSolver::sides_hold(double tolerance) const {
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Row& row = rows[k];
    const Term& term = terms_[k];
    const double error =
        term.side == Side::inside
            ? std::abs(term.trial - within_bounds(row, term.trial)) * term.inverse_mass
            : (term.side == Side::low ? term.trial - row.low : row.high - term.trial) /
                  term.penalty;
    if (row.low < row.high && term.unit * error > tolerance) {
      return false;
    }
  }
  return true;
}

/// A row never goes from one bound straight to the other, which is how friction would cycle.
void DirectSolver::switch_sides() {
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Row& row = rows[k];
    Term& term = terms_[k];
    if (term.side == Side::inside) {
      term.side = term.trial < row.low ? Side::low : term.trial > row.high ? Side::high : term.side;
    } else if (row.low < row.high &&
               (term.side == Side::low ? term.trial > row.low : term.trial < row.high)) {
      term.side = Side::inside;
    }
  }
}

/// Of the cost, that share of the way from `reached_` to `change_`. It rises piecewise linearly.
double DirectSolver::slope_at(double share) const {
  double slope = 0;
  for (std::size_t link = 0; link < links.size(); ++link) {
    for (std::size_t k = 0; k < 3; ++k) {
      const double way = change_[link][k] - reached_[link][k];
      slope += masses_[link][k] * (reached_[link][k] + share * way) * way;
    }
  }
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Term& term = terms_[k];
    const double way = term.trial - term.so_far;
    slope +=
        (within_bounds(rows[k], term.so_far + share * way) - rows[k].impulse) * way / term.penalty;
  }
  return slope;
}

/// Goes to the least cost on the way to `change_`, and takes the sides there. False if they are
/// the same as before, which only rounding can cause.
bool DirectSolver::search_line() {
  kinks_.assign({0, 1});
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Term& term = terms_[k];
    for (const double bound : {rows[k].low, rows[k].high}) {
      if ((term.so_far < bound) != (term.trial < bound) && rows[k].low < rows[k].high) {
        const double share = (bound - term.so_far) / (term.trial - term.so_far);
        kinks_.push_back(share > 0 ? std::min(share, 1.0) : 0);
      }
    }
  }
  std::sort(kinks_.begin(), kinks_.end());
  std::size_t falling = 0;
  std::size_t rising = kinks_.size() - 1;
  while (rising - falling > 1) {
    const std::size_t middle = (falling + rising) / 2;
    (slope_at(kinks_[middle]) < 0 ? falling : rising) = middle;
  }
  const double from = kinks_[falling];
  const double to = kinks_[rising];
  const double first = slope_at(from);
  const double last = slope_at(to);
  const double share = !(first < 0) ? from
                       : last > 0   ? from + (to - from) * first / (first - last)
                                    : to;

  bool switched = false;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    Term& term = terms_[k];
    const double there = term.so_far + 0.5 * (from + to) * (term.trial - term.so_far);
    const Side side = there <= rows[k].low    ? Side::low
                      : there >= rows[k].high ? Side::high
                                              : Side::inside;
    switched = switched || (side != term.side && rows[k].low < rows[k].high);
    term.side = side;
    term.so_far += share * (term.trial - term.so_far);
  }
  for (std::size_t link = 0; link < links.size(); ++link) {
    for (std::size_t k = 0; k < 3; ++k) {
      reached_[link][k] += share * (change_[link][k] - reached_[link][k]);
    }
  }
  return switched;
}

/// One round. False, with the impulses as they were, if the sides could not be found.
bool DirectSolver::improve(double tolerance, Counters& counters) {
  int stalls = 0;
  for (int turn = 0;; ++turn) {
    solve_sides(counters);
    if (sides_hold(tolerance) || (stalls > 0 && sides_hold(1e3 * tolerance))) {
      break;
    }
    if (factors_left_ == 0 || stalls > 2 || turn > 200) {
      return false;
    }
    if (turn < bold_turns) {
      switch_sides();
      continue;
    }
    if (turn == bold_turns) {
      reached_.assign(links.size(), {});
      for (std::size_t k = 0; k < rows.size(); ++k) {
        terms_[k].so_far = rows[k].impulse - terms_[k].penalty * terms_[k].residual;
      }
    }
    if (!search_line() && turn > bold_turns) {
      ++stalls;
      switch_sides();
    }
  }
  for (std::size_t k = 0; k < rows.size(); ++k) {
    Row& row = rows[k];
    const Term& term = terms_[k];
    row.impulse = term.side == Side::inside ? within_bounds(row, term.trial)
                  : term.side == Side::low  ? row.low
                                            : row.high;
  }
  return true;
}

/// The fallback: projected Gauss–Seidel, which cannot fail but is slow to carry a load.
void DirectSolver::relax(Counters& counters) {
  constexpr std::size_t iterations = 100;
  for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
    bound_friction(0);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      Row& row = rows[k];
      const double residual = (rate(row) - row.target) + row.compliance * row.impulse;
      const double impulse =
          within_bounds(row, row.impulse - residual / (terms_[k].inverse_mass + row.compliance));
      push(row, impulse - row.impulse);
      row.impulse = impulse;
    }
  }
  counters.solver_rows += iterations * rows.size();
  end_within_cones(counters);
}

/// For a solve that has not settled, in which the bounds of friction are a round behind.
void DirectSolver::end_within_cones(Counters& counters) {
  bound_friction(0);
  for (Row& row : rows) {
    row.impulse = within_bounds(row, row.impulse);
  }
  meet_joints(counters);
}

/// With the impulses of the rows that are `held` as they are.
template <class Held, class Meet>
void DirectSolver::meet_others(const Held& held, const Meet& meet) {
  apply_impulses();
  bounds_.clear();
  for (Row& row : rows) {
    bounds_.emplace_back(row.low, row.high);
    if (held(row)) {
      row.low = row.high = row.impulse;
    }
  }
  meet();
  for (std::size_t k = 0; k < rows.size(); ++k) {
    std::tie(rows[k].low, rows[k].high) = bounds_[k];
    terms_[k].side = Side::unknown;
  }
  apply_impulses();
}

/// So that no joint opens. Without the contacts, its motors and limits can mostly be met too.
void DirectSolver::meet_joints(Counters& counters) {
  bool are_met = false;
  const auto is_bounded_joint = [](const Row& row) {
    return !row.of_contact() && row.low != -no_bound;
  };
  if (std::ranges::any_of(rows, is_bounded_joint)) {
    meet_others([](const Row& row) { return row.of_contact(); },
                [&] {
                  factors_left_ = 40;
                  are_met = true;
                  for (int round = 0; are_met && round < 2; ++round) {
                    apply_impulses();
                    const Misfit misfit = measure();
                    are_met = improve(1e-5 * misfit.worst() + misfit.rounding, counters);
                  }
                });
  }
  if (are_met) {
    return;
  }
  meet_others([](const Row& row) { return row.low != -no_bound; },
              [&] {
                measure();
                solve_sides(counters);
                for (std::size_t k = 0; k < rows.size(); ++k) {
                  rows[k].impulse = within_bounds(rows[k], terms_[k].trial);
                }
              });
}

/// The solution minimises ½·Δv·M·Δv + Σ λ·(u_free − target + ½·compliance·λ), which is 0 for λ = 0.
void DirectSolver::drop_harmful_impulses() {
  apply_impulses();
  double cost = 0;
  for (const Row& row : rows) {
    const double free_rate = row.jacobian.rate(links[row.a].free, links[row.b].free);
    cost +=
        row.impulse * (0.5 * (free_rate + rate(row) + row.compliance * row.impulse) - row.target);
  }
  for (std::size_t k = 0; cost > 0 && k < rows.size(); ++k) {
    rows[k].impulse = 0;
  }
}

/// They keep no impulse from step to step, so each takes what it would by itself.
void DirectSolver::guess_stabilisers() {
  for (std::size_t k = first_stabiliser_; k < rows.size(); ++k) {
    if (Row& row = rows[k]; row.role == RowRole::stabiliser && row.impulse == 0) {
      row.impulse = (row.target - rate(row)) / (terms_[k].inverse_mass + row.compliance);
      push(row, row.impulse);
    }
  }
}

/// Friction that is still far from its law is worth a pivoting that would else cost too much.
void DirectSolver::give_up(std::size_t most_work, Counters& counters) {
  constexpr std::size_t patience = 8;
  bound_friction(0);
  const Misfit misfit = measure();
  if (!(misfit.friction > 0.01 * misfit.scale) || can_afford_pivoting(most_work) ||
      !mend_by_pivoting(misfit, patience * most_work, counters)) {
    end_within_cones(counters);
  }
}

void DirectSolver::solve(Counters& counters, std::size_t most_work) {
  factors_left_ = std::clamp<std::size_t>(most_work / (work() + 1), 6, 400);
  double earlier = no_bound;
  bool shrinks = false;
  for (int round = 0;; ++round) {
    apply_impulses();
    if (round == 0 && slight_speed > 0) {
      guess_stabilisers();
    }
    counters.solver_rows += rows.size();
    if (round == most_multiplier_rounds) {
      give_up(most_work, counters);
      return;
    }
    bound_friction(round, shrinks);
    const Misfit misfit = measure();
    const bool settled = !(misfit.friction > 1e-6 * misfit.scale + misfit.rounding);
    // Rows that contradict each other, as in a crush, keep their residuals.
    const bool met =
        !(misfit.rigid > 0x1p-50 * misfit.scale + misfit.rounding) || misfit.rigid > 0.25 * earlier;
    if (settled && (met || misfit.rigid < slight_speed)) {
      return;
    }
    const double worst = misfit.worst();
    if (!settled && round >= free_rounds && !std::exchange(shrinks, true) &&
        mend_by_pivoting(misfit, most_work, counters)) {
      return;
    }
    earlier = round > 0 ? misfit.rigid : no_bound;
    if (!improve(1e-5 * worst + misfit.rounding, counters)) {
      if (worst > 1e-6 * misfit.scale && !mend_by_pivoting(misfit, most_work, counters)) {
        relax(counters);
      }
      return;
    }
  }
}

}  // namespace invar2d::detail
