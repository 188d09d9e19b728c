#pragma once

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

}  // namespace invar2d::harness
