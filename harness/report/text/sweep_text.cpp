#include "report/text/sweep_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/numbers.hpp"
#include "report/text/terminal.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t max_shown_failures = 10;

std::string limit_text(const Reading& reading, int digits) {
  const auto shown = [&](double limit) { return reading_text(limit, reading.is_flag, digits); };
  if (reading.min && reading.max && *reading.min != *reading.max) {
    return shown(*reading.min) + " to " + shown(*reading.max);
  }
  if (reading.is_flag || (reading.min && reading.max)) {
    return shown(reading.min.value_or(reading.max.value_or(1)));
  }
  return reading.max ? "<= " + shown(*reading.max) : reading.min ? ">= " + shown(*reading.min) : "";
}

std::string failed_run_text(const std::string& label, const Offence& first, bool colour) {
  std::string text = fmt::format(
      "{} {}: {}\n", painted(first.metric == error_metric ? "ERROR" : "FAIL", Tone::bad, colour),
      printable(label), printable(first.message));
  for (const std::string& line : {first.note, first.reproduce}) {
    text += line.empty() ? "" : "     " + printable(line) + "\n";
  }
  return text;
}

}  // namespace

std::string reading_text(double value, bool is_flag, int digits) {
  if (std::isnan(value)) {
    return "none";
  }
  if (is_flag) {
    return value != 0 ? "true" : "false";
  }
  return fmt::format("{:.{}g}", value + 0.0, std::max(digits, std::abs(value) < 1e-4 ? 2 : 7));
}

int reading_digits(const MetricSummary& summary) {
  const Reading& worst = summary.worst.front().reading;
  int digits = 2;
  if (worst.min && worst.max) {
    digits = digits_to_tell(*worst.min, *worst.max, digits);
  }
  for (const std::optional<double>& limit : {worst.min, worst.max}) {
    digits = limit ? digits_to_tell(worst.value, *limit, digits) : digits;
  }
  return digits;
}

std::string sweep_scope(const SweepPlan& plan) {
  std::string text = fmt::format("seeds {}..{}", plan.seeds.first, plan.seeds.last);
  text += plan.variant_count() > 1 ? fmt::format(", {} variants", plan.variant_count()) : "";
  text += plan.laws == LawMode::off ? ", laws off" : "";
  return text + (plan.shard.count > 1 ? ", shard " + to_string(plan.shard) : "");
}

std::string sweep_tally(const SweepResult& result) {
  const char* const runs = result.runs == 1 ? "run" : "runs";
  std::string text = result.failed == 0
                         ? fmt::format("{} {} passed", result.runs, runs)
                         : fmt::format("{} of {} {} failed", result.failed, result.runs, runs);
  if (const std::uint64_t count = result.failed_as_they_must; count > 0) {
    text += count == result.runs ? ": each fails as it must"
                                 : fmt::format("; each of {} more fails as it must", count);
  }
  text += result.errors > 0 ? fmt::format(", {} with an error", result.errors) : "";
  return text + (result.problems.empty() ? "" : ", but the files are not the whole sweep");
}

TextTable metric_table(const SweepResult& result) {
  TextTable table{{"check", "limit", "failed", "median", "worst", "in"}};
  for (const auto& [metric, summary] : result.metrics) {
    const auto& [run, reading, offends] = summary.worst.front();
    const int digits = reading_digits(summary);
    table.rows.push_back(
        {metric, limit_text(reading, digits),
         std::to_string(summary.failed) +
             (summary.excused > 0 ? fmt::format(" ({} as it must)", summary.excused) : ""),
         reading_text(summary.spread.quantile(0.5), reading.is_flag, digits),
         reading_text(reading.value, reading.is_flag, digits), result.plan.label(run)});
  }
  return table;
}

std::string sweep_text(const SweepResult& result, bool colour) {
  std::string text =
      fmt::format("{}: {}\n\n{}\n", painted(printable(result.plan.scenario), Tone::strong, colour),
                  sweep_scope(result.plan), table_text(metric_table(result), colour));
  std::size_t shown = 0;
  for (const auto& [run, offences] : result.failures) {
    if (shown++ < max_shown_failures) {
      text += failed_run_text(result.plan.label(run), offences.front(), colour);
    }
  }
  if (result.failed > max_shown_failures) {
    text += fmt::format("and {} more; --json and --out list them\n",
                        result.failed - max_shown_failures);
  }
  for (const std::string& warning : run_warnings(result)) {
    text += warning_line(warning, colour);
  }
  const bool passed = result.passed();
  return text +
         fmt::format("{}{} {}, hash {}\n", shown > 0 ? "\n" : "",
                     painted(passed ? "PASS" : "FAIL", passed ? Tone::good : Tone::bad, colour),
                     sweep_tally(result), hash_text(result.hash));
}

}  // namespace invar2d::harness
