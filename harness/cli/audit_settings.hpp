#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "cli/command.hpp"

// A file NAME.audit.json names a trace, and has a key for each flag of its audit.

namespace invar2d::harness {

inline constexpr std::string_view audit_settings_ending = ".audit.json";
inline constexpr std::uint64_t audit_settings_version = 1;

struct AuditSettings {
  std::string trace;  ///< from the working folder
  Arguments flags;
};

/// A limit that a trusted trace needs beyond the default.
struct WiderLimit {
  std::string metric;
  double limit = 0;
  std::string reason;  ///< one line
};

/// A scenario that happens to have such a name stays a scenario.
[[nodiscard]] bool is_audit_settings(const std::string& path);
[[nodiscard]] AuditSettings read_audit_settings(const std::string& path);
/// What the file at `path` is to hold, with comments.
[[nodiscard]] std::string audit_settings_text(const std::string& path,
                                              const AuditSettings& settings,
                                              std::span<const WiderLimit> wider);

}  // namespace invar2d::harness
