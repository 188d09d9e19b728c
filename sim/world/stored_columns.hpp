#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace invar2d::detail {

/// The stored form of a snapshot: a column of 64-bit words for each field, under a dotted name such
/// as "joints.anchor_a.x". A reader goes by the names, so fields may come and go between revisions.
struct StoredColumn {
  std::vector<std::uint64_t> words;
  std::size_t words_read = 0;
  std::map<std::string, std::unique_ptr<StoredColumn>, std::less<>> parts;

  /// Empty if there was none of that name.
  StoredColumn& operator[](std::string_view name);
  /// Whether each column has been read to its end, or not at all.
  [[nodiscard]] bool read_evenly() const;
};

[[nodiscard]] std::vector<std::uint8_t> columns_to_bytes(const StoredColumn& root);
/// Throws `Error` if the bytes are damaged.
[[nodiscard]] StoredColumn columns_from_bytes(std::span<const std::uint8_t> bytes);

}  // namespace invar2d::detail
