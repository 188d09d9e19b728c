#include "math/hashing.hpp"

#include <bit>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace invar2d::detail {

static_assert(std::endian::native == std::endian::little, "numbers are hashed as they are stored");

std::uint64_t hash_bytes(const void* bytes, std::size_t size, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes, size, seed);
}

}  // namespace invar2d::detail
