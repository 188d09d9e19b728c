#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "io/byte_reader.hpp"

// Text files as people save them: UTF-8 with or without a BOM, UTF-16 and UTF-32 in either byte
// order, or Windows-1252, with any line ends. What comes out is valid UTF-8 with "\n" line ends.
// A file that cannot be read is an `InputError`.

namespace invar2d::harness {

inline constexpr std::size_t max_text_bytes = std::size_t{256} << 20U;

/// A larger file is refused before it is read.
[[nodiscard]] std::string read_text(const std::string& path, std::size_t limit = max_text_bytes);
/// The same decoding, for bytes that are already in memory.
[[nodiscard]] std::string decode_text(std::string_view bytes);

/// For bytes that are no file, such as its name: valid UTF-8 stays as it is, and any other byte is
/// read as Windows-1252.
[[nodiscard]] std::string as_utf8(std::string_view bytes);

/// Decodes a stream of bytes that may be cut anywhere.
class TextDecoder {
 public:
  /// Appends to `text`. With `last`, holds nothing back.
  void decode(std::string_view bytes, bool last, std::string& text);

 private:
  void detect_encoding();
  std::size_t decode_bytes(bool last, std::string& text);
  std::size_t decode_units(bool last, std::string& text);
  void put(char32_t code, std::string& text);

  std::string pending_;
  std::size_t unit_bytes_ = 0;  ///< 0 until the encoding is known
  bool big_endian_ = false;
  bool after_return_ = false;
};

/// A text file of any size, a line at a time.
class LineReader {
 public:
  explicit LineReader(const std::string& path, std::size_t max_line_bytes = std::size_t{16} << 20U,
                      Archives archives = Archives::as_they_are);

  /// False at the end. The line has no line end, and lasts until the next call.
  bool next(std::string_view& line);
  /// Of the line last given, from 1.
  [[nodiscard]] std::size_t line_number() const { return line_number_; }
  /// Whether the line last given had a line end. The last line of a file cut short has none.
  [[nodiscard]] bool line_ended() const { return line_ended_; }
  /// Of the file, which is read ahead a block at a time.
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_.bytes_read(); }
  void check_archive() { bytes_.check_archive(); }

 private:
  ByteReader bytes_;
  TextDecoder decoder_;
  std::size_t max_line_bytes_;
  std::string text_;
  std::size_t start_ = 0;
  std::size_t line_number_ = 0;
  bool line_ended_ = false;
  bool at_end_ = false;
};

void append_utf8(char32_t code, std::string& text);

}  // namespace invar2d::harness
