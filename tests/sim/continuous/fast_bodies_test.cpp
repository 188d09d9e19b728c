#include "support/worlds.hpp"

namespace invar2d::test {
namespace {

TEST(FastBodies, AnImpactWithinAStepLosesNoTime) {
  for (const bool square : {false, true}) {
    World world(walled(10, 10));
    const BodyId body =
        world.spawn(square ? box(1, 1, {5, 5}, {2000, 0}) : disc(0.5, {5, 5}, {2000, 0}));
    run(world, 60);
    // 2000 = 111 round trips of 18, and 2 more.
    EXPECT_TRUE(near(world.state(body).position, {7, 5}, 1e-6));
    EXPECT_EQ(world.counters().impacts, 222U);
  }
}

TEST(FastBodies, KeepTheirEnergyUnderGravity) {
  World world(walled(10, 10, {3, -50}));
  BodyDef rod = box(1, 0.2, {5, 5}, {300, 170});
  rod.spin = 40;
  world.spawn(rod);
  world.spawn(disc(0.2, {2, 2}, {-100, 400}));
  run(world, 600);
  EXPECT_LT(world.ledger().change.energy, 1e-14);
  EXPECT_GT(world.counters().impacts, 500U);
}

TEST(FastBodies, NothingLeavesACageOfThinWalls) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    Random random = Random::stream(seed, "cage");
    World world(rough({.gravity = {0, seed % 2 == 0 ? 0 : -10}}, seed % 3 == 0 ? 0 : 0.5,
                      seed % 4 == 0 ? 0.1 : 1));
    for (const double side : {-3.0, 3.0}) {
      world.spawn(fixed(box(0.01, 6.01, {side, 0})));
      world.spawn(fixed(box(6.01, 0.01, {0, side})));
    }
    std::vector<BodyId> caged;
    for (int k = 0; k < 5; ++k) {
      BodyDef def = k == 0 ? disc(0.05, {k - 2, 0}) : box(0.6, 0.1, {k - 2, 0});
      def.shape = k > 2 ? Shape::rock(0.3, 7, 0.5, random) : def.shape;
      def.velocity = rotated({200, 0}, random.angle());
      def.spin = random.between(-100, 100);
      caged.push_back(world.spawn(def));
    }
    run(world, 100);
    for (const BodyId body : caged) {
      EXPECT_LT(world.state(body).position.cwiseAbs().maxCoeff(), 3) << "seed " << seed;
    }
  }
}

TEST(FastBodies, MeetAcrossASeam) {
  World world({.boundary = Boundary::wrap, .size = {10, 10}});
  const BodyId bullet = world.spawn(disc(0.1, {5, 5}, {600, 0}));
  const BodyId target = world.spawn(disc(0.1, {2, 5}));
  run(world, 1);
  EXPECT_TRUE(near(world.state(bullet).position, {1.8, 5}, 1e-12));
  EXPECT_TRUE(near(world.state(target).position, {5.2, 5}, 1e-12));
}

TEST(FastBodies, ALargeBodyIsFastAgainstASmallOne) {
  World world;
  world.spawn(disc(10, {0, 0}, {120, 0}));
  const BodyId grain = world.spawn(disc(0.01, {10.51, 0}));
  run(world, 1);
  EXPECT_NEAR(world.state(grain).position.x(), 10.51 + 2 * 1.5, 1e-5);
}

TEST(FastBodies, SetOffASensorThatTheyCross) {
  World world;
  BodyDef gate = fixed(box(0.01, 4, {3, 0}));
  gate.sensor = true;
  world.spawn(gate);
  const BodyId bullet = world.spawn(disc(0.05, {0, 0}, {900, 0}));
  run(world, 1);
  ASSERT_EQ(world.events().contacts.size(), 1U);
  EXPECT_EQ(world.events().contacts[0].type, ContactEventType::contact_begin);
  run(world, 1);
  ASSERT_EQ(world.events().contacts.size(), 1U);
  EXPECT_EQ(world.events().contacts[0].type, ContactEventType::contact_end);
  EXPECT_NEAR(world.state(bullet).position.x(), 30, 1e-12);
}

TEST(FastBodies, GalperinsBilliardCountsTheDigitsOfPi) {
  for (const auto& [ratio, digits] : {std::pair{1e4, 314U}, std::pair{1e6, 3141U}}) {
    World world(walled(1000, 10));
    world.spawn(disc(0.5, {3, 5}, {0, 0}, 1));
    world.spawn(disc(0.5, {6, 5}, {-1, 0}, ratio));
    run(world, 1200);
    EXPECT_EQ(world.counters().impacts, digits);
  }
}

