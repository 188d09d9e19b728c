#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/decompressor.hpp"

namespace invar2d::harness {

/// Whether a file that is named *.gz or *.zst, and is one, gives the bytes that it holds.
enum class Archives : std::uint8_t { as_they_are, unpacked };

/// The bytes of a file or a pipe, a block at a time. What cannot be read is an `InputError`.
class ByteReader {
 public:
  explicit ByteReader(std::string path, Archives archives = Archives::as_they_are);

  /// Empty at the end. Lasts until the next call.
  [[nodiscard]] std::string_view next();
  /// Reads an archive to its end, where the checksum is, and so throws if it is damaged.
  void check_archive();
  [[nodiscard]] const std::string& path() const { return path_; }
  /// Of the file itself.
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }

 private:
  std::string_view read_block();
  void open_archive();

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::string block_;
  std::string_view unread_;  ///< of `block_`
  std::optional<Decompressor> decompressor_;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace invar2d::harness
