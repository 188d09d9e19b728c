#pragma once

#include <cstddef>
#include <optional>
#include <string>

// The grammar under `Document`. The text ends in a NUL, as a std::string's does.

namespace invar2d::harness {

struct SyntaxFault {
  std::size_t offset = 0;
  std::string cause;
};

/// The first thing wrong with the text, if anything is.
[[nodiscard]] std::optional<SyntaxFault> find_syntax_fault(const std::string& text);

/// Past white space and comments.
[[nodiscard]] const char* skip_space(const char* at);
// These two need text that has no fault.
[[nodiscard]] const char* skip_value(const char* at);
[[nodiscard]] std::string read_string(const char* at);

}  // namespace invar2d::harness
