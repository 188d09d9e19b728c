#pragma once

#include <optional>
#include <string>
#include <vector>

#include "audit/audit.hpp"
#include "checks/run_report.hpp"
#include "io/errors.hpp"

namespace invar2d::harness {

/// What `check` found for one file: a report, an audit, or an error.
struct FileResult {
  std::string file;
  std::optional<RunReport> report;  ///< a recording that diverged fails the check "diverged"
  std::string error;                ///< the whole message
  Place error_place;
  std::optional<AuditResult> audit;

  [[nodiscard]] bool ran() const { return report || audit; }
  [[nodiscard]] bool passed() const {
    return (report && report->passed) || (audit && audit->passed);
  }
  [[nodiscard]] std::vector<CheckResult> failures() const {
    return audit    ? audit->failures()
           : report ? offending_checks(*report)
                    : std::vector<CheckResult>{};
  }
};

}  // namespace invar2d::harness
