#include "report/text/replay_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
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

std::string difference_table(const std::vector<Difference>& differences, bool colour) {
  const auto row = [](std::string_view body, std::string_view field, const auto& a, const auto& b,
                      std::string_view ulps) {
    return fmt::format("{:<12} {:<16} {:>24} {:>24} {:>8}", body, field, a, b, ulps);
  };
  std::string text =
      "\n" + painted(row("body", "field", "a", "b", "ulps"), Tone::faint, colour) + "\n";
  for (std::size_t k = 0; k < std::min(differences.size(), most_table_rows); ++k) {
    const Difference& difference = differences[k];
    const std::optional<std::uint64_t> ulps = ulps_between(difference.a, difference.b);
    text += row(printable(difference.body), printable(difference.field), difference.a, difference.b,
                ulps ? fmt::format("{:.{}g}", static_cast<double>(*ulps), *ulps < 1'000'000 ? 6 : 2)
                     : "") +
            "\n";
  }
  return differences.empty() ? "" : text + rows_left_out(differences.size());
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

std::string_view cause_name(Divergence::Cause cause) {
  constexpr std::array<std::string_view, 3> names{"scenario", "input", "physics"};
  return names[static_cast<std::size_t>(cause)];
}

std::string divergence_text(const std::optional<Divergence>& divergence, bool colour) {
  if (!divergence) {
    return painted("SAME", Tone::good, colour) + " in every step\n";
  }
  std::string text =
      fmt::format("{} at step {}, by their {}\n", painted("THEY PART", Tone::bad, colour),
                  divergence->step, cause_name(divergence->cause));
  if (!divergence->note.empty()) {
    text += printable(divergence->note) + "\n";
  }
  if (divergence->state_step) {
    text +=
        fmt::format("This machine cannot reproduce both, so these are the states after {} steps.\n",
                    *divergence->state_step);
  }
  return text + difference_table(divergence->differences, colour);
}

Json divergence_json(const std::optional<Divergence>& divergence) {
  Json json{{"same", !divergence}};
  if (!divergence) {
    return json;
  }
  json["step"] = divergence->step;
  json["cause"] = cause_name(divergence->cause);
  if (!divergence->note.empty()) {
    json["note"] = divergence->note;
  }
  if (divergence->state_step) {
    json["state_step"] = *divergence->state_step;
  }
  Json rows = Json::array();
  for (const Difference& difference : divergence->differences) {
    const std::optional<std::uint64_t> ulps = ulps_between(difference.a, difference.b);
    rows.push_back({{"body", difference.body},
                    {"field", difference.field},
                    {"a", difference.a},
                    {"b", difference.b},
                    {"ulps", ulps ? Json(*ulps) : Json()}});
  }
  json["differences"] = std::move(rows);
  return json;
}

}  // namespace invar2d::harness
