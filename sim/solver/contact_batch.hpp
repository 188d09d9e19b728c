#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "math/lanes.hpp"

// The inner loop of the iterative solver, in single precision and in the units of `LaneBodies`. The
// contacts of a batch share no body, so each has a lane.

namespace invar2d::detail {

using FloatLanes = std::array<float, float_lanes>;
/// Of a body's row, in floats.
using RowOffsets = std::array<std::uint32_t, float_lanes>;

struct LaneImpulse {
  FloatLanes now;
  FloatLanes before;  ///< a sweep ago
};

/// An unused lane is all zeros, and so refers to a body that nothing else does.
struct alignas(64) ContactBatch {
  /// The set-up divides each lever by its body's radius of gyration, and takes the speeds that the
  /// bodies came with off each target.
  struct Point {
    FloatLanes lever_a;
    FloatLanes lever_b;
    FloatLanes inverse_mobility;
    FloatLanes target;  ///< the least parting speed
    LaneImpulse impulse;
  };
  /// The target of a point that is not there.
  static constexpr float no_target = -1e18F;

  RowOffsets a;
  RowOffsets b;
  FloatLanes normal_x;
  FloatLanes normal_y;
  Point first;
  /// Both points lie on one tangent, so one row of friction serves them.
  FloatLanes reach_a;
  FloatLanes reach_b;
  FloatLanes inverse_tangent_mobility;
  FloatLanes friction;
  FloatLanes slip_target;
  LaneImpulse friction_impulse;
  // These are for two points, which are solved together.
  Point second;
  FloatLanes first_mobility;
  FloatLanes second_mobility;
  FloatLanes cross_mobility;
  FloatLanes inverse_determinant;
  /// For the set-up: a parting speed that is too low to come back as an approach.
  FloatLanes tolerance;

  Point& point(int k) { return k == 0 ? first : second; }
  [[nodiscard]] const Point& point(int k) const { return k == 0 ? first : second; }
};

/// Some batches in a row.
struct BatchRun {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  bool two_points = false;
};

struct SetupJob {
  ContactBatch* batches = nullptr;
  std::span<const BatchRun> runs;
  const float* starts = nullptr;  ///< as in `LaneBodies`
  const float* gains = nullptr;
  float approach = 0;  ///< the result: the fastest at any point
};

enum class Pass : std::uint8_t {
  warm_start,  ///< applies the impulses that the batches hold
  velocity,
  position,  ///< without friction
};

struct SweepJob {
  ContactBatch* batches = nullptr;
  std::span<const BatchRun> runs;
  float* bodies = nullptr;
  Pass sweep = Pass::velocity;
  /// The bodies have already been carried on by this share of the last sweep's change. The sweep
  /// starts by doing the same to the impulses.
  float momentum = 0;
  float change = 0;  ///< the result: the most that a contact changed its bodies' velocities
};

struct CarryJob {
  std::span<float> bodies;  ///< a whole number of `float_lanes`
  float* earlier = nullptr;
  float momentum = 0;
};

/// Works out the mobilities, and lowers the targets that would add energy.
void set_up_batches(SetupJob& job, bool simd);

/// v ← v + momentum·(v − earlier), and earlier ← v.
void carry_bodies(CarryJob& job, bool simd);

/// One round of projected Gauss–Seidel.
void sweep_batches(SweepJob& job, bool simd);

}  // namespace invar2d::detail
