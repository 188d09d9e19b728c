#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "audit/audit.hpp"
#include "diff/trace_diff.hpp"
#include "fuzz/readers.hpp"
#include "fuzz/small_runs.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"
#include "profile/formats.hpp"
#include "profile/gates.hpp"
#include "report/text/audit_text.hpp"
#include "report/text/sweep_text.hpp"
#include "scenario/input_file.hpp"
#include "session/run.hpp"
#include "sweep/merge.hpp"

namespace invar2d::fuzz {

using namespace harness;

void try_json(const std::string& bytes) {
  const std::string text = decode_text(bytes);
  TextDecoder decoder;
  std::string pieced;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    decoder.decode(std::string_view(bytes).substr(at, 3), false, pieced);
  }
  decoder.decode("", true, pieced);
  expect(pieced == text, "text is the same however it arrives");

  const Json ours = parse_json(text, "fuzz.json");
  expect(parse_json(dump_pretty(ours), "again.json") == ours, "JSON reads back as it was written");
  const Json strict = Json::parse(text, nullptr, false);
  expect(strict.is_discarded() || strict == ours, "strict JSON reads as nlohmann-json reads it");
}

void try_scenario(const std::string& bytes) {
  const std::size_t end = std::min(bytes.find('\0'), bytes.size());
  Overrides overrides{.steps = most_steps};
  std::istringstream lines(bytes.substr(std::min(end + 1, bytes.size())));
  for (std::string line; std::getline(lines, line);) {
    overrides.sets.push_back(line);
  }
  // The only other file that it may name is the map beside the stored scenario.
  const std::string lowered = lower_case(bytes);
  const auto has = [&](const char* text) { return lowered.find(text) != std::string::npos; };
  if ((has("tiled") || has("ldtk")) && (has("\"/") || has(".."))) {
    return;
  }
  RunSpec spec{.scenario =
                   parse_scenario(decode_text(bytes.substr(0, end)),
                                  INVAR2D_SOURCE_DIR "/tests/stored/0.1/fuzz.json", overrides)};
  if (!is_small(spec.scenario)) {
    return;
  }
  const RunReport report = run(spec);
  expect(!dump(report_json(report)).empty(), "a run has a report");
  try {
    spec.scenario = scenario_from_json(resolved(spec.scenario), "resolved.json");
    expect(run(spec).hash == report.hash, "a resolved scenario gives the same run");
  } catch (const InputError& error) {
    expect(false, std::string("a resolved scenario runs: ") + error.what());
  }
}

void try_inputs(const std::string& bytes) {
  const std::vector<std::string> actions{"thrust", "fire", "right", "p2.aim"};
  const std::vector<InputChange> changes = parse_input(decode_text(bytes), "fuzz.txt", actions);
  try {
    expect(parse_input(input_text(changes), "again.txt", actions) == changes,
           "inputs read back as they were written");
  } catch (const InputError& error) {
    expect(false, std::string("written inputs can be read: ") + error.what());
  }
}

void try_trace(const std::string& bytes) {
  const std::string path = as_file(bytes);
  const AuditResult result = audit_trace(path);
  expect(!audit_text(result, false).empty() && !dump(audit_json(result)).empty(),
         "an audit has a report");
  const AuditResult narrow = audit_trace(path, {.window = {.steps = 2}});
  expect(narrow.passed == result.passed && narrow.rows == result.rows,
         "the rollback window changes no result");
  for (const TraceUse use : {TraceUse::diff, TraceUse::diff_all}) {
    expect(!diff_traces(path, path, {.format = {.use = use}}).divergence,
           "a trace is the same as itself");
  }
  // Last, as the laws refuse a trace without radii.
  for (const bool wrap : {false, true}) {
    const AuditResult lawful = audit_trace(path, {.gravity = {0, -10},
                                                  .dt = 0.02,
                                                  .wrap = wrap,
                                                  .laws = true,
                                                  .size = V2{16, 12},
                                                  .damping = 1});
    expect(lawful.rows == result.rows, "the laws read the same rows");
  }
}

void try_sweep(const std::string& bytes) {
  const SweepResult result = merge_sweeps(std::vector{as_file(bytes)});
  expect(result.failed <= result.runs && !dump(sweep_json(result)).empty() &&
             !sweep_text(result, false).empty(),
         "a merge has a summary");
}

void try_baseline(const std::string& bytes) {
  const Profile baseline = read_baseline(as_file(bytes));
  Profile same = baseline;
  check_baseline(same, baseline, 1.05);
  expect(!dump(profile_json(same)).empty(), "a profile has a report");
}

}  // namespace invar2d::fuzz
