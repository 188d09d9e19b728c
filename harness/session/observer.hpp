#pragma once

#include <vector>

#include "checks/needs.hpp"

namespace invar2d::harness {

class Session;
struct CheckResult;
struct RunReport;

/// Watches a run, and changes nothing in it.
class Observer {
 public:
  virtual ~Observer() = default;

  [[nodiscard]] virtual Needs needs() const { return {}; }
  /// Each state that a replay passes on its way to the first one that is observed.
  virtual void seeking(const Session& /*session*/) {}
  /// The first state: after 0 steps, or where a replay has sought to.
  virtual void start(const Session& /*session*/) {}
  /// Step `session.steps() - 1` has just finished, and `World::events` tells of it.
  virtual void after_step(const Session& /*session*/) {}
  /// Return true to end the run here, as if the scenario had no more steps.
  [[nodiscard]] virtual bool done() const { return false; }
  /// After the last step: checks of its own, which count whatever `must_fail` says.
  virtual void add_verdicts(std::vector<CheckResult>& /*verdicts*/) const {}
  /// The report is complete, blame included. Not called if the run throws.
  virtual void end(const Session& /*session*/, const RunReport& /*report*/) {}
};

}  // namespace invar2d::harness
