#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <invar2d/error.hpp>
#include <string>
#include <string_view>

// The values of a recording: words of 8 bytes with the lowest first, doubles by their bits, and
// texts after their length.

namespace invar2d::harness {

inline constexpr std::size_t word_bytes = 8;

inline void put_word(std::string& bytes, std::uint64_t word) {
  for (std::size_t k = 0; k < word_bytes; ++k) {
    bytes += static_cast<char>(word >> (8 * k));
  }
}

inline void put_real(std::string& bytes, double real) {
  put_word(bytes, std::bit_cast<std::uint64_t>(real));
}

inline void put_text(std::string& bytes, std::string_view text) {
  put_word(bytes, text.size());
  bytes += text;
}

/// Takes values off the front of some bytes. Throws `Error` rather than read past their end.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  std::string_view bytes(std::uint64_t size) {
    if (size > rest_.size()) {
      throw Error("a value runs past the end of its block");
    }
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::uint64_t word() {
    const std::string_view taken = bytes(word_bytes);
    std::uint64_t word = 0;
    static_assert(std::endian::native == std::endian::little);
    std::memcpy(&word, taken.data(), word_bytes);
    return word;
  }

  double real() { return std::bit_cast<double>(word()); }
  std::string_view text() { return bytes(word()); }

  /// The length of a list whose items take at least a word each.
  std::size_t count() {
    const std::uint64_t count = word();
    if (count > rest_.size() / word_bytes) {
      throw Error("a list runs past the end of its block");
    }
    return count;
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

}  // namespace invar2d::harness
