#pragma once

#include <cstddef>
#include <optional>
#include <string>

// The grammar under `Document` and `skim_json`. The text ends in a NUL, as a std::string's does.

namespace invar2d::harness {

struct SyntaxFault {
  std::size_t offset = 0;
  std::string cause;
};

/// The first thing wrong with the text, if anything is.
[[nodiscard]] std::optional<SyntaxFault> find_syntax_fault(const std::string& text);
[[nodiscard]] std::string nesting_complaint();

[[nodiscard]] constexpr bool is_word_character(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '.' ||
         c == '-' || c == '+' || c == '_';
}

/// Past a number or a bare word.
[[nodiscard]] inline const char* skip_word(const char* at) {
  while (is_word_character(*at)) {
    ++at;
  }
  return at;
}

/// Past white space and comments.
[[nodiscard]] const char* skip_space(const char* at);
// These two need text that has no fault.
[[nodiscard]] const char* skip_value(const char* at);
[[nodiscard]] std::string read_string(const char* at);

}  // namespace invar2d::harness
