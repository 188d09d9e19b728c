#pragma once

#include <cstdint>
#include <vector>

#include "solver/block_cholesky.hpp"
#include "solver/lemke.hpp"
#include "solver/rows.hpp"

namespace invar2d::detail {

/// Solves all rows together and to rounding, so that no ratio of masses matters.
///
/// It is the method of multipliers. From the impulses λ that it has, each round finds the change δ
/// of the motions that minimises ½ δᵀMδ plus a stiff penalty ρ on each row. With r the row's
/// residual, u + compliance·λ − target, that is the root of
///
///     M·δ = Jᵀ·(λ′ − λ),    λ′ = clamp(λ − ρ·(r + J·δ), low, high).
///
/// Once it is known which rows lie at a bound, this is linear, with the sparse matrix M + Jᵀ·ρ·J
/// over the others. That is definite even if rows are redundant, and they then share a load evenly.
/// Each round cuts the residuals by the ratio of an effective mass to ρ, and gives friction its new
/// bounds. In a wedge those may never settle, and are then found by pivoting.
class DirectSolver : public RowSystem {
 public:
  /// About 50 ms of factoring.
  static constexpr std::size_t usual_work = 3'000'000;

  /// After the links or the rows' Jacobians or compliances changed.
  void prepare(bool simd);
  /// Starts from the rows' impulses. Free motions, targets and bounds may change between calls.
  /// Once it has spent `most_work` on factoring, it falls back on iteration.
  void solve(Counters& counters, std::size_t most_work = usual_work);
  /// Zeroes the rows' impulses if they are a worse start than none, as those of a past blow are.
  void drop_harmful_impulses();
  /// What one factoring costs, in products of 3×3 blocks.
  [[nodiscard]] std::size_t work() const { return matrix_.work() + 2 * rows.size(); }

 private:
  using Vector = BlockCholesky::Vector;
  enum class Side : std::uint8_t { unknown, low, inside, high };

  struct Term {
    double inverse_mass = 0;
    double penalty = 0;
    double unit = 1;  ///< a length that makes a speed of its rate
    double residual = 0;
    double trial = 0;         ///< λ − ρ·(r + J·δ), for the solution of the present sides
    double so_far = 0;        ///< the same for the δ that the line search has reached
    double bound_change = 0;  ///< of friction, in the last round
    double excess = 0;        ///< of friction over its cone
    double kept = 0;          ///< its impulse, while pivoting tries another
    std::uint32_t edge = 0;
    Side side = Side::unknown;
    bool factored_inside = false;
    bool on_its_cone = false;  ///< friction that is at its last bound, or beyond the next
  };

  /// The worst violations, as speeds.
  struct Misfit {
    double rigid = 0;
    double friction = 0;  ///< of the rows that slide, whose bounds lag a round
    double scale = 0;     ///< of the speeds at stake
    double rounding = 0;

    [[nodiscard]] double worst() const { return std::max(rigid, friction); }
  };

  /// A row in the problem of coulomb_pivoting.cpp.
  struct BoundedRow {
    std::size_t row = 0;
    std::size_t unknown = 0;  ///< its first
    double weight = 0;        ///< of its residual: the root of its share of mass
    double scale = 0;         ///< the impulse for each unit of its unknown
  };

  void add_to_change(const Row& row, double impulse);
  void solve_change();
  [[nodiscard]] double gain_from_change(const Row& row) const;
  void bound_friction(int round, bool shrinks = false);
  Misfit measure();
  void factor(Counters& counters);
  void solve_sides(Counters& counters);
  [[nodiscard]] bool sides_hold(double tolerance) const;
  void switch_sides();
  bool search_line();
  [[nodiscard]] double slope_at(double share) const;
  bool improve(double tolerance, Counters& counters);
  void guess_stabilisers();
  void relax(Counters& counters);
  void end_within_cones(Counters& counters);
  template <class Held, class Meet>
  void meet_others(const Held& held, const Meet& meet);
  void meet_joints(Counters& counters);
  void give_up(std::size_t most_work, Counters& counters);
  std::size_t list_bounded_rows();
  bool can_afford_pivoting(std::size_t most_work);
  void add_response_to(const BoundedRow& source, double softening);
  void add_bound_of(std::size_t index);
  void pivot(std::size_t unknowns, double softening, Counters& counters);
  /// False, with the impulses as they were, unless it leaves far less than that misfit.
  bool mend_by_pivoting(const Misfit& misfit, std::size_t most_work, Counters& counters);

  BlockCholesky matrix_;
  std::vector<BlockCholesky::Edge> edges_;
  std::vector<Term> terms_;
  std::vector<Vector> masses_;
  std::vector<std::uint32_t> held_;  ///< the links that cannot turn
  std::vector<Vector> change_;       ///< δ, for the present sides
  std::vector<Vector> reached_;      ///< δ, as far as the line search has got
  std::vector<double> kinks_;
  std::vector<std::pair<double, double>> bounds_;
  std::vector<BoundedRow> bounded_;
  Lemke lemke_;
  std::size_t first_bounded_ = 0;  ///< no earlier row has its bounds from another
  std::size_t first_stabiliser_ = 0;
  std::size_t factors_left_ = 0;
  bool factored_ = false;
  bool simd_ = false;
};

}  // namespace invar2d::detail
