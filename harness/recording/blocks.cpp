#include "recording/blocks.hpp"

#include <fmt/format.h>
#include <xxhash.h>
#include <zstd.h>

#include <stdexcept>

#include "recording/recording.hpp"

namespace invar2d::harness {
namespace {

/// Kind, step and size. With a checksum of their own, a damaged size is not taken for a short file.
constexpr std::size_t head_bytes = 3 * word_bytes;

std::uint64_t chained_checksum(std::string_view bytes, std::uint64_t previous) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), previous);
}

}  // namespace

std::string pack(std::string_view bytes, bool mostly_random) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size = ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(),
                                         mostly_random ? -1 : ZSTD_CLEVEL_DEFAULT);
  if (ZSTD_isError(size) != 0) {
    throw std::runtime_error(std::string("zstd failed: ") + ZSTD_getErrorName(size));
  }
  packed.resize(size);
  return packed;
}

std::string unpack(std::string_view packed, std::uint64_t limit) {
  // Four bytes of a frame give 128 KB at most, so a larger claim is false.
  constexpr std::uint64_t greatest_ratio = 1U << 15U;
  const std::uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > limit || size / greatest_ratio > packed.size()) {
    throw Error("a block is too large, or no zstd frame");
  }
  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()) != size) {
    throw Error("a block does not unpack");
  }
  return bytes;
}

std::string BlockWriter::opening() {
  std::string bytes(recording_signature);
  put_word(bytes, recording_version);
  checksum_ = chained_checksum(bytes, 0);
  put_word(bytes, checksum_);
  return bytes;
}

std::string BlockWriter::frame(const Block& block) {
  std::string bytes;
  put_word(bytes, static_cast<std::uint64_t>(block.kind));
  put_word(bytes, block.step);
  put_word(bytes, block.packed.size());
  checksum_ = chained_checksum(bytes, checksum_);
  put_word(bytes, checksum_);
  bytes += block.packed;
  checksum_ = chained_checksum(block.packed, checksum_);
  put_word(bytes, checksum_);
  return bytes;
}

BlockReader::BlockReader(std::string_view file) : size_(file.size()), rest_(file) {
  constexpr std::size_t checked_bytes = recording_signature.size() + word_bytes;
  if (file.empty()) {
    throw Error("the file is empty");
  }
  if (!recording_signature.starts_with(file.substr(0, recording_signature.size()))) {
    throw Error(file.substr(0, recording_signature.size()).find("I2D") == std::string_view::npos
                    ? "this is no recording, or its first bytes are damaged"
                    : "its first bytes are damaged; was it copied or checked out as text?");
  }
  if (file.size() < checked_bytes + word_bytes) {
    throw Error("it is cut short before its first state");
  }
  rest_.bytes(recording_signature.size());
  version_ = rest_.word();
  checksum_ = chained_checksum(file.substr(0, checked_bytes), 0);
  if (rest_.word() != checksum_) {
    throw Error("it is damaged: the checksum of its header is wrong");
  }
  if (version_ == 0 || version_ > recording_version) {
    throw Error(fmt::format("it has format {}, and this program reads up to {}; use a newer one",
                            version_, recording_version));
  }
}

std::optional<Block> BlockReader::next() {
  offset_ = size_ - rest_.rest().size();
  // A machine that loses power may leave zeros where the last blocks were to go.
  if (rest_.rest().size() < head_bytes + word_bytes ||
      rest_.rest().find_first_not_of('\0') == std::string_view::npos) {
    return std::nullopt;
  }
  const auto verified = [&](std::uint64_t size) {
    const std::string_view bytes = rest_.bytes(size);
    checksum_ = chained_checksum(bytes, checksum_);
    if (rest_.word() != checksum_) {
      throw Error("its checksum is wrong");
    }
    return bytes;
  };
  Unpacker head(verified(head_bytes));
  const std::uint64_t kind = head.word();
  const std::uint64_t step = head.word();
  const std::uint64_t size = head.word();
  if (kind == 0 || kind > static_cast<std::uint64_t>(BlockKind::digests)) {
    throw Error("it is of no known kind");
  }
  if (size > rest_.rest().size() || rest_.rest().size() - size < word_bytes) {
    return std::nullopt;
  }
  return Block{static_cast<BlockKind>(kind), step, verified(size)};
}

}  // namespace invar2d::harness
