#pragma once

#include <cstdint>
#include <vector>

#include "ledger/entry.hpp"
#include "math/tasks.hpp"
#include "model/bodies.hpp"

// The loops over all bodies that move them and pull on them.

namespace invar2d::detail {

/// A body is fast if its surface advances in a step by more than this share of its thickness, or
/// of twice its partner's. A very thin partner counts as a sixteenth of its own thickness.
inline constexpr double fast_share = 0.7;

inline double fast_travel(double thickness, double partner_thickness) {
  return fast_share * std::min(thickness, std::max(2 * partner_thickness, thickness / 8));
}

struct DriftJob {
  const Bodies* bodies = nullptr;
  double* x = nullptr;  ///< the destinations
  double* y = nullptr;
  double* angle = nullptr;
  double time = 0;
  double dt = 0;
  double thinnest = 0;
  bool polygons = false;
  /// Each body's range from `origin`, or null.
  const float* low_x = nullptr;
  const float* low_y = nullptr;
  const float* high_x = nullptr;
  const float* high_y = nullptr;
  V2 origin;
  std::size_t begin = 0;
  std::size_t end = 0;
  std::vector<std::uint32_t>* escaped = nullptr;
  std::vector<std::uint32_t>* fast = nullptr;  ///< fast against the thinnest partner
};

/// x + v·t for the bodies from `begin` to `end`, which also finds those that need more care.
void drift_bodies(DriftJob& job, bool simd);

/// Σ m and Σ m x, with the magnitudes of their terms. Each m is times its gravity scale.
struct MassMoments {
  Wide mass;
  Wide x;
  Wide y;
  double mass_terms = 0;
  V2 terms;
};

struct GravityJob {
  Bodies* bodies = nullptr;
  const double* scales = nullptr;  ///< of gravity, for each body
  V2 gain;
  std::size_t begin = 0;
  std::size_t end = 0;
  MassMoments* moments = nullptr;  ///< filled in unless null
};

/// v + scale·gain for the dynamic bodies from `begin` to `end`.
void pull_bodies(GravityJob& job, bool simd);

}  // namespace invar2d::detail
