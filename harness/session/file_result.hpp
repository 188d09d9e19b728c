#pragma once

#include <optional>
#include <string>

#include "checks/run_report.hpp"
#include "io/errors.hpp"

namespace invar2d::harness {

/// What `check` found for one file: a report, or an error.
struct FileResult {
  std::string file;
  std::optional<RunReport> report;  ///< a recording that diverged fails the check "diverged"
  std::string error;                ///< the whole message
  Place error_place;

  [[nodiscard]] bool passed() const { return report && report->passed; }
};

}  // namespace invar2d::harness
