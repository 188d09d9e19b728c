#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/ci_outputs.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/page_output.hpp"
#include "cli/run_flags.hpp"
#include "io/text.hpp"
#include "level/tiled.hpp"
#include "platform/interrupt.hpp"
#include "recording/replay.hpp"
#include "report/ci/ci_cases.hpp"
#include "report/html/check_page.hpp"
#include "report/text/terminal.hpp"
#include "session/file_result.hpp"

namespace invar2d::harness {
namespace {

namespace fs = std::filesystem;

/// Adds the scenarios and recordings under `folder`, in the order of their names. What cannot be
/// opened is added too, so that it shows as a bad file.
void search_folder(const fs::path& folder, std::set<fs::path>& seen,
                   std::vector<FileResult>& found) {
  std::error_code error;
  // Links may lead back to a folder.
  if (!seen.insert(fs::weakly_canonical(folder, error)).second) {
    return;
  }
  std::vector<std::string> entries;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    entries.push_back(entry->path());
  }
  if (error) {
    found.push_back({.file = folder,
                     .error = folder.string() + ": cannot be searched: " + error.message(),
                     .error_place = {folder}});
  }
  std::sort(entries.begin(), entries.end(), natural_less);
  for (const fs::path entry : entries) {
    const std::string extension = lower_case(entry.extension().string());
    // Hidden files are those of editors, git and macOS.
    if (entry.filename().string().starts_with('.')) {
      continue;
    }
    if (fs::is_directory(entry, error)) {
      search_folder(entry, seen, found);
    } else if ((extension == ".rec" || (extension == ".json" && !is_tiled_map(entry))) &&
               seen.insert(entry.lexically_normal()).second) {
      found.push_back({.file = entry});
    }
  }
}

std::vector<FileResult> files_to_check(const std::vector<std::string>& paths) {
  std::vector<FileResult> found;
  std::set<fs::path> seen;
  for (const std::string& path : paths) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) {
      search_folder(path, seen, found);
    } else if (seen.insert(fs::path(path).lexically_normal()).second) {
      found.push_back({.file = path});
    }
  }
  if (found.empty()) {
    throw InputError({paths[0]},
                     "there is nothing to check: no *.json scenario and no *.rec recording");
  }
  return found;
}

// These take the page that is being made, or null.

RunReport check_scenario(const Invocation& invocation, const std::string& file, CheckPage* page) {
  const RunSpec spec = read_run_spec(invocation, file);
  RunReport report = run(spec);
  if (page != nullptr) {
    page->illustrate(file, spec, report);
  }
  return report;
}

RunReport check_recording(const Invocation& invocation, const std::string& file, CheckPage* page) {
  const Recording recording = read_recording(file);
  if (recording.cut_short) {
    throw InputError({file}, fmt::format("it is cut short after {} steps", recording.steps()));
  }
  const RunSpec spec = read_replay_spec(invocation, recording);
  RunReport report = replay(recording, spec).report;
  if (page != nullptr) {
    page->illustrate(file, spec, report);
  }
  return report;
}

Exit check_file(const Invocation& invocation, FileResult& result, CheckPage* page) {
  try {
    result.report = is_recording(result.file) ? check_recording(invocation, result.file, page)
                                              : check_scenario(invocation, result.file, page);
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
  if (!result.report) {
    return fmt::format("{} {}\n", painted("ERROR", Tone::bad, colour), printable(result.file));
  }
  const RunReport& report = *result.report;
  const std::string text = fmt::format(
      "{}  {}",
      report.passed ? painted("ok  ", Tone::good, colour) : painted("FAIL", Tone::bad, colour),
      printable(result.file));
  return text + "\n" + failures_text(offending_checks(report), colour, "      ") +
         warnings_text(report, colour, "      ");
}

Json file_result_json(const FileResult& result) {
  Json json{{"file", result.file}, {"passed", result.passed()}};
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

void show_summary(Console& console, const std::vector<FileResult>& results) {
  Json listed = Json::array();
  std::size_t passed = 0;
  std::size_t bad = 0;
  for (const FileResult& result : results) {
    listed.push_back(file_result_json(result));
    passed += result.passed() ? 1 : 0;
    bad += result.report ? 0 : 1;
  }
  console.show({{"passed", passed == results.size()}, {"results", std::move(listed)}},
               fmt::format("{} of {} passed{}\n", passed, results.size(),
                           bad == 0 ? "" : fmt::format("; {} could not be run", bad)));
}

Exit check_paths(const Invocation& invocation) {
  std::vector<FileResult> results = files_to_check(invocation.arguments.operands);
  std::vector<std::string> files;
  files.reserve(results.size());
  for (const FileResult& result : results) {
    files.push_back(result.file);
  }
  protect_inputs(invocation, files);
  if (files.size() > 1) {
    refuse_pipes(invocation.arguments.texts("--input"));
  }
  CiOutputs ci(invocation.arguments);
  PageOutput html(invocation.arguments);
  CheckPage page;

  Console& console = invocation.console;
  Exit worst = Exit::passed;
  std::size_t done = 0;
  Progress progress("check", results.size());
  for (FileResult& result : results) {
    worst = std::max(worst, result.error.empty()
                                ? check_file(invocation, result, html.wanted() ? &page : nullptr)
                                : Exit::bad_input);
    progress.clear();
    if (!console.json()) {
      console.print(result_text(result, console.colour()));
    }
    if (!result.report) {
      note(result.error);
    }
    progress.update(++done);
  }
  progress.clear();

  show_summary(console, results);
  ci.write(ci_report(results, "check"));
  html.write([&] { return page.html(invocation.arguments.operands, results); });
  return worst;
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .operands = "PATH...",
      .summary = "run scenarios and recordings, and all that folders hold",
      .example = "check scenarios",
      .flags = joined({seed_flags(), scenario_flags(), engine_flags(), ci_flags(), page_flags()}),
      .run = check_paths};
}

}  // namespace invar2d::harness
