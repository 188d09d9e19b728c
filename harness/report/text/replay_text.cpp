#include "report/text/replay_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/text/terminal.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t most_table_rows = 16;

std::string rows_left_out(std::size_t rows) {
  return rows <= most_table_rows
             ? ""
             : fmt::format("and {} more; --json gives all\n", rows - most_table_rows);
}

std::string gap_table(const std::vector<KeyframeGap>& gaps, bool colour) {
  if (gaps.empty()) {
    return "";
  }
  std::string text =
      painted("  keyframe  bodies off  in position  in velocity  farthest", Tone::faint, colour) +
      "\n";
  for (std::size_t k = 0; k < std::min(gaps.size(), most_table_rows); ++k) {
    const KeyframeGap& gap = gaps[k];
    text += gap.readable ? fmt::format("{:>10}{:>12}{:>13.3g}{:>13.3g}  {}\n", gap.step, gap.bodies,
                                       gap.position, gap.velocity, printable(gap.farthest))
                         : fmt::format("{:>10}  cannot be read by this program\n", gap.step);
  }
  return text + rows_left_out(gaps.size());
}

}  // namespace

std::string replay_text(const Recording& recording, const Replay& replay, bool colour) {
  const Provenance& made_by = recording.made_by;
  std::string text =
      printable(fmt::format("{}: recorded by invar2d {}, {}, {}", recording.file,
                            made_by.program_version, made_by.compiler, made_by.cpu)) +
      "\n";
  if (made_by.physics_revision != physics_revision) {
    text += fmt::format("The physics revision differs: it was {}, and is {} here.\n",
                        made_by.physics_revision, physics_revision);
  }
  text += replay.diverged ? "" : "Every step that was replayed has the recorded hash.\n";
  return text + gap_table(replay.gaps, colour) + "\n" + report_text(replay.report, colour);
}

Json replay_json(const Recording& recording, const Replay& replay) {
  Json json = report_json(replay.report);
  json["diverged"] = replay.diverged ? Json(*replay.diverged) : Json(false);
  json["recording"] = {{"steps", recording.steps()},
                       {"cut_short", recording.cut_short},
                       {"physics_revision", recording.made_by.physics_revision},
                       {"revision_differs", recording.made_by.physics_revision != physics_revision},
                       {"version", recording.made_by.program_version},
                       {"compiler", recording.made_by.compiler},
                       {"cpu", recording.made_by.cpu}};
  json["keyframes"] = Json::array();
  for (const KeyframeGap& gap : replay.gaps) {
    json["keyframes"].push_back(gap.readable ? Json{{"step", gap.step},
                                                    {"bodies", gap.bodies},
                                                    {"position", gap.position},
                                                    {"velocity", gap.velocity},
                                                    {"farthest", gap.farthest}}
                                             : Json{{"step", gap.step}, {"readable", false}});
  }
  return json;
}

}  // namespace invar2d::harness
