#include "report/text/replay_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/suggestions.hpp"
#include "report/text/terminal.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t most_table_rows = 16;

std::string gaps_text(const Replay& replay, bool colour) {
  TextTable table = gap_table(replay);
  const std::size_t rows = table.rows.size();
  table.rows.resize(std::min(rows, most_table_rows));
  return (rows == 0 ? "" : table_text(table, colour)) +
         (rows <= most_table_rows
              ? ""
              : fmt::format("and {} more; --json gives all\n", rows - most_table_rows));
}

Json gap_json(const KeyframeGap& gap) {
  if (!gap.readable) {
    return {{"step", gap.step}, {"readable", false}};
  }
  return {{"step", gap.step},         {"bodies", gap.bodies},     {"position", gap.position},
          {"velocity", gap.velocity}, {"farthest", gap.farthest}, {"unmatched", gap.unmatched}};
}

}  // namespace

std::vector<std::string> replay_notes(const Replay& replay) {
  const Recording& recording = replay.recording();
  const Provenance& made_by = recording.made_by;
  const ReplayOptions& options = replay.options();
  std::vector<std::string> notes{fmt::format("{}: recorded by invar2d {}, {}, {}", recording.file,
                                             made_by.program_version, made_by.compiler,
                                             made_by.cpu)};
  if (replay.is_of_other_physics()) {
    notes.push_back(fmt::format("The physics revision differs: it was {}, and is {} here.",
                                made_by.physics_revision, physics_revision));
  }
  if (!replay.parting()) {
    notes.push_back(fmt::format("Every step that was replayed has the recorded {}.",
                                options.bodies_only ? "bodies" : "state"));
    return notes;
  }
  notes.push_back(fmt::format(
      "From step {} on, this is not the recorded run: it is this program's, on the recorded "
      "input{}.",
      replay.parting()->step, options.sets.empty() ? "" : ", with " + word_list(options.sets)));
  return notes;
}

TextTable gap_table(const Replay& replay) {
  TextTable table{
      {"keyframe", "bodies off", "in one run only", "in position", "in velocity", "farthest"}};
  for (const KeyframeGap& gap : replay.gaps()) {
    const std::string step = std::to_string(gap.step);
    if (gap.readable) {
      table.rows.push_back({step, std::to_string(gap.bodies), std::to_string(gap.unmatched.size()),
                            fmt::format("{:.3g}", gap.position),
                            fmt::format("{:.3g}", gap.velocity), gap.farthest});
    } else {
      table.rows.push_back({step, "", "", "", "", "cannot be read by this program"});
    }
  }
  return table;
}

std::string replay_text(const Replay& replay, const RunReport& report, const std::string& renewed,
                        bool colour) {
  std::string text;
  for (const std::string& note : replay_notes(replay)) {
    text += printable(note) + "\n";
  }
  text += gaps_text(replay, colour) + "\n" + report_text(report, colour);
  if (!renewed.empty()) {
    text += fmt::format("{} {} now holds these {} steps, under physics revision {}\n",
                        painted("RENEWED", Tone::strong, colour), printable(renewed), report.steps,
                        physics_revision);
  }
  return text;
}

Json replay_json(const Replay& replay, const RunReport& report, const std::string& renewed) {
  const Recording& recording = replay.recording();
  const std::optional<FirstDifference>& parting = replay.parting();
  Json json = report_json(report);
  json["diverged"] = parting ? Json(parting->step) : Json(false);
  json["diverged_bodies"] = parting ? Json(parting->culprits.names) : Json::array();
  json["diverged_fields"] = Json::array();
  if (parting && parting->mismatch) {
    for (const std::array<FieldDigest, 2>& field : parting->mismatch->fields) {
      json["diverged_fields"].push_back(field[0].name);
    }
  }
  json["recording"] = {{"steps", recording.steps()},
                       {"cut_short", recording.cut_short},
                       {"physics_revision", recording.made_by.physics_revision},
                       {"revision_differs", replay.is_of_other_physics()},
                       {"version", recording.made_by.program_version},
                       {"compiler", recording.made_by.compiler},
                       {"cpu", recording.made_by.cpu}};
  json["keyframes"] = Json::array();
  for (const KeyframeGap& gap : replay.gaps()) {
    json["keyframes"].push_back(gap_json(gap));
  }
  if (!renewed.empty()) {
    json["renewed"] = renewed;
  }
  return json;
}

}  // namespace invar2d::harness
