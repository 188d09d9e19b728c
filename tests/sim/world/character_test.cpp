#include <gtest/gtest.h>

#include <invar2d/character.hpp>
#include <invar2d/queries.hpp>

#include "support/tile_maps.hpp"

namespace invar2d {
namespace {

BodyId add_hero(World& world, const Shape& shape, const Vec2& position) {
  return world.spawn({.type = BodyType::kinematic, .shape = shape, .position = position});
}

BodyDef block_at(const Vec2& position, double size = 1) {
  return {.type = BodyType::fixed, .shape = Shape::box(size, size), .position = position};
}

TEST(Character, MovesAlongXThenAlongYAndStopsOnEach) {
  World world({.tiles = test::tile_map({"...#", "...#", "..##"}, 10)});
  const BodyId hero = add_hero(world, Shape::box(4, 6), {5, 5});
  const SlideResult result = move_and_slide(world, hero, {100, 100});
  EXPECT_TRUE(result.blocked_x && result.blocked_y && result.grounded);
  EXPECT_EQ(result.moved, Vec2(23, 12));
  EXPECT_EQ(world.state(hero).position, Vec2(28, 17));
}

TEST(Character, IsGroundedByWhatLiesAlongGravity) {
  World world({.boundary = Boundary::walls, .size = {10, 10}, .gravity = {0, -10}});
  const BodyId hero = add_hero(world, Shape::box(1, 1), {5, 5});
  const SlideResult at_the_ceiling = move_and_slide(world, hero, {20, 20});
  EXPECT_TRUE(at_the_ceiling.blocked_y);
  EXPECT_FALSE(at_the_ceiling.grounded);
  EXPECT_TRUE(move_and_slide(world, hero, {0, -20}).grounded);
  EXPECT_TRUE(move_and_slide(world, hero, {0, 0}).grounded);
  EXPECT_FALSE(move_and_slide(world, hero, {0, 1e-6}).grounded);
}

void expect_a_smooth_walk(World& world, const Shape& shape, const Vec2& start, double unit) {
  const BodyId hero = add_hero(world, shape, start);
  ASSERT_TRUE(move_and_slide(world, hero, {0, 1e12 * unit}).grounded);
  for (int step = 0; step < 200; ++step) {
    const SlideResult result =
        move_and_slide(world, hero, {(step < 100 ? 0.25 : -0.23) * unit, unit});
    ASSERT_FALSE(result.blocked_x) << step;
    ASSERT_TRUE(result.blocked_y && result.grounded) << step;
  }
  world.remove(hero);
}

TEST(Character, NeverSnagsOnASeamInAnyUnits) {
  for (const double unit : {1e-9, 0.1, 0.3, 32.0, 1e9 / 7}) {
    World tiled({.tiles = test::tile_map({std::string(30, '.'), std::string(30, '#')}, unit)});
    World boxed;
    for (int k = 0; k < 30; ++k) {
      BodyDef block = block_at({(k + 0.5) * unit, 1.5 * unit}, unit);
      block.angle = k * 1.5707963267948966;
      boxed.spawn(block);
    }
    for (const Shape& shape : {Shape::box(unit, 0.7 * unit), Shape::circle(0.3 * unit)}) {
      for (const double height : {0.0, -1e10}) {
        expect_a_smooth_walk(tiled, shape, {1.5 * unit, height * unit}, unit);
        expect_a_smooth_walk(boxed, shape, {1.5 * unit, height * unit}, unit);
      }
    }
  }
}

TEST(Character, FallsDownAShaftOfItsOwnWidth) {
  World world;
  for (int k = 0; k < 10; ++k) {
    world.spawn(block_at({0.1, 0.1 * k}, 0.1));
    world.spawn(block_at({0.3, 0.1 * k}, 0.1));
  }
  const BodyId hero = add_hero(world, Shape::box(0.1, 0.1), {0.2, 0});
  for (int step = 0; step < 20; ++step) {
    const SlideResult result = move_and_slide(world, hero, {step % 2 - 0.5, 0.04});
    ASSERT_TRUE(result.blocked_x);
    ASSERT_FALSE(result.blocked_y || result.grounded);
  }
}

TEST(Character, AWideFastBodyCannotPassOneSmallTile) {
  World world({.tiles = test::tile_map({"#"}, 0.01)});
  const BodyId hero = add_hero(world, Shape::box(100, 2), {7, -50});
  EXPECT_TRUE(move_and_slide(world, hero, {0, 1e100}).blocked_y);
  EXPECT_NEAR(world.state(hero).position.y(), -1, 1e-13);
}

TEST(Character, IsStoppedOnlyBySolidFixedBodiesThatNeitherIgnores) {
  World world;
  const BodyId hero =
      world.spawn({.type = BodyType::kinematic, .group = "heroes", .ignore = {"ghosts"}});
  world.spawn({.position = {3, 0}});
  world.spawn({.type = BodyType::fixed, .position = {6, 0}, .sensor = true});
  world.spawn({.type = BodyType::fixed, .position = {9, 0}, .group = "ghosts"});
  world.spawn({.type = BodyType::fixed, .position = {12, 0}, .ignore = {"heroes"}});
  world.spawn({.type = BodyType::fixed, .position = {15, 0}});
  EXPECT_DOUBLE_EQ(move_and_slide(world, hero, {20, 0}).moved.x(), 13);
}

TEST(Character, OneThatStartsSunkGoesNoDeeperButGetsOut) {
  World world({.tiles = test::tile_map({"....", "####"}, 10)});
  const BodyId hero = add_hero(world, Shape::box(4, 4), {5, 9});
  EXPECT_EQ(move_and_slide(world, hero, {20, 5}).moved, Vec2(20, 0));
  EXPECT_EQ(move_and_slide(world, hero, {0, -5}).moved, Vec2(0, -5));
}

TEST(Character, WalksOverTheSeamOfATorus) {
  World world({.boundary = Boundary::wrap,
               .size = {40, 20},
               .tiles = test::tile_map({".#..", "####"}, 10)});
  const BodyId hero = add_hero(world, Shape::box(4, 4), {30, 8});
  const SlideResult result = move_and_slide(world, hero, {1e6, 1});
  EXPECT_TRUE(result.grounded);
  EXPECT_NEAR(result.moved.x(), 18, 1e-13);
  world.step();
  EXPECT_NEAR(world.state(hero).position.x(), 8, 1e-13);
}

TEST(Character, NeverEndsInsideAnythingOnARandomWalk) {
  Random random = Random::stream(1, "walk");
  World world(
      {.tiles = test::tile_map({"......", ".#..#.", "...#..", "#.....", "..##.."}, 0.7, true)});
  world.spawn(
      {.type = BodyType::fixed, .shape = Shape::rock(0.4, 9, 0.5, random), .position = {2, 0.6}});
  world.spawn({.type = BodyType::fixed, .shape = Shape::circle(0.3), .position = {3.3, 2.4}});
  for (const Shape& shape :
       {Shape::box(0.35, 0.5), Shape::circle(0.2), Shape::rock(0.2, 8, 0.5, random)}) {
    const BodyId hero = add_hero(world, shape, {0.35, 0.35});
    double travelled = 0;
    for (int step = 0; step < 2000; ++step) {
      const double x = random.between(-1, 1);
      travelled += move_and_slide(world, hero, {x, random.between(-1, 1)}).moved.norm();
      ASSERT_EQ(overlap_shape(world, shape.scaled(1 - 1e-8), {world.state(hero).position, 0}),
                std::vector{hero})
          << step;
    }
    EXPECT_GT(travelled, 200);
    world.remove(hero);
  }
}

}  // namespace
}  // namespace invar2d
