#pragma once

#include <cstdint>
#include <invar2d/ledger.hpp>
#include <invar2d/settings.hpp>
#include <optional>
#include <string>
#include <vector>

#include "io/json.hpp"
#include "rules/game_state.hpp"

namespace invar2d::harness {

/// Of a failure whose value belongs to a later step than its first.
struct Worsening {
  double first_value = 0;
  std::uint64_t step = 0;
  std::vector<std::string> bodies;
  bool is_end = false;  ///< the check takes the run's last value, which need not be its worst
};

struct CheckResult {
  std::string metric;
  double value = 0;  ///< the worst, for a check that looks at many steps
  bool passed = true;
  /// The values that pass, both ends included. `equals` and `within` give these too.
  std::optional<double> min;
  std::optional<double> max;
  std::optional<std::string> text;           ///< the value, if the metric is no number
  std::optional<std::string> expected_text;  ///< and what it has to equal
  bool is_default = false;                   ///< one of the gates that are always on
  bool is_verdict = false;  ///< of the harness itself, such as "sync_test": it always counts
  bool is_flag = false;     ///< the value is true or false
  bool must_fail = false;   ///< the scenario lists this metric
  std::optional<std::size_t> index;  ///< among the scenario's own checks, if it is one

  // Only if it failed:
  std::uint64_t step = 0;  ///< in which it first went wrong
  std::vector<std::string> bodies;
  std::string note;       ///< what the numbers do not say, such as how much mass went missing
  std::string reproduce;  ///< a shell command
  std::size_t line = 0;   ///< of the check in its file, or 0
  std::optional<Worsening> worsening;

  [[nodiscard]] double first_value() const { return worsening ? worsening->first_value : value; }
  [[nodiscard]] std::uint64_t worst_step() const { return worsening ? worsening->step : step; }
  [[nodiscard]] const std::vector<std::string>& worst_bodies() const {
    return worsening ? worsening->bodies : bodies;
  }
};

/// The check that a run fails if bad input stops it.
inline constexpr std::string_view finishes_metric = "finishes";

struct CastResult {
  std::string name;
  bool hit = false;
  std::string body;
  double fraction = 1;
  Vec2 point{0, 0};
  Vec2 normal{0, 0};
};

/// What a user should know of a run, though it fails nothing.
struct Warning {
  std::string text;
  bool of_input = false;  ///< it was found in reading the scenario, and told of then
};

/// The outcome of one run.
struct RunReport {
  std::string scenario;
  std::uint64_t seed = 0;
  std::uint64_t steps = 0;  ///< those that ran
  double dt = 0;
  bool passed = true;
  std::uint64_t hash = 0;
  BroadPhase broad_phase = BroadPhase::automatic;
  std::uint64_t bodies = 0;  ///< dynamic ones, at the end
  Ledger ledger;
  Counters counters;
  double deepest_overlap = 0;
  std::vector<CastResult> casts;
  std::uint64_t solid_tiles = 0;
  std::vector<GameValue> game;
  std::vector<CheckResult> checks;  ///< the scenario's own, then the default gates
  double seconds = 0;               ///< of the loop, without building the world
  double ns_per_body_step = 0;
  StageSeconds stage_seconds;  ///< zero without `WorldOptions::stopwatch`
  std::uint64_t asleep = 0;    ///< dynamic bodies, at the end
  std::vector<Warning> warnings;
  bool has_laws = false;  ///< they were checked
  bool stopped = false;   ///< by bad input, after `steps`
};

/// Whether one failure is a better clue than another. It came earlier or, within a step, it is
/// nearer the cause: a bad split breaks the residuals, and either may break a law or any other
/// check.
[[nodiscard]] bool tells_more(const CheckResult& a, const CheckResult& b);

/// The checks that make a report fail: those that failed or, if the scenario has `must_fail`,
/// those that should have and did not. The best clue comes first.
[[nodiscard]] std::vector<CheckResult> offending_checks(const RunReport& report);

[[nodiscard]] std::vector<std::string> warning_texts(const RunReport& report);

/// Whether the run passes because checks fail that the scenario says must.
[[nodiscard]] bool fails_as_it_must(const RunReport& report);

/// Whether a failure's worst value differs from its first in the digits that `describe` shows.
[[nodiscard]] bool has_visibly_worsened(const CheckResult& check);

/// One line, such as "split.mass 1.9e-05 > 1e-14 at step 41, body rock#2; worst 0.33 at step 90,
/// body rock#5". Without `note`.
[[nodiscard]] std::string describe(const CheckResult& check);

/// Sixteen hexadecimal digits.
[[nodiscard]] std::string hash_text(std::uint64_t hash);
[[nodiscard]] std::string_view broad_phase_name(BroadPhase broad_phase);

[[nodiscard]] Json check_json(const CheckResult& check);

[[nodiscard]] Json report_json(const RunReport& report);

}  // namespace invar2d::harness
