#pragma once

#include <cstdint>
#include <vector>

#include "checks/needs.hpp"

namespace invar2d::harness {

class Session;
struct CheckResult;
struct RunReport;
struct Warning;

/// What an observer makes of bad input that shows only as a run goes, such as a script's action on
/// a body that has gone.
enum class OnError : std::uint8_t {
  gives_up,  ///< it gets no `end`
  reports,   ///< it gets a report of the steps before, with a failed check "finishes"
  explains,  ///< all observers get that report, and the run returns it in place of the error
};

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
  virtual void add_warnings(std::vector<Warning>& /*warnings*/) const {}
  [[nodiscard]] virtual OnError on_error() const { return OnError::gives_up; }
  /// The report is complete, blame included.
  virtual void end(const Session& /*session*/, const RunReport& /*report*/) {}
};

}  // namespace invar2d::harness
