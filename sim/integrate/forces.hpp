#pragma once

#include <vector>

#include "dynamics/context.hpp"
#include "dynamics/scope.hpp"
#include "integrate/integrate.hpp"

namespace invar2d::detail {

/// Gravity, applied forces, attraction and springs. All are taken in the middle of the substep, and
/// act in two equal kicks around the impacts.
class Forces {
 public:
  /// Starts a substep, with all of the context's accelerations at zero.
  void begin(Context& context);
  /// Works out one body's acceleration where it stands, for an impact before the kicks.
  void sample(const Context& context, std::uint32_t body);

  /// Also sets the context's accelerations, and books the whole substep's outside forces.
  void first_kick(Context& context, const Scope& scope);
  void second_kick(Context& context, const Scope& scope);
  /// After the solve.
  void book_applied_work(Context& context);

  /// The potential energy in attraction and springs.
  StoredEnergy stored_energy(const Context& context);

 private:
  Motion& acceleration_of(std::uint32_t body);
  const double* scales_of_active(const Bodies& bodies, bool some_idle);
  void kick_by_gravity(Context& context, const Scope& scope, bool book);
  void kick_by_accelerations(Context& context);
  void sum_over_pairs(const Context& context, bool with_field);
  void add_applied(Context& context, std::uint32_t body);
  void add_attraction(Context& context);
  void add_spring(Context& context, std::uint32_t slot);

  /// A body with an applied force.
  struct Driven {
    std::uint32_t body = 0;
    Motion blows;   ///< what the impacts between the kicks changed
    Motion kicked;  ///< after both kicks
  };

  std::vector<Driven> driven_;
  std::vector<MassMoments> moments_;
  std::vector<double> scales_;
  std::vector<Motion> accelerations_;
  std::vector<std::uint32_t> accelerated_;  ///< the bodies whose accelerations may not be zero
  std::vector<std::uint8_t> listed_;
  std::vector<double> sums_;
  std::vector<double> field_x_;
  std::vector<double> field_y_;
};

/// What the world's attraction would lose with this body: −G m Σ mⱼ/√(r² + softening²).
double attraction_share(const Context& context, std::uint32_t body);

/// The damping of bodies over a whole step.
void apply_drag(Context& context);

}  // namespace invar2d::detail
