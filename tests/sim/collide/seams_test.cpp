#include <invar2d/queries.hpp>

#include "support/pair_scene.hpp"
#include "support/tile_maps.hpp"

// Internal edges, between tiles, fixed bodies and the parts of a polygon, give no contact.

namespace invar2d::test {
namespace {

enum class Floor { tiles, boxes, wedges, comb, chain, tile_parts, tile_lines };

/// A floor whose top is y = 0, from x = 0 to 200, with a seam at every whole x.
World world_on(Floor floor, WorldDef def) {
  if (floor == Floor::tiles) {
    def.tiles = std::make_shared<TileMap>(
        TileMap{.first_row = -2, .columns = 200, .rows = 2, .cells = std::vector<bool>(400, true)});
  }
  if (floor == Floor::tile_parts || floor == Floor::tile_lines) {
    const Shape parts =
        Shape::compound({{Shape::polygon({{0, 0}, {0.6, 1}, {0, 1}})},
                         {Shape::polygon({{0.4, 1}, {0.4, 0.5}, {1, 0.5}, {1, 1}})}});
    def.tiles = std::make_shared<TileMap>(TileMap{
        .first_row = -1,
        .columns = 200,
        .rows = 1,
        .cells = std::vector<bool>(200, true),
        .kinds = {{floor == Floor::tile_parts ? parts : Shape::chain({{0, 1}, {0.5, 1}, {1, 1}})}},
        .cell_kinds = std::vector<std::uint16_t>(200, 1)});
  }
  World world(def);
  std::vector<Vec2> comb{{200, 0}};
  for (int k = 0; k < 200; ++k) {
    if (floor == Floor::boxes) {
      world.spawn(fixed(box(1, 1, {k + 0.5, -0.5})));
    }
    if (floor == Floor::wedges) {
      for (const Shape& wedge : {Shape::polygon({{k, 0}, {k + 1, -0.1}, {k + 1, 0}}),
                                 Shape::polygon({{k, 0}, {k, -1}, {k + 1, -1}, {k + 1, -0.1}})}) {
        world.spawn(fixed({.shape = wedge, .position = wedge.centroid()}));
      }
    }
    comb.insert(comb.begin(), {199 - k, 0});
    comb.emplace_back(200 - k, -1);
    comb.emplace_back(199.5 - k, -2);
  }
  if (floor == Floor::comb || floor == Floor::chain) {
    const Shape shape = floor == Floor::comb ? Shape::polygon(comb)
                                             : Shape::chain({comb.begin(), comb.begin() + 201});
    world.spawn(fixed({.shape = shape, .position = shape.centroid()}));
  }
  return world;
}

class Seams : public testing::TestWithParam<Floor> {};

TEST_P(Seams, NothingSnagsOnThem) {
  for (const double speed : {0.7, 5.0, 90.0}) {
    for (const double restitution : {0.0, 1.0}) {
      for (const double sunk : {0.0, 0.0005}) {
        const Vec2 start{2.3, 0.5 - sunk};
        for (const BodyDef& def : {box(1, 1, start, {speed, 0}), box(3, 1, start, {speed, 0}),
                                   disc(0.5, start, {speed, 0})}) {
          World world = world_on(GetParam(), {.gravity = {0, -10}, .restitution = restitution});
          const BodyId body = world.spawn(def);
          run(world, 120);
          const BodyState state = world.state(body);
          EXPECT_TRUE(near(state.position, start + Vec2{2 * speed, 0}, 0.003))
              << speed << " " << restitution << " " << sunk << " " << def.shape.radius();
          EXPECT_NEAR(state.angle, 0, 1e-3);
        }
      }
    }
  }
}

TEST_P(Seams, ABoxThatLandsFlatOnOneDoesNotSpin) {
  for (const double speed : {3.0, 200.0}) {
    World world = world_on(GetParam(), {});
    const BodyId body = world.spawn(box(1.5, 1, {7.1, 2}, {0, -speed}));
    run(world, 60);
    EXPECT_TRUE(near(world.state(body).velocity, {0, speed}, 1e-12 * speed));
    EXPECT_NEAR(world.state(body).spin, 0, 1e-12 * speed);
  }
}

TEST_P(Seams, ASpikeDoesNotSlipIntoOne) {
  World world = world_on(GetParam(), {});
  const Shape spike = Shape::polygon({{7, 1}, {7.2, 4}, {6.8, 4}});
  const BodyId body =
      world.spawn({.shape = spike, .position = spike.centroid(), .velocity = {0, -3}});
  run(world, 60);
  EXPECT_TRUE(near(world.state(body).velocity, {0, 3}, 1e-9));
}

INSTANTIATE_TEST_SUITE_P(Floors, Seams,
                         testing::Values(Floor::tiles, Floor::boxes, Floor::wedges, Floor::comb,
                                         Floor::chain, Floor::tile_parts, Floor::tile_lines));

TEST(TileShapes, WhatTheStepWouldMisreadIsRefused) {
  const Shape wedge = Shape::polygon({{0, 0}, {1, 1}, {0, 1}});
  for (const Part& part : {Part{Shape::circle(0.1), Vec2(0.5, 0.5)}, Part{wedge, Vec2(1, 1)},
                           Part{.shape = wedge, .angle = 0.1}, Part{.shape = wedge, .sensor = true},
                           Part{.shape = wedge, .material = {.friction = 1}}}) {
    const TileMap map{.kinds = {{Shape::compound({{wedge}, part})}}};
    EXPECT_THROW(World({.tiles = std::make_shared<TileMap>(map)}), Error);
  }
}

TEST(WideMargins, ATiledFloorGivesWhatAWholeOneDoes) {
  Random random = Random::stream(1, "margins");
  for (int trial = 0; trial < 500; ++trial) {
    World world({.tiles = tile_map({"############", "############"}, 1)});
    BodyDef def = trial % 4 == 0 ? disc(0.5, {0, 0}) : box(3, 1, {0, 0});
    def.angle = random.between(-0.3, 0.3);
    const double low =
        trial % 4 == 0 ? 0.5 : 0.5 * std::cos(def.angle) + 1.5 * std::abs(std::sin(def.angle));
    const double gap = random.between(0, 0.5);
    def.position = {random.between(5, 7), 2 + low + gap};
    const BodyId body = world.spawn(def);
    double nearest = 1;
    double first = 9;
    double last = -9;
    for (const detail::Contact& contact : PairScene(world).contacts(body, tiles_id, 4)) {
      ASSERT_NEAR(contact.normal.y, -1, 1e-11) << trial;
      nearest = std::min(nearest, -contact.depth());
      first = std::min(first, contact.points[0].lever_a);
      last = std::max(last, contact.points[1].lever_a);
    }
    ASSERT_NEAR(nearest, gap, 1e-11) << trial;
    if (trial % 4 != 0) {
      ASSERT_GT(last - first, 3 * std::cos(def.angle) - 1e-9) << "both corners, " << trial;
    }
  }
}

TEST(WideMargins, AWallMeetsTheFaceThatLooksAtIt) {
  for (const double angle : {0.0, 0.1, -0.3, 0.7}) {
    World world(walled(20, 20));
    BodyDef def = box(1, 1, {10, 1});
    def.angle = angle;
    const BodyId body = world.spawn(def);
    const auto contacts = PairScene(world).contacts(body, walls_id, 6);
    ASSERT_EQ(contacts.size(), 1U);
    ASSERT_EQ(contacts[0].count, 2);
    for (const int end : {0, 1}) {
      const Vec2 corner = rotated({0.5 - end, -0.5}, angle);
      EXPECT_NEAR(contacts[0].points[end].lever_a, -corner.x(), 1e-15) << angle;
      EXPECT_NEAR(contacts[0].points[end].depth, -(1 + corner.y()), 1e-15) << angle;
    }
  }
}

TEST(WideMargins, NoContactLeadsThroughASolid) {
  Random random = Random::stream(1, "terrain");
  int found = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    World world({.tiles = tile_map({"########", "###..###", "#......#"}, 1)});
    const BodyId terrain =
        world.spawn(fixed({.shape = Shape::rock(3, 20, 0.5, random), .position = {24, 3}}));
    const bool on_tiles = trial % 2 == 0;
    BodyDef def = disc(0.4, Vec2{on_tiles ? 4 : 24, 3} + rotated({random.between(0, 5), 0}, trial));
    def.shape = trial % 3 == 0 ? def.shape : Shape::rock(0.6, 7, 0.5, random);
    if (!overlap_shape(world, def.shape, {def.position, 0}).empty()) {
      continue;
    }
    const BodyId body = world.spawn(def);
    for (const detail::Contact& contact :
         PairScene(world).contacts(body, on_tiles ? tiles_id : terrain, 6)) {
      ++found;
      ASSERT_LE(contact.depth(), 0) << "the two do not overlap, " << trial;
    }
  }
  EXPECT_GT(found, 500);
}

TEST(Tiles, AMillionCostNoMoreThanThoseNearby) {
  const auto checks = [](std::int64_t side) {
    std::vector<bool> cells(static_cast<std::size_t>(side * side), true);
    std::fill_n(cells.begin(), 3 * side, false);
    World world(rough({.gravity = {0, 10},
                       .tiles = std::make_shared<TileMap>(
                           TileMap{.columns = side, .rows = side, .cells = cells})}));
    const BodyId body = world.spawn(box(1, 1, {4, 1}));
    run(world, 120);
    EXPECT_NEAR(world.state(body).position.y(), 2.5, 0.002);
    return world.counters().narrow_checks + world.counters().pair_checks;
  };
  EXPECT_EQ(checks(1000), checks(10));
}

TEST(Tiles, ASolidOutsideKeepsFastBodiesIn) {
  World world(
      {.tiles = std::make_shared<TileMap>(TileMap{
           .columns = 8, .rows = 8, .cells = std::vector<bool>(64), .solid_outside = true})});
  BodyDef rod = box(1, 0.2, {4, 4}, {700, 410});
  rod.spin = 30;
  const BodyId body = world.spawn(rod);
  run(world, 120);
  EXPECT_LT((world.state(body).position - Vec2{4, 4}).cwiseAbs().maxCoeff(), 4);
  EXPECT_LT(world.ledger().change.energy, 1e-14);
}

TEST(Tiles, ABuriedBodyComesOutByTheNearestFace) {
  World world(rough({.gravity = {0, 10},
                     .tiles = std::make_shared<TileMap>(
                         TileMap{.columns = 9, .rows = 6, .cells = std::vector<bool>(54, true)})}));
  const BodyId body = world.spawn(disc(0.3, {4.5, 2.2}));
  run(world, 240);
  EXPECT_TRUE(near(world.state(body).position, {4.5, -0.3}, 0.001));
}

TEST(Tiles, AreMetAcrossTheSeamOfATorus) {
  World world({.boundary = Boundary::wrap,
               .size = {4, 1},
               .tiles = std::make_shared<TileMap>(
                   TileMap{.columns = 4, .rows = 1, .cells = {true, false, false, false}})});
  const BodyId body = world.spawn(disc(0.3, {3, 0.1}, {1, 0}));
  run(world, 60);
  EXPECT_TRUE(near(world.state(body).velocity, {-1, 0}, 1e-14));
}

TEST(Tiles, EndAtTheSeamOfATorus) {
  for (const double speed : {1.0, 30.0}) {
    // The seam cuts the last column, which is solid, down to a quarter.
    World world(
        {.boundary = Boundary::wrap, .size = {3.25, 3}, .tiles = tile_map({"....", "...#"}, 1)});
    const BodyId body = world.spawn(disc(0.1, {0.1 + speed / 24, 1.3}, {-speed, 0}));
    for (int step = 0; step < 5; ++step) {
      run(world, 1);
      EXPECT_LT(world.deepest_overlap(), 0.02);
    }
    EXPECT_TRUE(near(world.state(body).velocity, {speed, 0}, 1e-13));
  }
}

TEST(Tiles, ASolidOutsideIsMetAcrossTheSeamOfATorus) {
  World world(
      {.boundary = Boundary::wrap, .size = {9, 2}, .tiles = tile_map({"..", ".."}, 1, true)});
  const BodyId body = world.spawn(disc(0.3, {0.8, 1}, {-1, 0}));
  run(world, 60);
  EXPECT_TRUE(near(world.state(body).position, {0.8, 1}, 0.04));
  EXPECT_TRUE(near(world.state(body).velocity, {1, 0}, 1e-14));
}

}  // namespace
}  // namespace invar2d::test
