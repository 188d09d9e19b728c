#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <invar2d/world.hpp>
#include <optional>
#include <vector>

// Sum j is Σ d·(index + 1)ʲ over the bodies, modulo a prime, where d is a checksum of one body's
// state. The differences of two states' sums are the syndromes of a Reed–Solomon code whose errors
// are the bodies that differ, so 2t sums locate up to t bodies among any number.

namespace invar2d::harness {

inline constexpr std::size_t most_located_bodies = 5;
using BodySums = std::array<std::uint32_t, 2 * most_located_bodies>;

[[nodiscard]] BodySums body_sums(const World& world);

/// The indices, rising and below `index_limit`, of the bodies that differ. Nothing if there are too
/// many to tell.
[[nodiscard]] std::optional<std::vector<std::uint32_t>> locate_bodies(const BodySums& a,
                                                                      const BodySums& b,
                                                                      std::uint32_t index_limit);

}  // namespace invar2d::harness
