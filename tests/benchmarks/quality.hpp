#pragma once

#include <span>

#include "engine.hpp"

// How well an engine did, from the states that it gave. No engine's own accounts are trusted.

namespace invar2d::benchmarks {

/// How long a scene runs without its walls, to show what its impacts do to momentum.
inline constexpr int unwalled_steps = 20;

/// For an elastic scene. `energy_error` is the change over the first energy, with its sign, and
/// `momentum_error` the change without walls over Σm|v|.
[[nodiscard]] Figures judge_flight(const Scene& scene, std::span<const Motion> last,
                                   std::span<const Motion> last_unwalled);

/// For a scene that should have come to rest. `energy_error` is the kinetic energy that is left,
/// over the first potential energy, and `momentum_error` the momentum that is left, over all that
/// gravity gave. `sinking` is how far a pyramid's top fell, or the deepest overlap in a pile.
[[nodiscard]] Figures judge_rest(const Workload& workload, const Scene& scene,
                                 std::span<const Motion> last);

/// For a crowd after that many steps. `overlap` is the deepest that invar2d's narrow phase finds in
/// those poses, and `joint_gap` the widest between the two ends of a hinge. `lowest` is the height
/// of the lowest dynamic body.
[[nodiscard]] Figures judge_crowd(const Scene& scene, int steps, std::span<const Motion> last);

}  // namespace invar2d::benchmarks
