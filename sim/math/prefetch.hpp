#pragma once

#include <cstddef>
#include <span>

namespace invar2d::detail {

/// Asks ahead for each line of the cache that those bytes are in.
[[gnu::always_inline]] inline void prefetch_bytes(const void* first, std::size_t size) {
  for (std::size_t line = 0; line < size; line += 64) {
    __builtin_prefetch(static_cast<const char*>(first) + line);
  }
}

template <class Item>
[[gnu::always_inline]] inline void prefetch_all(std::span<Item> items) {
  prefetch_bytes(items.data(), items.size_bytes());
}

}  // namespace invar2d::detail
