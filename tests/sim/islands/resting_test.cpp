#include "support/extent.hpp"
#include "support/worlds.hpp"

namespace invar2d::test {
namespace {

TEST(Resting, ABallSettlesAndThenBooksNothing) {
  World world(rough(walled(10, 10, {0, -10}), 0.3, 0.7));
  const BodyId ball = world.spawn(disc(0.5, {5, 6}, {0, 0}, 1));
  run(world, 900);
  const Ledger settled = world.ledger();
  run(world, 900);
  EXPECT_TRUE(near(world.state(ball).position, {5, 0.5}, 0.002));
  EXPECT_LT(fastest(world), 1e-12);
  EXPECT_NEAR(booked_energy(world, Account::restitution), -55, 0.1);
  EXPECT_NEAR(booked_energy(world, Account::restitution), settled[Account::restitution].energy,
              1e-12);
}

TEST(Resting, ABoxHoldsOrSlidesByItsFriction) {
  const double slope = 0.4;
  for (const double friction : {0.43, 0.2}) {  // tan 0.4 = 0.4228
    World world(rough({.gravity = {0, -10}}, friction));
    BodyDef ramp = fixed(box(100, 1, {0, 0}));
    BodyDef crate = box(1, 0.5, rotated({0, 0.75}, -slope));
    ramp.angle = crate.angle = -slope;
    world.spawn(ramp);
    const BodyId body = world.spawn(crate);
    run(world, 120);
    EXPECT_NEAR(world.state(body).velocity.norm(),
                20 * std::max(0.0, std::sin(slope) - friction * std::cos(slope)), 1e-4);
  }
}

TEST(Resting, ADiscRollsDownAtTwoThirdsOfTheSlidingRate) {
  World world(rough(walled(100, 10, {3, -9})));
  const BodyId wheel = world.spawn(disc(0.5, {5, 0.5}));
  run(world, 120);
  EXPECT_NEAR(world.state(wheel).velocity.x(), 4, 1e-9);
  EXPECT_NEAR(booked_energy(world, Account::friction), 0, 1e-9);
}

TEST(Resting, ALightBoxCarriesAThousandTimesItsMass) {
  World world(rough(walled(10, 10, {0, -10})));
  world.spawn(box(1, 1, {5, 0.5}, {0, 0}, 1));
  const BodyId heavy = world.spawn(box(1, 1, {5, 1.5}, {0, 0}, 1000));
  run(world, 600);
  EXPECT_TRUE(near(world.state(heavy).position, {5, 1.5}, 0.01));
  EXPECT_LT(fastest(world), 1e-3);
}

TEST(Resting, ATowerOfTwentyStands) {
  World world(rough(walled(10, 30, {0, -10})));
  BodyId top;
  for (int level = 0; level < 20; ++level) {
    top = world.spawn(box(1, 1, {5 + 0.01 * (level % 2), 0.5 + level}));
  }
  run(world, 3600);
  EXPECT_TRUE(near(world.state(top).position, {5.01, 19.5}, 0.05));
  EXPECT_LT(fastest(world), 1e-3);
}

TEST(Resting, APyramidOfBase20StandsForTenMinutes) {
  World world(rough(walled(60, 40, {0, -10})), {.contact_events = false});
  BodyId top;
  for (int row = 0; row < 20; ++row) {
    for (int k = 0; k < 20 - row; ++k) {
      top = world.spawn(box(1, 1, {20 + 0.5 * row + k, 0.5 + row}));
    }
  }
  run(world, extent(36'000, 300));
  EXPECT_TRUE(near(world.state(top).position, {29.5, 19.5}, 0.03));
  EXPECT_LT(fastest(world), 1e-4);
}

TEST(Resting, APileOf5000DiscsSettles) {
  World world(rough(walled(100, 200, {0, -10}), 0.5), {.contact_events = false});
  Random random = Random::stream(1, "pile");
  for (int k = 0; k < extent(5000, 240); ++k) {
    const int row = k / 80;
    const double radius = random.between(0.4, 0.6);
    world.spawn(
        disc(radius, {1.25 * (k % 80 + 0.5) + random.between(-0.02, 0.02), 1.25 * (row + 0.5)}));
  }
  run(world, 1800);
  const Ledger ledger = world.ledger();
  // Under a millionth of the energy is motion: a mean speed of 0.02, less than a step's fall.
  EXPECT_LT(ledger.end.kinetic, 1e-6 * ledger.end.potential);
  EXPECT_LT(world.deepest_overlap(), 0.05);
  EXPECT_LT(ledger.numerical, 0.01);
}

TEST(Resting, BodiesAtOnePointPartWithoutSpeed) {
  for (const bool boxes : {false, true}) {
    World world;
    const BodyDef def = boxes ? box(2, 2, {3, 3}) : disc(1, {3, 3});
    const BodyId first = world.spawn(def);
    const BodyId second = world.spawn(def);
    run(world, 120);
    EXPECT_NEAR((world.state(first).position - world.state(second).position).norm(), 2, 0.01);
    EXPECT_TRUE(near(world.state(first).position + world.state(second).position, {6, 6}, 1e-13));
    EXPECT_EQ(fastest(world), 0);
  }
}

TEST(Resting, LiftingABodyOutOfTheFloorIsBookedToOverlap) {
  World world(rough(walled(10, 10, {0, -10})));
  const BodyId body = world.spawn(box(1, 1, {5, 0.2}));
  run(world, 120);
  EXPECT_NEAR(world.state(body).position.y(), 0.5, 0.002);
  EXPECT_NEAR(booked_energy(world, Account::overlap), 3, 0.02);
  EXPECT_LT(fastest(world), 1e-12);
}

TEST(Resting, AnElasticBallCarriesADullLoad) {
  World world(walled(10, 10, {0, -10}));
  world.spawn(disc(0.5, {5, 0.5}));
  BodyDef load = box(1, 1, {5, 1.5}, {0, 0}, 10);
  load.material.restitution = 0;
  const BodyId body = world.spawn(load);
  run(world, 600);
  EXPECT_NEAR(world.state(body).position.y(), 1.5, 0.005);
}

TEST(Resting, ABeltDoesTheWorkOfCarryingABox) {
  World world(rough({.gravity = {0, -10}}));
  BodyDef belt = box(100, 1, {0, 0}, {2, 0});
  belt.type = BodyType::kinematic;
  world.spawn(belt);
  const BodyId crate = world.spawn(box(1, 1, {0, 1}));
  run(world, 120);
  EXPECT_TRUE(near(world.state(crate).velocity, {2, 0}, 1e-9));
  EXPECT_NEAR(booked_energy(world, Account::supports), 4, 1e-9);
  EXPECT_NEAR(booked_energy(world, Account::friction), -2, 1e-5);
}

TEST(Resting, TheUnitOfLengthChangesNothing) {
  const auto tumble = [](double unit) {
    World world(rough(walled(10 * unit, 10 * unit, {0, -10 * unit}), 0.5, 0.3));
    BodyDef crate = box(unit, 2 * unit, {3 * unit, 5 * unit}, {2 * unit, 0});
    crate.angle = 0.4;
    const BodyId body = world.spawn(crate);
    world.spawn(disc(0.5 * unit, {5 * unit, unit}));
    run(world, 300);
    return Vec2(world.state(body).position / unit);
  };
  EXPECT_EQ(tumble(1), tumble(0x1p-30));
  EXPECT_EQ(tumble(1), tumble(0x1p30));
}

}  // namespace
}  // namespace invar2d::test
