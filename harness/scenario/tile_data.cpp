#include "scenario/tile_data.hpp"

#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include <memory>
#include <string>
#include <vector>

#include "io/text.hpp"

namespace invar2d::harness {
namespace {

/// The top four bits of a tile say how it is flipped and turned.
constexpr std::uint32_t tile_id_bits = 0x0FFFFFFF;
constexpr std::size_t unpacked_block_bytes = std::size_t{1} << 16U;

class TileCounter {
 public:
  TileCounter(const Value& data, std::uint64_t count,
              const std::function<void(std::uint64_t)>& solid)
      : data_(data), count_(count), solid_(solid) {}

  void add_tile(std::uint32_t tile) {
    if (seen_ == count_) {
      data_.fail(fmt::format("has more tiles than the {} of its width and height", count_));
    }
    if ((tile & tile_id_bits) != 0) {
      solid_(seen_);
    }
    ++seen_;
  }

  /// Four bytes a tile, the lowest first.
  void add_bytes(const char* bytes, std::size_t size) {
    for (std::size_t k = 0; k < size; ++k) {
      partial_ = partial_ >> 8U | std::uint32_t{static_cast<unsigned char>(bytes[k])} << 24U;
      if (++bytes_ % 4 == 0) {
        add_tile(partial_);
      }
    }
  }

  void finish() const {
    if (seen_ != count_ || bytes_ % 4 != 0) {
      data_.fail(fmt::format("has {} tiles{}, but its width and height call for {}", seen_,
                             bytes_ % 4 != 0 ? " and part of one" : "", count_));
    }
  }

 private:
  Value data_;
  std::uint64_t count_;
  const std::function<void(std::uint64_t)>& solid_;
  std::uint64_t seen_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint32_t partial_ = 0;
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

/// Both zlib and gzip. False if the bytes are damaged or cut short.
bool unpack_deflate(std::string& packed, TileCounter& tiles) {
  constexpr int either_header = 32;
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + either_header) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> guard(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  std::string block(unpacked_block_bytes, '\0');
  int status = Z_OK;
  while (status == Z_OK) {
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = static_cast<uInt>(block.size());
    status = inflate(&stream, Z_NO_FLUSH);
    tiles.add_bytes(block.data(), block.size() - stream.avail_out);
  }
  return status == Z_STREAM_END;
}

bool unpack_zstd(const std::string& packed, TileCounter& tiles) {
  const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                        ZSTD_freeDCtx);
  if (!context) {
    throw std::bad_alloc();
  }
  ZSTD_inBuffer input{packed.data(), packed.size(), 0};
  std::string block(unpacked_block_bytes, '\0');
  while (true) {
    ZSTD_outBuffer output{block.data(), block.size(), 0};
    const std::size_t wanted = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(wanted) != 0) {
      return false;
    }
    tiles.add_bytes(block.data(), output.pos);
    if (input.pos == input.size && (wanted == 0 || output.pos < output.size)) {
      return wanted == 0;
    }
  }
}

}  // namespace

void read_tile_data(const Value& data, const Value& compression, std::uint64_t count,
                    const std::function<void(std::uint64_t)>& solid) {
  TileCounter tiles(data, count, solid);
  if (data.kind() != Value::Kind::text) {
    for (const Value tile : data.items()) {
      tiles.add_tile(static_cast<std::uint32_t>(tile.whole(UINT32_MAX)));
    }
    return tiles.finish();
  }
  static const std::vector<std::string> methods{"zlib", "gzip", "zstd"};
  std::string bytes = decode_base64(data);
  if (!compression || trimmed(compression.text()).empty()) {
    tiles.add_bytes(bytes.data(), bytes.size());
  } else if (const std::string& method = methods[compression.choice(methods)];
             !(method == "zstd" ? unpack_zstd(bytes, tiles) : unpack_deflate(bytes, tiles))) {
    data.fail("is damaged: it does not unpack as " + method);
  }
  tiles.finish();
}

}  // namespace invar2d::harness
