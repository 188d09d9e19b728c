#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace invar2d::detail {

[[gnu::always_inline]] inline void prefetch_line([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

/// Asks ahead for each line of the cache that those bytes are in.
[[gnu::always_inline]] inline void prefetch_bytes(const void* first, std::size_t size) {
#pragma GCC unroll 4
  for (std::size_t line = 0; line < size; line += 64) {
    prefetch_line(static_cast<const char*>(first) + line);
  }
}

template <class Item>
[[gnu::always_inline]] inline void prefetch_all(std::span<Item> items) {
  prefetch_bytes(items.data(), items.size_bytes());
}

/// Before a loop makes so many scattered reads of an array that has left the cache. If they are
/// many, it is quicker to stream all of it in. It is read, as so many prefetches would be dropped.
template <class Item>
void stream_in(const std::vector<Item>& items, std::size_t reads) {
  const std::size_t size = items.size() * sizeof(Item);
  const auto* const bytes = reinterpret_cast<const volatile char*>(items.data());
  for (std::size_t line = 0; reads > 256 && size < 512 * reads && line < size; line += 64) {
    [[maybe_unused]] const char byte = bytes[line];
  }
}

/// For a loop over an array that does not fit the cache, which reads the first `size` bytes of each
/// item.
template <class Item>
[[gnu::always_inline]] inline void prefetch_ahead(const Item& item,
                                                  std::size_t size = sizeof(Item)) {
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(&item) + 20 * sizeof(Item);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the last
  prefetch_bytes(reinterpret_cast<const void*>(address), size);
}

}  // namespace invar2d::detail
