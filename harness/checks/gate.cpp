#include "checks/gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "checks/identity.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"

namespace invar2d::harness {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// How far a value is outside what the check allows. Not positive if it passes.
double excess(const Check& check, double value) {
  if (std::isnan(value)) {
    return endless;
  }
  return std::max({check.min ? *check.min - value : -endless,
                   check.max ? value - *check.max : -endless,
                   check.equals ? std::abs(value - *check.equals) - check.within : -endless});
}

/// Whether a new value takes the place of the one remembered: the worst for `always`, the best for
/// `ever`, and otherwise the latest.
bool replaces(const Check& check, const CheckMemory& memory, double new_excess) {
  if (!memory.seen || check.when == Check::When::end || check.when == Check::When::step) {
    return true;
  }
  const double old_excess = check.equals_text && !check.equals
                                ? (memory.text == *check.equals_text ? 0 : 1)
                                : excess(check, memory.value);
  return check.when == Check::When::always ? new_excess > old_excess : new_excess < old_excess;
}

void require_fitting_kind(const Check& check, const Metric& metric) {
  const std::string subject = ": metric " + in_quotes(check.metric);
  if (metric.text && (!check.equals_text || check.min || check.max)) {
    check.source.fail(subject + " is text, so it takes only \"equals\" with a string");
  }
  if (!metric.text && check.equals_text && !check.equals) {
    check.source.fail(subject + " is a number, and cannot equal " + in_quotes(*check.equals_text));
  }
  if (metric.timing != nullptr && check.when != Check::When::end) {
    check.source.fail(subject + " is known only at the end");
  }
}

CheckResult with_limits(const Check& check, const Metric& metric) {
  CheckResult result{.metric = metric.path, .is_flag = metric.is_flag};
  if (metric.text) {
    result.expected_text = check.equals_text;
    return result;
  }
  result.min = check.min;
  result.max = check.max;
  if (check.equals) {
    result.min = std::max(check.min.value_or(-endless), *check.equals - check.within);
    result.max = std::min(check.max.value_or(endless), *check.equals + check.within);
  }
  return result;
}

/// An upper limit on a metric that is the worst so far, and so can only grow.
bool limits_a_worst_value(const Check& check, const Metric& metric) {
  return !check.min && !check.equals &&
         (metric.path.starts_with("residual.") || metric.path.starts_with("split.") ||
          metric.path.starts_with("laws."));
}

/// Whether a check is sure to do no worse in the first `steps` steps than in the whole run.
bool holds_when_cut(const Check& check, const Metric& metric, std::uint64_t steps) {
  if (metric.may_be_absent) {
    return false;
  }
  return check.when == Check::When::step
             ? check.step <= steps
             : check.when == Check::When::always || limits_a_worst_value(check, metric);
}

/// Whether the steps so far give a verdict that later steps cannot undo.
bool is_decided(const Check& check, const Metric& metric, const CheckMemory& memory) {
  if (check.when == Check::When::end) {
    return limits_a_worst_value(check, metric);
  }
  return memory.seen && (check.when != Check::When::ever || !memory.failing);
}

std::string why_no_value(const Check& check, const Metric& metric, const CheckMemory& memory,
                         std::uint64_t steps) {
  for (std::size_t k = 0; k < metric.unproven_names.size(); ++k) {
    if ((memory.named >> k & 1U) == 0) {
      return "the run never had a body or group " + in_quotes(metric.unproven_names[k]);
    }
  }
  if (memory.seen) {
    return "";
  }
  const std::string cause = !metric.joint.empty()  ? "there was no joint " + in_quotes(metric.joint)
                            : metric.names.empty() ? "the cast had not been made"
                            : metric.names.size() == 1
                                ? "there was no body " + in_quotes(metric.names[0])
                                : "one of the bodies was not there";
  if (check.when == Check::When::always || check.when == Check::When::ever) {
    return cause + " in any step";
  }
  return fmt::format("{} after {} steps", cause,
                     check.when == Check::When::step ? check.step : steps);
}

/// Adds to a failure, if its value is of a later step than its first.
void add_worsening(const FailureCourse& course, bool is_end, CheckResult& result) {
  if (!result.passed && !result.text && !result.is_flag && course.value_since > result.step + 1 &&
      course.first_value != result.value) {
    result.worsening = {course.first_value, course.value_since - 1, result.bodies, is_end};
  }
}

}  // namespace

