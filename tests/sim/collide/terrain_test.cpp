// Chains, parts and tiles as what bodies slide on, land on and pass through.

#include <gtest/gtest.h>

#include "support/toolkit.hpp"

namespace invar2d::test {
namespace {

std::vector<Shape> sliders_of_height_one() {
  return {Shape::box(1, 1), Shape::circle(0.5), Shape::capsule(1, 0.5),
          Shape::box(1, 0.8).rounded(0.1),
          Shape::compound({{.shape = Shape::box(1, 1)},
                           {.shape = Shape::circle(0.5), .position = Vec2{0.5, 0}},
                           {.shape = Shape::circle(0.5), .position = Vec2{-0.5, 0}}})};
}

/// Each is flat from x = −5 to 55, at y = 0, and all seams.
std::vector<std::vector<BodyDef>> seamed_floors() {
  std::vector<Vec2> points;
  std::vector<Part> parts;
  std::vector<BodyDef> mixed;
  for (int k = -5; k <= 55; ++k) {
    points.emplace_back(k, 0);
    parts.push_back({.shape = Shape::box(1, 1), .position = Vec2{k, -0.5}});
    parts.push_back({.shape = Shape::circle(0.5), .position = Vec2{k + 0.3, -0.5}});
    mixed.push_back(k % 3 == 0 ? fixed(box(1, 1, {k + 0.5, -0.5}))
                               : scenery(Shape::segment({k, 0}, {k + 1, 0})));
    mixed.back().one_way = {0, k % 2 == 0 ? 1 : 0};
  }
  return {{scenery(Shape::chain(points))}, {kinematic(scenery(Shape::compound(parts)))}, mixed};
}

TEST(Terrain, NothingSnagsOnTheSeamsOfChainsPartsOrLedges) {
  for (const std::vector<BodyDef>& floor : seamed_floors()) {
    for (const Shape& shape : sliders_of_height_one()) {
      World world = downhill(0);
      for (const BodyDef& piece : floor) {
        world.spawn(piece);
      }
      const BodyId slider = world.spawn(shaped(shape, {0, 0.4995}, {8, 0}));
      SCOPED_TRACE(testing::Message() << floor.size() << ' ' << static_cast<int>(shape.kind()));
      run_lawfully(world, 300);
      EXPECT_TRUE(near(world.state(slider).velocity, {8, 0}, 1e-6));
    }
  }
}

TEST(Terrain, AChainAsWideAsATorusHasNoSeamThere) {
  World world(rough({.boundary = Boundary::wrap, .size = {10, 10}, .gravity = {0, -10}}, 0),
              judged());
  world.spawn(scenery(Shape::segment({0, 2}, {10, 2})));
  const BodyId crate = world.spawn(box(1, 1, {5, 2.4995}, {8, 0}));
  run_lawfully(world, 300);
  EXPECT_TRUE(near(world.state(crate).velocity, {8, 0}, 1e-6));
}

TEST(Terrain, ABoxSlidesDownSlopedTilesAsDownOnePlane) {
  constexpr int side = 30;
  auto map = std::make_shared<TileMap>(TileMap{.columns = side, .rows = side});
  map->kinds = {{.shape = Shape::polygon({{0, 0}, {1, 0}, {1, 1}}), .material = {.friction = 0.5}}};
  for (int cell = 0; cell < side * side; ++cell) {
    map->cells.push_back(cell % side >= cell / side);
    map->cell_kinds.push_back(cell % side == cell / side ? 1 : 0);
  }
  World world(rough({.gravity = {0, -10}, .tiles = map}, 0), judged());
  const double half = std::sqrt(0.5);
  BodyDef def = box(2, 0.5, Vec2{27, 27} + 0.2498 * Vec2{-half, half});
  def.angle = std::numbers::pi / 4;
  const BodyId sled = world.spawn(def);
  run_lawfully(world, 180);
  EXPECT_NEAR(world.state(sled).velocity.norm(), 3 * 10 * half * (1 - 0.5), 1e-6);
}

TEST(Terrain, ALoopThatMovesKeepsElasticBallsIn) {
  World world({}, judged());
  BodyDef cage =
      kinematic(shaped(Shape::chain({{-2, -2}, {2, -2}, {2, 2}, {-2, 2}}, true), {0, 0}, {5, 0}));
  const BodyId loop = world.spawn(cage);
  const BodyId slow = world.spawn(disc(0.05, {1, 1}, {3, 0}));
  const BodyId fast = world.spawn(disc(0.05, {0, 0}, {700, 310}));
  run_lawfully(world, 300);
  for (const BodyId ball : {slow, fast}) {
    EXPECT_LT((world.state(ball).position - world.state(loop).position).lpNorm<Eigen::Infinity>(),
              1.951);
  }
}

/// At this place, the velocity of the box relative to the origin's point of it is slight.
TEST(Terrain, ASpinningBoxMeetsTilesInTimeWhereverTheOriginIs) {
  auto map = std::make_shared<TileMap>(
      TileMap{.first_column = 10, .first_row = 2, .columns = 2, .rows = 1, .cells = {true, true}});
  World world(rough({.gravity = {0, -10}, .tiles = map}, 0.4, 1), judged());
  const BodyId plank = world.spawn({.shape = Shape::box(1.215, 0.453),
                                    .position = {10.386, 3.703},
                                    .angle = 1.876,
                                    .velocity = {-0.36, -4.1},
                                    .spin = -0.46});
  run_lawfully(world, 1);
  EXPECT_GT(world.state(plank).velocity.y(), 0);
}

TEST(Terrain, ABoxThatSlidesIntoACreaseBouncesOffItsOtherSide) {
  Random random = Random::stream(1, "creases");
  for (int trial = 0; trial < 20; ++trial) {
    const Vec2 left{-4, random.between(0.5, 4)};
    const Vec2 right{4, random.between(0.5, 4)};
    for (const Shape& valley : {Shape::chain({left, {0, 0}, right}),
                                Shape::polygon({left, {-4, -1}, {4, -1}, right, {0, 0}})}) {
      World world = downhill(0.1, 0.1);
      world.spawn(scenery(valley));
      BodyDef def = box(0.8, 0.8, 0.7 * left + 0.4 * Vec2{left.y(), 4}.normalized());
      def.angle = -std::atan(left.y() / 4);
      world.spawn(def);
      SCOPED_TRACE(trial);
      run_lawfully(world, 240);
    }
  }
}

TEST(Terrain, ACornerThatHasSunkPastALineIsNotAcrossAGap) {
  World world = downhill();
  world.spawn(scenery(Shape::segment({-5, 0}, {5, 0})));
  const Shape wedge = Shape::polygon({{0, -0.02}, {0.2, 2}, {-0.2, 2}});
  BodyDef def = shaped(wedge, wedge.centroid());
  def.fixed_rotation = true;
  world.spawn(def);
  run_lawfully(world, 30);
}

TEST(Terrain, ATipRestsInTheCreaseBetweenTwoRoundSurfaces) {
  for (const double half_gap : {0.05, 0.2, 0.3}) {
    for (const Shape& round : {Shape::circle(0.35), Shape::capsule(0.01, 0.35)}) {
      const double reach = round.is_circle() ? half_gap : half_gap + 0.005;
      const double height = std::sqrt(0.35 * 0.35 - half_gap * half_gap);
      const Shape neck = Shape::compound({{.shape = round, .position = Vec2{-reach, 0}},
                                          {.shape = round, .position = Vec2{reach, 0}}});
      for (const bool is_one_body : {true, false}) {
        World world = downhill(0);
        if (is_one_body) {
          world.spawn(scenery(neck));
        } else {
          world.spawn(fixed(shaped(round, {-reach, 0})));
          world.spawn(fixed(shaped(round, {reach, 0})));
        }
        const Shape spike = Shape::polygon({{0, height}, {0.3, height + 2}, {-0.3, height + 2}});
        BodyDef def = shaped(spike, spike.centroid());
        def.fixed_rotation = true;
        const BodyId body = world.spawn(def);
        SCOPED_TRACE(testing::Message() << half_gap << round.is_circle() << is_one_body);
        EXPECT_EQ(count_events(world, 120, ContactEventType::contact_end), 0);
        EXPECT_TRUE(near(force_on(world, body), {0, 6}, 1e-6));
      }
    }
  }
}

TEST(OneWay, ATileHoldsWhatIsInTheTileAboveIt) {
  auto map = std::make_shared<TileMap>(TileMap{.columns = 4, .rows = 2});
  map->cells.assign(8, true);
  map->kinds = {{.one_way = {0, 1}}};
  map->cell_kinds.assign(8, 1);
  for (const Shape& shape : sliders_of_height_one()) {
    World world(rough({.gravity = {0, -10}, .tiles = map}), judged());
    const BodyId body = world.spawn(shaped(shape, {2, 1.6}));
    run_lawfully(world, 60);
    EXPECT_NEAR(world.state(body).position.y(), 1.5, 1e-3);
  }
}

TEST(OneWay, StopsOnlyWhatHasClearedIt) {
  auto map = std::make_shared<TileMap>(
      TileMap{.first_column = -5, .first_row = 2, .columns = 10, .rows = 1});
  map->cells.assign(10, true);
  map->kinds = {{.one_way = {0, 1}}};
  map->cell_kinds.assign(10, 1);
  for (const bool tiled : {false, true}) {
    for (const Shape& shape : sliders_of_height_one()) {
      World world(rough({.gravity = {0, -10}, .tiles = tiled ? map : nullptr}), judged());
      world.spawn(long_floor());
      BodyDef ledge = fixed(box(10, 0.2, {0, tiled ? -50 : 2.9}));
      ledge.one_way = {0, 2};
      world.spawn(ledge);
      // Their feet rise to 3.05 and to 2.95.
      const BodyId jumper = world.spawn(shaped(shape, {-3, 0.5}, {0, std::sqrt(61.0)}));
      const BodyId hopper = world.spawn(shaped(shape, {0, 0.5}, {0, std::sqrt(59.0)}));
      const BodyId diver = world.spawn(shaped(shape, {3, 40}, {0, -500}));
      run_lawfully(world, 150);
      EXPECT_NEAR(world.state(jumper).position.y(), 3.5, 1e-3);
      EXPECT_NEAR(world.state(hopper).position.y(), 0.5, 1e-3);
      EXPECT_NEAR(world.state(diver).position.y(), 3.5, 1e-3);
    }
  }
}

TEST(OneWay, DoesNotCatchABodyByThePartThatHasClearedIt) {
  World world = downhill();
  world.spawn(long_floor());
  BodyDef ledge = scenery(Shape::chain({{-3, 3}, {0.3, 3}, {3, 3}}));
  ledge.one_way = {0, 1};
  world.spawn(ledge);
  const Shape figure = Shape::compound(
      {{.shape = Shape::box(0.4, 2)}, {.shape = Shape::box(1.6, 0.4), .position = Vec2{0, 0.8}}});
  BodyDef def = shaped(figure, Vec2{0, 1} + figure.centroid(), {0, 7});
  def.fixed_rotation = true;
  const BodyId hero = world.spawn(def);
  run_lawfully(world, 150);
  EXPECT_NEAR(world.state(hero).position.y(), def.position.y(), 1e-3);
}

TEST(OneWay, APlankThatMovesRestsOnTheGround) {
  World world = downhill();
  world.spawn(long_floor());
  BodyDef def = box(4, 0.2, {0, 1});
  def.one_way = {0, 1};
  const BodyId plank = world.spawn(def);
  run_lawfully(world, 90);
  EXPECT_NEAR(world.state(plank).position.y(), 0.1, 1e-3);
}

TEST(PartsOfABody, EachHasItsOwnMaterial) {
  World world(WorldDef{}, judged());
  const Shape paddle = Shape::compound({{.shape = Shape::box(2, 1),
                                         .position = Vec2{-1, 0},
                                         .material = {.restitution = 0.25},
                                         .name = "felt"},
                                        {.shape = Shape::box(2, 1), .position = Vec2{1, 0}}});
  world.spawn(scenery(paddle));
  const BodyId left = world.spawn(disc(0.2, {-1, 2}, {0, -4}));
  const BodyId right = world.spawn(disc(0.2, {1, 2}, {0, -4}));
  std::vector<PartIndex> struck;
  for (int step = 0; step < 40; ++step) {
    run_lawfully(world, 1);
    for (const ContactEvent& event : world.events().contacts) {
      if (event.type == ContactEventType::impact) {
        struck.push_back(event.part_b);
      }
    }
  }
  EXPECT_DOUBLE_EQ(world.state(left).velocity.y(), 1);
  EXPECT_DOUBLE_EQ(world.state(right).velocity.y(), 4);
  EXPECT_THAT(struck, testing::UnorderedElementsAre(0, 1));
}

TEST(PartsOfABody, ASensorAmongThemFeelsTilesAndABulletAndStopsNeither) {
  auto map =
      std::make_shared<TileMap>(TileMap{.first_row = -1, .columns = 1, .rows = 1, .cells = {true}});
  World world({.tiles = map}, judged());
  const Shape figure =
      Shape::compound({{.shape = Shape::box(0.5, 1)},
                       {.shape = Shape::box(0.4, 1), .position = Vec2{0, -1}, .sensor = true}});
  const BodyId hero = world.spawn(kinematic(shaped(figure, {0.5, 1.4})));
  const BodyId bullet = world.spawn(disc(0.02, {-3, 0.5}, {900, 0}));
  run_lawfully(world, 1);
  std::vector<BodyId> felt;
  for (const Touch& touch : world.touches()) {
    EXPECT_TRUE(touch.sensor);
    EXPECT_EQ(touch.a == hero ? touch.part_a : touch.part_b, 1);
    felt.push_back(touch.a == hero ? touch.b : touch.a);
  }
  EXPECT_THAT(felt, testing::UnorderedElementsAre(tiles_id, bullet));
  EXPECT_EQ(world.state(bullet).velocity.x(), 900);
  EXPECT_EQ(count_events(world, 5, ContactEventType::contact_end), 1);
}

TEST(PartsOfABody, ThoseWithoutANameShareOneTouch) {
  World world = downhill(0);
  world.spawn(seamed_floors()[1].front());
  world.spawn(box(1, 1, {0, 0.5}, {8, 0}));
  EXPECT_EQ(count_events(world, 120, ContactEventType::contact_begin), 1);
}

}  // namespace
}  // namespace invar2d::test
