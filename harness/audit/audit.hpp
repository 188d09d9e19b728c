#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "audit/balance.hpp"
#include "checks/run_report.hpp"
#include "io/json.hpp"
#include "trace/trace_reader.hpp"

// The gate, for a trace from any engine. docs/audit.md gives the rules.

namespace invar2d::harness {

inline constexpr double double_trace_tolerance = 1e-12;
inline constexpr double float_trace_tolerance = 1e-5;

/// One step of a trace, as the audit saw it.
struct AuditStep {
  const TraceStep& rows;
  /// A deep rollback makes the audit start over: drop all that came before a first step.
  bool is_first = false;
  Amounts totals;
  RelativeErrors residual;  ///< of all four quantities, checked or not; a fall in energy counts too
};

struct AuditOptions {
  std::array<bool, quantity_names.size()> quantities{true, true, true, true};  ///< by `Quantity`
  bool elastic = false;  ///< energy may not fall either
  Vec2 gravity{0, 0};
  double dt = 0;
  bool wrap = false;
  double tolerance = double_trace_tolerance;
  std::uint64_t min_splits = 0;
  std::string command;  ///< for each failure's `reproduce`
  RollbackWindow window;
  std::function<void(const AuditStep&)> on_step;
  /// Takes the bytes of the file that have been read.
  std::function<void(std::uint64_t)> on_progress;
};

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
};

/// A trace that cannot be read, or options that leave nothing to check, are an `InputError`.
[[nodiscard]] AuditResult audit_trace(const std::string& path, const AuditOptions& options = {});

[[nodiscard]] Json audit_json(const AuditResult& result);

}  // namespace invar2d::harness
