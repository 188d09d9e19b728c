#pragma once

#include <vector>

#include "dynamics/context.hpp"
#include "integrate/integrate.hpp"

namespace invar2d::detail {

/// Gravity, attraction and springs. All are taken in the middle of the step, and act in two equal
/// kicks around the impacts.
class Forces {
 public:
  /// Into how many parts the step must be cut for its springs to stay stable.
  int substeps_needed(const Context& context);

  /// Also sets the context's accelerations, and books the whole step's outside forces.
  void first_kick(Context& context);
  void second_kick(Context& context);

  /// The potential energy in attraction and springs.
  StoredEnergy stored_energy(const Context& context);

 private:
  void kick_by_gravity(Context& context, bool book);
  void kick_by_accelerations(Context& context);
  void sum_over_pairs(const Context& context, bool with_field);
  void add_attraction(Context& context);
  void add_springs(Context& context);

  std::vector<MassMoments> moments_;
  std::vector<Motion> accelerations_;
  std::vector<double> sums_;
  std::vector<double> field_x_;
  std::vector<double> field_y_;
};

/// ½ k (d − length)²
double spring_energy(const Joint& spring, const Bodies& bodies);

/// What the world's attraction would lose with this body: −G m Σ mⱼ/√(r² + softening²).
double attraction_share(const Context& context, std::uint32_t body);

/// The damping of bodies and springs over a whole step.
void apply_drag(Context& context);

}  // namespace invar2d::detail
