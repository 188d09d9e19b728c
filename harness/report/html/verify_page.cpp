#include "report/html/verify_page.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "report/html/markup.hpp"
#include "report/html/page.hpp"
#include "report/html/viewer.hpp"
#include "report/text/verify_text.hpp"
#include "verify/distance.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t open_verdict_cards = 3;

/// `Parting` in report/web/parting.js.
Json parting_json(const VerifyResult& result, const VariantDistances& distances) {
  const std::string heading = "Distance from the scenario's own run";
  Chart nudges{heading, "nudged runs", Chart::Kind::log_lines, {}, {visible_distance}};
  Chart finer{heading, "finer steps, at the same times", Chart::Kind::log_lines};
  for (std::size_t k = 0; k < result.variants.size(); ++k) {
    Chart& chart = result.variants[k].nudge != 0 ? nudges : finer;
    chart.curves.push_back(
        {std::string(result.variants[k].name), &distances[k], chart.curves.size()});
  }
  Json json{{"steps", result.base.steps},
            {"horizon", result.horizon ? Json(*result.horizon) : Json()},
            {"charts", Json::array({chart_json(nudges)})}};
  if (!finer.curves.empty()) {
    json["charts"].push_back(chart_json(finer));
  }
  return json;
}

std::string parting_html(const VerifyResult& result, const VariantDistances& distances) {
  return fmt::format(
      "<div id=\"parting\"><noscript>The charts need JavaScript.</noscript></div>\n"
      "<p class=\"hint\">Against the step: the farthest that any body is from its place in the "
      "scenario's own run, in its own radii. A straight rise is chaos. {}</p>\n"
      "<script type=\"application/json\" id=\"data\">{}</script>\n{}",
      result.horizon ? fmt::format("The band is the horizon, at step {}.", *result.horizon)
                     : "No nudged run parts visibly, so there is no horizon.",
      script_safe(dump(parting_json(result, distances))), script_html("parting.js"));
}

}  // namespace

std::string verify_page(const VerifyResult& result, const VariantDistances& distances) {
  std::vector<Card> cards;
  std::vector<std::string> anchors;
  for (const CheckVerdict& verdict : result.checks) {
    std::string& anchor = anchors.emplace_back();
    if (verdict.verdict != Verdict::holds) {
      anchor = fmt::format("check-{}", anchors.size());
      cards.push_back(
          {fmt::format("{}: {}", verdict.label, spaced_name(verdict_name(verdict.verdict))),
           {{verdict.check.metric, verdict.message, verdict.advice, verdict.reproduce}},
           anchor});
    }
  }
  return page_html(
      {.command = "verify",
       .subject = result.base.scenario,
       .description = verify_scope(result),
       .passed = result.passed(),
       .summary = verify_tally(result),
       .facts = {{"horizon", result.horizon ? std::to_string(*result.horizon) : "none"}},
       .content_html = cards_html(cards, open_verdict_cards) + notes_html("Notes", result.notes) +
                       notes_html("Warning", warning_texts(result.base)) +
                       section_html("How the runs part", parting_html(result, distances)) +
                       section_html("Verdicts", table_html(verdict_table(result, true), anchors))});
}

}  // namespace invar2d::harness
