#include "level/tile_data.hpp"

#include <fmt/core.h>

#include <string>
#include <vector>

#include "io/decompressor.hpp"
#include "io/text.hpp"

namespace invar2d::harness {
namespace {

/// The top four bits of a tile say how it is flipped and turned.
constexpr std::uint32_t tile_id_bits = 0x0FFFFFFF;
constexpr std::size_t unpacked_block_bytes = std::size_t{1} << 16U;

/// Puts a block's tiles into a map, row by row.
class TileWriter {
 public:
  TileWriter(const TileBlock& block, TileMap& map)
      : block_(block),
        map_(map),
        count_(block.width * block.height),
        cell_((block.row - map.first_row) * map.columns + block.column - map.first_column),
        row_end_(cell_ + block.width) {}

  void add_tile(std::uint32_t tile) {
    if (seen_++ == count_) {
      fail_with_too_many();
    }
    if ((tile & tile_id_bits) != 0) {
      map_.cells[static_cast<std::size_t>(cell_)] = true;
    }
    if (++cell_ == row_end_) {
      row_end_ += map_.columns;
      cell_ = row_end_ - block_.width;
    }
  }

  /// Four bytes a tile, the lowest first. They may be cut anywhere.
  void add_bytes(std::string_view bytes) {
    pending_ += bytes;
    const std::size_t whole = pending_.size() / 4 * 4;
    for (std::size_t at = 0; at < whole; at += 4) {
      const auto* const tile = reinterpret_cast<const unsigned char*>(pending_.data() + at);
      add_tile(std::uint32_t{tile[0]} | std::uint32_t{tile[1]} << 8U |
               std::uint32_t{tile[2]} << 16U | std::uint32_t{tile[3]} << 24U);
    }
    pending_.erase(0, whole);
  }

  void finish() const {
    if (seen_ != count_ || !pending_.empty()) {
      block_.data.fail(fmt::format("has {} tiles{}, but its width and height call for {}", seen_,
                                   pending_.empty() ? "" : " and part of one", count_));
    }
  }

 private:
  [[noreturn]] void fail_with_too_many() const {
    block_.data.fail(fmt::format("has more tiles than the {} of its width and height", count_));
  }

  const TileBlock& block_;
  TileMap& map_;
  std::int64_t count_;
  std::int64_t cell_;
  std::int64_t row_end_;
  std::int64_t seen_ = 0;
  std::string pending_;
};

std::string decode_base64(const Value& data) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes = data.text();
  std::size_t size = 0;
  std::uint32_t bits = 0;
  unsigned held = 0;
  // In place: the bytes never catch up with the digits.
  for (const char c : bytes) {
    const std::size_t digit = digits.find(c);
    if (digit == std::string_view::npos) {
      if (std::string_view("= \t\r\n").find(c) == std::string_view::npos) {
        data.fail("is neither a list of tiles nor base64");
      }
      continue;
    }
    bits = bits << 6U | static_cast<std::uint32_t>(digit);
    held += 6;
    if (held >= 8) {
      held -= 8;
      bytes[size++] = static_cast<char>(bits >> held);
    }
  }
  bytes.resize(size);
  return bytes;
}

/// False if the bytes are damaged or cut short.
bool unpack_tiles(Compression compression, std::string_view packed, TileWriter& tiles) {
  Decompressor decompressor(compression);
  while (const std::optional<std::string_view> block = decompressor.unpack(packed)) {
    tiles.add_bytes(*block);
    if ((block->empty() && packed.empty()) ||
        (compression == Compression::deflate && decompressor.is_whole())) {
      return decompressor.is_whole();
    }
  }
  return false;
}

}  // namespace

void read_tile_data(const TileBlock& block, const Value& compression, TileMap& map) {
  const Value& data = block.data;
  TileWriter tiles(block, map);
  if (data.kind() != Value::Kind::text) {
    for (const Value tile : data.items()) {
      tiles.add_tile(static_cast<std::uint32_t>(tile.whole(UINT32_MAX)));
    }
    return tiles.finish();
  }
  static const std::vector<std::string> methods{"zlib", "gzip", "zstd"};
  std::string bytes = decode_base64(data);
  if (!compression || trimmed(compression.text()).empty()) {
    for (std::size_t at = 0; at < bytes.size(); at += unpacked_block_bytes) {
      tiles.add_bytes(std::string_view(bytes).substr(at, unpacked_block_bytes));
    }
  } else if (const std::string& method = methods[compression.choice(methods)]; !unpack_tiles(
                 method == "zstd" ? Compression::zstd : Compression::deflate, bytes, tiles)) {
    data.fail("is damaged: it does not unpack as " + method);
  }
  tiles.finish();
}

}  // namespace invar2d::harness
