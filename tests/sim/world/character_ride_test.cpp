#include <cmath>

#include "stroll.hpp"

namespace invar2d::test {
namespace {

class CharacterRide : public testing::TestWithParam<StrollKind> {};
INSTANTIATE_TEST_SUITE_P(All, CharacterRide, stroll_kinds, testing::PrintToStringParamName());

TEST_P(CharacterRide, GoesWithAPlatformWhicheverWayItMoves) {
  for (const Vec2& velocity : {Vec2(0, 900), Vec2(0, -900), Vec2(-700, 0), Vec2(30, 20)}) {
    for (const bool one_way : {false, true}) {
      Stroll stroll(GetParam());
      const BodyId raft = stroll.platform(-100, 0, velocity, one_way);
      stroll.enter(0, 0);
      stroll.run(0, 30);
      stroll.run(100, 30);
      EXPECT_NEAR((stroll.feet() - velocity - Vec2(50, 0)).norm(), 0, 1e-6);
      EXPECT_EQ(stroll.last.ground.value().body, raft);
      EXPECT_NEAR((stroll.in_pixels(stroll.last.ground.value().velocity) - velocity).norm(), 0,
                  1e-9);
    }
  }
}

TEST_P(CharacterRide, TheStepCompletesTheMoveWithoutASettle) {
  Stroll stroll(GetParam());
  stroll.platform(-100, 0, {60, -120});
  stroll.enter(0, 0);
  for (int step = 0; step < 20; ++step) {
    const SlideResult move = move_and_slide(stroll.world, stroll.hero, stroll.at(2, -0.1), {});
    EXPECT_NEAR((stroll.in_pixels(move.moved) - Vec2(3, -2)).norm(), 0, 1e-6);
    stroll.world.step();
  }
  EXPECT_NEAR((stroll.feet() - Vec2(60, -40)).norm(), 0, 1e-6);
}

TEST_P(CharacterRide, TurnsWithAPlatformAndStaysUpright) {
  for (const bool one_way : {false, true}) {
    for (const double spin : {-0.5, 0.5}) {
      Stroll stroll(GetParam());
      const BodyId plank = stroll.platform(-100, 4, {0, 0}, one_way);
      stroll.world.set_velocity(plank, {0, 0}, spin * GetParam().up);
      stroll.enter(60, 4);
      for (int step = 0; step < 60; ++step) {
        stroll.run(0);
        ASSERT_TRUE(stroll.last.grounded) << step;
      }
      // A box stands on its uphill corner. A capsule rolls a little, as it does not turn.
      const Vec2 foot = stroll.in_pixels(stroll.last.ground.value().point);
      EXPECT_NEAR(foot.dot(Vec2(-std::sin(spin), std::cos(spin))), 4, 1e-6);
      EXPECT_NEAR(foot.dot(Vec2(std::cos(spin), std::sin(spin))),
                  60 + (GetParam().capsule ? 12 : 24) * spin, 0.3);
    }
  }
}

TEST_P(CharacterRide, AConveyorCarriesItUpToAWall) {
  Stroll stroll(GetParam());
  BodyDef belt = stroll.box(BodyType::fixed, -100, -10, 300, 10);
  belt.surface_velocity = stroll.at(60, 0);
  stroll.world.spawn(belt);
  stroll.block(100, 0, 10, 50);
  stroll.enter(0, 0);
  stroll.run(-20, 60);
  EXPECT_NEAR(stroll.feet().x(), 40, 1e-6);
  stroll.run(0, 60);
  EXPECT_NEAR(stroll.feet().x(), 88, 1e-6);
}

TEST_P(CharacterRide, AFastThinPlatformPicksItUpOrShovesItAside) {
  Stroll lifted(GetParam());
  lifted.floor();
  lifted.platform(-100, -330, {0, 6000}, true);
  lifted.enter(0, 0);
  lifted.run(0, 6);
  EXPECT_NEAR(lifted.feet().y(), 270, 1e-6);

  Stroll shoved(GetParam());
  shoved.floor();
  shoved.platform(-530, 20, {6000, 0});
  shoved.enter(0, 0);
  shoved.run(0, 6);
  EXPECT_NEAR((shoved.feet() - Vec2(282, 0)).norm(), 0, 1e-6);
}

TEST_P(CharacterRide, APressCrushesItWhereItStands) {
  Stroll stroll(GetParam());
  stroll.floor();
  BodyDef press = stroll.box(BodyType::kinematic, -50, 40, 100, 100);
  press.velocity = stroll.at(0, -60);
  stroll.world.spawn(press);
  stroll.enter(0, 0);
  for (int step = 1; step <= 60; ++step) {
    stroll.run(0);
    ASSERT_EQ(stroll.last.crushed, step > 8) << step;
    ASSERT_NEAR(stroll.feet().norm(), 0, 1e-6) << step;
  }
}

TEST_P(CharacterRide, ALiftDoesNotTakeItThroughACeiling) {
  Stroll stroll(GetParam());
  stroll.block(-50, 60, 100, 1);
  stroll.platform(-100, 0, {0, 60});
  stroll.enter(0, 0);
  for (int step = 0; step < 90; ++step) {
    stroll.run(0);
    ASSERT_LE(stroll.feet().y(), 28 + 1e-6) << step;
  }
}

TEST_P(CharacterRide, StandsOnACrateThatALiftStartsAndStops) {
  Stroll stroll(GetParam());
  const BodyId lift = stroll.platform(-100, 0, {0, 0});
  const BodyId crate = stroll.crate(-14);
  stroll.enter(0, 40);
  stroll.run(0, 30);
  for (const Vec2& velocity : {Vec2(0, 120), Vec2(0, 0), Vec2(40, 0), Vec2(0, -120), Vec2(0, 0)}) {
    stroll.world.set_velocity(lift, stroll.at(velocity.x(), velocity.y()), 0);
    for (int step = 0; step < 40; ++step) {
      stroll.run(0);
      ASSERT_NEAR(stroll.feet().y(), stroll.place_of(crate).y() + 14, 0.01) << step;
      ASSERT_TRUE(stroll.overlapped(crate, 0.02).empty()) << step;
    }
    EXPECT_NEAR(stroll.feet().x(), stroll.place_of(crate).x(), 0.5);
  }
  EXPECT_NEAR(stroll.feet().y(), 28, 0.1);
  EXPECT_EQ(stroll.breach, "");
}

TEST_P(CharacterRide, DoesNotStallALiftThatAMotorDrives) {
  Stroll stroll(GetParam());
  const BodyId lift = stroll.world.spawn(stroll.box(BodyType::dynamic, -50, -10, 100, 10));
  const double weight = stroll.world.state(lift).mass * 1000 * GetParam().unit;
  stroll.world.add_joint({.type = JointType::slider,
                          .a = lift,

                          .axis = stroll.at(0, 1),
                          .motor = Motor{.speed = 60 * GetParam().unit, .max_force = 3 * weight}});
  stroll.enter(0, 0);
  stroll.run(0, 120);
  EXPECT_NEAR(stroll.feet().y(), 120, 3);
  EXPECT_NEAR(stroll.feet().y(), stroll.place_of(lift).y() + 5, 1e-6);
  EXPECT_EQ(stroll.breach, "");
}

TEST_P(CharacterRide, WalksOverCratesWithoutDraggingThem) {
  Stroll stroll(GetParam());
  stroll.floor();
  const std::array crates{stroll.crate(0), stroll.crate(28), stroll.crate(56)};
  stroll.enter(10, 60);
  stroll.run(0, 30);
  stroll.run(200, 18);
  EXPECT_NEAR((stroll.feet() - Vec2(70, 28)).norm(), 0, 0.05);
  stroll.run(200, 30);
  for (std::size_t k = 0; k < crates.size(); ++k) {
    EXPECT_NEAR(stroll.place_of(crates[k]).x(), 14 + 28.0 * static_cast<double>(k), 1e-3);
  }
}

TEST_P(CharacterRide, GivesWayToACrateThatAPistonDrivesAtIt) {
  Stroll stroll(GetParam());
  stroll.floor();
  stroll.platform(-260, 18, {120, 0});
  const BodyId crate = stroll.crate(-50);
  stroll.enter(0, 0);
  for (int step = 0; step < 60; ++step) {
    stroll.run(0);
    ASSERT_TRUE(stroll.overlapped(crate, 0.03).empty()) << step;
  }
  EXPECT_NEAR(stroll.feet().x(), 60 + 28 + 12, 0.3);
  EXPECT_EQ(stroll.breach, "");
}

TEST_P(CharacterRide, ALiftThatComesUpThroughTheFloorRaisesTheCrateThatItStandsOn) {
  Stroll stroll(GetParam());
  stroll.floor();
  const BodyId crate = stroll.crate(-14);
  stroll.platform(-100, -10.3, {0, 48}, true);
  stroll.enter(0, 28);
  stroll.run(0, 60);
  EXPECT_EQ(stroll.breach, "");
  EXPECT_NEAR(stroll.place_of(crate).y(), 37.7 + 14, 0.1);
  EXPECT_NEAR(stroll.feet().y(), 37.7 + 28, 0.5);
}

TEST_P(CharacterRide, JumpsOffACrateThatItPushesWithoutWedgingIt) {
  for (const bool is_round : {false, true}) {
    for (int size = 16; size < 36; ++size) {
      Stroll stroll(GetParam());
      stroll.platform(-50, 0, {0, 48});
      BodyDef crate = stroll.box(BodyType::dynamic, 20, 0, size, size);
      crate.shape = is_round ? Shape::circle(0.5 * size * GetParam().unit) : crate.shape;
      stroll.world.spawn(crate);
      stroll.enter(0, 0);
      stroll.run(200, 5);
      stroll.jump();
      stroll.run(200, 12);
      EXPECT_EQ(stroll.breach, "") << size;
    }
  }
}

}  // namespace
}  // namespace invar2d::test
