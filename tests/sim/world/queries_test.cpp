#include <gtest/gtest.h>

#include <invar2d/queries.hpp>
#include <limits>

#include "support/polygons.hpp"
#include "support/tile_maps.hpp"

namespace invar2d {
namespace {

using Ids = std::vector<BodyId>;

const WorldDef query_torus{.boundary = Boundary::wrap, .size = {100, 50}};

void expect_cast(const std::optional<CastHit>& hit, BodyId body, const Vec2& point,
                 const Vec2& normal) {
  ASSERT_TRUE(hit);
  EXPECT_EQ(hit->body, body);
  EXPECT_LT((hit->point - point).norm(), 1e-11);
  EXPECT_LT((hit->normal - normal).norm(), 1e-11);
}

TEST(Casts, FindTheNearestBodyAndBreakATieByIndex) {
  World world;
  const BodyId far = world.spawn({.position = {17, 0}});
  const BodyId near = world.spawn({.shape = Shape::circle(2), .position = {12, 0}});
  world.spawn({.shape = Shape::circle(2), .position = {12, 0}});
  expect_cast(cast_ray(world, {0, 0}, {20, 0}), near, {10, 0}, {-1, 0});
  expect_cast(cast_ray(world, {20, 0}, {0, 0}), far, {18, 0}, {1, 0});
  EXPECT_EQ(cast_shape(world, Shape::box(2, 2), {}, {18, 0}).value().fraction, 0.5);
  EXPECT_EQ(cast_ray(world, {12, 1}, {30, 1}).value().fraction, 0);
  EXPECT_FALSE(cast_ray(world, {0, 0}, {9, 0}));
}

TEST(Casts, SeeSensorsOnlyIfAskedAndHeedTheFilter) {
  World world;
  const BodyId sensor = world.spawn({.position = {3, 0}, .sensor = true});
  const BodyId solid = world.spawn({.position = {7, 0}});
  EXPECT_EQ(cast_ray(world, {0, 0}, {9, 0}).value().body, solid);
  EXPECT_EQ(cast_ray(world, {0, 0}, {9, 0}, {.sensors = true}).value().body, sensor);
  EXPECT_FALSE(
      cast_ray(world, {0, 0}, {9, 0}, {.accepts = [&](BodyId id) { return id != solid; }}));
}

TEST(Casts, FollowBodiesThatMoveComeAndGo) {
  World world;
  for (int k = 0; k < 300; ++k) {
    world.spawn({.position = {5.0 * k, 100}});
  }
  const BodyId runner = world.spawn({.position = {0, 0}, .velocity = {600, 0}});
  world.step();
  EXPECT_EQ(overlap_point(world, {10.9, 0}), Ids{runner});
  world.move(runner, {{-70, 0}, 0});
  EXPECT_EQ(overlap_point(world, {-70, 0}), Ids{runner});
  world.remove(runner);
  EXPECT_EQ(overlap_point(world, {-70, 0}), Ids{});
  const BodyId newcomer = world.spawn({.position = {0, -40}});
  EXPECT_EQ(overlap_point(world, {0, -40}), Ids{newcomer});
}

TEST(Casts, HitWallsFromWithinAndAtOnceFromOutside) {
  const World world({.boundary = Boundary::walls, .size = {10, 8}});
  expect_cast(cast_ray(world, {5, 4}, {25, 4}), walls_id, {10, 4}, {-1, 0});
  expect_cast(cast_shape(world, Shape::circle(1), {{5, 4}, 0}, {5, -4}), walls_id, {5, 0}, {0, 1});
  EXPECT_TRUE(cast_ray(world, {5, 4}, {15, 12}));
  EXPECT_FALSE(cast_shape(world, Shape::box(2, 2), {{1, 1}, 0}, {8, 1}));
  EXPECT_EQ(cast_ray(world, {-1, 4}, {5, 4}).value().fraction, 0);
  EXPECT_EQ(overlap_box(world, {{9, 1}, {11, 2}}), Ids{walls_id});
  EXPECT_EQ(overlap_box(world, {{0, 0}, {10, 8}}), Ids{});
}

TEST(Casts, CrossSeamsAndCorners) {
  World world(query_torus);
  const BodyId body = world.spawn({.shape = Shape::box(4, 4), .position = {1, 1}});
  expect_cast(cast_ray(world, {95, 49.5}, {105, 49.5}), body, {99, 49.5}, {-1, 0});
  expect_cast(cast_ray(world, {-10, 1}, {-300, 1}), body, {-97, 1}, {1, 0});
  EXPECT_EQ(overlap_point(world, {99.5, 49.5}), Ids{body});
  EXPECT_EQ(overlap_shape(world, Shape::circle(1.5), {{98, 48}, 0}), Ids{body});
  EXPECT_EQ(overlap_box(world, {{-1e9, -1e9}, {1e9, 1e9}}), Ids{body});
  EXPECT_EQ(offset_between(world, {98, 1}, {2, 47}), Vec2(4, -4));
}

TEST(Casts, MayGoRoundATorusManyTimes) {
  World world(query_torus);
  const BodyId body = world.spawn({.shape = Shape::box(2, 1), .position = {51, 30}});
  expect_cast(cast_ray(world, {50, 10}, {10'050, 110}), body, {2050, 30}, {-1, 0});
  EXPECT_FALSE(cast_ray(world, {0, 10}, {1e18, 10}));
}

TEST(Casts, HitTilesAndASolidOutside) {
  const World world({.tiles = test::tile_map({"....", "..#.", "...."}, 10, true)});
  expect_cast(cast_ray(world, {5, 15}, {1e15, 15}), tiles_id, {20, 15}, {-1, 0});
  expect_cast(cast_ray(world, {5, 5}, {105, 5}), tiles_id, {40, 5}, {-1, 0});
  EXPECT_EQ(cast_ray(world, {-500, 5}, {5, 5}).value().fraction, 0);
  EXPECT_EQ(overlap_point(world, {20, 10}), Ids{tiles_id});
  EXPECT_EQ(overlap_box(world, {{0, 0}, {20, 30}}), Ids{});
  EXPECT_EQ(overlap_box(world, {{20, 10}, {30, 20}}), Ids{tiles_id});
  EXPECT_EQ(overlap_box(world, {{30, -1}, {30, 8}}), Ids{tiles_id});
}

TEST(Casts, SeeTilesAcrossASeam) {
  const World world({.boundary = Boundary::wrap,
                     .size = {40, 20},
                     .tiles = test::tile_map({"#...", "...."}, 10, true)});
  expect_cast(cast_ray(world, {25, 5}, {65, 5}), tiles_id, {40, 5}, {-1, 0});
  expect_cast(cast_ray(world, {5, 15}, {5, 35}), tiles_id, {5, 20}, {0, -1});
  EXPECT_FALSE(cast_ray(world, {5, 15}, {95, 15}));
  EXPECT_EQ(overlap_shape(world, Shape::circle(2), {{39, 19}, 0}), Ids{tiles_id});
}

TEST(Overlaps, TestOutlinesAndNotBounds) {
  World world;
  const BodyId cup = world.spawn({.shape = test::cup(), .position = test::cup().centroid()});
  const BodyId ball = world.spawn({.shape = Shape::circle(0.5), .position = {3, 3}});
  constexpr double endless = std::numeric_limits<double>::infinity();
  EXPECT_EQ(overlap_point(world, {3, 3}), Ids{ball});
  EXPECT_EQ(overlap_box(world, {{2.1, 1.1}, {2.6, 2.6}}), Ids{});
  EXPECT_EQ(overlap_box(world, {{1, 2}, {3, 3}}), (Ids{cup, ball}));
  EXPECT_EQ(overlap_box(world, {{3.6, -endless}, {endless, endless}}), Ids{cup});
  EXPECT_EQ(overlap_box(world, {{-endless, -endless}, {endless, endless}}), (Ids{cup, ball}));
  EXPECT_THROW((void)overlap_box(world, {{1, 1}, {0, 2}}), Error);
}

TEST(Overlaps, AVeryLongBoxKeepsItsNearSide) {
  World world;
  const BodyId pebble = world.spawn({.shape = Shape::circle(0.6), .position = {-7.5, 0}});
  EXPECT_EQ(overlap_box(world, {{-7, -1}, {1e17, 1}}), Ids{pebble});
  EXPECT_EQ(overlap_box(world, {{-6.8, -1}, {1e17, 1}}), Ids{});
}

TEST(Overlaps, CostOnlyTheMapOnAVastTorus) {
  const World world(
      {.boundary = Boundary::wrap, .size = {1e7, 1e7}, .tiles = test::tile_map({"#"}, 1)});
  EXPECT_EQ(overlap_shape(world, Shape::circle(2e6), {{5e6, 5e6}, 0}), Ids{});
  EXPECT_EQ(overlap_shape(world, Shape::circle(2e6), {{9e6, 9e6}, 0}), Ids{tiles_id});
}

}  // namespace
}  // namespace invar2d
