#include <algorithm>

#include "solver/direct_solver.hpp"

// Coulomb's law as one complementarity problem (Anitescu and Potra, 1997), which always has a
// solution that Lemke's pivoting finds. With r a row's residual, a row that only pushes has
//
//     λ ≥ 0  ⊥  r ≥ 0.
//
// One with a bound b on both sides has λ = β⁺ − β⁻, and a speed of slip σ:
//
//     β± ≥ 0  ⊥  σ ± r ≥ 0,        σ ≥ 0  ⊥  b − β⁺ − β⁻ ≥ 0.
//
// For friction, b = μ·λ of its contact. Rows without bounds are part of the bodies' response.

namespace invar2d::detail {
namespace {

/// n unknowns take about n³ products, of which this many cost as much as one of two blocks.
constexpr std::size_t products_per_work = 12;

bool is_two_sided(const Row& row) { return row.friction > 0 || row.high != no_bound; }

}  // namespace

/// Returns the number of unknowns.
std::size_t DirectSolver::list_bounded_rows() {
  bounded_.clear();
  std::size_t unknowns = 0;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Row& row = rows[k];
    if (row.low != -no_bound && (row.low < row.high || row.friction > 0)) {
      // The root of a ratio is the same in every unit of mass.
      const double weight = std::sqrt(terms_[0].inverse_mass / terms_[k].inverse_mass);
      bounded_.push_back({k, unknowns, weight, weight / terms_[0].inverse_mass});
      unknowns += is_two_sided(row) ? 3 : 1;
    }
  }
  return unknowns;
}

/// How each residual answers an impulse of that row, and what it would be without its present one.
void DirectSolver::add_response_to(const BoundedRow& source, double softening) {
  const Row& pushing = rows[source.row];
  change_.assign(links.size(), {});
  add_to_change(pushing, 1);
  solve_change();
  for (const BoundedRow& target : bounded_) {
    const Row& row = rows[target.row];
    const double own = target.row == source.row ? softening / terms_[source.row].penalty : 0;
    const double response = target.weight * (gain_from_change(row) + own);
    for (std::size_t i = 0; i < (is_two_sided(row) ? 2U : 1U); ++i) {
      const double signed_response = i == 0 ? response : -response;
      lemke_.q(target.unknown + i) -= signed_response * pushing.impulse;
      for (std::size_t j = 0; j < (is_two_sided(pushing) ? 2U : 1U); ++j) {
        lemke_.m(target.unknown + i, source.unknown + j) =
            (j == 0 ? signed_response : -signed_response) * source.scale;
      }
    }
  }
}

void DirectSolver::add_bound_of(std::size_t index) {
  const BoundedRow& own = bounded_[index];
  const Row& row = rows[own.row];
  const std::size_t slip = own.unknown + 2;
  for (const std::size_t side : {own.unknown, own.unknown + 1}) {
    lemke_.m(side, slip) = 1;
    lemke_.m(slip, side) = -1;
  }
  lemke_.q(slip) = row.friction > 0 ? 0 : row.high / own.scale;
  index -= row.after_points() - 1;
  for (std::size_t back = 0; row.friction > 0 && back < row.place; ++back) {
    if (const Row& point = rows[own.row - row.after_points() - back]; point.low == point.high) {
      lemke_.q(slip) += row.friction * point.impulse / own.scale;
    } else {
      const BoundedRow& normal = bounded_[--index];
      lemke_.m(slip, normal.unknown) = row.friction * normal.scale / own.scale;
    }
  }
}

/// From the residuals as they were measured.
void DirectSolver::pivot(std::size_t unknowns, double softening, Counters& counters) {
  for (std::size_t k = 0; k < rows.size(); ++k) {
    terms_[k].side = rows[k].low == -no_bound ? Side::inside : Side::unknown;
  }
  factor(counters);
  lemke_.reset(unknowns, simd_);
  for (std::size_t index = 0; index < bounded_.size(); ++index) {
    const BoundedRow& each = bounded_[index];
    const double residual = each.weight * terms_[each.row].residual;
    lemke_.q(each.unknown) += residual;
    if (is_two_sided(rows[each.row])) {
      lemke_.q(each.unknown + 1) -= residual;
      add_bound_of(index);
    }
    add_response_to(each, softening);
  }
  counters.solver_rows += bounded_.size() * rows.size();
  lemke_.solve(8 * unknowns);
  for (const BoundedRow& each : bounded_) {
    Row& row = rows[each.row];
    row.impulse = each.scale *
                  (lemke_.z(each.unknown) - (is_two_sided(row) ? lemke_.z(each.unknown + 1) : 0));
  }
  meet_joints(counters);
}

bool DirectSolver::can_afford_pivoting(std::size_t most_work) {
  const std::size_t unknowns = list_bounded_rows();
  return unknowns * unknowns <= products_per_work * most_work / (unknowns + 1);
}

bool DirectSolver::mend_by_pivoting(const Misfit& misfit, std::size_t most_work,
                                    Counters& counters) {
  if (!can_afford_pivoting(most_work)) {
    return false;
  }
  const std::size_t unknowns = list_bounded_rows();
  const auto reassess = [&] {
    apply_impulses();
    bound_friction(0);
    return measure();
  };
  for (std::size_t k = 0; k < rows.size(); ++k) {
    terms_[k].kept = rows[k].impulse;
  }
  // Redundant rows make tiny pivots, with which rounding can lead the path astray. Softer rows
  // make them larger.
  for (const double softening : {1e1, 1e3, 1e5}) {
    pivot(unknowns, softening, counters);
    if (reassess().worst() <
        std::min(0.5 * misfit.worst(), 1e-2 * std::max(misfit.scale, misfit.worst()))) {
      return true;
    }
    for (std::size_t k = 0; k < rows.size(); ++k) {
      rows[k].impulse = terms_[k].kept;
    }
    reassess();
  }
  return false;
}

}  // namespace invar2d::detail
