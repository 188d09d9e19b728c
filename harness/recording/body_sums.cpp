#include "recording/body_sums.hpp"

#include <xxhash.h>

#include <algorithm>
#include <bit>

#include "scenario/scenario.hpp"

namespace invar2d::harness {
namespace {

constexpr std::uint64_t sum_modulus = (1U << 24U) - 3;
static_assert(max_bodies < sum_modulus);

/// Coefficients, from the constant one up.
using Locator = std::array<std::uint64_t, std::tuple_size_v<BodySums> + 1>;

/// Never 0, so that a body that comes or goes always shows.
std::uint64_t state_checksum(BodyId body, const BodyState& state) {
  static_assert(std::endian::native == std::endian::little);
  const std::array numbers{state.position.x(), state.position.y(), state.angle, state.velocity.x(),
                           state.velocity.y(), state.spin,         state.mass,  state.inertia};
  const std::uint64_t seed = std::uint64_t{body.generation} << 8U |
                             static_cast<std::uint64_t>(state.type) << 1U |
                             static_cast<std::uint64_t>(state.asleep);
  return 1 + XXH3_64bits_withSeed(numbers.data(), sizeof numbers, seed) % (sum_modulus - 1);
}

/// The shortest Λ with Σ Λᵢ·S(n − i) = 0 for all n, and its length, by Berlekamp and Massey in the
/// form without divisions.
std::pair<Locator, std::size_t> find_locator(const BodySums& syndromes) {
  Locator locator{1};
  Locator earlier{1};
  std::uint64_t earlier_miss = 1;
  std::size_t length = 0;
  for (std::size_t n = 0; n < syndromes.size(); ++n) {
    std::shift_right(earlier.begin(), earlier.end(), 1);
    earlier[0] = 0;
    std::uint64_t miss = 0;
    for (std::size_t k = 0; k <= length; ++k) {
      miss = (miss + locator[k] * syndromes[n - k]) % sum_modulus;
    }
    const Locator before = locator;
    for (std::size_t k = 0; k < locator.size(); ++k) {
      locator[k] = (earlier_miss * before[k] + (sum_modulus - miss) * earlier[k]) % sum_modulus;
    }
    if (miss != 0 && 2 * length <= n) {
      length = n + 1 - length;
      earlier = before;
      earlier_miss = miss;
    }
  }
  return {locator, length};
}

}  // namespace

BodySums body_sums(const World& world) {
  std::array<std::uint64_t, std::tuple_size_v<BodySums>> totals{};
  for (const BodyId body : world.bodies()) {
    std::uint64_t term = state_checksum(body, world.state(body));
    for (std::uint64_t& total : totals) {
      total += term;
      term = term * (body.index + 1) % sum_modulus;
    }
  }
  BodySums sums;
  std::ranges::transform(totals, sums.begin(), [](std::uint64_t total) {
    return static_cast<std::uint32_t>(total % sum_modulus);
  });
  return sums;
}

std::optional<std::vector<std::uint32_t>> locate_bodies(const BodySums& a, const BodySums& b,
                                                        std::uint32_t index_limit) {
  BodySums syndromes;
  for (std::size_t k = 0; k < syndromes.size(); ++k) {
    syndromes[k] = static_cast<std::uint32_t>((a[k] + sum_modulus - b[k]) % sum_modulus);
  }
  const auto [locator, length] = find_locator(syndromes);
  if (length > most_located_bodies) {
    return std::nullopt;
  }
  // With its coefficients reversed, Λ has a root at index + 1 for each body. If more bodies differ
  // it is as good as random, and has all its roots among n indices with a chance of (n/2²⁴)⁵/120.
  std::vector<std::uint32_t> indices;
  for (std::uint32_t index = 0; index < index_limit && indices.size() < length; ++index) {
    std::uint64_t value = 0;
    for (std::size_t k = 0; k <= length; ++k) {
      value = (value * (index + 1) + locator[k]) % sum_modulus;
    }
    if (value == 0) {
      indices.push_back(index);
    }
  }
  return indices.size() == length ? std::optional(indices) : std::nullopt;
}

}  // namespace invar2d::harness
