#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "checks/run_report.hpp"
#include "session/observer.hpp"
#include "session/session.hpp"

// The one loop that every command drives.

namespace invar2d::harness {

/// Runs only read it, so many threads may share one.
struct RunSpec {
  Scenario scenario;  ///< with the seed, and the number of steps
  InputSource input;
  std::span<const GameType> games;  ///< the program's own
  /// `contact_events` and `body_books` are set from what the scenario and the observers need.
  WorldOptions options;
  /// Whether to run again after a failure, up to its step, to name the bodies.
  bool blame = true;
  /// After every step, roll back so many and compare. A mismatch fails the check "sync_test".
  std::uint64_t sync_test = 0;

  /// The quoted shell words that repeat this run, but for the seed and the steps. Without them, a
  /// failure has no `reproduce`.
  std::string command;
  bool command_replays = false;  ///< it is a `replay`, which takes `--to` and no seed

  /// A state to begin from, in place of the scenario's first. It must outlive the run.
  const SessionState* resume = nullptr;
  std::uint64_t resume_step = 0;  ///< the steps that had run at that state
  /// Observers start when so many steps have run.
  std::uint64_t observe_from = 0;
  /// The run was meant to go on, as that of a recording that breaks off was. The scenario's checks
  /// that wait for later steps are left out.
  bool cut_short = false;
  /// A check that has no value fails, and is no bad input: the scenario as written gives it one.
  bool absence_fails = false;
};

/// Steps until the scenario's end, an observer's `done`, or a state that is not finite. Bad input
/// that shows only as it runs, such as an action on a body that has gone, is an `InputError`.
/// Ctrl-C throws `Interrupted`.
[[nodiscard]] RunReport run(const RunSpec& spec, std::span<Observer* const> observers = {});

// For a caller that steps a session itself.

/// The checks that are decided already, without blame.
[[nodiscard]] RunReport report_so_far(const Session& session, bool has_laws);
/// What `run` gives for `spec`, whose steps and input are those that the session has had.
[[nodiscard]] RunReport report_at_end(const RunSpec& spec, const Session& session);

}  // namespace invar2d::harness
