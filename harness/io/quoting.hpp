#pragma once

#include <string>
#include <string_view>

namespace invar2d::harness {

/// A user's text for a message: in double quotes, with control characters escaped, and cut if long.
[[nodiscard]] std::string in_quotes(std::string_view text);
/// One word of a command for this system's shell, quoted only if it has to be.
[[nodiscard]] std::string shell_word(std::string_view text);
/// Control characters are left to `printf`, so that the word can be shown and pasted, but for line
/// ends at its very end.
[[nodiscard]] std::string posix_shell_word(std::string_view text);
/// For cmd.exe. PowerShell reads it alike, unless it has a quote, a percent sign, $ or a backtick.
[[nodiscard]] std::string cmd_word(std::string_view text);
/// One CSV field, quoted only if it has to be.
[[nodiscard]] std::string csv_field(std::string_view text, char separator = ',');

}  // namespace invar2d::harness
