#pragma once

#include <string>

#include "cli/command.hpp"

namespace invar2d::harness {

/// `new --from TRACE`: audits the trace, and writes the settings under which it passes. Where no
/// limit could both pass it and fail another, shows the audit and writes nothing.
[[nodiscard]] Exit write_gate(const Invocation& invocation, const std::string& path);

}  // namespace invar2d::harness
