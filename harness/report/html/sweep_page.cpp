#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "io/numbers.hpp"
#include "report/ci/ci_cases.hpp"
#include "report/html/markup.hpp"
#include "report/html/page.hpp"
#include "report/html/summary_pages.hpp"
#include "report/text/sweep_text.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t histogram_bars = 40;
constexpr std::size_t listed_worst_runs = 5;
constexpr std::size_t most_sweep_cards = 200;
constexpr std::size_t open_sweep_cards = 3;

// The plot within a picture of 360 by 130. Left of it is room for a bar of zeros.
constexpr double plot_left = 44;
constexpr double plot_width = 280;
constexpr double plot_floor = 108;
constexpr double plot_height = 78;
constexpr double bar_pitch = plot_width / histogram_bars;

struct SpreadAxis {
  bool log = false;  ///< zeros then stand apart
  double low = 0;
  double high = 0;

  /// From 0 to 1. Halving keeps the differences finite.
  [[nodiscard]] double share(double value) const {
    if (high == low) {
      return 0.5;
    }
    return log ? (std::log(value) - std::log(low)) / (std::log(high) - std::log(low))
               : (value / 2 - low / 2) / (high / 2 - low / 2);
  }
  [[nodiscard]] bool holds(double value) const { return value >= low && value <= high; }
};

/// Errors lie decades apart, and from their gate. A limit that would squeeze a linear axis is off
/// it.
SpreadAxis spread_axis(const std::vector<Spread::Bin>& bins, std::span<const double> limits) {
  SpreadAxis axis{false, bins.front().low, bins.back().high};
  const auto positive = std::ranges::find_if(bins, [](const auto& bin) { return bin.high > 0; });
  if (axis.low >= 0 && positive != bins.end()) {
    const double least = positive->low > 0 ? positive->low : positive->high;
    if (least < 1e-6 || axis.high > 1e3 * least) {
      axis = {true, least, axis.high};
    }
  }
  const SpreadAxis own = axis;
  const double room = 4 * (own.high - own.low);
  for (const double limit : limits) {
    if (axis.log ? limit > 0 : limit >= own.low - room && limit <= own.high + room) {
      axis = {axis.log, std::min(axis.low, limit), std::max(axis.high, limit)};
    }
  }
  return axis;
}

std::string histogram_label(double x, double y, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}">{}</text>)", x, y, markup_text(text));
}

struct HistogramBar {
  std::uint64_t runs = 0;
  std::uint64_t beyond = 0;  ///< those of them outside the limits
};

std::string bars_svg(const std::vector<Spread::Bin>& bins, const SpreadAxis& axis,
                     const Reading& rule, bool is_excused) {
  std::array<HistogramBar, histogram_bars + 1> bars{};  // the last is that of the zeros
  std::uint64_t tallest = 1;
  for (const Spread::Bin& bin : bins) {
    const double value = bin.low / 2 + bin.high / 2;
    const double place = std::clamp(axis.share(value) * histogram_bars, 0.0, histogram_bars - 1.0);
    HistogramBar& bar =
        axis.log && value == 0 ? bars.back() : bars[static_cast<std::size_t>(place)];
    bar.runs += bin.count;
    const bool beyond = value < rule.min.value_or(value) || value > rule.max.value_or(value);
    bar.beyond += beyond && !is_excused ? bin.count : 0;
    tallest = std::max(tallest, bar.runs);
  }
  std::string svg;
  for (std::size_t k = 0; k < bars.size(); ++k) {
    const double x = k == histogram_bars ? 4 : plot_left + static_cast<double>(k) * bar_pitch;
    for (const auto& [runs, style] :
         {std::pair(bars[k].runs, "bar"), std::pair(bars[k].beyond, "bar beyond")}) {
      // A single run among millions still shows.
      const double height =
          std::max(2.0, plot_height * static_cast<double>(runs) / static_cast<double>(tallest));
      svg += runs == 0 ? ""
                       : fmt::format(R"(<rect class="{}" x="{:.1f}" y="{:.1f}" width="{:.1f}" )"
                                     R"(height="{:.1f}"><title>{}</title></rect>)",
                                     style, x, plot_floor - height, bar_pitch - 1, height,
                                     counted(runs, "run"));
    }
  }
  svg += bars.back().runs > 0 ? histogram_label(7, plot_floor + 16, "0") : "";
  return svg + fmt::format(R"(<text class="start" x="4" y="10">tallest bar: {}{}</text>)",
                           counted(tallest, "run"), axis.log ? "; log scale" : "");
}

/// The two ends, and the middle if there is room.
std::string axis_labels_svg(const SpreadAxis& axis) {
  constexpr std::size_t longest_centred = 12;
  const double middle =
      axis.log ? std::sqrt(axis.low) * std::sqrt(axis.high) : axis.low / 2 + axis.high / 2;
  const int digits = digits_to_tell(axis.low, middle, axis.log ? 2 : 4);
  const auto text = [&](double value) { return fmt::format("{:.{}g}", value + 0.0, digits); };
  const double y = plot_floor + 16;
  if (axis.low == axis.high) {
    return histogram_label(plot_left + plot_width / 2, y, brief_number(middle));
  }
  if (std::max(text(axis.low).size(), text(axis.high).size()) > longest_centred) {
    return fmt::format(R"(<text class="start" x="{0}" y="{1}">{2}</text>)"
                       R"(<text class="end" x="{3}" y="{1}">{4}</text>)",
                       plot_left, y, text(axis.low), plot_left + plot_width, text(axis.high));
  }
  std::string svg;
  for (const double value : {axis.low, middle, axis.high}) {
    svg += histogram_label(plot_left + axis.share(value) * plot_width, y, text(value));
  }
  return svg;
}

