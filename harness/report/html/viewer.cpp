#include "report/html/viewer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "checks/run_report.hpp"
#include "report/html/frame_text.hpp"
#include "report/html/markup.hpp"
#include "report/html/page.hpp"

namespace invar2d::harness {
namespace {

/// Leaves room under 20 MB for the style, the script and the notes.
constexpr std::size_t most_page_bytes = 19'000'000;
constexpr std::size_t open_failure_cards = 2;

Json area_json(const Area& area) {
  return area.empty() ? Json() : Json{area.left, area.low, area.right, area.high};
}

Json tiles_json(const Stage& stage) {
  Json kinds = Json::array();
  for (const ShapedTiles& kind : stage.shaped_tiles) {
    kinds.push_back(shaped_tiles_text(stage, kind));
  }
  const auto block = static_cast<double>(stage.tile_block);
  return {{"cell", {block * stage.tile_size.x(), block * stage.tile_size.y()}},
          {"plain", plain_tiles_text(stage)},
          {"shaped", std::move(kinds)}};
}

Json keys_json(std::span<const EventLog> logs) {
  Json runs = Json::array();
  for (const EventLog& log : logs) {
    Json actions = Json::array();
    for (const ActionHistory& action : log.actions()) {
      actions.push_back({{"name", action.name}, {"changes", series_text(action.changes)}});
    }
    runs.push_back({{"until", log.actions_until()}, {"actions", std::move(actions)}});
  }
  return runs;
}

Json stage_json(const Viewer& viewer) {
  constexpr std::array boundaries{"open", "walls", "wrap"};
  const Stage& stage = viewer.stage;
  std::vector<const Frame*> frames;
  for (const FrameStore& store : viewer.stores) {
    const std::vector<const Frame*> own = store.frames();
    frames.insert(frames.end(), own.begin(), own.end());
  }
  return {{"boundary", boundaries[static_cast<std::size_t>(stage.boundary)]},
          {"size", {stage.size.x(), stage.size.y()}},
          {"yDown", stage.y_down},
          {"dt", stage.dt},
          {"view", area_json(view_of(stage, frames))},
          {"map", area_json(stage.map)},
          {"solidOutside", stage.solid_outside}};
}

Json moments_json(std::span<const Moment> moments) {
  Json json = Json::array();
  for (const Moment& moment : moments) {
    json.push_back({{"step", moment.step}, {"label", moment.label}, {"bodies", moment.bodies}});
  }
  return json;
}

Json marked_events_json(std::span<const EventLog> logs) {
  Json json = Json::array();
  const auto add = [&](const char* kind, const std::vector<MarkedEvent>& events) {
    for (const MarkedEvent& event : events) {
      json.push_back({{"kind", kind},
                      {"step", event.step},
                      {"label", event.label},
                      {"point", {event.point.x(), event.point.y()}},
                      {"bodies", event.bodies}});
    }
  };
  for (const EventLog& log : logs) {
    add("crush", log.crushes());
    add("break", log.breaks());
    add("law", log.broken_laws());
  }
  return json;
}

/// `Data` in report/web/types.js.
Json viewer_json(const Viewer& viewer) {
  Json json{{"stage", stage_json(viewer)},
            {"tiles", tiles_json(viewer.stage)},
            {"keys", keys_json(viewer.events)},
            {"runNames", viewer.run_names},
            {"wholeUntil", viewer.whole_until},
            {"isTrace", viewer.is_trace},
            {"splits", viewer.splits != nullptr ? series_text(viewer.splits->points()) : ""},
            {"charts", Json::array()},
            {"events", marked_events_json(viewer.events)},
            {"moments", moments_json(viewer.moments)}};
  for (const Chart& chart : viewer.charts) {
    json["charts"].push_back(chart_json(chart));
  }
  return json;
}

std::string moment_button(std::size_t moment, std::string_view label) {
  return fmt::format(R"(<button type="button" data-moment="{}" hidden>{}</button>)", moment, label);
}

/// Checks that are at their worst together share a moment.
std::string worst_button(const CheckResult& check, Viewer& viewer) {
  if (!has_visibly_worsened(check)) {
    return "";
  }
  const Worsening& worst = *check.worsening;
  const std::string which = worst.is_end ? "the last" : "the worst";
  const std::uint64_t step = worst.step + (viewer.is_trace ? 0 : 1);
  const std::size_t moment =
      std::ranges::find_if(
          viewer.moments,
          [&](const Moment& known) { return known.step == step && known.bodies == worst.bodies; }) -
      viewer.moments.begin();
  if (moment == viewer.moments.size()) {
    viewer.moments.push_back(
        {step, fmt::format("{} {} at step {}", which, check.metric, worst.step), worst.bodies});
  }
  return moment_button(moment, "Show " + which);
}

std::vector<std::string> what_was_thinned(const Viewer& viewer) {
  std::vector<std::string> notes;
  for (const FrameStore& store : viewer.stores) {
    for (std::string& note : store.thinning_notes(viewer.moments_are)) {
      if (std::ranges::count(notes, note) == 0) {
        notes.push_back(std::move(note));
      }
    }
  }
  if (std::ranges::any_of(viewer.charts, [](const Chart& chart) {
        return std::ranges::any_of(chart.curves,
                                   [](const Curve& curve) { return curve.series->thinned(); });
      })) {
    notes.emplace_back("Charts keep the highest and lowest value of each stretch of steps.");
  }
  if (std::ranges::any_of(viewer.events, [](const EventLog& log) {
        return std::max({log.crushes().size(), log.breaks().size(), log.broken_laws().size()}) >=
               most_marked_events;
      })) {
    notes.push_back(
        fmt::format("The timeline marks the first {} crushes, breaks of joints and broken laws.",
                    most_marked_events));
  }
  if (viewer.stage.tile_block > 1) {
    notes.push_back(fmt::format("Tiles are drawn in blocks of {0} by {0}, solid if any tile is.",
                                viewer.stage.tile_block));
  }
  return notes;
}

}  // namespace

Json chart_json(const Chart& chart) {
  Json curves = Json::array();
  for (const Curve& curve : chart.curves) {
    curves.push_back({{"name", curve.name},
                      {"style", curve.style},
                      {"points", series_text(curve.series->points())}});
  }
  return {{"heading", chart.heading},
          {"title", chart.title},
          {"log", chart.kind != Chart::Kind::lines},
          {"dots", chart.kind == Chart::Kind::log_dots},
          {"gates", chart.gates},
          {"peaks", chart.has_peaks},
          {"curves", std::move(curves)}};
}

std::vector<double> gates_of(std::span<const CheckResult> checks, std::string_view metric) {
  std::vector<double> gates;
  for (const CheckResult& check : checks) {
    for (const std::optional<double>& limit : {check.min, check.max}) {
      if (check.metric == metric && limit && std::isfinite(*limit)) {
        gates.push_back(*limit);
      }
    }
  }
  return gates;
}

double charted_error(double error) {
  return std::isnan(error) ? std::numeric_limits<double>::infinity() : error;
}

std::string add_failures(std::span<const CheckResult> failures, Viewer& viewer) {
  const bool expects_some =
      std::ranges::any_of(failures, [](const CheckResult& check) { return check.must_fail; });
  std::vector<Card> cards;
  std::vector<std::size_t> card_of;
  for (const CheckResult& check : failures) {
    const std::uint64_t step = check.step + (viewer.is_trace ? 0 : 1);
    if (cards.empty() || viewer.moments.back().step != step) {
      cards.push_back(
          {.expected = true, .action_html = moment_button(viewer.moments.size(), "Show")});
      viewer.moments.push_back({step, fmt::format("{} at step {}", check.metric, check.step)});
    }
    Card& card = cards.back();
    card.expected = card.expected && expects_some && !check.is_verdict;
    card.title =
        fmt::format("{} at step {}", card.expected ? "Failed as it must" : "Failed", check.step);
    card.findings.push_back({check.metric, describe(check), check.note, check.reproduce});
    std::vector<std::string>& bodies = viewer.moments.back().bodies;
    bodies.insert(bodies.end(), check.bodies.begin(), check.bodies.end());
    card_of.push_back(cards.size() - 1);
  }
  for (std::size_t k = 0; k < failures.size(); ++k) {
    cards[card_of[k]].finding_actions_html.push_back(worst_button(failures[k], viewer));
  }
  return cards_html(cards, open_failure_cards);
}

std::string viewer_html(const Viewer& viewer, std::size_t other_bytes) {
  std::string data = "<script type=\"application/json\" id=\"data\">" +
                     script_safe(dump(viewer_json(viewer))) + "</script>\n";
  const std::size_t budget = most_page_bytes - std::min(other_bytes + data.size(), most_page_bytes);
  for (const std::string& store : fitted_frame_texts(viewer.stores, budget)) {
    data.append(R"(<script type="text/plain" class="frames">)").append(store).append("</script>\n");
  }
  return notes_html("Thinned to fit", what_was_thinned(viewer)).append(web_file("viewer.html")) +
         data + script_html("viewer.js");
}

}  // namespace invar2d::harness
