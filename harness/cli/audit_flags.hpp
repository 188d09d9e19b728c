#pragma once

#include <string>

#include "audit/audit.hpp"
#include "cli/command.hpp"

namespace invar2d::harness {

/// All that bears on an audit's result.
[[nodiscard]] Flags audit_flags();
[[nodiscard]] AuditOptions read_audit_options(const Arguments& arguments);

/// The same, with the command that audits `trace` under these flags.
[[nodiscard]] AuditOptions read_audit_options(const Invocation& invocation,
                                              const Arguments& arguments, const std::string& trace);

}  // namespace invar2d::harness
