#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "cli/audit_flags.hpp"
#include "cli/audit_settings.hpp"
#include "cli/ci_outputs.hpp"
#include "cli/commands.hpp"
#include "cli/file_checks.hpp"
#include "cli/page_output.hpp"
#include "cli/run_flags.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"
#include "level/readers.hpp"
#include "platform/paths.hpp"
#include "recording/replay.hpp"

namespace invar2d::harness {
namespace {

namespace fs = std::filesystem;

struct FoundFiles {
  std::vector<FileResult> results;
  std::vector<std::string> tables;  ///< which may be traces
};

bool is_table(fs::path path) {
  const auto extension = [&] { return lower_case(path.extension().string()); };
  if (extension() == ".gz" || extension() == ".zst") {
    path.replace_extension();
  }
  return extension() == ".csv" || extension() == ".tsv";
}

std::string how_to_audit(const Invocation& invocation, const std::string& table) {
  return fmt::format("if it is a trace, gate it with: {} new NAME --from {}",
                     shell_word(invocation.program), shell_word(table));
}

/// Adds the scenarios, recordings and audits under `folder`, in the order of their names. What
/// cannot be opened is added too, so that it shows as a bad file.
void search_folder(const fs::path& folder, std::set<fs::path>& seen, FoundFiles& found) {
  std::error_code error;
  // Links may lead back to a folder.
  if (!seen.insert(fs::weakly_canonical(folder, error)).second) {
    return;
  }
  std::vector<std::string> entries;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    entries.push_back(entry->path().string());
  }
  if (error) {
    found.results.push_back({.file = folder.string(),
                             .error = folder.string() + ": cannot be searched: " + error.message(),
                             .error_place = {folder.string()}});
  }
  std::sort(entries.begin(), entries.end(), natural_less);
  for (const std::string& name : entries) {
    const fs::path entry = as_path(name);
    const std::string extension = lower_case(entry.extension().string());
    // Hidden files are those of editors, git and macOS.
    if (entry.filename().string().starts_with('.')) {
      continue;
    }
    if (fs::is_directory(entry, error)) {
      search_folder(entry, seen, found);
    } else if ((extension == ".rec" || (extension == ".json" && !levels::format_of_file(name))) &&
               seen.insert(entry.lexically_normal()).second) {
      found.results.push_back({.file = name});
    } else if (is_table(entry) && !levels::format_of_file(name)) {
      found.tables.push_back(name);
    }
  }
}

FoundFiles files_to_check(const Invocation& invocation) {
  const std::vector<std::string>& paths = invocation.arguments.operands;
  FoundFiles found;
  std::set<fs::path> seen;
  for (const std::string& path : paths) {
    if (std::error_code ignored; fs::is_directory(as_path(path), ignored)) {
      search_folder(as_path(path), seen, found);
    } else if (seen.insert(as_path(path).lexically_normal()).second) {
      found.results.push_back({.file = path});
    }
  }
  if (found.results.empty()) {
    throw InputError(
        {paths[0]},
        "there is nothing to check: no *.json scenario, *.rec recording or *.audit.json" +
            (found.tables.empty() ? ""
                                  : fmt::format("; nothing audits {}; {}", found.tables[0],
                                                how_to_audit(invocation, found.tables[0]))));
  }
  return found;
}

// These take the page that is being made, or null, and add the files that they read to `used`.

RunReport check_scenario(const Invocation& invocation, const std::string& file, CheckPage* page,
                         std::vector<std::string>& used) {
  const RunSpec spec = read_run_spec(invocation, file);
  used.insert(used.end(), spec.scenario.files.begin(), spec.scenario.files.end());
  RunReport report = run(spec);
  if (page != nullptr) {
    page->illustrate(file, spec, report);
  }
  return report;
}

RunReport check_recording(const Invocation& invocation, const std::string& file, CheckPage* page) {
  const Recording recording = read_recording(file);
  if (recording.cut_short && !recording.made_by.live) {
    throw InputError({file}, fmt::format("it is cut short after {} steps", recording.steps()));
  }
  Replay replay(recording, read_replay_options(invocation, recording));
  const RunSpec spec = read_replay_spec(invocation, replay);
  RunReport report = replay.play(spec);
  if (page != nullptr) {
    page->illustrate(file, spec, report);
  }
  return report;
}

AuditResult check_trace(const Invocation& invocation, const std::string& file,
                        std::vector<std::string>& used) {
  const AuditSettings settings = read_audit_settings(file);
  used.push_back(settings.trace);
  protect_inputs(invocation, {&settings.trace, 1});
  return audit_trace(settings.trace,
                     read_audit_options(invocation, settings.flags, settings.trace));
}

std::vector<std::string> unaudited(const Invocation& invocation,
                                   std::span<const std::string> tables,
                                   std::span<const std::string> used) {
  std::error_code ignored;
  std::set<fs::path> known;
  for (const std::string& file : used) {
    known.insert(fs::weakly_canonical(as_path(file), ignored));
  }
  std::vector<std::string> warnings;
  for (const std::string& table : tables) {
    if (known.insert(fs::weakly_canonical(as_path(table), ignored)).second) {
      warnings.push_back(
          fmt::format("nothing audits {}; {}", table, how_to_audit(invocation, table)));
    }
  }
  return warnings;
}

Exit check_paths(const Invocation& invocation) {
  FoundFiles found = files_to_check(invocation);
  std::vector<std::string> files;
  files.reserve(found.results.size());
  for (const FileResult& result : found.results) {
    files.push_back(result.file);
  }
  protect_inputs(invocation, files);
  std::vector<std::string> used = invocation.arguments.texts("--input");
  if (files.size() > 1) {
    refuse_pipes(used);
  }
  const auto check = [&](FileResult& result, CheckPage* page) {
    if (is_recording(result.file)) {
      result.report = check_recording(invocation, result.file, page);
    } else if (is_audit_settings(result.file)) {
      result.audit = check_trace(invocation, result.file, used);
    } else if (is_table(result.file)) {
      throw InputError({result.file},
                       "this is no scenario; " + how_to_audit(invocation, result.file));
    } else {
      result.report = check_scenario(invocation, result.file, page, used);
    }
  };
  return check_files(invocation, found.results, check,
                     [&] { return unaudited(invocation, found.tables, used); });
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .operands = "PATH...",
          .summary = "run scenarios, recordings and audits, and all that folders hold",
          .example = "check scenarios",
          .flags = joined({seed_flags(), scenario_flags(), tolerance_flags(), engine_flags(),
                           ci_flags(), page_flags()}),
          .run = check_paths};
}

}  // namespace invar2d::harness
