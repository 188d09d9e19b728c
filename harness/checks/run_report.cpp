#include "checks/run_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "checks/default_gates.hpp"
#include "io/numbers.hpp"
#include "io/quoting.hpp"

namespace invar2d::harness {
namespace {

/// With as few digits as tell it from `other`, but at least `digits`.
std::string distinct_text(double value, double other, int digits) {
  return fmt::format("{:.{}g}", value, digits_to_tell(value, other, digits));
}

/// The value alone, and its relation to the limit that it breaks, if any.
std::pair<std::string, std::string> value_and_limit(const CheckResult& check, double value) {
  const bool low = check.min && value < *check.min;
  const bool high = check.max && value > *check.max;
  const int digits = std::abs(value) < 1e-3 ? 2 : 6;
  if (!low && !high) {
    const int enough =
        check.min && check.max ? digits_to_tell(*check.min, *check.max, digits) : digits;
    return {std::isnan(value) ? "NaN" : fmt::format("{:.{}g}", value, enough), ""};
  }
  const double limit = low ? *check.min : *check.max;
  return {distinct_text(value, limit, digits),
          fmt::format(" {} {}", check.min == check.max ? "!=" : (low ? "<" : ">"),
                      distinct_text(limit, value, 6))};
}

std::string first_reading(const CheckResult& check) {
  if (check.text) {
    return in_quotes(*check.text) +
           (check.text == check.expected_text ? "" : ", not " + in_quotes(*check.expected_text));
  }
  const double value = check.first_value();
  if (std::isnan(value)) {
    return check.is_default || check.note.empty() ? "is NaN" : "has no value";
  }
  if (check.is_flag) {
    return value != 0 ? "is true" : "is false";
  }
  const auto [number, limit] = value_and_limit(check, value);
  return number + limit;
}

std::string step_and_bodies(std::uint64_t step, const std::vector<std::string>& bodies) {
  std::string text = fmt::format(" at step {}", step);
  for (std::size_t k = 0; k < bodies.size(); ++k) {
    text += (k > 0 ? ", " : (bodies.size() == 1 ? ", body " : ", bodies ")) + bodies[k];
  }
  return text;
}

}  // namespace

bool tells_more(const CheckResult& a, const CheckResult& b) {
  const auto order = [](const CheckResult& check) {
    return std::tuple(check.step, !is_gate_metric(check.metric),
                      law_of_metric(check.metric).has_value(),
                      check.metric.starts_with("residual."));
  };
  return order(a) < order(b);
}

std::vector<CheckResult> offending_checks(const RunReport& report) {
  const std::vector<CheckResult>& checks = report.checks;
  const bool expects_failure = std::any_of(
      checks.begin(), checks.end(), [](const CheckResult& check) { return check.must_fail; });
  const auto metric_failed = [&](const std::string& metric) {
    return std::any_of(checks.begin(), checks.end(), [&](const CheckResult& check) {
      return !check.passed && check.metric == metric;
    });
  };
  std::vector<CheckResult> found;
  for (const CheckResult& check : checks) {
    if (expects_failure && !check.is_verdict ? check.must_fail && !metric_failed(check.metric)
                                             : !check.passed) {
      found.push_back(check);
    }
  }
  std::ranges::stable_sort(found, tells_more);
  return found;
}

std::vector<std::string> warning_texts(const RunReport& report) {
  std::vector<std::string> texts;
  texts.reserve(report.warnings.size());
  for (const Warning& warning : report.warnings) {
    texts.push_back(warning.text);
  }
  return texts;
}

bool fails_as_it_must(const RunReport& report) {
  return report.passed && std::ranges::any_of(report.checks, &CheckResult::must_fail);
}

bool has_visibly_worsened(const CheckResult& check) {
  return value_and_limit(check, check.value).first !=
             value_and_limit(check, check.first_value()).first &&
         check.worsening;
}

std::string describe(const CheckResult& check) {
  std::string text = check.metric + " " + first_reading(check);
  if (check.passed) {
    return check.must_fail ? text + " passed, but must fail" : text;
  }
  text += step_and_bodies(check.step, check.bodies);
  if (has_visibly_worsened(check)) {
    const Worsening& worst = *check.worsening;
    text += (worst.is_end ? "; last " : "; worst ") + value_and_limit(check, check.value).first +
            step_and_bodies(worst.step, worst.bodies);
  }
  return text;
}

std::string hash_text(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

std::string_view broad_phase_name(BroadPhase broad_phase) {
  constexpr std::array<std::string_view, 5> names{"auto", "brute", "grid", "sweep", "tree"};
  return names[static_cast<std::size_t>(broad_phase)];
}

}  // namespace invar2d::harness
