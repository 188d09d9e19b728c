#include "sweep/sweep_result.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <tuple>

#include "checks/quantities.hpp"

namespace invar2d::harness {
namespace {

/// Greater is worse. The last part tells apart values that are lost in the rounding of a limit.
std::tuple<bool, double, double> badness(const Reading& reading) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (std::isnan(reading.value)) {
    return {!reading.passed, reading.passed ? -infinity : infinity, 0};
  }
  const double over = reading.max ? reading.value - *reading.max : -infinity;
  const double under = reading.min ? *reading.min - reading.value : -infinity;
  return {!reading.passed, std::max(over, under), over >= under ? reading.value : -reading.value};
}

bool ranks_before(const RankedRun& a, const RankedRun& b) {
  return std::tuple(a.offends, badness(a.reading), b.run) >
         std::tuple(b.offends, badness(b.reading), a.run);
}

Reading reading_of(const CheckResult& check) {
  const auto finite = [](const std::optional<double>& number) {
    return number && std::isfinite(*number) ? number : std::nullopt;
  };
  if (check.text || check.expected_text) {  // all that can be ranked is whether it matched
    return {check.metric, check.passed ? 1.0 : 0.0, 1, std::nullopt, check.passed, true};
  }
  return {check.metric,      finite(check.value).value_or(std::numeric_limits<double>::quiet_NaN()),
          finite(check.min), finite(check.max),
          check.passed,      check.is_flag};
}

Json spread_json(const Spread& spread) {
  return {{"min", spread.quantile(0)},
          {"median", spread.quantile(0.5)},
          {"p99", spread.quantile(0.99)},
          {"max", spread.quantile(1)}};
}

Json failure_json(const SweepPlan& plan, std::uint64_t run, const std::vector<Offence>& offences) {
  Json failure = Json::object();
  add_run_json(plan, run, failure);
  failure.update(offence_json(offences.front()));
  for (std::size_t k = 1; k < offences.size(); ++k) {
    failure["also"].push_back(offences[k].metric);
  }
  return failure;
}

}  // namespace

RunRecord record_of(std::uint64_t run, const RunReport& report) {
  RunRecord record{run, report.hash};
  for (const CheckResult& check : report.checks) {
    Reading reading = reading_of(check);
    const auto same = std::ranges::find(record.readings, check.metric, &Reading::metric);
    if (same == record.readings.end()) {
      record.readings.push_back(std::move(reading));
    } else if (badness(reading) > badness(*same)) {
      *same = std::move(reading);
    }
  }
  for (const CheckResult& check : offending_checks(report)) {
    record.offences.push_back({check.metric, check.step, check.bodies, describe(check), check.note,
                               check.reproduce, check.line, check.worsening});
  }
  for (const Warning& warning : report.warnings) {
    if (!warning.of_input) {
      record.warnings.push_back(warning.text);
    }
  }
  return record;
}

void SweepResult::add(const RunRecord& record) {
  ++runs;
  // A sum, so that the order does not matter.
  const std::string identity =
      fmt::format("{} {} {}", plan.seed_of(record.run), plan.variant_of(record.run), record.hash);
  hash += XXH3_64bits(identity.data(), identity.size());

  for (const Reading& reading : record.readings) {
    MetricSummary& summary = metrics[reading.metric];
    summary.spread.add(reading.value);
    const bool offends = std::ranges::count(record.offences, reading.metric, &Offence::metric) > 0;
    RankedRun ranked{record.run, reading, offends};
    std::vector<RankedRun>& worst = summary.worst;
    worst.insert(std::ranges::upper_bound(worst, ranked, ranks_before), std::move(ranked));
    worst.resize(std::min(worst.size(), max_worst_runs));
    summary.failed += offends ? 1 : 0;
    summary.excused += !offends && !reading.passed ? 1 : 0;
  }
  if (record.offences.empty() && !std::ranges::all_of(record.readings, &Reading::passed)) {
    ++failed_as_they_must;
  }
  if (!record.warnings.empty() && (++warned == 1 || record.run < first_warned.run)) {
    first_warned = {.run = record.run, .warnings = record.warnings};
  }
  if (!record.offences.empty()) {
    ++failed;
    errors += record.is_error() ? 1 : 0;
    failures.emplace(record.run, record.offences);
    if (failures.size() > max_listed_failures) {
      failures.erase(std::prev(failures.end()));
    }
  }
}

std::vector<std::string> run_warnings(const SweepResult& result) {
  std::vector<std::string> texts = result.first_warned.warnings;
  for (std::string& text : texts) {
    text = fmt::format("{}: {}{}", result.plan.label(result.first_warned.run), text,
                       result.warned > 1 ? fmt::format(" ({} runs warn)", result.warned) : "");
  }
  return texts;
}

std::vector<std::string> warning_texts(const SweepResult& result) {
  std::vector<std::string> texts = run_warnings(result);
  texts.insert(texts.begin(), result.plan.warnings.begin(), result.plan.warnings.end());
  return texts;
}

Json value_json(const Reading& reading) {
  return reading.is_flag && !std::isnan(reading.value) ? Json(reading.value != 0)
                                                       : Json(reading.value);
}

Json offence_json(const Offence& offence) {
  Json json{{"metric", offence.metric},
            {"step", offence.step},
            {"bodies", offence.bodies},
            {"message", offence.message},
            {"reproduce", offence.reproduce}};
  if (const std::optional<Worsening>& worst = offence.worsening) {
    json["first_value"] = worst->first_value;
    json["worst_step"] = worst->step;
    json["worst_bodies"] = worst->bodies;
  }
  if (!offence.note.empty()) {
    json["note"] = offence.note;
  }
  if (offence.line != 0) {
    json["line"] = offence.line;
  }
  return json;
}

void add_run_json(const SweepPlan& plan, std::uint64_t run, Json& object) {
  object["seed"] = plan.seed_of(run);
  if (!plan.axes.empty()) {
    object["vary"] = plan.settings(plan.variant_of(run));
  }
}

Json sweep_json(const SweepResult& result) {
  const SweepPlan& plan = result.plan;
  Json worst = Json::object();
  Json spread = Json::object();
  for (const auto& [metric, summary] : result.metrics) {
    worst[metric] = {{"value", value_json(summary.worst.front().reading)}};
    add_run_json(plan, summary.worst.front().run, worst[metric]);
    worst[metric]["reproduce"] = plan.reproduce(summary.worst.front().run);
    spread[metric] = spread_json(summary.spread);
    spread[metric]["failed"] = summary.failed;
  }
  Json failures = Json::array();
  for (const auto& [run, offences] : result.failures) {
    failures.push_back(failure_json(plan, run, offences));
  }
  Json problems = Json::array();
  for (const InputError& problem : result.problems) {
    problems.push_back(problem.what());
  }
  return {{"scenario", plan.scenario},
          {"seeds", {plan.seeds.first, plan.seeds.last}},
          {"shard", {plan.shard.index, plan.shard.count}},
          {"laws", law_mode_name(plan.laws)},
          {"passed", result.passed()},
          {"runs", result.runs},
          {"failed", result.failed},
          {"errors", result.errors},
          {"hash", hash_text(result.hash)},
          {"worst", worst},
          {"spread", spread},
          {"failures", std::move(failures)},
          {"problems", problems},
          {"warnings", warning_texts(result)},
          {"timing", {{"seconds", result.seconds}, {"resumed_runs", result.resumed}}}};
}

}  // namespace invar2d::harness
