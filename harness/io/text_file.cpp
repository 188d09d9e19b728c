#include "io/text_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <utility>

#include "io/errors.hpp"
#include "platform/paths.hpp"

namespace invar2d::harness {
namespace {

constexpr char32_t replacement_character = 0xFFFD;

/// Windows-1252 is Latin-1, but for 0x80 to 0x9F.
char32_t from_windows_1252(unsigned char byte) {
  static constexpr std::array<char16_t, 32> high{
      0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
      0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
      0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
  return byte >= 0x80 && byte < 0xA0 ? high[byte - 0x80] : byte;
}

bool is_scalar_value(char32_t code) { return code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF); }

/// The length of the valid UTF-8 sequence beyond ASCII that `bytes` starts with, or 0.
std::size_t utf8_length(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes[0]);
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || bytes.size() < length) {
    return 0;
  }
  char32_t code = lead & (0x7FU >> length);
  for (std::size_t k = 1; k < length; ++k) {
    const auto byte = static_cast<unsigned char>(bytes[k]);
    if ((byte & 0xC0U) != 0x80) {
      return 0;
    }
    code = code << 6U | (byte & 0x3FU);
  }
  const char32_t least = length == 4 ? 0x10000 : length == 3 ? 0x800 : 0x80;
  return code >= least && is_scalar_value(code) ? length : 0;
}

/// How many bytes from the start are ASCII and not "\r". Looks at eight at a time.
std::size_t plain_length(std::string_view bytes) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  const char* const data = bytes.data();
  const std::size_t size = bytes.size();
  std::size_t at = 0;
  for (; at + 8 <= size; at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, data + at, 8);
    if (((word | ((word ^ (ones * '\r')) - ones)) & (ones * 0x80)) != 0) {
      break;
    }
  }
  while (at < size && static_cast<unsigned char>(data[at]) < 0x80 && data[at] != '\r') {
    ++at;
  }
  return at;
}

}  // namespace

void append_utf8(char32_t code, std::string& text) {
  if (!is_scalar_value(code)) {
    code = replacement_character;
  }
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  unsigned following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xFF80U >> following) | (code >> (6 * following)));
  while (following-- > 0) {
    text += static_cast<char>(0x80U | ((code >> (6 * following)) & 0x3FU));
  }
}

void TextDecoder::detect_encoding() {
  struct Mark {
    std::string_view bytes;
    std::size_t unit_bytes;
    bool big_endian;
  };
  using namespace std::string_view_literals;
  static constexpr std::array<Mark, 5> marks{{{"\xFF\xFE\0\0"sv, 4, false},
                                              {"\0\0\xFE\xFF"sv, 4, true},
                                              {"\xFF\xFE"sv, 2, false},
                                              {"\xFE\xFF"sv, 2, true},
                                              {"\xEF\xBB\xBF"sv, 1, false}}};
  for (const Mark& mark : marks) {
    if (pending_.starts_with(mark.bytes)) {
      unit_bytes_ = mark.unit_bytes;
      big_endian_ = mark.big_endian;
      pending_.erase(0, mark.bytes.size());
      return;
    }
  }
  // Without a mark, the zeros of the first ASCII characters tell.
  std::string zeros;
  for (const char byte : std::string_view(pending_).substr(0, 4)) {
    zeros += byte == 0 ? '0' : 'x';
  }
  unit_bytes_ = zeros == "x000" || zeros == "000x" ? 4 : zeros == "x0x0" || zeros == "0x0x" ? 2 : 1;
  big_endian_ = zeros.starts_with('0');
}

void TextDecoder::put(char32_t code, std::string& text) {
  if (code != '\n' || !after_return_) {
    append_utf8(code == '\r' ? U'\n' : code, text);
  }
  after_return_ = code == '\r';
}

