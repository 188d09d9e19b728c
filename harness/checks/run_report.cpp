#include "checks/run_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "checks/default_gates.hpp"
#include "io/quoting.hpp"

namespace invar2d::harness {
namespace {

/// With as few digits as tell it from `other`, but at least `digits`.
std::string distinct_text(double value, double other, int digits) {
  constexpr int most_digits = 17;
  while (digits < most_digits && value != other &&
         fmt::format("{:.{}g}", value, digits - 1) == fmt::format("{:.{}g}", other, digits - 1)) {
    ++digits;
  }
  return fmt::format("{:.{}g}", value, digits);
}

std::string value_against_limit(const CheckResult& check) {
  if (check.text) {
    return in_quotes(*check.text) +
           (check.text == check.expected_text ? "" : ", not " + in_quotes(*check.expected_text));
  }
  if (std::isnan(check.value)) {
    return "has no value";
  }
  if (check.is_flag) {
    return check.value != 0 ? "is true" : "is false";
  }
  const bool low = check.min && check.value < *check.min;
  const bool high = check.max && check.value > *check.max;
  const int digits = std::abs(check.value) < 1e-3 ? 2 : 6;
  if (!low && !high) {
    return fmt::format("{:.{}g}", check.value, digits);
  }
  const double limit = low ? *check.min : *check.max;
  return fmt::format("{} {} {}", distinct_text(check.value, limit, digits),
                     check.min == check.max ? "!=" : (low ? "<" : ">"),
                     distinct_text(limit, check.value, 6));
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

std::string describe(const CheckResult& check) {
  std::string text = check.metric + " " + value_against_limit(check);
  if (check.passed) {
    return check.must_fail ? text + " passed, but must fail" : text;
  }
  text += fmt::format(" at step {}", check.step);
  for (std::size_t k = 0; k < check.bodies.size(); ++k) {
    text += (k > 0 ? ", " : (check.bodies.size() == 1 ? ", body " : ", bodies ")) + check.bodies[k];
  }
  return text;
}

std::string hash_text(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

std::string_view broad_phase_name(BroadPhase broad_phase) {
  constexpr std::array<std::string_view, 5> names{"auto", "brute", "grid", "sweep", "tree"};
  return names[static_cast<std::size_t>(broad_phase)];
}

}  // namespace invar2d::harness
