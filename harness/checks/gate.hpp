#pragma once

#include <vector>

#include "checks/default_gates.hpp"
#include "checks/metric.hpp"

namespace invar2d::harness {

/// How a failure's value has come about.
struct FailureCourse {
  double first_value = 0;
  /// The steps that had run when the value became what it is; 0 in a keyframe of format 1.
  std::uint64_t value_since = 0;
};

/// What one check remembers of the steps so far.
struct CheckMemory {
  std::uint64_t events = 0;  ///< counted, for an `events.*` metric
  std::uint64_t named = 0;   ///< bit k: a body has had the metric's unproven name k
  bool seen = false;         ///< `value` holds something
  bool failing = false;
  std::uint64_t since = 0;  ///< the steps that had run when it began to fail
  double value = 0;
  std::string text;
  FailureCourse course;
};

/// A default gate that has failed.
struct BrokenGate {
  std::string metric;
  std::uint64_t since = 0;  ///< the steps that had run when it first did
  double worst = 0;
  FailureCourse course;
};

/// All that a `Gate` remembers.
struct GateState {
  std::vector<CheckMemory> checks;  ///< the scenario's own
  std::vector<BrokenGate> broken;
};

/// Applies a scenario's checks, and the default gates that they do not replace, to a run.
class Gate {
 public:
  /// Resolves the metrics, and looks at the run's first state.
  explicit Gate(const Subject& subject);

  /// After each step.
  void update();
  /// The verdicts if the run ended now, without blame. `report` has all but its checks. A metric
  /// that has no value is an `InputError`, unless `absence_fails` or a default gate has failed,
  /// which may be why. An `unfinished` run leaves out the checks that wait for later steps.
  [[nodiscard]] std::vector<CheckResult> results(const RunReport& report, bool unfinished,
                                                 bool absence_fails) const;
  /// Whether ending the run with the step of `failure` could fail a check that the whole run
  /// passes, or leave one without a value.
  [[nodiscard]] bool needs_steps_after(const CheckResult& failure) const;

  /// How many gates and checks are failing, whether or not later steps may mend that.
  [[nodiscard]] std::size_t failing() const;

  [[nodiscard]] const GateState& state() const { return state_; }
  /// Throws `Error` if it is of other checks, or of a gate that this program lacks.
  void restore(const GateState& state);

 private:
  void follow(std::size_t index);
  void note_names(std::size_t index);
  [[nodiscard]] CheckResult default_result(const DefaultGate& gate, const RunReport& report) const;
  [[nodiscard]] CheckResult own_result(std::size_t index, const RunReport& report,
                                       bool lenient) const;

  const Subject& subject_;
  const std::vector<Check>& checks_;
  std::vector<Metric> metrics_;
  GateState state_;
};

}  // namespace invar2d::harness
