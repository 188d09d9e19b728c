#include "profile/growth.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "profile/gates.hpp"
#include "report/plot/plot.hpp"

namespace invar2d::harness {
namespace {

/// Rows whose pair checks and time are both `factor · bodies^exponent`.
Profile& add_power_law(Profile& profile, BroadPhase broad_phase, double factor, double exponent) {
  for (const std::uint64_t bodies : {10, 100, 1000}) {
    const double work = factor * std::pow(bodies, exponent);
    profile.rows.push_back({.broad_phase = broad_phase,
                            .bodies = bodies,
                            .pair_checks_per_step = work,
                            .ns_per_step = work,
                            .ns_per_body_step = work / static_cast<double>(bodies)});
  }
  return profile;
}

TEST(Growth, FitsTheExponentOfAPowerLaw) {
  Profile profile;
  const ProfileFit fit = fit_growth(add_power_law(profile, BroadPhase::sweep, 7, 1.5).rows);
  EXPECT_EQ(fit.exponents[0], 1.5);
  EXPECT_EQ(fit.exponents[1], std::nullopt) << "counts of zero have no logarithm";
  EXPECT_EQ(fit_growth(std::span(profile.rows).first(1)).exponents[0], std::nullopt);
}

TEST(Growth, LinearOvertakesQuadraticWhereTheyAreEqual) {
  Profile profile;
  add_power_law(profile, BroadPhase::brute, 1, 2);
  add_power_law(profile, BroadPhase::grid, 300, 1);
  add_power_law(profile, BroadPhase::automatic, 300, 1);
  const std::vector<Crossover> crossovers = find_crossovers(profile);
  ASSERT_EQ(crossovers.size(), 1);
  EXPECT_EQ(crossovers[0].faster, BroadPhase::grid);
  EXPECT_EQ(crossovers[0].slower, BroadPhase::brute);
  EXPECT_EQ(crossovers[0].bodies, 300);
}

TEST(Growth, TimesWithinTheNoiseDoNotCross) {
  Profile profile;
  add_power_law(profile, BroadPhase::grid, 1, 1);
  add_power_law(profile, BroadPhase::tree, 0.96, 1.01);
  EXPECT_TRUE(find_crossovers(profile).empty());
}

TEST(ProfileGates, ABroadPhaseThatGivesAnotherWorldFails) {
  Profile profile;
  add_power_law(profile, BroadPhase::grid, 1, 1);
  add_power_law(profile, BroadPhase::tree, 1, 1).rows.back().hash = 1;
  check_hashes(profile);
  EXPECT_FALSE(profile.passed());
  EXPECT_EQ(describe(profile.checks.back()),
            "hash of tree at 1000 bodies differs from that of the first broad phase");
}

TEST(ProfileGates, ACountThatWasZeroMayNotGrow) {
  Profile baseline;
  Profile profile = add_power_law(baseline, BroadPhase::grid, 1, 1);
  check_baseline(profile, baseline, 1.05);
  EXPECT_TRUE(profile.passed());
  profile.rows[0].contacts_per_step = 1;
  check_baseline(profile, baseline, 1.05);
  EXPECT_FALSE(profile.passed());
}

TEST(ScalingPlot, DrawsAPowerLawAsAStraightLine) {
  Profile profile;
  const std::vector<ScalingPlot> plots =
      scaling_plots(add_power_law(profile, BroadPhase::brute, 1, 2));
  ASSERT_EQ(plots.size(), 2);
  for (const ScalingPoint point : plots[0].curves.at(0).points) {
    EXPECT_NEAR(point.y, point.x, 1e-12);
  }
  EXPECT_EQ(plots[0].y_ticks.front().label, "100");
  EXPECT_EQ(plots[0].y_ticks.back().label, "1M");
  EXPECT_THAT(scaling_text(profile), testing::HasSubstr("  100 +b"));
}

}  // namespace
}  // namespace invar2d::harness
