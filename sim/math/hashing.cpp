#include "math/hashing.hpp"

#include <bit>

// GCC 12 warns of its own AVX-512 intrinsics, which xxHash uses under a host's -march.
#pragma GCC diagnostic push
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#if defined(__wasm_simd128__) && __has_include(<arm_neon.h>)
#include <arm_neon.h>  // Emscripten's does not compile where xxHash includes it, as C
#endif
#define XXH_INLINE_ALL
#include <xxhash.h>
#pragma GCC diagnostic pop

namespace invar2d::detail {

static_assert(std::endian::native == std::endian::little, "numbers are hashed as they are stored");

std::uint64_t hash_bytes(const void* bytes, std::size_t size, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes, size, seed);
}

}  // namespace invar2d::detail
