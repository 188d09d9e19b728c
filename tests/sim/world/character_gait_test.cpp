#include <algorithm>
#include <cmath>

#include "stroll.hpp"
#include "support/tile_maps.hpp"

namespace invar2d::test {
namespace {

class CharacterGait : public testing::TestWithParam<StrollKind> {};
INSTANTIATE_TEST_SUITE_P(All, CharacterGait, stroll_kinds, testing::PrintToStringParamName());

TEST_P(CharacterGait, CrossesHillsAtFullPaceWithoutLeavingThem) {
  for (const bool chain : {false, true}) {
    for (const double speed : {200.0, 3000.0}) {
      Stroll stroll(GetParam());
      stroll.terrain(
          {{-50, 0}, {50, 0}, {150, 100}, {250, 0}, {300, 20}, {340, 20}, {400, -30}, {700, -30}},
          chain);
      stroll.enter(0, 0);
      const int steps = static_cast<int>(500 * 60 / speed);
      for (int step = 1; step <= 2 * steps; ++step) {
        stroll.run(step <= steps ? speed : -speed);
        ASSERT_NEAR(stroll.feet().x(), std::min(step, 2 * steps - step) * speed / 60, 1e-6);
        ASSERT_TRUE(stroll.last.grounded && !stroll.last.blocked_x) << step;
        ASSERT_TRUE(stroll.overlapped(stroll.hero, 1e-7).empty()) << step;
      }
      EXPECT_NEAR(stroll.feet().y(), 0, 1e-6);
    }
  }
}

TEST_P(CharacterGait, StandsStillOnASlope) {
  Stroll stroll(GetParam());
  stroll.terrain({{-100, -75}, {100, 75}}, true);
  stroll.enter(0, 30);
  stroll.run(0, 60);
  // A box stands on its corner, and a capsule of radius r is r/cos θ − r above the slope.
  EXPECT_NEAR((stroll.feet() - Vec2(0, GetParam().capsule ? 3 : 9)).norm(), 0, 1e-6);
  EXPECT_NEAR((stroll.last.ground.value().normal - stroll.at(-0.6, 0.8).normalized()).norm(), 0,
              1e-9);
}

TEST_P(CharacterGait, CannotWalkOrJumpUpASlopeThatIsTooSteep) {
  Stroll stroll(GetParam());
  stroll.terrain({{-50, 0}, {50, 0}, {350, 400}}, false);
  stroll.enter(0, 0);
  stroll.run(200, 60);
  // A capsule's centre stops r·tan(θ/2) short of the corner.
  const Vec2 at_its_foot(GetParam().capsule ? 44 : 38, 0);
  EXPECT_NEAR((stroll.feet() - at_its_foot).norm(), 0, 1e-6);
  EXPECT_TRUE(stroll.last.grounded && stroll.last.blocked_x);
  stroll.jump();
  stroll.run(200, 120);
  EXPECT_NEAR((stroll.feet() - at_its_foot).norm(), 0, 1e-6);

  stroll.options.max_slope = 0.93;
  stroll.run(200, 30);
  EXPECT_NEAR(stroll.feet().y(), 100 * 4.0 / 3, 1e-6);
}

TEST_P(CharacterGait, StandsWedgedBetweenTwoSteepFacesAndJumpsOut) {
  Stroll stroll(GetParam());
  stroll.terrain({{-150, 200}, {0, 0}, {150, 200}}, true);
  stroll.enter(20, 100);
  stroll.run(0, 90);
  const double height = GetParam().capsule ? 8 : 16;
  EXPECT_NEAR((stroll.feet() - Vec2(0, height)).norm(), 0, 1e-6);
  stroll.jump();
  stroll.run(0, 24);
  EXPECT_NEAR(stroll.feet().y(), height + 80, 1e-6);
}

TEST_P(CharacterGait, TakesStepsOfAQuarterOfItsHeightAndNoHigher) {
  for (const double speed : {20.0, 200.0}) {
    Stroll stroll(GetParam());
    stroll.floor();
    for (int k = 1; k <= 3; ++k) {
      stroll.block(30.0 * k, 0, 200, 8.0 * k);
    }
    stroll.block(150, 0, 50, 24 + 8.5);
    stroll.enter(0, 0);
    const int steps = static_cast<int>(120 * 60 / speed);
    for (int step = 0; step < 2 * steps; ++step) {
      stroll.run(step < steps ? speed : -speed);
      ASSERT_TRUE(stroll.last.grounded && !stroll.last.blocked_x) << step;
    }
    EXPECT_NEAR(stroll.feet().norm(), 0, 1e-6);
    stroll.run(speed, 2 * steps);
    const double stop = GetParam().capsule ? std::sqrt(12 * 12 - 3.5 * 3.5) : 12;
    EXPECT_NEAR((stroll.feet() - Vec2(150 - stop, 24)).norm(), 0, 1e-6);
  }
}

TEST_P(CharacterGait, FallsOffACliff) {
  Stroll stroll(GetParam());
  stroll.floor();
  stroll.block(-50, 0, 50, 40);
  stroll.enter(-1, 40);
  stroll.run(200, 6);
  EXPECT_FALSE(stroll.last.grounded);
  EXPECT_GT(stroll.feet().y(), 30);
}

TEST_P(CharacterGait, PassesAOneWayLedgeFromBelowAndFromTheSideAndLandsOnIt) {
  Stroll stroll(GetParam());
  stroll.floor();
  for (const double bottom : {10.0, 60.0}) {
    BodyDef ledge = stroll.box(BodyType::fixed, 50, bottom, 100, 10);
    ledge.one_way = stroll.at(0, 1);
    stroll.world.spawn(ledge);
  }
  stroll.enter(0, 0);
  stroll.run(200, 30);
  EXPECT_NEAR((stroll.feet() - Vec2(100, 0)).norm(), 0, 1e-6);
  stroll.jump();
  stroll.run(0, 60);
  EXPECT_NEAR(stroll.feet().y(), 70, 1e-6);
}

TEST_P(CharacterGait, LapsATorusOverSlopedAndOneWayTiles) {
  const StrollKind kind = GetParam();
  const double size = 32 * kind.unit;
  const bool y_up = kind.up > 0;
  auto map =
      std::make_shared<TileMap>(*tile_map(y_up ? std::vector<std::string>{"######", "#...##"}
                                               : std::vector<std::string>{"#...##", "######"},
                                          size));
  const double low = y_up ? 0 : size;
  map->first_row = 2;
  map->kinds = {{Shape::polygon({{0, low}, {size, low}, {0, size - low}})},
                {Shape::polygon({{0, low}, {size, low}, {size, size - low}})},
                {std::nullopt, {0, kind.up}}};
  map->cell_kinds = {1, 0, 0, 0, 2, 0, 0, 3, 3, 3, 0, 0};
  std::rotate(map->cell_kinds.begin(), map->cell_kinds.begin() + (y_up ? 6 : 0),
              map->cell_kinds.end());
  Stroll stroll(kind, {.boundary = Boundary::wrap, .size = {6 * size, 6 * size}, .tiles = map});
  const double floor = 96 * kind.up;
  stroll.enter(80, floor);
  for (const double speed : {192.0, -192.0}) {
    double highest = floor;
    for (int step = 0; step < 120; ++step) {
      stroll.run(speed);
      ASSERT_TRUE(stroll.last.grounded) << step;
      highest = std::max(highest, stroll.feet().y());
    }
    EXPECT_NEAR(highest, floor + 32, 1e-6);
    EXPECT_NEAR((stroll.feet() - Vec2(80, floor)).norm(), 0, 1e-6);
  }
}

TEST(CharacterOptions, BadOnesAndADynamicBodyAreRefused) {
  World world;
  const BodyId hero = world.spawn({.type = BodyType::kinematic});
  EXPECT_THROW(move_and_slide(world, hero, {1, 0}, {.max_slope = 1.6}), Error);
  EXPECT_THROW(move_and_slide(world, hero, {1, 0}, {.max_step = -1}), Error);
  EXPECT_THROW(settle(world, hero, {}, {.max_push_mass = std::nan("")}), Error);
  EXPECT_THROW(move_and_slide(world, world.spawn({}), {1, 0}, {}), Error);
}

}  // namespace
}  // namespace invar2d::test
