#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace invar2d::harness {

// Numbers as people write them: padded, in quotes, with "+" or the typographic minus. Always
// decimal. Nothing comes back unless the whole text is one such number.

/// Finite numbers only: "nan", "inf" and "1e999" give nothing.
[[nodiscard]] std::optional<double> parse_number(std::string_view text, bool decimal_comma = false);
/// What C, C#, Java, JavaScript and Python print for NaN and infinity.
[[nodiscard]] std::optional<double> parse_non_finite(std::string_view text);
/// As "1,234" and "1.234" could, and "0,234" and "1,23" could not.
[[nodiscard]] bool could_group_thousands(std::string_view number);
/// With a decimal point, or with a decimal comma that cannot be a thousands separator.
[[nodiscard]] std::optional<double> parse_typed_number(std::string_view text);
/// From 0 to 2⁶⁴ − 1. "120.0" and "1e3" are whole too.
[[nodiscard]] std::optional<std::uint64_t> parse_whole(std::string_view text);
/// The shortest text that reads back as the same number.
[[nodiscard]] std::string number_text(double number);

/// At least `least` digits, and one more than the two need to look different.
[[nodiscard]] int digits_to_tell(double a, double b, int least);

}  // namespace invar2d::harness
