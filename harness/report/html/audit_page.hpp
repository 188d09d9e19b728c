#pragma once

#include <string>

#include "audit/audit.hpp"

namespace invar2d::harness {

struct AuditPage {
  AuditResult result;
  std::string html;
};

/// `audit_trace`, and a page of the trace's bodies, totals and residuals. If a trace that fails had
/// to be thinned it is read again, to fill in around its failures; a pipe cannot be.
[[nodiscard]] AuditPage audit_with_page(const std::string& path, const AuditOptions& options);

}  // namespace invar2d::harness