Gate::Gate(const Subject& subject)
    : subject_(subject),
      checks_(subject.scenario().checks),
      state_{std::vector<CheckMemory>(checks_.size())} {
  for (const Check& check : checks_) {
    metrics_.push_back(resolve_metric(check.metric, subject, check.source));
    require_fitting_kind(check, metrics_.back());
  }
  for (const MustFail& entry : subject.scenario().must_fail) {
    std::vector<std::string> checked;
    for (const Metric& metric : metrics_) {
      checked.push_back(metric.path);
    }
    for (const DefaultGate& gate : default_gates()) {
      checked.emplace_back(gate.metric);
    }
    if (std::none_of(checked.begin(), checked.end(), [&](const std::string& path) {
          return same_ignoring_case(path, entry.metric);
        })) {
      entry.source.fail(": nothing checks " + in_quotes(entry.metric) + ", so it cannot fail" +
                        did_you_mean(entry.metric, checked));
    }
  }
  for (std::size_t index = 0; index < checks_.size(); ++index) {
    follow(index);
  }
}

void Gate::update() {
  const StepAudit& audit = subject_.world().audit();
  for (const DefaultGate& gate : default_gates()) {
    if (gate.holds(audit)) {
      continue;
    }
    const double value = gate.value(audit);
    const std::uint64_t steps = subject_.steps();
    const auto known = std::ranges::find(state_.broken, gate.metric, &BrokenGate::metric);
    if (known == state_.broken.end()) {
      state_.broken.push_back({std::string(gate.metric), steps, value, {value, steps}});
    } else if (!(value <= known->worst)) {
      known->worst = value;
      known->course.value_since = steps;
    }
  }
  for (std::size_t index = 0; index < checks_.size(); ++index) {
    follow(index);
  }
}

void Gate::follow(std::size_t index) {
  const Check& check = checks_[index];
  const Metric& metric = metrics_[index];
  CheckMemory& memory = state_.checks[index];
  if (!metric.unproven_names.empty()) {
    note_names(index);
  }
  if (metric.counts_events) {
    memory.events += static_cast<std::uint64_t>(*metric.number(subject_));
  }
  // A hash costs too much to take in every step, and a timing is not there yet.
  if ((check.when == Check::When::step && check.step != subject_.steps()) ||
      (check.when == Check::When::end && !metric.number)) {
    return;
  }

  std::optional<std::string> text;
  std::optional<double> value;
  if (metric.text) {
    text = metric.text(subject_);
  } else {
    value = metric.counts_events ? static_cast<double>(memory.events) : metric.number(subject_);
  }
  if (!value && !text) {
    if (check.when == Check::When::end) {
      memory.seen = memory.failing = false;
    }
    return;
  }

  const double over = text ? (*text == *check.equals_text ? 0 : 1) : excess(check, *value);
  if (replaces(check, memory, over)) {
    if (over > 0 && !memory.failing) {
      // An `end` check that has never held has no step in which it went wrong, but the last.
      memory.since = check.when == Check::When::end && !memory.seen ? 0 : subject_.steps();
      memory.course.first_value = value.value_or(0);
    }
    if (!memory.failing || memory.value != value) {
      memory.course.value_since = subject_.steps();
    }
    memory.failing = over > 0;
    memory.seen = true;
    memory.value = value.value_or(0);
    if (text) {
      memory.text = *text;
    }
  }
}

void Gate::note_names(std::size_t index) {
  const World& world = subject_.world();
  const std::vector<std::string>& names = metrics_[index].unproven_names;
  for (const BodyEvent& event : world.events().bodies) {
    for (std::size_t k = 0; k < names.size(); ++k) {
      const auto has_name = [&](BodyId body) { return identify(world, body).is(names[k]); };
      if (has_name(event.body) ||
          std::any_of(event.fragments.begin(), event.fragments.end(), has_name)) {
        state_.checks[index].named |= 1U << k;
      }
    }
  }
}

std::size_t Gate::failing() const {
  return state_.broken.size() + std::ranges::count_if(state_.checks, &CheckMemory::failing);
}

CheckResult Gate::default_result(const DefaultGate& gate, const RunReport& report) const {
  const StepAudit worst{
      report.ledger.residual, report.ledger.split, report.ledger.finite, {}, report.ledger.laws};
  CheckResult result{.metric = std::string(gate.metric),
                     .value = gate.value(worst),
                     .passed = gate.holds(worst),
                     .min = gate.is_flag ? std::optional(gate.limit) : std::nullopt,
                     .max = gate.limit,
                     .is_default = true,
                     .is_flag = gate.is_flag};
  const auto failure = std::ranges::find(state_.broken, gate.metric, &BrokenGate::metric);
  if (failure != state_.broken.end()) {
    result.passed = false;
    result.step = std::max<std::uint64_t>(failure->since, 1) - 1;
    add_worsening(failure->course, false, result);
  }
  return result;
}

