#include "verify/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "checks/default_gates.hpp"
#include "scenario/nudge.hpp"

namespace invar2d::harness {
namespace {

/// A scenario's own checks go by their place, as several may share a metric.
const CheckResult* counterpart_in(const VariantRun& run, const CheckResult& check) {
  const auto found = std::ranges::find_if(run.checks, [&](const CheckResult& other) {
    return other.index == check.index && other.metric == check.metric;
  });
  return found != run.checks.end() ? &*found : nullptr;
}

bool run_judges(const VariantRun& run, const CheckResult& check) {
  return !is_timing_metric(check.metric) &&
         (run.variant.fineness == 1 || !belongs_to_its_dt(check.metric));
}

/// `must_fail` is met if any check of the metric fails.
bool does_as_asked(const CheckResult& check, bool must_fail, std::span<const CheckResult> all) {
  return must_fail ? std::ranges::any_of(all,
                                         [&](const CheckResult& other) {
                                           return other.metric == check.metric && !other.passed;
                                         })
                   : check.passed;
}

std::string check_label(const Scenario& scenario, const CheckResult& result) {
  std::string label = result.metric;
  if (result.index) {
    const Check& check = scenario.checks[*result.index];
    label += check.when == Check::When::step     ? fmt::format(" at {}", check.step)
             : check.when == Check::When::always ? " always"
             : check.when == Check::When::ever   ? " ever"
                                                 : "";
  }
  return label + (result.must_fail ? " must fail" : "");
}

void widen_range(CheckVerdict& verdict, const CheckResult& check) {
  if (!check.text && !std::isnan(check.value)) {
    verdict.low = std::min(verdict.low.value_or(check.value), check.value);
    verdict.high = std::max(verdict.high.value_or(check.value), check.value);
  }
}

std::string with_note(const CheckResult& check) {
  return describe(check) + (check.note.empty() ? "" : ": " + check.note);
}

/// Without chaos a nudge grows too, but only in proportion to the time.
bool is_plain_shift(double shift, double value) {
  constexpr double plain_growth = 1e4;
  return shift <= plain_growth * nudge_size * std::max(1.0, std::abs(value));
}

/// A nudge moves the true answer too, and so may cross a limit that theory gave to twelve digits.
/// That is no luck, if the same shift from a nudge of one rounding would stay within the limit.
bool only_follows_the_nudge(const CheckResult& check, const CheckResult& nudged) {
  const double shift = std::abs(nudged.value - check.value);
  const std::optional<double>& limit = nudged.value > check.value ? check.max : check.min;
  return !check.must_fail && !check.text && !is_gate_metric(check.metric) && limit && shift > 0 &&
         is_plain_shift(shift, check.value) &&
         std::abs(*limit - check.value) >=
             shift * std::numeric_limits<double>::epsilon() / nudge_size;
}

/// What to do about a number that a nudge takes beyond its limits, moving it by at most `shift`.
std::string advice_on_luck(const CheckResult& failure, double shift,
                           const std::optional<std::uint64_t>& horizon) {
  if (is_plain_shift(shift, failure.value)) {
    return fmt::format("this is no chaos, but the limits leave no room for rounding; allow {:.0e}",
                       10 * shift);
  }
  if (horizon && *horizon <= failure.step + 1) {
    return fmt::format(
        "the runs part at step {}; check well before it, or check a total or a count with room for "
        "chance",
        *horizon);
  }
  return fmt::format(
      "the nudges move the value by {:.2g}; widen the limits, or move the scene off a knife's edge",
      shift);
}

std::string advice_on(const CheckVerdict& verdict, const CheckResult& failure, double nudged_shift,
                      const std::optional<std::uint64_t>& horizon) {
  if (verdict.check.must_fail) {
    return "the fault does not show in every run; make it larger, or bring it on by the script";
  }
  if (failure.metric == "hash") {
    return "a hash pins every bit, so any new physics revision changes it; check a quantity, and "
           "leave the bits to a recording";
  }
  if (is_gate_metric(failure.metric)) {
    return "a gate should hold in every run; the scenario's own run only happens to escape this";
  }
  if (failure.text || failure.is_flag || std::isnan(failure.value)) {
    return verdict.verdict == Verdict::needs_luck
               ? "chance decides this outcome; check it earlier, or give the scene a clear margin"
               : "the size of the step decides this outcome; give the scene a clear margin";
  }
  if (verdict.verdict == Verdict::needs_luck) {
    return advice_on_luck(failure, nudged_shift, horizon);
  }
  return fmt::format(
      "the step's own error moves the value by {:.2g}; take the limits from theory or a finer run, "
      "and allow for that error",
      verdict.high.value_or(0) - verdict.low.value_or(0));
}

void note_failure(CheckVerdict& verdict, const Variant& variant, const std::string& what,
                  const std::string& reproduce) {
  verdict.verdict = variant.nudge != 0 ? Verdict::needs_luck : Verdict::needs_this_dt;
  verdict.variant = variant.name;
  verdict.message = fmt::format("in run {}, {}", variant.name, what);
  verdict.reproduce = reproduce;
}

CheckVerdict judge_check(const Scenario& scenario, const RunReport& base, const CheckResult& check,
                         std::span<const VariantRun> runs) {
  CheckVerdict verdict{check, check_label(scenario, check)};
  widen_range(verdict, check);
  if (!does_as_asked(check, check.must_fail, base.checks)) {
    verdict.verdict = Verdict::fails;
    verdict.message = with_note(check);
    verdict.reproduce = check.reproduce;
  }
  const CheckResult* failure = nullptr;
  double nudged_shift = 0;
  // The nudged runs come first, so luck wins over dt.
  for (const VariantRun& run : runs) {
    if (!run_judges(run, check)) {
      continue;
    }
    const CheckResult* const other = counterpart_in(run, check);
    if (other != nullptr) {
      widen_range(verdict, *other);
      if (run.variant.nudge != 0) {
        nudged_shift = std::fmax(nudged_shift, std::abs(other->value - check.value));
      }
    }
    if (verdict.verdict != Verdict::holds) {
      continue;
    }
    if (other == nullptr && run.stop) {
      note_failure(
          verdict, run.variant,
          fmt::format("{} has no value: the run stopped at step {}", check.metric, run.stop->step),
          run.stop->reproduce);
    } else if (other != nullptr && !does_as_asked(*other, check.must_fail, run.checks)) {
      if (run.variant.nudge != 0 && only_follows_the_nudge(check, *other)) {
        verdict.is_tighter_than_nudges = true;
        continue;
      }
      note_failure(verdict, run.variant, with_note(*other), other->reproduce);
      failure = other;
    }
  }
  if (failure != nullptr) {
    verdict.advice = advice_on(verdict, *failure, nudged_shift, horizon_of(runs));
  }
  if (verdict.verdict != Verdict::holds && check.index) {
    verdict.line = scenario.checks[*check.index].source.place().line;
  }
  return verdict;
}

CheckVerdict verdict_on_stop(const VariantRun& run) {
  CheckVerdict verdict{
      .check = {.metric = run.stop->metric, .is_flag = true},
      .label = run.stop->metric,
      .low = 0,
      .high = 1,
      .advice =
          "the scenario counts on what only some runs bring; an entry with a trigger skips a body "
          "that has gone",
      .line = run.stop->line};
  note_failure(verdict, run.variant, run.stop->note, run.stop->reproduce);
  return verdict;
}

}  // namespace

std::string_view verdict_name(Verdict verdict) {
  constexpr std::array<std::string_view, 4> names{"holds", "fails", "needs_luck", "needs_this_dt"};
  return names[static_cast<std::size_t>(verdict)];
}

std::optional<std::uint64_t> horizon_of(std::span<const VariantRun> runs) {
  std::optional<std::uint64_t> horizon;
  for (const VariantRun& run : runs) {
    if (run.variant.nudge != 0 && run.parted_at) {
      horizon = std::min(horizon.value_or(*run.parted_at), *run.parted_at);
    }
  }
  return horizon;
}

bool belongs_to_its_dt(std::string_view metric) {
  return metric == "dt" || metric == "steps" ||
         (metric.starts_with("counters.") && metric != "counters.impacts");
}

bool is_timing_metric(std::string_view metric) { return metric.starts_with("timing."); }

std::vector<CheckVerdict> judge_checks(const Scenario& scenario, const RunReport& base,
                                       std::span<const VariantRun> runs) {
  std::vector<CheckVerdict> verdicts;
  const auto stopped =
      std::ranges::find_if(runs, [](const VariantRun& run) { return run.stop.has_value(); });
  if (stopped != runs.end()) {
    verdicts.push_back(verdict_on_stop(*stopped));
  }
  for (const CheckResult& check : base.checks) {
    if (scenario.must_fail.empty() || check.must_fail || check.is_verdict) {
      verdicts.push_back(judge_check(scenario, base, check, runs));
    }
  }
  return verdicts;
}

}  // namespace invar2d::harness