std::size_t TextDecoder::decode_bytes(bool last, std::string& text) {
  std::string_view rest = pending_;
  while (!rest.empty() && (last || rest.size() >= 4)) {
    if (!after_return_ && rest.starts_with("\r\n")) {
      rest.remove_prefix(1);  // so that the "\n" goes with the plain text after it
    }
    const auto byte = static_cast<unsigned char>(rest[0]);
    std::size_t length = byte >= 0x80 ? utf8_length(rest) : after_return_ ? 0 : plain_length(rest);
    if (length == 0) {
      put(from_windows_1252(byte), text);
      length = 1;
    } else {
      text += rest.substr(0, length);
      after_return_ = false;
    }
    rest.remove_prefix(length);
  }
  return pending_.size() - rest.size();
}

std::size_t TextDecoder::decode_units(bool last, std::string& text) {
  const auto unit_at = [&](std::size_t at) {
    char32_t unit = 0;
    for (std::size_t k = 0; k < unit_bytes_; ++k) {
      unit = unit << 8U |
             static_cast<unsigned char>(pending_[at + (big_endian_ ? k : unit_bytes_ - 1 - k)]);
    }
    return unit;
  };
  std::size_t at = 0;
  while (at + (last ? unit_bytes_ : 4) <= pending_.size()) {
    char32_t code = unit_at(at);
    at += unit_bytes_;
    if (unit_bytes_ == 2 && (code & 0xFC00U) == 0xD800 && at + 2 <= pending_.size() &&
        (unit_at(at) & 0xFC00U) == 0xDC00) {
      code = 0x10000 + ((code & 0x3FFU) << 10U | (unit_at(at) & 0x3FFU));
      at += 2;
    }
    put(code, text);
  }
  if (last && at < pending_.size()) {
    put(replacement_character, text);
    at = pending_.size();
  }
  return at;
}

void TextDecoder::decode(std::string_view bytes, bool last, std::string& text) {
  pending_ += bytes;
  if (unit_bytes_ == 0) {
    if (pending_.size() < 4 && !last) {
      return;
    }
    detect_encoding();
  }
  pending_.erase(0, unit_bytes_ == 1 ? decode_bytes(last, text) : decode_units(last, text));
}

std::string decode_text(std::string_view bytes) {
  std::string text;
  TextDecoder().decode(bytes, true, text);
  return text;
}

std::string as_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const std::size_t length = utf8_length(bytes);
    if (length == 0) {
      append_utf8(from_windows_1252(static_cast<unsigned char>(bytes[0])), text);
    }
    text += bytes.substr(0, length);
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

std::string read_text(const std::string& path, std::size_t limit) {
  const auto refuse_above_limit = [&](std::uintmax_t size) {
    if (size > limit) {
      throw InputError({path}, fmt::format("is too large: the limit is {} MB", limit >> 20U));
    }
  };
  ByteReader reader(path);
  std::string text;
  std::error_code no_size;
  if (const std::uintmax_t size = std::filesystem::file_size(as_path(path), no_size); !no_size) {
    refuse_above_limit(size);
    text.reserve(size);
  }
  TextDecoder decoder;
  std::uintmax_t total = 0;
  for (bool last = false; !last;) {
    const std::string_view block = reader.next();
    last = block.empty();
    total += block.size();
    refuse_above_limit(total);
    decoder.decode(block, last, text);
  }
  return text;
}

LineReader::LineReader(const std::string& path, std::size_t max_line_bytes, Archives archives)
    : bytes_(path, archives), max_line_bytes_(max_line_bytes) {}

bool LineReader::next(std::string_view& line) {
  std::size_t end = text_.find('\n', start_);
  while (end == std::string::npos && !at_end_) {
    text_.erase(0, start_);
    start_ = 0;
    const std::size_t searched = text_.size();
    if (searched > max_line_bytes_) {
      check_archive();
      throw InputError({bytes_.path(), line_number_ + 1},
                       fmt::format("the line is longer than {} bytes", max_line_bytes_));
    }
    const std::string_view block = bytes_.next();
    at_end_ = block.empty();
    decoder_.decode(block, at_end_, text_);
    end = text_.find('\n', searched);
  }
  if (start_ >= text_.size()) {
    return false;
  }
  line_ended_ = end != std::string::npos;
  line = std::string_view(text_).substr(start_, end - start_);
  start_ = line_ended_ ? end + 1 : text_.size();
  ++line_number_;
  return true;
}

}  // namespace invar2d::harness
