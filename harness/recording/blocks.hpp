#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "recording/bytes.hpp"

// The frame of a recording: a signature, then blocks. Each checksum is seeded with the one before,
// so a block that is lost, repeated or moved shows as well as a changed byte.

namespace invar2d::harness {

/// Like PNG's, it shows a copy that has changed line ends or dropped the eighth bit.
inline constexpr std::string_view recording_signature{"\x89I2D\r\n\x1a\n"};

enum class BlockKind : std::uint8_t { provenance = 1, scenario, steps, keyframe, end, digests };

struct Block {
  BlockKind kind = BlockKind::end;
  std::uint64_t step = 0;   ///< the steps that had run at the first state that it tells of
  std::string_view packed;  ///< one zstd frame
};

/// `mostly_random` bytes, such as hashes, skip the entropy coder, which would only slow reading.
[[nodiscard]] std::string pack(std::string_view bytes, bool mostly_random = false);
/// Throws `Error` for a bad frame, or one of more than `limit` bytes.
[[nodiscard]] std::string unpack(std::string_view packed, std::uint64_t limit);

class BlockWriter {
 public:
  /// The bytes that a file begins with.
  [[nodiscard]] std::string opening();
  [[nodiscard]] std::string frame(const Block& block);

 private:
  std::uint64_t checksum_ = 0;
};

/// Throws `Error` for whatever is damaged.
class BlockReader {
 public:
  /// The bytes must outlive the blocks.
  explicit BlockReader(std::string_view file);

  /// Nothing if no whole block is left.
  [[nodiscard]] std::optional<Block> next();
  /// Where the block that `next` last looked at begins.
  [[nodiscard]] std::size_t offset() const { return offset_; }
  [[nodiscard]] bool at_end() const { return rest_.rest().empty(); }
  [[nodiscard]] std::uint64_t version() const { return version_; }

 private:
  std::size_t size_;
  Unpacker rest_;
  std::size_t offset_ = 0;
  std::uint64_t version_ = 0;
  std::uint64_t checksum_ = 0;
};

}  // namespace invar2d::harness