TEST(FastBodies, AWedgedBodyStaysInAndKeepsItsEnergy) {
  World world(walled(1, 10));
  const BodyId body = world.spawn(disc(0.5, {0.5, 5}, {500, 6}));
  run(world, 20);
  // It moves as its velocity says, and so rattles in the play that it is given.
  EXPECT_NEAR(world.state(body).position.x(), 0.5, 0.015 * 0.5);
  EXPECT_NEAR(world.state(body).position.y(), 7, 1e-9);
  EXPECT_EQ(world.ledger().change.energy, 0);
}

TEST(FastBodies, ARattlingBodyCostsNoMoreWithEachImpact) {
  for (const double speed : {1e8, 1e100}) {
    World world(walled(100, 10));
    world.spawn(disc(0.5, {6, 2}, {-1, 0}));
    BodyDef heavy = disc(0.5, {6, 8}, {-1, -speed});
    heavy.mass = 10'000;
    world.spawn(heavy);
    run(world, 2);
    EXPECT_GT(world.counters().impacts, 500U) << speed;
    EXPECT_LT(world.counters().pair_checks, 30 * world.counters().impacts) << speed;
  }
}

TEST(FastBodies, AChipDoesNotHoldItsBodyBack) {
  for (const double size : {1e-3, 1e-7, 1e-11}) {
    World world;
    BodyDef def = box(2, 2, {0, 0}, {1, 0});
    def.spin = 1;
    const std::vector<BodyId> pieces = world.split(world.spawn(def), Line{{1 - size, 1}, {1, -1}});
    run(world, 60);
    double moment = 0;
    for (const BodyId piece : pieces) {
      moment += world.state(piece).mass * world.state(piece).position.x();
    }
    EXPECT_NEAR(moment / 4, 1, 1e-12) << size;
  }
}

TEST(FastBodies, AnySpeedTakesBoundedWorkAndWhatItLosesIsNumerical) {
  for (const double speed : {1e7, 1e12, 1e100}) {
    World world(walled(8, 8));
    for (int k = 0; k < 3; ++k) {
      world.spawn(box(1, 0.5, {2 + 2 * k, 3 + k}, rotated({speed, 0}, k + 1)));
    }
    run(world, 2);
    EXPECT_LT(world.counters().narrow_checks, 200'000U) << speed;
    EXPECT_NEAR(booked_energy(world, Account::overlap) / world.ledger().start.energy, -1, 0.1)
        << speed;
    for (const BodyId body : world.bodies()) {
      EXPECT_LT((world.state(body).position - Vec2{4, 4}).cwiseAbs().maxCoeff(), 4) << speed;
    }
  }
}

TEST(FastBodies, ABoxThatLandsFlatOnTheSeamOfATorusDoesNotSpin) {
  World world({.boundary = Boundary::wrap, .size = {20, 10}});
  world.spawn(fixed(box(20, 1, {10, 0.5})));
  const BodyId body = world.spawn(box(2, 1, {0.3, 2.51}, {0, -100}));
  run(world, 1);
  EXPECT_TRUE(near(world.state(body).velocity, {0, 100}, 1e-11));
  EXPECT_NEAR(world.state(body).spin, 0, 1e-11);
}

TEST(FastBodies, APaddleSweepsACollapsingRowAhead) {
  World world({.restitution = 0});
  BodyDef def = box(0.2, 4, {0, 0}, {500, 0});
  def.type = BodyType::kinematic;
  const BodyId paddle = world.spawn(def);
  std::vector<BodyId> row;
  for (const double mass : {1.0, 3.0, 30.0, 100.0}) {
    row.push_back(world.spawn(disc(0.2, {1 + row.size(), 0}, {0, 0}, mass)));
  }
  run(world, 10);
  double behind = world.state(paddle).position.x();
  for (const BodyId body : row) {
    EXPECT_GT(world.state(body).position.x(), behind + 0.2);
    behind = world.state(body).position.x();
  }
}

TEST(FastBodies, AHeavyRamCannotPushALightBodyThroughAWall) {
  World world({.restitution = 0});
  world.spawn(fixed(box(0.01, 10, {5, 0})));
  const BodyId light = world.spawn(box(0.5, 0.5, {3, 0}, {0, 0}, 1));
  const BodyId ram = world.spawn(box(1, 1, {0, 0}, {200, 0}, 1000));
  run(world, 240);
  EXPECT_NEAR(world.state(light).position.x(), 4.745, 0.01);
  EXPECT_NEAR(world.state(ram).position.x(), 3.995, 0.02);
}

}  // namespace
}  // namespace invar2d::test
