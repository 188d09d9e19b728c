#include "session/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <functional>

#include "checks/gate.hpp"
#include "checks/metric.hpp"
#include "io/text.hpp"
#include "platform/interrupt.hpp"
#include "session/blame.hpp"
#include "session/sync_test.hpp"

namespace invar2d::harness {
namespace {

using Observers = std::span<Observer* const>;

WorldOptions options_for(const RunSpec& spec, Observers observers) {
  WorldOptions options = spec.options;
  options.contact_events = false;
  options.body_books = false;
  for (const Observer* observer : observers) {
    const Needs needs = observer->needs();
    options.contact_events = options.contact_events || needs.contact_events;
    options.body_books = options.body_books || needs.body_books;
  }
  return options;
}

void resume(const RunSpec& spec, Session& session) {
  if (spec.resume == nullptr) {
    return;
  }
  try {
    session.restore(*spec.resume);
    if (session.steps() != spec.resume_step) {
      throw Error("it is of another step");
    }
  } catch (const Error& error) {
    throw InputError({spec.scenario.document->file()},
                     fmt::format("cannot go on from the state after {} steps: {}", spec.resume_step,
                                 error.what()));
  }
}

void notify(Observers observers, void (Observer::*call)(const Session&), const Session& session) {
  for (Observer* observer : observers) {
    (observer->*call)(session);
  }
}

/// Returns the check of the sync test, if there is one. `sound_steps` follows the last state that
/// the observers have been shown.
std::optional<CheckResult> step_through(const RunSpec& spec, Session& session, Observers observers,
                                        std::optional<std::uint64_t>& sound_steps) {
  const auto goes_on = [&] {
    throw_if_interrupted();
    return session.steps() < spec.scenario.steps && session.world().audit().finite &&
           std::none_of(observers.begin(), observers.end(),
                        [](const Observer* observer) { return observer->done(); });
  };
  while (session.steps() < spec.observe_from && goes_on()) {
    notify(observers, &Observer::seeking, session);
    session.step();
  }
  notify(observers, &Observer::start, session);
  sound_steps = session.steps();

  std::optional<SyncTest> sync_test;
  if (spec.sync_test > 0) {
    sync_test.emplace(spec, session);
  }
  while (goes_on() && (!sync_test || sync_test->result().passed)) {
    session.step();
    notify(observers, &Observer::after_step, session);
    sound_steps = session.steps();
    if (sync_test) {
      sync_test->verify(session);
    }
  }
  return sync_test ? std::optional(sync_test->result()) : std::nullopt;
}

bool asks_for_a_law(const Scenario& scenario) {
  const auto is_law = [](const auto& entry) {
    return lower_case(entry.metric).starts_with("laws.");
  };
  return std::ranges::any_of(scenario.checks, is_law) ||
         std::ranges::any_of(scenario.must_fail, is_law);
}

std::vector<Warning> warnings_of(const Session& session, bool has_laws) {
  constexpr double most_numerical = 0.01;
  std::vector<Warning> warnings;
  for (const std::string& text : session.scenario().warnings) {
    warnings.push_back({text, true});
  }
  if (!has_laws && asks_for_a_law(session.scenario())) {
    warnings.push_back({"the laws are off, so the scenario's checks of them are left out"});
  }
  if (const Ledger ledger = session.world().ledger(); ledger.numerical > most_numerical) {
    // A broken law knows the cause, which a smaller dt may not mend.
    const bool lawful =
        std::ranges::equal(ledger.laws.values, law_limits.values, std::less_equal());
    warnings.push_back({fmt::format("{:.3g}% of the energy is numerical, not physical{}",
                                    100 * ledger.numerical, lawful ? "; try a smaller dt" : "")});
  }
  return warnings;
}

RunReport measure(const Session& session, bool has_laws) {
  const World& world = session.world();
  return {
      .scenario = session.scenario().name,
      .seed = world.def().seed,
      .steps = session.steps(),
      .dt = world.def().dt,
      .hash = session.hash(),
      .broad_phase = world.broad_phase(),
      .bodies = world.dynamic_body_count(),
      .ledger = world.ledger(),
      .counters = world.counters(),
      .deepest_overlap = world.deepest_overlap(),
      .casts = {session.casts().begin(), session.casts().end()},
      .solid_tiles = session.scenario().solid_tiles,
      .game = session.rules() != nullptr ? report_game(*session.rules()) : std::vector<GameValue>(),
      .stage_seconds = world.stage_seconds(),
      .asleep = count_asleep(world),
      .warnings = warnings_of(session, has_laws),
      .has_laws = has_laws};
}

/// Ends with the failing step where it can, so that `--state` shows the moment.
std::string reproduce_command(const RunSpec& spec, const Session& session,
                              const CheckResult& check) {
  // One that passed is here because it must fail, which only the whole run can rule out.
  const bool whole = check.passed || check.is_verdict || session.gate().needs_steps_after(check);
  const std::uint64_t steps = check.metric == finishes_metric
                                  ? spec.scenario.steps
                                  : std::min(whole ? UINT64_MAX : check.step + 1, session.steps());
  if (spec.command_replays) {
    return fmt::format("{} --to {}", spec.command, steps);
  }
  return fmt::format("{}{} --seed {} --steps {}", spec.command,
                     spec.scenario.must_fail.empty() || check.passed ? "" : " --set 'must_fail=[]'",
                     spec.scenario.world.seed, steps);
}

/// The report of a run that has ended here, but for its times. `verdicts` come from outside the
/// scenario. An `unfinished` run leaves out the checks that wait for later steps.
RunReport judge(const RunSpec& spec, const Session& session, Observers observers,
                std::vector<CheckResult> verdicts, bool unfinished) {
  RunReport report = measure(session, spec.options.laws != LawMode::off);
  for (const Observer* observer : observers) {
    observer->add_verdicts(verdicts);
    observer->add_warnings(report.warnings);
  }
  const bool sound = std::ranges::all_of(verdicts, &CheckResult::passed);
  report.checks = session.gate().results(report, unfinished, spec.absence_fails || !sound);
  const auto judged = std::ranges::count_if(
      report.checks, [](const CheckResult& check) { return check.index.has_value(); });
  if (const auto left = std::ssize(spec.scenario.checks) - judged; unfinished && left > 0) {
    report.warnings.push_back({fmt::format(
        "the run ended early, so {} of the scenario's checks could not be judged", left)});
  }
  for (CheckResult& verdict : verdicts) {
    verdict.is_verdict = true;
    report.checks.push_back(std::move(verdict));
  }
  report.passed = offending_checks(report).empty();
  if (spec.blame) {
    assign_blame(spec, report.checks);
  }
  for (CheckResult& check : report.checks) {
    if ((!check.passed || (check.must_fail && !report.passed)) && !spec.command.empty()) {
      check.reproduce = reproduce_command(spec, session, check);
    }
  }
  return report;
}

/// Goes again to the last state before the error, as the step that met it is half done.
RunReport report_error(const RunSpec& spec, Observers observers, std::uint64_t steps,
                       const InputError& error, OnError least) {
  Session session(spec.scenario, spec.input, spec.games, options_for(spec, observers));
  resume(spec, session);
  while (session.steps() < steps) {
    throw_if_interrupted();
    session.step();
  }
  const CheckResult stop{
      .metric = std::string(finishes_metric),
      .passed = false,
      .min = 1,
      .max = 1,
      .is_default = true,
      .is_flag = true,
      .step = std::min(steps, std::max<std::uint64_t>(spec.scenario.steps, 1) - 1),
      .note = error.what()};
  RunReport report = judge(spec, session, observers, {stop}, steps < spec.scenario.steps);
  report.stopped = true;
  for (Observer* observer : observers) {
    if (observer->on_error() >= least) {
      observer->end(session, report);
    }
  }
  return report;
}

}  // namespace

RunReport report_so_far(const Session& session, bool has_laws) {
  RunReport report = measure(session, has_laws);
  report.checks = session.gate().results(report, true, true);
  report.passed = offending_checks(report).empty();
  return report;
}

RunReport report_at_end(const RunSpec& spec, const Session& session) {
  return judge(spec, session, {}, {}, false);
}

RunReport run(const RunSpec& spec, std::span<Observer* const> observers) {
  Session session(spec.scenario, spec.input, spec.games, options_for(spec, observers));
  resume(spec, session);
  const std::uint64_t earlier_body_steps = session.world().counters().body_steps;
  const auto began = std::chrono::steady_clock::now();
  std::optional<std::uint64_t> sound_steps;
  RunReport report;
  try {
    std::vector<CheckResult> verdicts;
    if (std::optional<CheckResult> sync_test =
            step_through(spec, session, observers, sound_steps)) {
      verdicts.push_back(std::move(*sync_test));
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
    const bool unfinished = spec.cut_short || (!verdicts.empty() && !verdicts[0].passed);
    report = judge(spec, session, observers, std::move(verdicts), unfinished);
    report.seconds = taken.count();
  } catch (const InputError& error) {
    OnError most = OnError::gives_up;
    for (const Observer* observer : observers) {
      most = std::max(most, observer->on_error());
    }
    if (sound_steps && most == OnError::explains) {
      return report_error(spec, observers, *sound_steps, error, OnError::gives_up);
    }
    if (sound_steps && most == OnError::reports) {
      static_cast<void>(report_error(spec, observers, *sound_steps, error, most));
    }
    throw;
  }
  const auto body_steps = static_cast<double>(report.counters.body_steps - earlier_body_steps);
  report.ns_per_body_step = body_steps > 0 ? 1e9 * report.seconds / body_steps : 0;
  for (Observer* observer : observers) {
    observer->end(session, report);
  }
  return report;
}

}  // namespace invar2d::harness
