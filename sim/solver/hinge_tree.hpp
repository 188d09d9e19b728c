#pragma once

#include <cstdint>
#include <vector>

#include "solver/rows.hpp"

namespace invar2d::detail {

/// Solves the hinges of a free tree exactly, in linear time, by articulated inertias.
///
/// A hinge's motor and limits together are a staircase of torque against its rate. On each step
/// either the rate or the torque is known, and pivoting finds the steps.
class HingeTree {
 public:
  /// From the lowest rate to the highest. The even ones fix the rate.
  enum Step : std::uint8_t { at_low, pushing, driving, braking, at_high };

  /// A body, with the hinge to its parent, which comes before it. Rates and impulses are the body's
  /// own, relative to the parent.
  struct Limb {
    std::uint32_t parent = 0;
    double mass = 0;
    double inertia = 0;
    V2 arm;  ///< from the centroid to the hinge; zero for the root
    V2 parent_arm;
    V2 target;          ///< of the velocity at the hinge
    double lowest = 0;  ///< of the rates that the limits allow
    double highest = 0;
    double speed = 0;     ///< that the motor seeks
    double strength = 0;  ///< its most impulse
    Step step = driving;  ///< a guess, and then the answer
    Motion free;          ///< without the hinges' impulses

    Motion motion;
    V2 impulse;
    double torque = 0;  ///< of the motor and the limits together

    /// The motor's part of `torque`.
    [[nodiscard]] double motor_torque() const;
    /// On a step that fixes it.
    [[nodiscard]] double rate() const;
  };

  /// After the masses or the arms changed.
  void prepare() { factored_ = false; }
  /// Returns how many times it went through the hinges.
  std::size_t solve();
  /// Makes the motions anew from the impulses, so that they conserve to rounding.
  void apply_impulses();

  std::vector<Limb> limbs;

 private:
  /// A limb with all that hangs from it, seen at its hinge: a change (u, ω) of the motion there
  /// takes the impulse (M·u + a·ω, a·u + d·ω) less the bias.
  struct Branch {
    double xx = 0;
    double xy = 0;
    double yy = 0;
    V2 coupling;
    double turning = 0;
    double inverse_turning = 0;
    V2 reach;  ///< from the parent's own hinge
    V2 slip;   ///< what its hinge lacks of its target
    Wrench bias;
    Motion change;
  };

  void factor();
  void gather_biases();
  void spread_changes();
  bool pivot(int turn);

  std::vector<Branch> branches_;
  bool factored_ = false;
};

}  // namespace invar2d::detail
