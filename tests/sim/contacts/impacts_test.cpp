#include <rapidcheck.h>

#include "contacts/impact_law.hpp"
#include "support/extent.hpp"
#include "support/polygons.hpp"
#include "support/structures.hpp"

namespace invar2d::test {
namespace {

TEST(Impacts, UnequalMassesFollowTheTextbook) {
  World world({.restitution = 0.5});
  const BodyId heavy = world.spawn(disc(0.5, {0, 0}, {2, 0}, 4));
  const BodyId light = world.spawn(disc(0.5, {2, 0}, {0, 0}, 1));
  run(world, 60);
  EXPECT_TRUE(near(world.state(heavy).velocity, {1.4, 0}, 1e-15));
  EXPECT_TRUE(near(world.state(light).velocity, {2.4, 0}, 1e-15));
  EXPECT_NEAR(booked_energy(world, Account::restitution), -0.5 * 0.8 * 0.75 * 4, 1e-15);
}

TEST(Impacts, SlowImpactStillBounces) {
  World world(rough(walled(4, 4), 0.5, 0.5));
  const BodyId body = world.spawn(disc(1, {3 - 1e-7, 2}, {1e-6, 0}));
  run(world, 60);
  EXPECT_NEAR(world.state(body).velocity.x(), -5e-7, 1e-21);
}

TEST(Impacts, ABlowTravelsDownARowInEitherOrderOfIds) {
  for (const double side : {1.0, -1.0}) {
    World world;
    std::vector<BodyId> row;
    row.reserve(30);
    for (int k = 0; k < 30; ++k) {
      row.push_back(world.spawn(disc(0.05, {0.1 * k, 0})));
    }
    world.spawn(disc(0.05, {side > 0 ? -0.3 : 3.2, 0}, {side, 0}));
    run(world, 30);
    EXPECT_NEAR(world.state(side > 0 ? row.back() : row.front()).velocity.x(), side, 1e-14);
    EXPECT_EQ(world.counters().impacts, 30U);
  }
}

TEST(Impacts, TwoLegsLandAsOneFace) {
  for (const double speed : {2.0, 300.0}) {
    World world;
    world.spawn(fixed(box(40, 2, {0, 10})));
    const BodyId body = world.spawn({.shape = cup(), .position = {0, 6}, .velocity = {0, speed}});
    run(world, 60);
    EXPECT_TRUE(near(world.state(body).velocity, {0, -speed}, 1e-13 * speed));
    EXPECT_NEAR(world.state(body).spin, 0, 1e-13 * speed);
  }
}

TEST(Impacts, ARoughBoxThatLandsFlatSlowsWithoutTipping) {
  World world(rough(walled(100, 10), 0.2, 0.5));
  const BodyId body = world.spawn(box(2, 1, {5, 1}, {3, -2}));
  run(world, 30);
  EXPECT_TRUE(near(world.state(body).velocity, {3 - 0.2 * 1.5 * 2, 1}, 1e-13));
  EXPECT_NEAR(world.state(body).spin, 0, 1e-13);
}

TEST(Impacts, ARoughDiscLeavesRolling) {
  World world(rough(walled(100, 10), 1, 1));
  const BodyId body = world.spawn(disc(0.5, {5, 1}, {3, -2}));
  run(world, 30);
  EXPECT_TRUE(near(world.state(body).velocity, {2, 2}, 1e-14));
  EXPECT_NEAR(world.state(body).spin, -4, 1e-14);
}

TEST(Impacts, ABumpersGainIsInput) {
  World world;
  BodyDef bumper = fixed(disc(1, {3, 0}));
  bumper.material.restitution = 1.5;
  world.spawn(bumper);
  const BodyId ball = world.spawn(disc(0.5, {0, 0}, {2, 0}, 1));
  run(world, 60);
  EXPECT_NEAR(world.state(ball).velocity.x(), -3, 1e-15);
  EXPECT_NEAR(booked_energy(world, Account::input), 4.5 - 2, 1e-15);
}

TEST(Impacts, AnElasticStackTremblesInPlaceAndCountsNoImpact) {
  World world(walled(10, 10, {0, -10}));
  world.spawn(box(1, 1, {5, 0.5}));
  const BodyId top = world.spawn(box(1, 1, {5, 1.5}));
  run(world, 600);
  EXPECT_TRUE(near(world.state(top).position, {5, 1.5}, 0.01));
  EXPECT_EQ(world.counters().impacts, 0U);
  EXPECT_LT(world.ledger().change.energy, 1e-14);
}

TEST(Impacts, AHeavyElasticBoxDoesNotSinkIntoALightOneBounceByBounce) {
  for (const double ratio : {1e2, 1e4, 1e5}) {
    World world({.gravity = {0, -10}});
    world.spawn(fixed(box(40, 1, {0, -0.5})));
    world.spawn(box(1, 1, {0, 0.5}, {0, 0}, 1));
    const BodyId heavy = world.spawn(box(1, 1, {0, 2}, {0, 0}, ratio));
    // It lands at √10, and so goes 0.053 in a step.
    EXPECT_GT(range_over(world, 30, [&] { return world.state(heavy).position.y(); }).low, 1.39);
    EXPECT_GT(world.state(heavy).velocity.y(), 0);
    EXPECT_LT(world.ledger().numerical, 1e-9);
  }
}

TEST(Impacts, AHeavyBoxReboundsFromALightOneIfLittleIsLost) {
  const auto rebound = [](double ratio, double restitution, double friction) {
    World world(rough({.gravity = {0, -10}}, friction, restitution));
    world.spawn(fixed(box(40, 1, {0, -0.5})));
    world.spawn(box(1, 1, {0, 0.5}, {0, 0}, 1));
    const BodyId heavy = world.spawn(box(1, 1, {0, 3.5}, {0, 0}, ratio));
    run(world, 45);
    return range_over(world, 40, [&] { return world.state(heavy).position.y() - 1.5; }).high;
  };
  // Nothing slips, so friction takes nothing. The light box may keep a little.
  EXPECT_NEAR(rebound(1000, 1, 0.3), 2, 0.01);

  // The same impacts between three points on a line, with the floor at 0.
  constexpr double e = 0.99;
  double light = 0;
  double heavy = -std::sqrt(40.0);
  while (light > heavy) {
    const double impulse = (1 + e) * (light - heavy) / (1 + 1.0 / 30);
    heavy += impulse / 30;
    light -= impulse;
    light *= light < 0 ? -e : 1;
  }
  EXPECT_NEAR(rebound(30, e, 0), heavy * heavy / 20, 0.01);
}

TEST(Impacts, AnElasticGasKeepsItsEnergyFor100000Steps) {
  for (const double gravity : {0.0, -1.0}) {
    World world(walled(gas_side(1000), gas_side(1000), {0, gravity}), {.contact_events = false});
    add_gas(world, 1000);
    run(world, extent(100'000, 500));
    const Ledger ledger = world.ledger();
    EXPECT_NEAR(ledger.end.energy / ledger.start.energy, 1, 1e-13);
    for (const Account account : {Account::overlap, Account::integrator}) {
      EXPECT_EQ(ledger[account].energy, 0);
      EXPECT_EQ(ledger[account].angular_momentum, 0);
    }
  }
}

/// A unit mass with arms (lever, reach) against something that does not move.
detail::Mobility mobility_of(double lever, double reach, double turn) {
  return {1 + turn * lever * lever,
          1 + turn * reach * reach,
          turn,
          turn * lever * reach,
          turn * lever,
          turn * reach};
}

TEST(ImpactLaw, BooksWhatItTakesAndNeverAddsEnergy) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    Random random = Random::stream(seed, "impacts");
    const auto any = [&] { return random.between(-2, 2); };
    for (int trial = 0; trial < 200; ++trial) {
      const double lever = any();
      const double reach = any();
      const detail::Mobility k = mobility_of(lever, reach, random.between(0.1, 20));
      const detail::Triple u{any(), trial % 7 == 0 ? 0 : any(), any()};
      const double span = trial % 2 == 0 ? 0 : random.between(0, 2);
      const detail::Surface surface{trial % 3 == 0 ? 1 : random.unit(), random.between(0, 2)};
      const detail::ImpactResult result = detail::solve_impact(k, u, span, surface);
      const auto [n, t, m] = result.impulse;
      const double change =
          n * u.normal + t * u.tangent + m * u.turn +
          0.5 * (k.normal * n * n + k.tangent * t * t + k.turn * m * m) +
          (k.normal_tangent * n * t + k.normal_turn * n * m + k.tangent_turn * t * m);
      RC_ASSERT(std::abs(change - result.normal_energy - result.friction_energy) < 1e-11);
      RC_ASSERT(result.normal_energy <= 1e-15);
      RC_ASSERT(result.friction_energy <= 1e-15);
      RC_ASSERT(std::abs(t) <= surface.friction * n * (1 + 1e-14));
      RC_ASSERT(m >= -1e-14 && m <= span * n + 1e-14);
      RC_ASSERT((n > 0) == (std::min(u.normal, u.normal + span * u.turn) < 0));
    }
  }));
}

}  // namespace
}  // namespace invar2d::test
