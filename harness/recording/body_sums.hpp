#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <invar2d/world.hpp>
#include <string>
#include <vector>

// Sum j is Σ d·xʲ over the bodies, modulo a prime, where x is a checksum of a body's name and d one
// of its state. The differences of two states' sums are the syndromes of a Reed–Solomon code whose
// errors are the bodies that differ, so 2t sums locate up to t bodies among any number. Handles
// would not do for x: one spawn more gives other handles to bodies that are the same.

namespace invar2d::harness {

inline constexpr std::size_t most_located_bodies = 5;
using BodySums = std::array<std::uint32_t, 2 * most_located_bodies>;

[[nodiscard]] BodySums body_sums(const World& world);

/// The bodies that differ in one state.
struct Culprits {
  bool known = false;  ///< there are few enough to tell
  std::vector<std::string> names;
  std::size_t unnamed = 0;  ///< more, whose names are not at hand
};

/// The names come from the bodies that `world` has, or has lost in its last step. It may be null.
[[nodiscard]] Culprits locate_bodies(const BodySums& a, const BodySums& b, const World* world);

}  // namespace invar2d::harness
