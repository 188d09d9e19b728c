#pragma once

#include <vector>

#include "run/metric.hpp"
#include "run/session.hpp"

namespace invar2d::harness {

inline constexpr double residual_limit = 1e-13;
inline constexpr double split_limit = 1e-14;

/// Applies a scenario's checks, and the default gates that they do not replace, to a session.
class Gate {
 public:
  /// Resolves the metrics, and looks at the session's first state.
  explicit Gate(const Session& session);

  /// After each step.
  void update();
  /// The verdicts if the run ended now, without blame. `report` has all but its checks. A metric
  /// that has no value is an `InputError`, unless a default gate has failed, which may be why.
  /// An `unfinished` run leaves out the checks that wait for later steps.
  [[nodiscard]] std::vector<CheckResult> results(const Report& report, bool unfinished) const;
  /// Whether ending the run with the step of `failure` could fail a check that the whole run
  /// passes, or leave one without a value.
  [[nodiscard]] bool needs_steps_after(const CheckResult& failure) const;

  void save(SessionState& state) const { state.checks = memories_; }
  void restore(const SessionState& state);

 private:
  void follow(std::size_t index);
  void note_names(std::size_t index);
  [[nodiscard]] CheckResult default_result(std::size_t gate, const Report& report) const;
  [[nodiscard]] CheckResult own_result(std::size_t index, const Report& report, bool lenient) const;

  const Session& session_;
  const std::vector<Check>& checks_;
  std::vector<Metric> metrics_;
  std::vector<CheckMemory> memories_;  ///< of the checks, then of all default gates
};

}  // namespace invar2d::harness
