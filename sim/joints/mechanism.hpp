#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "joints/ragdoll.hpp"
#include "math/prefetch.hpp"
#include "solver/direct_solver.hpp"

namespace invar2d::detail {

/// Dynamic bodies that joints connect, with what they are anchored to. It lasts until one of them
/// gains or loses a joint, and so does the analysis of its matrix.
class Mechanism {
 public:
  /// Its joints, oldest first.
  Mechanism(const Scene& scene, const std::vector<Joint>& all_joints,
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
  /// A travel in a substep that is not worth a factoring. Zero unless it is vast, as a net is.
  [[nodiscard]] double slight_travel() const { return slight_travel_; }
  /// The compliance of a row that holds, in a solve for an impulse over a whole step.
  [[nodiscard]] double give(const Row& row) const { return row.is_turn() ? turn_give_ : give_; }

  /// Adds its links, in the order of `bodies` and `anchors`, and its rows, as the bodies stand.
  /// Rows that hold seek to keep their rates, and the others are off.
  void append_to(const Context& context, RowSystem& system);
  /// The same into its own solver, which is emptied first.
  DirectSolver& load(const Context& context);
  /// Null unless it is one.
  Ragdoll* ragdoll() { return ragdoll_ ? &*ragdoll_ : nullptr; }
  [[nodiscard]] const Ragdoll* ragdoll() const { return ragdoll_ ? &*ragdoll_ : nullptr; }
  [[nodiscard]] bool is_ragdoll() const { return ragdoll_.has_value(); }
  /// It is a ragdoll, and its own materials have no bounce.
  [[nodiscard]] bool is_limp() const { return is_limp_; }
  DirectSolver& solver() { return solver_; }
  /// Gives the rows of its own solver the errors that they have now.
  void measure_errors(const Context& context);

  /// It needs more substeps than it may take.
  bool overloaded = false;
  /// The solve of this substep has left it closed, and with its bodies all but at rest to each
  /// other.
  bool lies_still = false;
  /// One over the least time in which a blow in this substep would have taken a link to its limit.
  double limit_pace = 0;
  // These follow from the joints and the masses, and are worked out when first needed.
  std::size_t work = 0;             ///< of one solve, as `DirectSolver::work` counts it
  bool is_beyond_substeps = false;  ///< that work is all that a step can afford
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
  double slight_travel_ = 0;
  bool is_limp_ = false;
  double give_ = 0;
  double turn_give_ = 0;
  std::vector<Frame> frames_;
  std::optional<Ragdoll> ragdoll_;
  DirectSolver solver_;
};

/// A thousand small mechanisms do not fit the cache, and each pass would wait for every one. So
/// each turn asks for those of the next, a link at a time.
template <class Pointer>
[[gnu::always_inline]] inline void prefetch_after(const Context& context,
                                                  std::span<const Pointer> all, std::size_t index) {
  constexpr std::size_t few = 64;
  constexpr std::size_t hot_bytes = offsetof(Joint, birth);
  if (all.size() < few || index + 3 >= all.size()) {
    return;
  }
  prefetch_bytes(&*all[index + 3], sizeof(Mechanism) - sizeof(DirectSolver));
  prefetch_line(all[index + 2]->joints().data());
  prefetch_line(all[index + 2]->bodies().data());
  const Mechanism& next = *all[index + 1];
  for (std::size_t k = 0; k < std::min(next.joints().size(), few); ++k) {
    prefetch_bytes(&context.joints[next.joints()[k]], hot_bytes);
  }
  if (next.is_ragdoll()) {
    next.ragdoll()->prefetch();
  }
}

}  // namespace invar2d::detail
