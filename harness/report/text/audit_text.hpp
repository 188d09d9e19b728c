#pragma once

#include <string>

#include "audit/audit.hpp"
#include "report/text/text_table.hpp"

namespace invar2d::harness {

/// "steps 0 to 600, 12020 rows, 3 splits".
[[nodiscard]] std::string audit_scope(const AuditResult& result);
/// Each check's worst value and limit.
[[nodiscard]] TextTable check_table(const AuditResult& result);
/// For a terminal, with the verdict last.
[[nodiscard]] std::string audit_text(const AuditResult& result, bool colour);
[[nodiscard]] std::string notes_text(const AuditResult& result, bool colour,
                                     std::string_view indent = "");

}  // namespace invar2d::harness
