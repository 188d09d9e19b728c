#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct z_stream_s;
struct ZSTD_DCtx_s;

namespace invar2d::harness {

/// `deflate` is both zlib and gzip.
enum class Compression : std::uint8_t { deflate, zstd };

/// Decompresses bytes that may be cut anywhere. One stream may follow another.
class Decompressor {
 public:
  explicit Decompressor(Compression compression);

  /// Takes bytes off the front of `packed`, and gives a block that lasts until the next call.
  /// Nothing if they are damaged. It has no more to give once the block and `packed` are empty.
  [[nodiscard]] std::optional<std::string_view> unpack(std::string_view& packed);
  /// Whether the bytes so far end where a stream ends.
  [[nodiscard]] bool is_whole() const { return is_whole_; }

 private:
  std::optional<std::string_view> unpack_deflate(std::string_view& packed);
  std::optional<std::string_view> unpack_zstd(std::string_view& packed);

  std::shared_ptr<z_stream_s> deflate_;
  std::shared_ptr<ZSTD_DCtx_s> zstd_;
  std::string block_;
  bool is_whole_ = false;
};

}  // namespace invar2d::harness
