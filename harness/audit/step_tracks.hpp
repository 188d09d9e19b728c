#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "audit/body_sets.hpp"

namespace invar2d::harness {

/// Every row of two steps, in exactly one track.
struct StepTracks {
  std::vector<Track> tracks;
  /// Pairs of tracks whose books cannot be kept apart, wherever they are: a family, the lives of
  /// one id, and all that are unannounced.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ties;
  std::vector<std::uint32_t> family_heads;  ///< a track of each family

  void find(const StepPair& steps, std::span<const BodySet> splits);
};

}  // namespace invar2d::harness
