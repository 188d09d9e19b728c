#include <array>
#include <invar2d/error.hpp>
#include <invar2d/random.hpp>
#include <numbers>

#include "math/float_mode.hpp"
#include "math/hashing.hpp"

namespace invar2d {

Random Random::stream(std::uint64_t seed, std::string_view purpose) {
  return {seed, detail::hash_bytes(purpose.data(), purpose.size(), 0), 0};
}

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). Its authors' library refuses WebAssembly.
std::uint64_t Random::bits() {
  const auto low = [](std::uint64_t word) { return static_cast<std::uint32_t>(word); };
  const auto high = [](std::uint64_t word) { return static_cast<std::uint32_t>(word >> 32U); };
  std::array block{low(draws), high(draws), low(purpose), high(purpose)};
  std::array key{low(seed), high(seed)};
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * block[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * block[2];
    block = {high(second) ^ block[1] ^ key[0], low(second), high(first) ^ block[3] ^ key[1],
             low(first)};
    key = {key[0] + 0x9E3779B9U, key[1] + 0xBB67AE85U};
  }
  ++draws;
  return std::uint64_t{block[1]} << 32U | block[0];
}

double Random::unit() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

double Random::between(double low, double high) {
  const detail::FloatMode mode;
  return low + (high - low) * unit();
}

std::int64_t Random::integer(std::int64_t low, std::int64_t high) {
  if (low > high) {
    throw Error("a random integer's low end must not be above its high end");
  }
  const std::uint64_t count =
      static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
  if (count == 0) {
    return static_cast<std::int64_t>(bits());
  }
  // Draws below 2⁶⁴ mod count would favour the low values.
  const std::uint64_t unfair = (0 - count) % count;
  std::uint64_t draw = bits();
  while (draw < unfair) {
    draw = bits();
  }
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) + draw % count);
}

double Random::angle() { return between(0, 2 * std::numbers::pi); }

}  // namespace invar2d
