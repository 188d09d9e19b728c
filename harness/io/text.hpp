#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace invar2d::harness {

/// False for the bytes of a UTF-8 character after its first.
[[nodiscard]] inline bool starts_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80;
}

/// Without white space at either end; no-break and zero-width spaces count as such.
[[nodiscard]] std::string_view trimmed(std::string_view text);
/// These two know ASCII letters only, so that no locale changes a result.
[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] bool same_ignoring_case(std::string_view a, std::string_view b);
/// A total order in which runs of digits compare as numbers: "gas#2" comes before "gas#10".
[[nodiscard]] bool natural_less(std::string_view a, std::string_view b);

// Numbers as people write them: padded, in quotes, with "+" or the typographic minus. Always
// decimal. Nothing comes back unless the whole text is one such number.

/// Finite numbers only: "nan", "inf" and "1e999" give nothing.
[[nodiscard]] std::optional<double> parse_number(std::string_view text, bool decimal_comma = false);
/// With a decimal point, or with a decimal comma that cannot be a thousands separator.
[[nodiscard]] std::optional<double> parse_typed_number(std::string_view text);
/// From 0 to 2⁶⁴ − 1. "120.0" and "1e3" are whole too.
[[nodiscard]] std::optional<std::uint64_t> parse_whole(std::string_view text);
/// The shortest text that reads back as the same number.
[[nodiscard]] std::string number_text(double number);

/// The candidate that `word` is most likely a misspelling of, if any is close.
[[nodiscard]] std::optional<std::string> nearest_word(std::string_view word,
                                                      std::span<const std::string> candidates);
/// `; did you mean "velocity"?`, or empty.
[[nodiscard]] std::string did_you_mean(std::string_view word,
                                       std::span<const std::string> candidates);
/// `did_you_mean`, or else `; the choices are a, b and c`.
[[nodiscard]] std::string suggestion(std::string_view word,
                                     std::span<const std::string> candidates);

/// A user's text for a message: in double quotes, with control characters escaped, and cut if long.
[[nodiscard]] std::string in_quotes(std::string_view text);
/// One word of a POSIX shell command, quoted only if it has to be. Control characters are
/// left to `printf`, so that the word can be shown and pasted, but for line ends at its very end.
[[nodiscard]] std::string shell_word(std::string_view text);
/// One CSV field, quoted only if it has to be.
[[nodiscard]] std::string csv_field(std::string_view text, char separator = ',');

}  // namespace invar2d::harness
