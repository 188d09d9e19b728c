#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checks/run_report.hpp"
#include "io/errors.hpp"
#include "io/json.hpp"
#include "sweep/spread.hpp"
#include "sweep/sweep_plan.hpp"

// What a sweep keeps of each run, and of all of them. Nothing here depends on the order of the
// runs, or grows with their number beyond the two limits.

namespace invar2d::harness {

inline constexpr std::size_t max_worst_runs = 10;
inline constexpr std::size_t max_listed_failures = 10'000;

/// The value of a checked metric in one run.
struct Reading {
  std::string metric;
  double value = 0;  ///< NaN stands for all that is not finite, and for a value that was absent
  std::optional<double> min;
  std::optional<double> max;
  bool passed = true;
  bool is_flag = false;
};

/// A check that made a run fail.
struct Offence {
  std::string metric;
  std::uint64_t step = 0;
  std::vector<std::string> bodies;
  std::string message;  ///< one line
  std::string note;
  std::string reproduce;
  std::size_t line = 0;  ///< of the check in the scenario's file, or 0
  std::optional<Worsening> worsening;
};

/// The metric of the offence of a run that could not finish.
inline constexpr std::string_view error_metric = "error";

struct RunRecord {
  std::uint64_t run = 0;
  std::uint64_t hash = 0;
  std::vector<Reading> readings;      ///< one for each metric
  std::vector<Offence> offences;      ///< the best clue first; none if the run passed
  std::vector<std::string> warnings;  ///< but for the scenario's, which the plan has

  [[nodiscard]] bool is_error() const {
    return !offences.empty() && offences.front().metric == error_metric;
  }
};

[[nodiscard]] RunRecord record_of(std::uint64_t run, const RunReport& report);

struct RankedRun {
  std::uint64_t run = 0;
  Reading reading;
  bool offends = false;  ///< it made the run fail, which under `must_fail` a passing one does
};

struct MetricSummary {
  std::vector<RankedRun> worst;  ///< worst first: the farthest beyond a limit, or nearest to one
  Spread spread;
  std::uint64_t failed = 0;   ///< runs that this metric made fail
  std::uint64_t excused = 0;  ///< runs in which it failed, under `must_fail`
};

struct SweepResult {
  SweepPlan plan;
  std::uint64_t runs = 0;
  std::uint64_t failed = 0;
  std::uint64_t errors = 0;               ///< those of the failed runs that could not finish
  std::uint64_t failed_as_they_must = 0;  ///< which count as passed
  std::uint64_t hash = 0;
  std::map<std::string, MetricSummary> metrics;
  /// The first failed runs, by their number.
  std::map<std::uint64_t, std::vector<Offence>> failures;
  /// Why a merge is not the whole sweep: shards that are missing, doubled, unfinished or damaged.
  std::vector<InputError> problems;
  std::uint64_t resumed = 0;  ///< runs that came from the file of an earlier attempt
  double seconds = 0;
  std::uint64_t warned = 0;  ///< runs that had warnings of their own
  RunRecord first_warned;    ///< the number and the warnings of the lowest of them

  void add(const RunRecord& record);
  [[nodiscard]] bool passed() const { return failed == 0 && problems.empty(); }
};

/// Those of the first run that had any, with the count of such runs.
[[nodiscard]] std::vector<std::string> run_warnings(const SweepResult& result);
/// The scenario's, then those of the runs.
[[nodiscard]] std::vector<std::string> warning_texts(const SweepResult& result);

[[nodiscard]] Json value_json(const Reading& reading);
[[nodiscard]] Json offence_json(const Offence& offence);
/// Adds "seed" and, if the plan has axes, "vary".
void add_run_json(const SweepPlan& plan, std::uint64_t run, Json& object);
[[nodiscard]] Json sweep_json(const SweepResult& result);

}  // namespace invar2d::harness
