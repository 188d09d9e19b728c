#include "profile/gates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/quoting.hpp"

namespace invar2d::harness {
namespace {

/// A log may have hundreds of sizes, so they share one warning.
void warn_of_lacking_sizes(const Profile& having, const Profile& lacking, std::string_view name,
                           std::vector<std::string>& warnings) {
  std::vector<std::uint64_t> sizes;
  for (const ProfileRow& row : having.rows) {
    if (lacking.find({row.broad_phase, row.bodies}) == nullptr) {
      sizes.push_back(row.bodies);
    }
  }
  if (sizes.size() == 1) {
    warnings.push_back(
        fmt::format("{} has no row of {} bodies, so that size is not compared", name, sizes[0]));
  } else if (!sizes.empty()) {
    warnings.push_back(
        fmt::format("{} lacks {} sizes from {} to {} bodies, so they are not compared", name,
                    sizes.size(), sizes.front(), sizes.back()));
  }
}

void warn_of_ungated_counts(Profile& logged, const Profile& baseline) {
  warn_of_lacking_sizes(logged, baseline, "the baseline", logged.warnings);
  warn_of_lacking_sizes(baseline, logged, "the log", logged.warnings);
  if (logged.measures(&ProfileRow::narrow_checks_per_step) &&
      !baseline.measures(&ProfileRow::narrow_checks_per_step)) {
    logged.warnings.emplace_back("the baseline has no narrow_checks, so they are not compared");
  }
}

/// A level that is measured as it is gains and loses bodies, so it takes the nearest size.
const ProfileRow* counterpart_row(const Profile& baseline, const ProfileCase& subject,
                                  bool is_scaled) {
  if (is_scaled) {
    return baseline.find(subject);
  }
  const auto gap = [&](const ProfileRow& row) {
    return std::max(row.bodies, subject.bodies) - std::min(row.bodies, subject.bodies);
  };
  const ProfileRow* nearest = nullptr;
  for (const ProfileRow& row : baseline.rows) {
    if (row.broad_phase == subject.broad_phase &&
        (nearest == nullptr || gap(row) < gap(*nearest))) {
      nearest = &row;
    }
  }
  return nearest;
}

}  // namespace

void check_hashes(Profile& profile) {
  for (const ProfileRow& row : profile.rows) {
    const ProfileRow& first =
        *std::find_if(profile.rows.begin(), profile.rows.end(),
                      [&](const ProfileRow& other) { return other.bodies == row.bodies; });
    if (&first != &row) {
      profile.checks.push_back(
          {"hash", {row.broad_phase, row.bodies}, row.hash == first.hash ? 0.0 : 1.0, 0});
    }
  }
}

void check_exponents(Profile& profile, double limit) {
  for (const ProfileFit& fit : profile.fits) {
    for (std::size_t k = 0; k < growing_measures.size(); ++k) {
      // Contacts, and the solver's work on them, are what the scene is.
      const GrowingMeasure& measure = growing_measures[k];
      if (measure.value != &ProfileRow::pair_checks_per_step &&
          measure.value != &ProfileRow::narrow_checks_per_step) {
        continue;
      }
      if (fit.exponents[k]) {
        profile.checks.push_back({fmt::format("exponent.{}", measure.name),
                                  {fit.broad_phase},
                                  *fit.exponents[k],
                                  limit});
      } else if (profile.measures(measure.value)) {
        profile.warnings.push_back(fmt::format("{} has too few {} for an exponent",
                                               describe(ProfileCase{fit.broad_phase}),
                                               measure.name));
      } else {
        profile.warnings.push_back(
            fmt::format("the log has no {}, so --max-exponent does not gate them", measure.name));
      }
    }
  }
}

void check_baseline(Profile& profile, const Profile& baseline, double limit) {
  if (baseline.steps != 0 && (baseline.scenario != profile.scenario ||
                              baseline.seed != profile.seed || baseline.steps != profile.steps)) {
    profile.warnings.push_back(fmt::format("the baseline is of another run: {}, seed {}, {} steps",
                                           in_quotes(baseline.scenario), baseline.seed,
                                           baseline.steps));
  }
  if (profile.is_logged()) {
    warn_of_ungated_counts(profile, baseline);
  } else if (!baseline.measures(&ProfileRow::solver_rows_per_step)) {
    profile.warnings.emplace_back("the baseline lacks the solver's counts; renew it to gate them");
  }
  for (const ProfileRow& row : profile.rows) {
    const ProfileCase subject{row.broad_phase, row.bodies};
    const ProfileRow* old = counterpart_row(baseline, subject, profile.is_scaled);
    if (old == nullptr) {
      if (!profile.is_logged()) {
        profile.warnings.push_back(fmt::format("the baseline lacks {}", describe(subject)));
      }
      continue;
    }
    profile.baseline_rows.push_back(*old);
    for (const GrowingMeasure& measure : growing_measures) {
      const double now = row.*measure.value;
      const double before = old->*measure.value;
      if (measure.exact && !std::isnan(before)) {
        profile.checks.push_back({fmt::format("growth.{}", measure.name), subject,
                                  now == before ? 1 : now / before, limit,
                                  std::array{now, before}});
      }
    }
  }
}

void require_exponents(const ProfilePlan& plan) {
  if (plan.sizes.size() < 2) {
    throw InputError({"--max-exponent"}, "an exponent needs two sizes or more in --bodies");
  }
  for (const BroadPhase broad_phase : plan.broad_phases) {
    const ProfileCase second{broad_phase, plan.sizes[1]};
    if (plan.skips(second)) {
      throw InputError({"--max-exponent"},
                       fmt::format("an exponent needs two sizes, but {} would take too long; "
                                   "lower --bodies or --steps",
                                   describe(second)));
    }
  }
}

void require_shared_case(const ProfilePlan& plan, const Profile& baseline,
                         const std::string& file) {
  for (const BroadPhase broad_phase : plan.broad_phases) {
    for (const std::uint64_t bodies : plan.sizes) {
      if (!plan.skips({broad_phase, bodies}) &&
          counterpart_row(baseline, {broad_phase, bodies}, plan.is_scaled) != nullptr) {
        return;
      }
    }
  }
  const ProfileRow& first = baseline.rows.front();
  throw InputError({file}, fmt::format("no row is of a size and a broad phase that this run has; "
                                       "the first is {}",
                                       describe(ProfileCase{first.broad_phase, first.bodies})));
}

void require_exponents(const Profile& logged) {
  if (std::ranges::count_if(
          logged.rows, [](const ProfileRow& row) { return row.pair_checks_per_step > 0; }) < 2) {
    throw InputError({logged.scenario},
                     "--max-exponent needs pair_checks above 0 at two numbers of bodies or more");
  }
}

void require_shared_case(const Profile& logged, const Profile& baseline, const std::string& file) {
  bool shares_a_size = false;
  for (const ProfileRow& row : logged.rows) {
    const ProfileRow* const old = baseline.find({row.broad_phase, row.bodies});
    shares_a_size = shares_a_size || old != nullptr;
    for (const GrowingMeasure& measure : growing_measures) {
      if (old != nullptr && measure.exact && std::isnan(row.*measure.value) &&
          !std::isnan(old->*measure.value)) {
        throw InputError({logged.scenario},
                         fmt::format("has no {} at {} bodies, which the baseline gates; log them, "
                                     "or renew the baseline",
                                     measure.name, row.bodies));
      }
    }
  }
  if (!shares_a_size) {
    throw InputError({file},
                     fmt::format("no row is of a size that {} has; the first is of {} bodies",
                                 logged.scenario, baseline.rows.front().bodies));
  }
}

void require_same_source(bool is_logged, const Profile& baseline, const std::string& file) {
  if (baseline.is_logged() != is_logged) {
    throw InputError({file}, is_logged
                                 ? "this baseline is of a scenario, not of a table; write one "
                                   "with `profile --from FILE --json`"
                                 : "this baseline is of a table, so it needs --from FILE");
  }
}

std::string describe(const ProfileCheck& check) {
  if (check.metric == "hash") {
    return fmt::format("hash of {} {} that of the first broad phase", describe(check.subject),
                       check.passed() ? "equals" : "differs from");
  }
  return fmt::format("{} {:.6g} {} {} for {}{}", check.metric, check.value,
                     check.passed() ? "<=" : ">", check.limit, describe(check.subject),
                     check.counts ? fmt::format(": {:.6g} a step, and {:.6g} in the baseline",
                                                check.counts->front(), check.counts->back())
                                  : "");
}

}  // namespace invar2d::harness