CheckResult Gate::own_result(std::size_t index, const RunReport& report, bool lenient) const {
  const Check& check = checks_[index];
  const Metric& metric = metrics_[index];
  CheckMemory memory = state_.checks[index];
  if (metric.timing != nullptr) {
    memory = {.seen = true, .value = report.*metric.timing};
    memory.failing = excess(check, memory.value) > 0;
  } else if (metric.text && check.when == Check::When::end) {
    const std::optional<std::string> text = metric.text(subject_);
    memory.seen = text.has_value();
    memory.failing = text != check.equals_text;
    memory.text = text.value_or("");
  }

  CheckResult result = with_limits(check, metric);
  result.index = index;
  const bool at_last_step = check.when == Check::When::ever || !memory.seen ||
                            (check.when == Check::When::end && memory.since == 0);
  result.step = std::max<std::uint64_t>(at_last_step ? report.steps : memory.since, 1) - 1;
  result.value = memory.seen ? memory.value : std::numeric_limits<double>::quiet_NaN();
  result.text = metric.text ? std::optional(memory.text) : std::nullopt;
  result.passed = !memory.failing;

  if (check.when == Check::When::step && check.step > report.steps) {
    result.passed = false;
    result.note =
        fmt::format("it is due after {} steps, and the run had {}", check.step, report.steps);
  } else if (std::string cause = why_no_value(check, metric, memory, report.steps);
             !cause.empty()) {
    if (!lenient) {
      const bool was_due = metric.may_be_absent && !metric.names.empty() &&
                           (check.when == Check::When::end || check.when == Check::When::step);
      check.source.fail(
          ": metric " + in_quotes(check.metric) + " has no value: " + cause +
          (was_due ? R"(; "when": "always" checks a body for as long as it is there)" : ""));
    }
    result.passed = false;
    result.note = std::move(cause);
  }
  if (!result.passed) {
    result.bodies = metric.names;
    result.line = check.source.place().line;
  }
  if (!at_last_step && result.note.empty()) {
    const bool is_end = check.when == Check::When::end && !limits_a_worst_value(check, metric);
    add_worsening({memory.course.first_value, is_end ? report.steps : memory.course.value_since},
                  is_end, result);
  }
  return result;
}

std::vector<CheckResult> Gate::results(const RunReport& report, bool unfinished,
                                       bool absence_fails) const {
  std::vector<CheckResult> gates;
  bool some_failed = !report.ledger.finite;
  for (const DefaultGate& gate : default_gates()) {
    CheckResult result = default_result(gate, report);
    if (std::none_of(metrics_.begin(), metrics_.end(),
                     [&](const Metric& metric) { return metric.path == result.metric; })) {
      some_failed = some_failed || !result.passed;
      gates.push_back(std::move(result));
    }
  }
  std::vector<CheckResult> all;
  for (std::size_t index = 0; index < checks_.size(); ++index) {
    if (!unfinished || is_decided(checks_[index], metrics_[index], state_.checks[index])) {
      all.push_back(own_result(index, report, some_failed || unfinished || absence_fails));
    }
  }
  all.insert(all.end(), gates.begin(), gates.end());
  std::erase_if(all, [&](const CheckResult& result) {
    return !report.has_laws && law_of_metric(result.metric);
  });
  for (const MustFail& entry : subject_.scenario().must_fail) {
    for (CheckResult& result : all) {
      if (same_ignoring_case(result.metric, entry.metric) && !(unfinished && result.passed)) {
        result.must_fail = true;
      }
    }
  }
  return all;
}

bool Gate::needs_steps_after(const CheckResult& failure) const {
  for (std::size_t index = 0; index < checks_.size(); ++index) {
    const Metric& metric = metrics_[index];
    if (!metric.unproven_names.empty() ||
        (index != failure.index && !holds_when_cut(checks_[index], metric, failure.step + 1))) {
      return true;
    }
  }
  return false;
}

void Gate::restore(const GateState& state) {
  if (state.checks.size() != checks_.size()) {
    throw Error("the saved state has other checks than the scenario");
  }
  for (const BrokenGate& gate : state.broken) {
    if (find_default_gate(gate.metric) == nullptr) {
      throw Error("the saved state has failed the gate " + in_quotes(gate.metric) +
                  ", which this program lacks");
    }
  }
  state_ = state;
}

}  // namespace invar2d::harness
