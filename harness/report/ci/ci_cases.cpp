#include "report/ci/ci_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "audit/audit.hpp"
#include "platform/paths.hpp"
#include "report/ci/file_result.hpp"
#include "report/text/audit_text.hpp"
#include "report/text/sweep_text.hpp"
#include "report/text/verify_text.hpp"
#include "sweep/sweep_result.hpp"

namespace invar2d::harness {
namespace {

Finding finding_of(const CheckResult& check, const std::string& file) {
  return {check.metric, describe(check), check.note, check.reproduce, {file, check.line}};
}

CiCase file_case(const FileResult& result) {
  CiCase test{.name = result.file};
  std::error_code ignored;
  test.file = std::filesystem::exists(as_path(result.file), ignored) ? result.file : "";
  if (result.audit) {
    test.warnings = result.audit->notes;
    test.seconds = result.audit->seconds;
    for (const CheckResult& check : result.failures()) {
      test.findings.push_back(finding_of(check, result.audit->file));
    }
    return test;
  }
  if (!result.report) {
    // An error's place may be a flag, which a CI system cannot show.
    const bool is_here = std::filesystem::exists(as_path(result.error_place.file), ignored);
    test.is_error = true;
    test.findings.push_back({.metric = std::string(error_metric),
                             .message = result.error,
                             .place = is_here ? result.error_place : Place{result.file}});
    return test;
  }
  test.seconds = result.report->seconds;
  test.warnings = warning_texts(*result.report);
  for (const CheckResult& check : offending_checks(*result.report)) {
    test.findings.push_back(finding_of(check, result.file));
  }
  return test;
}

/// A run that is not finite has no residual to speak of.
std::string worst_residual_text(std::span<const CheckResult> checks) {
  double worst = 0;
  for (const CheckResult& check : checks) {
    const bool is_residual = check.metric.starts_with("residual.");
    if ((check.metric == "finite" && check.value == 0) ||
        (is_residual && std::isnan(check.value))) {
      return "not finite";
    }
    worst = std::max(worst, is_residual ? check.value : 0);
  }
  return fmt::format("{:.2g}", worst);
}

std::vector<std::string> file_row(const FileResult& result) {
  if (const std::optional<AuditResult>& audit = result.audit) {
    return {audit->passed ? "pass" : "FAIL", result.file, audit->file,
            std::to_string(audit->steps()), worst_residual_text(audit->checks)};
  }
  if (!result.report) {
    return {"ERROR", result.file, "", "", ""};
  }
  const RunReport& report = *result.report;
  return {fails_as_it_must(report) ? "fails as it must" : (report.passed ? "pass" : "FAIL"),
          result.file, report.scenario, std::to_string(report.steps),
          worst_residual_text(report.checks)};
}

}  // namespace

CiReport ci_report(std::span<const FileResult> results, std::string_view command) {
  CiReport report{.suite = fmt::format("invar2d {}", command),
                  .table = {{"result", "file", "scenario", "steps", "worst residual"}}};
  std::size_t passed = 0;
  std::size_t errors = 0;
  for (const FileResult& result : results) {
    report.cases.push_back(file_case(result));
    report.seconds += report.cases.back().seconds;
    report.table.rows.push_back(file_row(result));
    passed += result.passed() ? 1 : 0;
    errors += result.ran() ? 0 : 1;
  }
  report.summary = fmt::format("{} passed, {} failed, {} could not be run.", passed,
                               results.size() - passed - errors, errors);
  return report;
}

CiReport ci_report(const SweepResult& result) {
  const SweepPlan& plan = result.plan;
  CiReport report{"invar2d sweep " + plan.scenario,
                  sweep_scope(plan) + ": " + sweep_tally(result) + ".", result.seconds,
                  metric_table(result)};
  report.warnings = warning_texts(result);
  // A missing shard and failed runs come before bad files, of which there may be many.
  const auto add_problems = [&](bool of_files) {
    for (const InputError& problem : result.problems) {
      const Place& place = problem.place();
      if (place.file.empty() != of_files) {
        report.cases.push_back(
            {.name = of_files ? place.file : "shards",
             .findings = {{std::string(error_metric), problem.what(), "", "", place}},
             .is_error = true});
      }
    }
  };
  add_problems(false);
  for (const auto& [run, offences] : result.failures) {
    CiCase& test = report.cases.emplace_back(CiCase{plan.label(run)});
    test.is_error = offences.front().metric == error_metric;
    for (const Offence& offence : offences) {
      test.findings.push_back({offence.metric,
                               offence.message,
                               offence.note,
                               offence.reproduce,
                               {plan.file, offence.line}});
    }
  }
  add_problems(true);
  if (result.runs > result.failed || report.cases.empty()) {
    report.cases.push_back(
        {fmt::format("{}: the runs that passed", sweep_scope(plan)), result.seconds});
  }
  return report;
}

CiReport ci_report(const AuditResult& result) {
  CiReport report{"invar2d audit " + result.file, audit_scope(result) + ".", result.seconds,
                  check_table(result)};
  for (const std::string& note : result.notes) {
    report.summary += fmt::format(" Note: {}.", note);
  }
  for (const CheckResult& check : result.checks) {
    CiCase& test = report.cases.emplace_back(CiCase{check.metric});
    if (!check.passed) {
      test.findings.push_back(finding_of(check, result.file));
    }
  }
  return report;
}

CiReport ci_report(const VerifyResult& result, const std::string& file) {
  CiReport report{.suite = "invar2d verify " + file,
                  .summary = fmt::format("{}. {}.", verify_scope(result), verify_tally(result)),
                  .seconds = result.seconds,
                  .table = verdict_table(result, true),
                  .warnings = warning_texts(result.base)};
  for (const std::string& note : result.notes) {
    report.summary += fmt::format(" Note: {}.", note);
  }
  for (const CheckVerdict& verdict : result.checks) {
    CiCase& test = report.cases.emplace_back(CiCase{verdict.label});
    if (verdict.verdict != Verdict::holds) {
      const std::string name(verdict_name(verdict.verdict));
      test.findings.push_back({name,
                               name + ": " + verdict.message,
                               verdict.advice,
                               verdict.reproduce,
                               {file, verdict.line}});
    }
  }
  return report;
}

}  // namespace invar2d::harness
