#include "level/tile_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "io/decompressor.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"

namespace invar2d::harness::levels {
namespace {

std::string decode_base64(std::string bytes, const Origin& origin) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::size_t size = 0;
  std::uint32_t bits = 0;
  unsigned held = 0;
  // In place: the bytes never catch up with the digits.
  for (const char c : bytes) {
    const std::size_t digit = digits.find(c);
    if (digit == std::string_view::npos) {
      if (std::string_view("= \t\r\n").find(c) == std::string_view::npos) {
        origin.fail("is neither a list of tiles nor base64");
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

}  // namespace

TileWriter::TileWriter(const CellBlock& block, Origin origin, const RunVisitor& visit)
    : block_(block), origin_(std::move(origin)), visit_(visit), run_{block.column, block.row} {}

void TileWriter::end_run() {
  if (run_.length > 0 && (run_.tile & tile_id_bits) != 0) {
    visit_(run_);
  }
  run_.column += std::exchange(run_.length, 0);
}

void TileWriter::add_tile(std::uint32_t tile) {
  if (seen_ == block_.columns * block_.rows) {
    origin_.fail(fmt::format("has more tiles than the {} of its width and height", seen_));
  }
  ++seen_;
  if (tile != run_.tile) {
    end_run();
    run_.tile = tile;
  }
  if (++run_.length + run_.column == block_.column + block_.columns) {
    end_run();
    run_.column = block_.column;
    ++run_.row;
  }
}

void TileWriter::add_list(std::string_view text) {
  for (text = trimmed(text); !text.empty();) {
    const std::size_t comma = std::min(text.find(','), text.size());
    const std::string_view word = trimmed(text.substr(0, comma));
    std::uint32_t tile = 0;
    const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), tile);
    if (error != std::errc() || stop != word.data() + word.size()) {
      origin_.fail(fmt::format("has {} in column {} of row {}, which is no tile's number",
                               in_quotes(word), run_.column + run_.length, run_.row));
    }
    add_tile(tile);
    text.remove_prefix(std::min(comma + 1, text.size()));
  }
}

/// The lowest byte comes first. They may be cut anywhere.
void TileWriter::add_bytes(std::string_view bytes) {
  pending_ += bytes;
  const std::size_t whole = pending_.size() / 4 * 4;
  for (std::size_t at = 0; at < whole; at += 4) {
    const auto* const tile = reinterpret_cast<const unsigned char*>(pending_.data() + at);
    add_tile(std::uint32_t{tile[0]} | std::uint32_t{tile[1]} << 8U | std::uint32_t{tile[2]} << 16U |
             std::uint32_t{tile[3]} << 24U);
  }
  pending_.erase(0, whole);
}

void TileWriter::add_base64(std::string text, std::string_view compression) {
  constexpr std::size_t block_bytes = std::size_t{1} << 16U;
  const std::string bytes = decode_base64(std::move(text), origin_);
  const std::string method = lower_case(trimmed(compression));
  std::string_view packed = bytes;
  if (method.empty()) {
    for (std::size_t at = 0; at < packed.size(); at += block_bytes) {
      add_bytes(packed.substr(at, block_bytes));
    }
    return;
  }
  if (method != "zlib" && method != "gzip" && method != "zstd") {
    origin_.fail("has the compression " + in_quotes(method) +
                 "; the choices are zlib, gzip and zstd");
  }
  Decompressor decompressor(method == "zstd" ? Compression::zstd : Compression::deflate);
  std::optional<std::string_view> block;
  do {
    block = decompressor.unpack(packed);
    add_bytes(block.value_or(""));
  } while (block && !(block->empty() && packed.empty()) &&
           (method == "zstd" || !decompressor.is_whole()));
  if (!block || !decompressor.is_whole()) {
    origin_.fail("is damaged: it does not unpack as " + method);
  }
}

void TileWriter::finish() {
  const std::int64_t count = block_.columns * block_.rows;
  if (seen_ != count || !pending_.empty()) {
    origin_.fail(fmt::format("has {} tiles{}, but its width and height call for {}", seen_,
                             pending_.empty() ? "" : " and part of one", count));
  }
}

}  // namespace invar2d::harness::levels
