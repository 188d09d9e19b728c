#pragma once

#include <cstddef>
#include <cstdint>

namespace invar2d::detail {

/// XXH3, 64 bits. Passing one hash as the next `seed` chains them.
std::uint64_t hash_bytes(const void* bytes, std::size_t size, std::uint64_t seed);

}  // namespace invar2d::detail
