#pragma once

#include <array>
#include <cstdint>
#include <invar2d/laws.hpp>
#include <vector>

#include "model/bodies.hpp"

// What the laws remember from step to step. It is saved with the state, and bears on no result.

namespace invar2d::detail {

/// A body's share in the history of the islands that it has been part of.
struct EnergyHistory {
  double drift = 0;  ///< the numerical energy, net
  double held = 0;   ///< the most energy that was ever at stake, and all that was lost
  double churn = 0;  ///< the numerical energy, with gains and losses both counted
  double moved = 0;  ///< all that went from one form or body to another
};

/// A pair that lies in each other.
struct WatchedOverlap {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  double lasting = 0;  ///< the value of the law of penetration
  double excused = 0;  ///< the depth at which the user put them; 0 if it is the engine's doing
  /// The probe that is inside the other solid, from 1, counting a's and then b's.
  std::uint32_t probe = 0;
  V2 way_in;  ///< the outward normal where it went in, in that solid's frame

  [[nodiscard]] std::uint64_t key() const { return pair_key(a, b); }
};

struct LawMemory {
  std::vector<EnergyHistory> energies;   ///< for each slot; empty if the laws were off
  std::vector<WatchedOverlap> overlaps;  ///< sorted by key
  std::vector<std::uint32_t> placed;     ///< bodies that the user has put somewhere since the step
  std::vector<std::uint32_t> open_joints;  ///< that the user has pulled apart
  std::array<double, law_names.size()> worst{};
  double numerical = 0;
};

}  // namespace invar2d::detail
