#pragma once

#include <cstdint>

#include "scenes.hpp"

namespace invar2d::determinism {

struct Outcome {
  std::uint64_t state = 0;     ///< every step's hash
  std::uint64_t books = 0;     ///< every step's ledger, bit for bit
  std::uint64_t answers = 0;   ///< events, casts and overlaps
  std::uint64_t snapshot = 0;  ///< an encoded snapshot, which holds the counters too
  Counters counters;
  Ledger ledger;
};

/// Steps a scene while acting on it, questioning it and rolling it back as a game would.
Outcome play(const Scene& scene, const WorldOptions& options);

}  // namespace invar2d::determinism
