#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "checks/run_report.hpp"

// Reports as text for people. `colour` is whether to use terminal colours.

namespace invar2d::harness {

enum class Tone : std::uint8_t { good, bad, caution, strong, faint };

[[nodiscard]] std::string painted(std::string_view text, Tone tone, bool colour);
/// A user's text with its control characters escaped, so that it cannot steer a terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// "FAIL …", the note and the command that reproduces it, each on a line that starts with `indent`.
[[nodiscard]] std::string failure_text(const CheckResult& check, bool colour,
                                       std::string_view indent = "");
/// Checks that fail together share a command, which is then given once.
[[nodiscard]] std::string failures_text(std::span<const CheckResult> checks, bool colour,
                                        std::string_view indent = "");
[[nodiscard]] std::string warning_line(std::string_view text, bool colour);
/// Without those of the input, which the terminal has had before the run.
[[nodiscard]] std::string warnings_text(const RunReport& report, bool colour,
                                        std::string_view indent = "");
/// One screen, with the verdict last.
[[nodiscard]] std::string report_text(const RunReport& report, bool colour);

}  // namespace invar2d::harness
