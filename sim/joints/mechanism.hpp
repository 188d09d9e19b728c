#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "solver/direct_solver.hpp"

namespace invar2d::detail {

/// Dynamic bodies that joints connect, with what they are anchored to. It lasts until one of them
/// gains or loses a joint, and so does the analysis of its matrix.
class Mechanism {
 public:
  /// Its joints, oldest first.
  Mechanism(const Bodies& all_bodies, const std::vector<Joint>& all_joints,
            std::span<const std::uint32_t> joints);

  /// Its dynamic bodies, oldest first.
  [[nodiscard]] std::span<const std::uint32_t> bodies() const {
    return std::span(slots_).first(dynamic_count_);
  }
  /// The bodies that it is anchored to. The world is always the first.
  [[nodiscard]] std::span<const std::uint32_t> anchors() const {
    return std::span(slots_).subspan(dynamic_count_);
  }
  [[nodiscard]] const std::vector<std::uint32_t>& joints() const { return joints_; }
  [[nodiscard]] const std::vector<std::uint32_t>& springs() const { return springs_; }
  [[nodiscard]] bool is_rigid() const { return rigid_joints_ > 0; }
  [[nodiscard]] std::size_t rigid_joints() const { return rigid_joints_; }
  [[nodiscard]] bool has_loop() const { return give_ > 0; }
  [[nodiscard]] bool has_rows() const { return row_count_ > 0; }
  /// The compliance of a row that holds, in a solve for an impulse over a whole step.
  [[nodiscard]] double give(const Row& row) const { return row.is_turn() ? turn_give_ : give_; }

  /// Adds its links, in the order of `bodies` and `anchors`, and its rows, as the bodies stand.
  /// Rows that hold seek to keep their rates, and the others are off.
  void append_to(const Context& context, RowSystem& system);
  /// The same into its own solver, which is emptied first.
  DirectSolver& load(const Context& context);
  DirectSolver& solver() { return solver_; }
  /// Gives the rows of its own solver the errors that they have now.
  void measure_errors(const Context& context);

  /// It needs more substeps than it may take.
  bool overloaded = false;
  /// One over the least time in which a blow in this substep would have taken a link to its limit.
  double limit_pace = 0;
  // These follow from the joints and the masses, and are worked out when first needed.
  std::size_t work = 0;  ///< of one solve, as `DirectSolver::work` counts it
  std::optional<double> spring_frequency;

 private:
  struct Ends {
    std::uint32_t a = 0;  ///< among `slots_`
    std::uint32_t b = 0;
  };

  void choose_compliance(const Bodies& all_bodies, const std::vector<Joint>& all_joints);
  template <class Visit>
  void for_each_row(const Context& context, const Visit& visit);

  std::vector<std::uint32_t> slots_;
  std::size_t dynamic_count_ = 0;
  std::vector<std::uint32_t> joints_;
  std::vector<std::uint32_t> springs_;
  std::vector<Ends> ends_;
  std::size_t row_count_ = 0;
  std::size_t rigid_joints_ = 0;
  double give_ = 0;
  double turn_give_ = 0;
  std::vector<Frame> frames_;
  DirectSolver solver_;
};

}  // namespace invar2d::detail
