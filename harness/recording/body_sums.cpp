#include "recording/body_sums.hpp"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "io/text.hpp"

namespace invar2d::harness {
namespace {

constexpr std::uint64_t sum_modulus = (1U << 24U) - 3;

/// Coefficients, from the constant one up.
using Locator = std::array<std::uint64_t, std::tuple_size_v<BodySums> + 1>;

/// Never 0, so that a body that comes or goes always shows.
std::uint64_t short_checksum(const void* bytes, std::size_t size, std::uint64_t seed) {
  return 1 + XXH3_64bits_withSeed(bytes, size, seed) % (sum_modulus - 1);
}

/// A body without a name goes by its index.
std::uint64_t name_checksum(const std::string& name, BodyId body) {
  return short_checksum(name.data(), name.size(), name.empty() ? body.index : 0);
}

std::uint64_t state_checksum(const BodyState& state) {
  static_assert(std::endian::native == std::endian::little);
  const std::array numbers{state.position.x(), state.position.y(), state.angle, state.velocity.x(),
                           state.velocity.y(), state.spin,         state.mass,  state.inertia};
  return short_checksum(numbers.data(), sizeof numbers,
                        2 * static_cast<std::uint64_t>(state.type) + (state.asleep ? 1 : 0));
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

/// With its coefficients reversed, Λ has a root at the x of each body that differs.
std::map<std::uint64_t, std::set<std::string>> names_at_roots(
    std::span<const std::uint64_t> locator, const World& world) {
  std::map<std::uint64_t, std::set<std::string>> roots;
  const auto consider = [&](const std::string& name, BodyId body) {
    const std::uint64_t place = name_checksum(name, body);
    std::uint64_t value = 0;
    for (const std::uint64_t coefficient : locator) {
      value = (value * place + coefficient) % sum_modulus;
    }
    if (value == 0) {
      roots[place].insert(name.empty() ? "#" + std::to_string(body.index) : name);
    }
  };
  for (const BodyId body : world.bodies()) {
    consider(world.name(body), body);
  }
  for (const BodyEvent& event : world.events().bodies) {
    consider(event.name, event.body);
  }
  return roots;
}

}  // namespace

BodySums body_sums(const World& world) {
  std::array<std::uint64_t, std::tuple_size_v<BodySums>> totals{};
  for (const BodyId body : world.bodies()) {
    const std::uint64_t place = name_checksum(world.name(body), body);
    std::uint64_t term = state_checksum(world.state(body));
    for (std::uint64_t& total : totals) {
      total += term;
      term = term * place % sum_modulus;
    }
  }
  BodySums sums;
  std::ranges::transform(totals, sums.begin(), [](std::uint64_t total) {
    return static_cast<std::uint32_t>(total % sum_modulus);
  });
  return sums;
}

Culprits locate_bodies(const BodySums& a, const BodySums& b, const World* world) {
  BodySums syndromes;
  for (std::size_t k = 0; k < syndromes.size(); ++k) {
    syndromes[k] = static_cast<std::uint32_t>((a[k] + sum_modulus - b[k]) % sum_modulus);
  }
  const auto [locator, length] = find_locator(syndromes);
  const auto roots = world != nullptr ? names_at_roots(std::span(locator).first(length + 1), *world)
                                      : std::map<std::uint64_t, std::set<std::string>>();
  // If too many bodies differ, Λ is as good as random and of full length. Then only its roots can
  // tell: among n names it has all five with a chance of (n/2²⁴)⁵/120.
  if (length > most_located_bodies || (length == most_located_bodies && roots.size() < length)) {
    return {};
  }
  Culprits culprits{true};
  for (const auto& [place, names] : roots) {
    // Of two names with one checksum, either may be the one.
    if (names.size() == 1) {
      culprits.names.push_back(*names.begin());
    }
  }
  std::ranges::sort(culprits.names, natural_less);
  culprits.unnamed = length - culprits.names.size();
  return culprits;
}

}  // namespace invar2d::harness
