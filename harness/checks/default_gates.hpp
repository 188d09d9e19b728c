#pragma once

#include <invar2d/ledger.hpp>
#include <optional>
#include <span>
#include <string_view>

namespace invar2d::harness {

inline constexpr double residual_limit = 1e-13;
inline constexpr double split_limit = 1e-14;

/// A check that every run has, unless its scenario checks the same metric.
struct DefaultGate {
  std::string_view metric;  ///< also its name in a keyframe
  /// In one step, or the worst of a run. A flag gives 1 or 0.
  double (*value)(const StepAudit&) = nullptr;
  double limit = 0;        ///< the greatest value that passes
  bool is_flag = false;    ///< then it must equal the limit
  std::optional<Law> law;  ///< if it is one, a run with the laws off lacks it

  [[nodiscard]] bool holds(const StepAudit& audit) const {
    return is_flag ? value(audit) == limit : value(audit) <= limit;
  }
};

/// In the order of a report.
[[nodiscard]] std::span<const DefaultGate> default_gates();
/// Null if that metric has none.
[[nodiscard]] const DefaultGate* find_default_gate(std::string_view metric);

[[nodiscard]] std::optional<Law> law_of_metric(std::string_view metric);
/// Whether a metric has a limit that holds in any world: a default gate's, or a split's error.
[[nodiscard]] bool is_gate_metric(std::string_view metric);

}  // namespace invar2d::harness
