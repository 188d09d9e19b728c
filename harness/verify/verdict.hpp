#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "checks/run_report.hpp"
#include "verify/variant.hpp"

// From the reports of a scenario and its variants to a verdict on each check.

namespace invar2d::harness {

enum class Verdict : std::uint8_t { holds, fails, needs_luck, needs_this_dt };

[[nodiscard]] std::string_view verdict_name(Verdict verdict);

struct VariantRun {
  Variant variant;
  std::vector<CheckResult> checks;
  /// The steps that had run when it had visibly parted from the scenario's own run.
  std::optional<std::uint64_t> parted_at;
  bool differed = false;  ///< at all, in the place of some body
  /// Why it could not go on. `checks` then has only what was decided by that step.
  std::optional<CheckResult> stop;
};

struct CheckVerdict {
  CheckResult check;  ///< in the scenario's own run
  std::string label;  ///< the metric, and when it is checked
  Verdict verdict = Verdict::holds;
  /// Over the runs that judge it. Nothing for a text, or if no run has a value.
  std::optional<double> low;
  std::optional<double> high;
  /// A nudge took it past a limit, but only by moving the true answer.
  bool is_tighter_than_nudges = false;

  // Unless it holds:
  std::string variant;  ///< the first in which it fails; empty if it fails as it is
  std::string message;  ///< what happened, in one line
  std::string advice;
  std::string reproduce;
  std::size_t line = 0;  ///< in the scenario's file, or 0
};

/// The earliest step at which a nudged run has parted.
[[nodiscard]] std::optional<std::uint64_t> horizon_of(std::span<const VariantRun> runs);

/// Whether it counts steps or work, and so says nothing at another dt.
[[nodiscard]] bool belongs_to_its_dt(std::string_view metric);
/// Whether it is a time, which the scenario's own run alone measures.
[[nodiscard]] bool is_timing_metric(std::string_view metric);

/// For each check that decides whether `base` passes, and for `finishes_metric` if a run stopped.
[[nodiscard]] std::vector<CheckVerdict> judge_checks(const Scenario& scenario,
                                                     const RunReport& base,
                                                     std::span<const VariantRun> runs);

}  // namespace invar2d::harness
