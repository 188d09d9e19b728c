#include <fmt/format.h>

#include "report/html/markup.hpp"
#include "report/html/page.hpp"
#include "report/html/summary_pages.hpp"
#include "report/plot/plot.hpp"
#include "report/text/profile_text.hpp"

namespace invar2d::harness {
namespace {

TextTable exponent_table(const Profile& profile) {
  TextTable table{{profile.is_logged() ? "counts" : "broad phase"}};
  for (const GrowingMeasure& measure : growing_measures) {
    table.headings.push_back(spaced_name(measure.name));
  }
  for (const ProfileFit& fit : profile.fits) {
    auto& row = table.rows.emplace_back(1, profiled_name(fit.broad_phase));
    for (const std::optional<double>& exponent : fit.exponents) {
      row.push_back(exponent ? fmt::format("{:.2f}", *exponent) : "-");
    }
  }
  return table;
}

/// The rows of the CI report, with where their time goes.
TextTable with_stages(TextTable table, const Profile& profile) {
  for (const std::string_view stage : stage_names) {
    table.headings.push_back("in " + spaced_name(stage));
  }
  for (std::size_t k = 0; k < profile.rows.size(); ++k) {
    for (const double nanoseconds : profile.rows[k].stage_ns_per_body_step) {
      table.rows[k].push_back(fmt::format("{:.1f}", nanoseconds));
    }
  }
  return table;
}

TextTable failure_table(const Profile& profile) {
  TextTable table{{"check", "of", "value", "limit", "count per step", "in the baseline"}};
  for (const ProfileCheck& check : profile.failures()) {
    table.rows.push_back({check.metric, describe(check.subject), brief_number(check.value),
                          brief_number(check.limit),
                          check.counts ? brief_number(check.counts->front()) : "",
                          check.counts ? brief_number(check.counts->back()) : ""});
  }
  return table;
}

std::vector<std::string> profile_notes(const Profile& profile) {
  std::vector<std::string> notes;
  for (const ProfileCase& subject : profile.skipped) {
    notes.push_back(fmt::format("Skipped {}: it would take minutes.", describe(subject)));
  }
  for (const Crossover& crossover : profile.crossovers) {
    notes.push_back(fmt::format("{} overtakes {} at about {:.0f} bodies.",
                                broad_phase_name(crossover.faster),
                                broad_phase_name(crossover.slower), crossover.bodies));
  }
  return notes;
}

}  // namespace

std::string profile_page(const Profile& profile, const std::string& repeat) {
  const CiReport report = ci_report(profile, repeat);
  const TextTable failures = failure_table(profile);
  const Card worst{"The worst failure",
                   profile.passed() ? std::vector<Finding>() : report.cases.front().findings};
  std::string plots;
  for (const ScalingPlot& plot : compared_plots(profile)) {
    plots += "<figure class=\"panel\">" + scaling_panel_svg(plot) + "</figure>\n";
  }
  const std::string checks = counted(profile.checks.size(), "check");
  const bool is_logged = profile.is_logged();
  std::vector<Readout> facts;
  if (!is_logged) {
    facts.push_back({"seed", std::to_string(profile.seed)});
  }
  facts.push_back({is_logged ? "rows" : "steps", std::to_string(profile.steps)});
  return page_html(
      {.command = "profile",
       .subject = profile.scenario,
       .description = profile.is_scaled ? "How work grows with the number of bodies"
                                        : "The work of the scenario as it is",
       .passed = profile.passed(),
       .summary = profile.passed() ? checks + " passed"
                                   : fmt::format("{} of {} failed", failures.rows.size(), checks),
       .facts = facts,
       .content_html =
           (profile.passed() ? "" : cards_html({&worst, 1}, 1)) +
           notes_html("Warning", profile.warnings) +
           section_html("All failures, the worst first", table_html(failures)) +
           section_html(profile.is_scaled ? "Growth, with each fitted slope" : "Work",
                        "<div class=\"panels plots\">" + plots + "</div>") +
           notes_html("Notes", profile_notes(profile)) +
           section_html("Fitted exponents, of the cost of a step",
                        profile.is_scaled ? table_html(exponent_table(profile)) : "") +
           section_html(
               is_logged ? "Sizes; counts are per step" : "Runs; counts are per step",
               table_html(is_logged ? report.table : with_stages(report.table, profile)))});
}

}  // namespace invar2d::harness