std::string histogram_svg(const std::vector<Spread::Bin>& bins, const MetricSummary& summary) {
  const Reading& rule = summary.worst.front().reading;
  std::vector<double> limits;
  for (const std::optional<double>& limit : {rule.min, rule.max}) {
    if (limit && std::isfinite(*limit)) {
      limits.push_back(*limit);
    }
  }
  const SpreadAxis axis = spread_axis(bins, limits);
  std::string svg = fmt::format(
      R"(<svg class="histogram" viewBox="0 0 360 130" role="img" aria-label="the spread of {}">)"
      R"(<path class="axis" d="M{} {}h{}"/>)",
      markup_text(rule.metric), plot_left, plot_floor, plot_width);
  svg += bars_svg(bins, axis, rule, summary.excused > 0);
  constexpr double label_width = 30;
  double labelled_at = -label_width;
  for (const double limit : limits) {
    if (axis.holds(limit)) {
      const double x = plot_left + axis.share(limit) * plot_width;
      svg += fmt::format(R"(<path class="gate" d="M{:.1f} {}v-{}"/>)", x, plot_floor, plot_height);
      if (x >= std::exchange(labelled_at, x) + label_width) {
        svg += histogram_label(x, plot_floor - plot_height - 5, "limit");
      }
    }
  }
  return svg + axis_labels_svg(axis) + "</svg>";
}

/// Nothing for a metric that passed with one value in every run; the table has said all.
std::string metric_panel(const SweepResult& result, const std::string& metric,
                         const MetricSummary& summary, std::set<std::uint64_t>& linked_runs) {
  const std::vector<Spread::Bin> bins = summary.spread.bins();
  const bool varies = !bins.empty() && bins.front().low != bins.back().high;
  if (!varies && summary.failed == 0) {
    return "";
  }
  TextTable worst{{"worst runs", "value", "result"}};
  std::vector<std::string> anchors;
  const int digits = std::max(
      reading_digits(summary),
      varies ? digits_to_tell(summary.spread.quantile(0.5), summary.worst[0].reading.value, 2) : 2);
  for (const auto& [run, reading, offends] :
       std::span(summary.worst).first(std::min(summary.worst.size(), listed_worst_runs))) {
    const char* const failing = reading.passed ? "must fail" : "FAIL";
    const char* const passing = reading.passed ? "pass" : "fails as it must";
    worst.rows.push_back(
        {result.plan.label(run),
         std::isnan(reading.value) ? "-" : reading_text(reading.value, reading.is_flag, digits),
         offends ? failing : passing});
    if (!result.plan.command.empty()) {
      anchors.push_back(fmt::format("run-{}", run));
      linked_runs.insert(run);
    }
  }
  return fmt::format("<article class=\"panel\"><h3>{}</h3>{}{}</article>\n", markup_text(metric),
                     bins.empty() ? "" : histogram_svg(bins, summary),
                     table_html(worst, anchors, 0));
}

std::string commands_html(const SweepPlan& plan, const std::set<std::uint64_t>& runs) {
  std::string html;
  for (const std::uint64_t run : runs) {
    html += fmt::format("<li id=\"run-{}\">{}<pre>{}</pre></li>\n", run,
                        markup_text(plan.label(run)), markup_text(plan.reproduce(run)));
  }
  return runs.empty() ? "" : "<ul class=\"panel commands\">" + html + "</ul>";
}

}  // namespace

std::string sweep_page(const SweepResult& result, std::string_view command) {
  std::vector<std::string> bad_files;
  for (const InputError& problem : result.problems) {
    if (!problem.place().file.empty()) {
      bad_files.emplace_back(problem.what());
    }
  }
  // The cases of those files come last.
  const std::size_t leading = result.failures.size() + result.problems.size() - bad_files.size();
  std::vector<Card> cards;
  for (CiCase& test : ci_report(result).cases) {
    if (cards.size() < std::min(leading, most_sweep_cards)) {
      cards.push_back({std::move(test.name), std::move(test.findings)});
    }
  }
  const std::size_t unlisted = result.failed + leading - result.failures.size() - cards.size();
  std::string failures = cards_html(cards, open_sweep_cards);
  if (unlisted > 0) {
    failures += fmt::format("<p>Another {} failed; --json and --out list them.</p>\n", unlisted);
  }
  std::string panels;
  std::set<std::uint64_t> linked_runs;
  for (const bool failing : {true, false}) {
    for (const auto& [metric, summary] : result.metrics) {
      panels +=
          (summary.failed > 0) == failing ? metric_panel(result, metric, summary, linked_runs) : "";
    }
  }
  return page_html(
      {.command = std::string(command),
       .subject = result.plan.scenario,
       .description = sweep_scope(result.plan),
       .passed = result.passed(),
       .summary = sweep_tally(result),
       .facts = {{"runs", std::to_string(result.runs)}, {"hash", hash_text(result.hash)}},
       .content_html =
           failures + notes_html("Bad files", bad_files) +
           notes_html("Warning", warning_texts(result)) +
           section_html("Spread",
                        panels.empty() ? "" : "<div class=\"panels\">" + panels + "</div>") +
           section_html("Checks", table_html(metric_table(result))) +
           section_html("Commands of the worst runs", commands_html(result.plan, linked_runs))});
}

}  // namespace invar2d::harness
