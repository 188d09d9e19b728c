#include "support/extent.hpp"
#include "support/jumble.hpp"
#include "support/laws.hpp"
#include "support/structures.hpp"

// Worlds that are hard to get right, and that the laws must pass.

namespace invar2d::test {
namespace {

TEST(Laws, ChangeNoBitOfTheMotion) {
  for (std::uint64_t seed = 0; seed < extent(20U, 3U); ++seed) {
    Jumble plain(seed);
    Jumble watched(seed, judged());
    for (int step = 0; step < 120; ++step) {
      plain.step();
      watched.step();
    }
    EXPECT_EQ(plain.world.hash(), watched.world.hash()) << seed;
  }
}

TEST(Laws, GoOnFromASnapshotWithTheSameValues) {
  for (std::uint64_t seed = 0; seed < extent(20U, 3U); ++seed) {
    Jumble jumble(seed, judged());
    World& world = jumble.world;
    run(world, 40);
    Snapshot snapshot;
    world.save(snapshot);
    run(world, 40);
    const LawValues first = world.ledger().laws;
    world.restore(snapshot);
    run(world, 40);
    EXPECT_EQ(world.ledger().laws.values, first.values) << seed;
  }
}

TEST(Laws, PassAStiffSpringThatIsLetGoFromRest) {
  World world({}, judged());
  const BodyId weight = world.spawn(disc(0.1, {0, 0}, {0, 0}, 1));
  world.add_joint({.type = JointType::spring,
                   .a = weight,
                   .anchor_b = Vec2{0, 1.01},
                   .stiffness = 1e6,
                   .length = 1});
  EXPECT_EQ(first_broken_laws(world, 120), "");
  // Leapfrog's energy swings by (ω·h)²/4.
  EXPECT_LT(world.ledger().laws[Law::energy], 0.25 * 0.4 * 0.4);
}

TEST(Laws, PassAThinPlankThatIsSqueezedOutFromUnderAHeavyBall) {
  Random random = Random::stream(1, "squeeze");
  for (int trial = 0; trial < extent(60, 6); ++trial) {
    World world(rough(walled(12, 12, {0, -10}), trial % 2 == 0 ? 0.1 : 0.6), judged());
    for (int k = 0; k < 4; ++k) {
      BodyDef plank = box(0.72, 0.036, {random.between(5.6, 6.4), 0.4 + 0.75 * k});
      plank.angle = random.angle();
      world.spawn(plank);
    }
    world.spawn(disc(1.3, {6, 9}));
    EXPECT_EQ(first_broken_laws(world, 150), "") << trial;
  }
}

TEST(Laws, PassBallsThatHitAFlipperWhichAMotorHoldsOnItsStop) {
  Random random = Random::stream(1, "flipper");
  for (int trial = 0; trial < extent(60, 6); ++trial) {
    World world(rough({.gravity = {0, -10}}, 0.1, 0.5), judged());
    const BodyId flipper = world.spawn(box(2, 0.3, {1, 0}));
    JointDef pivot = hinge(flipper, {0, 0});
    pivot.limits = {-1, 0.3};
    pivot.motor = {20, 1e4};
    world.add_joint(pivot);
    world.spawn(disc(0.2, {random.between(0.5, 1.7), 4}, {0, -random.between(1, 10)}));
    EXPECT_EQ(first_broken_laws(world, 120), "") << trial;
  }
}

TEST(Laws, PassARoughWedgeThatSticksInAGroove) {
  for (const double friction : {0.3, 0.6, 1.0, 2.0}) {
    World world(rough({.gravity = {0, -10}}, friction), judged());
    for (const double side : {-1.0, 1.0}) {
      BodyDef wall = fixed(box(0.4, 6, {1.2 * side, 0}));
      wall.angle = -0.2 * side;
      world.spawn(wall);
    }
    BodyDef wedge = box(1.8, 0.5, {0.05, 2.5}, {0, -3});
    wedge.angle = 0.15;
    world.spawn(wedge);
    EXPECT_EQ(first_broken_laws(world, 240), "") << friction;
    EXPECT_LT(fastest(world), 1e-6) << friction;
  }
}

TEST(Laws, TakeOperationsAsTheyWereAskedFor) {
  World world({.gravity = {0, -10}}, judged());
  const BodyId body = world.spawn(box(2, 1, {0, 0}));
  run(world, 1);
  world.apply_impulse(body, {1, 2}, Vec2{0.5, 0.5});
  world.apply_angular_impulse(body, 0.3);
  world.set_force(body, {3, 0}, 1);
  run(world, 1);
  world.move(body, {{5, 5}, 1});
  world.damp(body, 0.5, 0.25);
  world.apply_force(body, {0, 4}, Vec2{5.5, 5});
  run(world, 1);
  world.set_velocity(body, {-1, 0}, 2);
  world.split(body);
  EXPECT_EQ(first_broken_laws(world, 5), "");
}

}  // namespace
}  // namespace invar2d::test
