#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "math/lanes.hpp"
#include "model/bodies.hpp"

// The inner loop of the resting solver. The contacts of a batch share no body, so each has a lane.

namespace invar2d::detail {

struct alignas(32) SolverBody {
  std::array<double, 4> values{};  ///< velocity x and y, spin, and one to fill a vector
};

/// A body of the solve, as it came. Each motion and the number after it fill one vector.
struct SolverMember {
  Motion before;
  double inverse_mass = 0;
  Motion gain;  ///< what the forces add in a step
  double inverse_inertia = 0;
  std::uint32_t body = 0;
  std::uint32_t colours = 0;  ///< a bit for each colour that it has a contact of
};

/// An unused lane is all zeros, and so refers to a body that nothing else does.
struct alignas(64) ContactBatch {
  using Lanes = std::array<double, group_lanes>;
  struct Impulse {
    Lanes now;
    Lanes before;  ///< a sweep ago
  };
  struct Point {
    Lanes lever_a;
    Lanes lever_b;
    Lanes inverse_mobility;
    Lanes target;  ///< the least parting speed
    Impulse impulse;
  };

  std::array<std::uint32_t, group_lanes> a;
  std::array<std::uint32_t, group_lanes> b;
  Lanes normal_x;
  Lanes normal_y;
  Lanes inverse_mass_a;
  Lanes inverse_mass_b;
  Lanes inverse_inertia_a;
  Lanes inverse_inertia_b;
  Point first;
  /// Both points lie on one tangent, so one row of friction serves them.
  Lanes reach_a;
  Lanes reach_b;
  Lanes inverse_tangent_mobility;
  Lanes friction;
  Lanes slip_target;
  Impulse friction_impulse;
  Lanes tolerance;  ///< a parting speed that is too low to come back as an approach
  // The rest is for two points, which are solved together.
  Point second;
  Lanes first_mobility;
  Lanes second_mobility;
  Lanes cross_mobility;
  Lanes inverse_determinant;

  Point& point(int k) { return k == 0 ? first : second; }
};

struct SetupJob {
  std::span<ContactBatch> batches;
  const SolverMember* members = nullptr;
  bool two_points = false;
  double approach = 0;  ///< the result: the fastest at any point
};

enum class Pass : std::uint8_t {
  warm_start,  ///< applies the impulses that the batches hold
  velocity,
  position,  ///< without friction
};

struct SweepJob {
  std::span<ContactBatch> batches;
  SolverBody* bodies = nullptr;
  Pass sweep = Pass::velocity;
  bool two_points = false;
  /// The bodies have already been carried on by this share of the last sweep's change. The sweep
  /// starts by doing the same to the impulses.
  double momentum = 0;
  double change = 0;  ///< the result: the most that a contact changed its bodies' velocities
};

struct CarryJob {
  std::span<SolverBody> bodies;
  SolverBody* earlier = nullptr;
  double momentum = 0;
};

/// Works out the masses and mobilities, and lowers the targets that would add energy.
void set_up_batches(SetupJob& job, bool simd);

/// v ← v + momentum·(v − earlier), and earlier ← v.
void carry_bodies(CarryJob& job, bool simd);

/// One round of projected Gauss–Seidel.
void sweep_batches(SweepJob& job, bool simd);

}  // namespace invar2d::detail
