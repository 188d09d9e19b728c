#include "report/html/check_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "platform/interrupt.hpp"
#include "report/html/markup.hpp"
#include "report/html/page.hpp"
#include "report/html/picture.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t most_check_pictures = 20;
constexpr std::size_t check_picture_bytes = 400'000;
constexpr std::size_t most_check_cards = 1'000;
constexpr std::size_t most_check_warnings = 2'000;

}  // namespace

void CheckPage::illustrate(const std::string& file, const RunSpec& spec, const RunReport& report) {
  std::vector<CheckResult> failures = shown_failures(offending_checks(report));
  if (failures.empty() || pictures_.size() == most_check_pictures) {
    return;
  }
  const std::uint64_t step = failures.front().step;
  std::erase_if(failures, [&](const CheckResult& check) { return check.step > step; });
  Session session(spec.scenario, spec.input, spec.games, spec.options);
  // What is not finite cannot be drawn, so that takes the last state that can.
  const std::uint64_t last_drawn =
      report.steps - (report.ledger.finite || report.steps == 0 ? 0 : 1);
  while (session.steps() < std::min(step + 1, last_drawn)) {
    throw_if_interrupted();
    session.step();
  }
  pictures_[file] = picture_svg(session, focus_on(failures, 1), check_picture_bytes);
}

std::string CheckPage::html(const std::string& command, std::span<const std::string> paths,
                            std::span<const FileResult> results, const CiReport& report) const {
  std::vector<std::size_t> order(results.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::stable_partition(order.begin(), order.end(),
                        [&](std::size_t k) { return !results[k].passed(); });

  TextTable table{report.table.headings};
  table.headings.emplace_back("first failure");
  std::vector<std::string> anchors;
  std::vector<Card> cards;
  for (const std::size_t k : order) {
    const std::vector<Finding>& findings = report.cases[k].findings;
    table.rows.push_back(report.table.rows[k]);
    table.rows.back().push_back(findings.empty() ? "" : findings.front().message);
    if (!results[k].passed() && cards.size() < most_check_cards) {
      const auto picture = pictures_.find(results[k].file);
      anchors.push_back(fmt::format("failure-{}", cards.size()));
      cards.push_back({.title = results[k].file,
                       .findings = findings,
                       .id = anchors.back(),
                       .picture_html = picture != pictures_.end() ? picture->second : ""});
    }
  }
  const std::string hint = "<p class=\"hint\">Add --html FILE to a command to watch its run.</p>\n";
  const std::string failures = cards.empty() ? "" : cards_html(cards, cards.size()) + hint;
  return page_html(
      {.command = command,
       .subject = paths.size() == 1 ? paths[0] : counted(results.size(), "file"),
       .passed = cards.empty(),
       .summary = report.summary,
       .content_html = notes_html("Warning", warning_lines(report, most_check_warnings)) +
                       section_html("Files", table_html(table, anchors)) +
                       section_html("Failures", failures)});
}

}  // namespace invar2d::harness
