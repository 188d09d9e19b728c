#include <gtest/gtest.h>

#include <invar2d/random.hpp>
#include <invar2d/rect.hpp>

namespace invar2d {
namespace {

const Rect table{{0, 0}, {8, 6}};

void expect_rect(const Rect& rect, const Vec2& low, const Vec2& high) {
  EXPECT_EQ(rect.low, low);
  EXPECT_EQ(rect.high, high);
}

TEST(Rect, MovesAndCentres) {
  EXPECT_EQ(centre_of(table), Vec2(4, 3));
  expect_rect(moved(table, {1, -1}), {1, -1}, {9, 5});
  expect_rect(centred_at(table, {0, 0}), {-4, -3}, {4, 3});
  expect_rect(bounds_of(moved(Circle{{0, 0}, 2}, {1, 1})), {-1, -1}, {3, 3});
}

TEST(Rect, IntersectsAndCombines) {
  const Rect other{{6, -2}, {9, 1}};
  expect_rect(intersection(table, other).value(), {6, 0}, {8, 1});
  expect_rect(combined(table, other), {0, -2}, {9, 6});
  EXPECT_FALSE(intersection(table, moved(table, {8, 0})));
  const Circle both = combined(Circle{{0, 0}, 1}, Circle{{6, 0}, 3});
  EXPECT_EQ(both.centre, Vec2(4, 0));
  EXPECT_EQ(both.radius, 5);
  EXPECT_EQ(combined(Circle{{4, 0}, 1}, both).radius, 5);
}

TEST(Rect, ContainsItsEdgeButTouchingIsNoOverlap) {
  EXPECT_TRUE(contains(table, Vec2(8, 6)));
  EXPECT_TRUE(contains(table, Circle{{4, 3}, 3}));
  EXPECT_FALSE(contains(table, Circle{{4, 3}, 3.1}));
  EXPECT_TRUE(contains(Circle{{4, 3}, 5}, table));
  EXPECT_FALSE(contains(Circle{{4, 3}, 4.9}, table));
  EXPECT_FALSE(overlaps(table, Circle{{11, 10}, 5}));
  EXPECT_TRUE(overlaps(table, Circle{{11, 10}, 5.1}));
  EXPECT_FALSE(overlaps(Circle{{0, 0}, 2}, Circle{{3, 4}, 3}));
}

TEST(Rect, PushesOutTheShortestWay) {
  EXPECT_EQ(push_out(Rect{{1, 5}, {3, 9}}, table), Vec2(0, 1));
  EXPECT_EQ(push_out(Circle{{1, 3}, 2}, table), Vec2(-3, 0));
  EXPECT_EQ(push_out(Circle{{11, 10}, 10}, table), Vec2(3, 4));
  EXPECT_EQ(push_out(table, Circle{{11, 10}, 10}), Vec2(-3, -4));
  EXPECT_EQ(push_out(Circle{{0, 0}, 1}, Circle{{0, 0}, 2}), Vec2(3, 0));
  EXPECT_EQ(push_out(Circle{{20, 0}, 1}, table), Vec2(0, 0));
}

TEST(Rect, RoundingNeverLeavesAPushedFigureOverlapping) {
  Random random = Random::stream(1, "push");
  const auto draw = [&] { return random.between(0.1, 2); };
  for (int trial = 0; trial < 1000; ++trial) {
    const Circle ball{{draw(), draw()}, draw()};
    const Circle post{{draw(), draw()}, draw()};
    const Rect crate = bounds_of(post);
    ASSERT_FALSE(overlaps(moved(ball, push_out(ball, post)), post));
    ASSERT_FALSE(overlaps(moved(ball, push_out(ball, crate)), crate));
    ASSERT_FALSE(overlaps(moved(crate, push_out(crate, table)), table));
  }
}

}  // namespace
}  // namespace invar2d
