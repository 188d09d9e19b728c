#include <gmock/gmock.h>

#include <invar2d/gtest.hpp>
#include <invar2d/world.hpp>

using invar2d::Shape;

TEST(Rock, BreaksWithoutLoss) {
  invar2d::World world({}, {.body_books = true});
  const auto rock = world.spawn({.name = "rock", .shape = Shape::box(4, 2), .spin = 3});
  world.open_books();

  world.split(rock);
  world.step();
  EXPECT_THAT(world, invar2d::conserves());
  EXPECT_TRUE(invar2d::conserves_for(world, 600));
}

TEST(Rock, IsBlamedForAWrongScale) {
  invar2d::World world;
  const auto rock =
      world.spawn({.name = "rock", .shape = Shape::circle(30), .split = {.scale = 0.7}});
  world.open_books();

  world.split(rock);
  const testing::AssertionResult result = invar2d::conserves_for(world, 1);
  EXPECT_FALSE(result);
  EXPECT_THAT(result.message(), testing::HasSubstr("the split of rock"));
}
