#include "report/text/profile_text.hpp"

#include <fmt/core.h>

#include "profile/gates.hpp"
#include "report/plot/plot.hpp"
#include "report/text/terminal.hpp"

namespace invar2d::harness {
namespace {

/// Three digits or more, and at most eight characters.
std::string figure_text(double value) {
  if (value >= 1e8) {
    return fmt::format("{:.2e}", value);
  }
  return fmt::format("{:.{}f}", value, value < 99.95 && value != 0 ? 1 : 0);
}

std::string rows_text(const Profile& profile, bool colour) {
  std::string text =
      painted(
          "                        checks per step  contacts   ns per body-step, and its stages"
          "               bytes\n"
          "           bodies       pair     narrow  per step     all   move  broad narrow impact"
          "  solve ledger  a body",
          Tone::faint, colour) +
      '\n';
  for (const ProfileRow& row : profile.rows) {
    text += fmt::format("{:<8}{:>9}{:>11}{:>11}{:>10}{:>8}", broad_phase_name(row.broad_phase),
                        row.bodies, figure_text(row.pair_checks_per_step),
                        figure_text(row.narrow_checks_per_step), figure_text(row.contacts_per_step),
                        figure_text(row.ns_per_body_step));
    for (const double nanoseconds : row.stage_ns_per_body_step) {
      text += fmt::format(" {:>6}", figure_text(nanoseconds));
    }
    const double bytes = row.bytes / static_cast<double>(row.bodies);
    text += fmt::format("{:>8}", bytes > 0 ? figure_text(bytes) : "-");
    if (row.chosen != row.broad_phase) {
      text += fmt::format("  {}", broad_phase_name(row.chosen));
    }
    text += '\n';
  }
  for (const ProfileCase& subject : profile.skipped) {
    text += fmt::format("skipped {}: it would take minutes; fewer --steps bring it back\n",
                        describe(subject));
  }
  return text;
}

std::string fits_text(const Profile& profile, bool colour) {
  std::string header = "exponent";
  for (const GrowingMeasure& measure : growing_measures) {
    header += fmt::format("  {:>8}", measure.name);
  }
  std::string text = painted(header, Tone::faint, colour) + '\n';
  for (const ProfileFit& fit : profile.fits) {
    text += fmt::format("{:<8}", broad_phase_name(fit.broad_phase));
    for (std::size_t k = 0; k < growing_measures.size(); ++k) {
      const std::optional<double>& exponent = fit.exponents[k];
      text += fmt::format("  {:>{}}", exponent ? fmt::format("{:.2f}", *exponent) : "-",
                          std::max<std::size_t>(growing_measures[k].name.size(), 8));
    }
    text += '\n';
  }
  for (const Crossover& crossover : profile.crossovers) {
    text +=
        fmt::format("{} overtakes {} at about {:.0f} bodies\n", broad_phase_name(crossover.faster),
                    broad_phase_name(crossover.slower), crossover.bodies);
  }
  return text;
}

std::string verdict_text(const Profile& profile, bool colour) {
  std::string text;
  for (const ProfileCheck& check : profile.checks) {
    if (!check.passed()) {
      text += fmt::format("{} {}\n", painted("FAIL", Tone::bad, colour), describe(check));
    }
  }
  if (text.empty() && !profile.checks.empty()) {
    text = fmt::format("{} {} {}\n", painted("PASS", Tone::good, colour), profile.checks.size(),
                       profile.checks.size() == 1 ? "check" : "checks");
  }
  return text;
}

}  // namespace

std::string profile_text(const Profile& profile, bool colour) {
  std::string text = fmt::format("{}, seed {}, {} steps\n",
                                 painted(printable(profile.scenario), Tone::strong, colour),
                                 profile.seed, profile.steps);
  for (const std::string& part : {rows_text(profile, colour), scaling_text(profile),
                                  fits_text(profile, colour), verdict_text(profile, colour)}) {
    text += part.empty() ? "" : '\n' + part;
  }
  return text;
}

CiReport ci_report(const Profile& profile, const std::string& command) {
  CiReport report{
      "invar2d profile " + profile.scenario,
      fmt::format("Seed {}, {} steps; counts are per step.", profile.seed, profile.steps)};
  report.table.headings = {"broad phase",   "bodies",   "pair checks",
                           "narrow checks", "contacts", "ns per body-step"};
  for (const ProfileRow& row : profile.rows) {
    report.seconds += 1e-9 * row.ns_per_step * static_cast<double>(profile.steps);
    report.table.rows.push_back(
        {std::string(broad_phase_name(row.broad_phase)), std::to_string(row.bodies),
         figure_text(row.pair_checks_per_step), figure_text(row.narrow_checks_per_step),
         figure_text(row.contacts_per_step), figure_text(row.ns_per_body_step)});
  }
  for (const ProfileCase& subject : profile.skipped) {
    report.summary += fmt::format(" Skipped {}.", describe(subject));
  }
  for (const ProfileCheck& check : profile.checks) {
    report.cases.push_back({fmt::format("{} of {}", check.metric, describe(check.subject))});
    if (!check.passed()) {
      report.cases.back().findings.push_back(
          {.metric = check.metric, .message = describe(check), .reproduce = command});
    }
  }
  return report;
}

}  // namespace invar2d::harness
