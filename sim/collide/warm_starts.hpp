#pragma once

#include <algorithm>
#include <span>

#include "collide/contact.hpp"

// Looking pairs up in a table of warm starts, which is sorted by key.

namespace invar2d::detail {

/// Takes the entries before a pair's off the front of the table.
[[gnu::always_inline]] inline void skip_to(std::span<const WarmStart>& rest, std::uint64_t key) {
  // The next pair is mostly close by.
  std::size_t stride = 1;
  for (; stride <= rest.size() && rest[stride - 1].key() < key; stride *= 2) {
    rest = rest.subspan(stride);
  }
  while ((stride /= 2) > 0) {
    rest = rest.subspan(stride <= rest.size() && rest[stride - 1].key() < key ? stride : 0);
  }
}

/// And then its own, which it returns. Pairs must be asked for in their order.
[[gnu::always_inline]] inline std::span<const WarmStart> take_warm_starts(
    std::span<const WarmStart>& rest, std::uint64_t key) {
  skip_to(rest, key);
  std::size_t count = 0;
  while (count < rest.size() && rest[count].key() == key) {
    ++count;
  }
  const std::span<const WarmStart> own = rest.first(count);
  rest = rest.subspan(count);
  return count > 0 && own.front().gone != 0 ? own.first(0) : own;
}

/// The entries of one pair.
inline std::span<const WarmStart> warm_starts_of(std::span<const WarmStart> table,
                                                 std::uint64_t key) {
  table = {std::ranges::lower_bound(table, key, {}, &WarmStart::key), table.end()};
  return take_warm_starts(table, key);
}

/// The normal force that those carried.
inline double load_of(std::span<const WarmStart> entries) {
  double load = 0;
  for (const WarmStart& warm : entries) {
    load += warm.load();
  }
  return load;
}

}  // namespace invar2d::detail
