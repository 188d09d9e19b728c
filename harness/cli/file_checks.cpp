#include "cli/file_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/ci_outputs.hpp"
#include "cli/console.hpp"
#include "cli/page_output.hpp"
#include "platform/interrupt.hpp"
#include "report/ci/ci_cases.hpp"
#include "report/text/audit_text.hpp"
#include "report/text/terminal.hpp"

namespace invar2d::harness {
namespace {

Exit check_file(const FileCheck& check, FileResult& result, CheckPage* page) {
  try {
    check(result, page);
    return result.passed() ? Exit::passed : Exit::failed;
  } catch (const OverwriteError&) {
    throw;
  } catch (const InputError& error) {
    throw_if_interrupted();
    result.error_place = error.place().file.empty() ? Place{result.file} : error.place();
    result.error =
        error.place().file == result.file ? error.what() : result.file + ": " + error.what();
    return Exit::bad_input;
  } catch (const std::exception& error) {
    throw_if_interrupted();
    result.error_place = {result.file};
    result.error = result.file + ": internal error: " + error.what();
    return Exit::fault;
  }
}

std::string result_text(const FileResult& result, bool colour) {
  if (!result.ran()) {
    return fmt::format("{} {}\n", painted("ERROR", Tone::bad, colour), printable(result.file));
  }
  constexpr std::string_view indent = "      ";
  return fmt::format(
      "{}  {}{}\n{}{}",
      result.passed() ? painted("ok  ", Tone::good, colour) : painted("FAIL", Tone::bad, colour),
      printable(result.file),
      result.report && fails_as_it_must(*result.report) ? " fails as it must" : "",
      failures_text(result.failures(), colour, indent),
      result.audit ? notes_text(*result.audit, colour, indent)
                   : warnings_text(*result.report, colour, indent));
}

Json file_result_json(const FileResult& result) {
  Json json{{"file", result.file}, {"passed", result.passed()}};
  if (result.audit) {
    json.update(audit_json(*result.audit));
    return json;
  }
  if (!result.report) {
    json["error"] = result.error;
    return json;
  }
  json["scenario"] = result.report->scenario;
  json["steps"] = result.report->steps;
  json["hash"] = hash_text(result.report->hash);
  json["checks"] = Json::array();
  for (const CheckResult& check : result.report->checks) {
    json["checks"].push_back(check_json(check));
  }
  json["warnings"] = warning_texts(*result.report);
  return json;
}

void show_summary(Console& console, std::span<const FileResult> results,
                  const std::vector<std::string>& warnings) {
  Json listed = Json::array();
  std::size_t passed = 0;
  std::size_t bad = 0;
  for (const FileResult& result : results) {
    listed.push_back(file_result_json(result));
    passed += result.passed() ? 1 : 0;
    bad += result.ran() ? 0 : 1;
  }
  console.show({{"passed", passed == results.size()},
                {"results", std::move(listed)},
                {"warnings", warnings}},
               fmt::format("{} of {} passed{}\n", passed, results.size(),
                           bad == 0 ? "" : fmt::format("; {} could not be run", bad)));
}

}  // namespace

Exit check_files(const Invocation& invocation, std::span<FileResult> results,
                 const FileCheck& check,
                 const std::function<std::vector<std::string>()>& last_warnings) {
  CiOutputs ci(invocation.arguments);
  PageOutput html(invocation.arguments);
  CheckPage page;

  Console& console = invocation.console;
  Exit worst = Exit::passed;
  std::size_t done = 0;
  const std::string command(invocation.command.name);
  Progress progress(command, results.size());
  for (FileResult& result : results) {
    worst = std::max(worst, result.error.empty()
                                ? check_file(check, result, html.wanted() ? &page : nullptr)
                                : Exit::bad_input);
    progress.clear();
    if (!console.json()) {
      console.print(result_text(result, console.colour()));
    }
    if (!result.ran()) {
      note(result.error);
    }
    progress.update(++done);
  }
  progress.clear();

  CiReport report = ci_report(results, command);
  if (last_warnings) {
    report.warnings = last_warnings();
  }
  for (const std::string& warning : report.warnings) {
    warn(printable(warning));
  }
  show_summary(console, results, report.warnings);
  ci.write(report);
  html.write([&] { return page.html(command, invocation.arguments.operands, results, report); });
  return worst;
}

}  // namespace invar2d::harness
