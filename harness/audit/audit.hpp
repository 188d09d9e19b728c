#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "audit/audit_options.hpp"
#include "checks/run_report.hpp"
#include "io/json.hpp"

// The gate, for a trace from any engine. docs/audit.md gives the rules.

namespace invar2d::harness {

struct AuditResult {
  std::string file;
  bool passed = true;
  std::uint64_t first_step = 0;
  std::uint64_t last_step = 0;
  std::uint64_t rows = 0;    ///< without those that a rollback replaced
  std::uint64_t bodies = 0;  ///< in the last step
  std::uint64_t splits = 0;
  std::uint64_t spawns = 0;
  std::uint64_t removals = 0;
  std::uint64_t rollbacks = 0;
  Amounts start;
  Amounts end;
  std::vector<CheckResult> checks;
  /// What was not checked and why, and what else a reader should know.
  std::vector<std::string> notes;
  std::vector<std::string> unchecked;  ///< names of quantities
  double seconds = 0;

  [[nodiscard]] std::uint64_t steps() const { return last_step - first_step; }
  /// The best clue comes first.
  [[nodiscard]] std::vector<CheckResult> failures() const;
};

/// A trace that cannot be read, or options that leave nothing to check, are an `InputError`.
[[nodiscard]] AuditResult audit_trace(const std::string& path, const AuditOptions& options = {});

[[nodiscard]] Json audit_json(const AuditResult& result);

}  // namespace invar2d::harness
