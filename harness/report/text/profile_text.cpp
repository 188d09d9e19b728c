#include "report/text/profile_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "profile/gates.hpp"
#include "report/plot/plot.hpp"
#include "report/text/terminal.hpp"

namespace invar2d::harness {
namespace {

/// Three digits or more, and at most eight characters.
std::string figure_text(double value) {
  if (std::isnan(value)) {
    return "-";
  }
  if (value >= 1e8) {
    return fmt::format("{:.2e}", value);
  }
  return fmt::format("{:.{}f}", value, value < 99.95 && value != 0 ? 1 : 0);
}

std::string rows_text(const Profile& profile, bool colour) {
  std::string text =
      painted(
          "                        checks per step  contacts   ns per body-step, and its stages"
          "               bytes    per step\n"
          "           bodies       pair     narrow  per step     all   move  broad narrow impact"
          "  solve ledger  a body solver rows  substeps",
          Tone::faint, colour) +
      '\n';
  for (const ProfileRow& row : profile.rows) {
    text +=
        fmt::format("{:<8}{:>9}{:>11}{:>11}{:>10}{:>8}", profiled_name(row.broad_phase), row.bodies,
                    figure_text(row.pair_checks_per_step), figure_text(row.narrow_checks_per_step),
                    figure_text(row.contacts_per_step), figure_text(row.ns_per_body_step));
    for (const double nanoseconds : row.stage_ns_per_body_step) {
      text += fmt::format(" {:>6}", figure_text(nanoseconds));
    }
    const double bytes = row.bytes / static_cast<double>(row.bodies);
    text += fmt::format("{:>8}", bytes > 0 ? figure_text(bytes) : "-");
    text += fmt::format("{:>12}{:>10}", figure_text(row.solver_rows_per_step),
                        figure_text(row.body_substeps_per_step));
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

/// Only the columns that were measured.
TextTable count_table(const Profile& profile) {
  constexpr std::array<std::pair<const char*, double ProfileRow::*>, 6> columns{
      {{"pair checks", &ProfileRow::pair_checks_per_step},
       {"narrow checks", &ProfileRow::narrow_checks_per_step},
       {"contacts", &ProfileRow::contacts_per_step},
       {"solver rows", &ProfileRow::solver_rows_per_step},
       {"body substeps", &ProfileRow::body_substeps_per_step},
       {"ns per body-step", &ProfileRow::ns_per_body_step}}};
  TextTable table{.rows = std::vector<std::vector<std::string>>(profile.rows.size())};
  const auto add_column = [&](const char* heading, const auto& cell_of) {
    table.headings.emplace_back(heading);
    for (std::size_t k = 0; k < profile.rows.size(); ++k) {
      table.rows[k].push_back(cell_of(profile.rows[k]));
    }
  };
  if (!profile.is_logged()) {
    add_column("broad phase", [](const ProfileRow& row) {
      return profiled_name(row.broad_phase) +
             (row.chosen != row.broad_phase
                  ? fmt::format(" (chose {})", broad_phase_name(row.chosen))
                  : "");
    });
  }
  add_column("bodies", [](const ProfileRow& row) { return std::to_string(row.bodies); });
  for (const auto& column : columns) {
    if (profile.measures(column.second)) {
      add_column(column.first,
                 [&](const ProfileRow& row) { return figure_text(row.*column.second); });
    }
  }
  return table;
}

/// A log of a game may have every size, so a long table is thinned.
std::string logged_rows_text(const Profile& profile, bool colour) {
  constexpr std::size_t most_rows = 20;
  const TextTable all = count_table(profile);
  if (all.rows.size() <= most_rows) {
    return table_text(all, colour);
  }
  TextTable some{all.headings};
  for (std::size_t k = 0; k < most_rows; ++k) {
    some.rows.push_back(all.rows[k * (all.rows.size() - 1) / (most_rows - 1)]);
  }
  return table_text(some, colour) +
         fmt::format("These are {} of {} sizes; --csv gives all.\n", most_rows, all.rows.size());
}

std::string logged_scope(const Profile& profile) {
  return fmt::format("{} row{} of {} size{}; counts are per step", profile.steps,
                     profile.steps == 1 ? "" : "s", profile.rows.size(),
                     profile.rows.size() == 1 ? "" : "s");
}

std::string fits_text(const Profile& profile, bool colour) {
  std::string header = "exponent";
  for (const GrowingMeasure& measure : growing_measures) {
    header += fmt::format("  {:>8}", measure.name);
  }
  std::string text = painted(header, Tone::faint, colour) + '\n';
  for (const ProfileFit& fit : profile.fits) {
    text += fmt::format("{:<8}", profiled_name(fit.broad_phase));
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
  constexpr std::size_t most_failures = 100;
  std::string text;
  std::size_t failures = 0;
  for (const ProfileCheck& check : profile.failures()) {
    if (++failures <= most_failures) {
      text += fmt::format("{} {}\n", painted("FAIL", Tone::bad, colour), describe(check));
    }
  }
  if (failures > most_failures) {
    text += fmt::format("and {} more; --json gives all\n", failures - most_failures);
  }
  if (text.empty() && !profile.checks.empty()) {
    text = fmt::format("{} {} {}\n", painted("PASS", Tone::good, colour), profile.checks.size(),
                       profile.checks.size() == 1 ? "check" : "checks");
  }
  return text;
}

}  // namespace

std::string profile_text(const Profile& profile, bool colour) {
  const bool is_logged = profile.is_logged();
  std::string text =
      painted(printable(profile.scenario), Tone::strong, colour) +
      (is_logged ? ", " + logged_scope(profile) + "\n"
                 : fmt::format(", seed {}, {} steps\n", profile.seed, profile.steps));
  for (const std::string& part :
       {(is_logged ? logged_rows_text : rows_text)(profile, colour),
        profile.is_scaled ? scaling_text(profile) : "",
        profile.is_scaled ? fits_text(profile, colour) : "", verdict_text(profile, colour)}) {
    text += part.empty() ? "" : '\n' + part;
  }
  return text;
}

CiReport ci_report(const Profile& profile, const std::string& command) {
  CiReport report{.suite = "invar2d profile " + profile.scenario,
                  .table = count_table(profile),
                  .warnings = profile.warnings};
  if (profile.is_logged()) {
    report.summary = logged_scope(profile) + ".";
  } else {
    report.summary =
        fmt::format("Seed {}, {} steps; counts are per step.", profile.seed, profile.steps);
    for (const ProfileRow& row : profile.rows) {
      report.seconds += 1e-9 * row.ns_per_step * static_cast<double>(profile.steps);
    }
  }
  for (const ProfileCase& subject : profile.skipped) {
    report.summary += fmt::format(" Skipped {}.", describe(subject));
  }
  std::vector<ProfileCheck> checks = profile.failures();
  std::ranges::copy_if(profile.checks, std::back_inserter(checks), &ProfileCheck::passed);
  for (const ProfileCheck& check : checks) {
    report.cases.push_back({fmt::format("{} of {}", check.metric, describe(check.subject))});
    if (!check.passed()) {
      report.cases.back().findings.push_back(
          {.metric = check.metric, .message = describe(check), .reproduce = command});
    }
  }
  return report;
}

}  // namespace invar2d::harness
