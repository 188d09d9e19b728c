#include "profile/gates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/quoting.hpp"

namespace invar2d::harness {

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
      // Contacts are what the scene is, not work that the engine could have spared.
      const GrowingMeasure& measure = growing_measures[k];
      if (!measure.exact || measure.value == &ProfileRow::contacts_per_step) {
        continue;
      }
      if (fit.exponents[k]) {
        profile.checks.push_back({fmt::format("exponent.{}", measure.name),
                                  {fit.broad_phase},
                                  *fit.exponents[k],
                                  limit});
      } else {
        profile.warnings.push_back(fmt::format("{} has too few {} for an exponent",
                                               broad_phase_name(fit.broad_phase), measure.name));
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
  for (const ProfileRow& row : profile.rows) {
    const ProfileCase subject{row.broad_phase, row.bodies};
    const ProfileRow* old = baseline.find(subject);
    if (old == nullptr) {
      profile.warnings.push_back(fmt::format("the baseline lacks {}", describe(subject)));
      continue;
    }
    for (const GrowingMeasure& measure : growing_measures) {
      const double now = row.*measure.value;
      const double before = old->*measure.value;
      if (measure.exact && !std::isnan(before)) {
        profile.checks.push_back({fmt::format("growth.{}", measure.name), subject,
                                  now == before ? 1 : now / before, limit});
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
      if (!plan.skips({broad_phase, bodies}) && baseline.find({broad_phase, bodies}) != nullptr) {
        return;
      }
    }
  }
  const ProfileRow& first = baseline.rows.front();
  throw InputError({file}, fmt::format("no row is of a size and a broad phase that this run has; "
                                       "the first is {}",
                                       describe(ProfileCase{first.broad_phase, first.bodies})));
}

std::string describe(const ProfileCheck& check) {
  if (check.metric == "hash") {
    return fmt::format("hash of {} {} that of the first broad phase", describe(check.subject),
                       check.passed() ? "equals" : "differs from");
  }
  return fmt::format("{} {:.6g} {} {} for {}", check.metric, check.value,
                     check.passed() ? "<=" : ">", check.limit, describe(check.subject));
}

}  // namespace invar2d::harness
