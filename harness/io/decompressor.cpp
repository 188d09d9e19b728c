#include "io/decompressor.hpp"

#include <zlib.h>
#include <zstd.h>

namespace invar2d::harness {

Decompressor::Decompressor(Compression compression) : block_(std::size_t{1} << 16U, '\0') {
  if (compression == Compression::zstd) {
    zstd_.reset(ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (!zstd_) {
      throw std::bad_alloc();
    }
    return;
  }
  constexpr int either_header = 32;
  deflate_.reset(new z_stream{}, [](z_stream* stream) {
    inflateEnd(stream);
    delete stream;
  });
  if (inflateInit2(deflate_.get(), MAX_WBITS + either_header) != Z_OK) {
    throw std::bad_alloc();
  }
}

std::optional<std::string_view> Decompressor::unpack(std::string_view& packed) {
  if (is_whole_ && packed.empty()) {
    return std::string_view();
  }
  return zstd_ ? unpack_zstd(packed) : unpack_deflate(packed);
}

std::optional<std::string_view> Decompressor::unpack_deflate(std::string_view& packed) {
  z_stream& stream = *deflate_;
  if (is_whole_) {
    inflateReset(&stream);
  }
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = reinterpret_cast<Bytef*>(block_.data());
  stream.avail_out = static_cast<uInt>(block_.size());
  const int status = inflate(&stream, Z_NO_FLUSH);
  is_whole_ = status == Z_STREAM_END;
  if (!is_whole_ && status != Z_OK && status != Z_BUF_ERROR) {
    return std::nullopt;
  }
  packed.remove_prefix(packed.size() - stream.avail_in);
  return std::string_view(block_.data(), block_.size() - stream.avail_out);
}

std::optional<std::string_view> Decompressor::unpack_zstd(std::string_view& packed) {
  ZSTD_inBuffer input{packed.data(), packed.size(), 0};
  ZSTD_outBuffer output{block_.data(), block_.size(), 0};
  const std::size_t wanted = ZSTD_decompressStream(zstd_.get(), &output, &input);
  is_whole_ = wanted == 0;
  if (ZSTD_isError(wanted) != 0) {
    return std::nullopt;
  }
  packed.remove_prefix(input.pos);
  return std::string_view(block_.data(), output.pos);
}

}  // namespace invar2d::harness
