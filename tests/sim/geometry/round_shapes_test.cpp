#include <gtest/gtest.h>

#include <numbers>

#include "support/toolkit.hpp"

namespace invar2d::test {
namespace {

/// A polygon with so many corners that its measures are those of the rounded outline to 1e-6.
Shape traced_outline(const Shape& round) {
  constexpr int directions = 4000;
  std::vector<Vec2> points;
  for (int k = 0; k < directions; ++k) {
    const Vec2 normal = rotated({1, 0}, 2 * std::numbers::pi * (k + 0.5) / directions);
    const Vec2 corner = std::ranges::max(round.vertices(), {},
                                         [&](const Vec2& point) { return point.dot(normal); });
    points.emplace_back(round.centroid() + corner + round.rounding() * normal);
  }
  return Shape::polygon(points);
}

TEST(RoundShapes, ACapsuleIsABoxAndADiscInTwoHalves) {
  const Shape capsule = Shape::capsule(3, 0.5);
  const double disc_area = std::numbers::pi / 4;
  EXPECT_NEAR(capsule.area(), 3 + disc_area, 1e-15);
  // Each half disc has its centroid 4r/3π beyond the end of the box.
  const double caps = disc_area * (0.125 + 2.25 + 3 * 4 * 0.5 / (3 * std::numbers::pi));
  EXPECT_NEAR(capsule.second_moment(), 3 * 10.0 / 12 + caps, 4e-15);
  EXPECT_EQ(capsule.radius(), 2);
}

TEST(RoundShapes, RoundingShiftsTheCentroidOfALopsidedPolygon) {
  const Shape round = Shape::polygon({{0, 0}, {4, 0}, {0, 1}}).rounded(0.7);
  const Shape traced = traced_outline(round);
  EXPECT_NEAR(round.area() / traced.area(), 1, 1e-3);
  EXPECT_NEAR(round.second_moment() / traced.second_moment(), 1, 1e-3);
  EXPECT_TRUE(near(round.centroid(), traced.centroid(), 1e-3));
  EXPECT_GT(round.centroid().x(), 4.0 / 3 + 0.1);
  World world({}, judged());
  world.spawn({.shape = round});
  world.step();
  EXPECT_EQ(world.ledger().laws[Law::mass], 0);
}

TEST(Compounds, WeighTheirPartsAtTheDensityOfTheirBody) {
  const Shape dumbbell = Shape::compound(
      {{.shape = Shape::box(1, 1), .position = Vec2{0, 0}},
       {.shape = Shape::box(1, 1), .position = Vec2{4, 0}, .material = {.density = 1}},
       {.shape = Shape::circle(9), .sensor = true}});
  EXPECT_TRUE(near(dumbbell.centroid(), {2, 0}, 1e-15));
  World world({.density = 3}, judged());
  const BodyId body = world.spawn({.shape = dumbbell});
  EXPECT_DOUBLE_EQ(world.state(body).mass, 4);
  EXPECT_DOUBLE_EQ(world.state(body).inertia, 4.0 / 6 + 3 * 1 + 1 * 9);
  EXPECT_TRUE(near(world.shape(body).centroid(), {1, 0}, 1e-15));
  run_lawfully(world, 1);
}

TEST(Compounds, ComeApartWithTheMotionsAndMaterialsOfTheirParts) {
  World world({}, judged());
  const Shape hammer =
      Shape::compound({{.shape = Shape::capsule(2, 0.2), .position = Vec2{0, 0}, .angle = 0.5},
                       {.shape = Shape::circle(0.5),
                        .position = Vec2{3, 0},
                        .material = {.density = 4, .friction = 0.3}},
                       {.shape = Shape::circle(1), .sensor = true}});
  const BodyId whole = world.spawn({.shape = hammer,
                                    .position = hammer.centroid(),
                                    .spin = 2,
                                    .split = {.separation = 1},
                                    .user_data = 7});
  world.open_books();
  const std::vector<BodyId> parts = world.split(whole);
  ASSERT_EQ(parts.size(), 2);
  EXPECT_TRUE(near(world.state(parts[1]).position, {3, 0}, 1e-14));
  EXPECT_TRUE(near(world.state(parts[1]).velocity - world.state(parts[0]).velocity, {1, 6}, 1e-14));
  EXPECT_EQ(world.state(parts[0]).angle, 0.5);
  EXPECT_EQ(world.describe(parts[1]).material.friction, 0.3);
  EXPECT_EQ(world.user_data(parts[0]), 7);
  run_lawfully(world, 1);
}

TEST(RoundShapes, SplitInHalvesAndRefuseACut) {
  World world({}, judged());
  const BodyId pill = world.spawn({.shape = Shape::capsule(2, 0.5), .spin = 1});
  const BodyId soap = world.spawn({.shape = Shape::box(2, 1).rounded(0.2),
                                   .position = {9, 0},
                                   .split = {.mode = SplitMode::cut}});
  const BodyId wire = world.spawn(scenery(Shape::segment({20, 0}, {21, 0})));
  const BodyId flywheel =
      world.spawn({.shape = Shape::box(1, 1), .position = {30, 0}, .inertia = 5});
  world.open_books();
  EXPECT_EQ(world.split(pill).size(), 2);
  EXPECT_THAT([&] { world.split(soap); }, refuses_with("cannot be cut"));
  EXPECT_THAT([&] { world.split(wire); }, refuses_with("no area"));
  EXPECT_THAT([&] { world.split(flywheel); }, refuses_with("inertia that was given"));
  run_lawfully(world, 5);
}

TEST(RoundShapes, SenselessOnesAreRefusedWithTheCause) {
  const Shape notched = Shape::polygon({{0, 0}, {2, 0}, {1, 1}, {2, 2}, {0, 2}});
  EXPECT_THAT([&] { return notched.rounded(1); }, refuses_with("convex"));
  EXPECT_THAT([] { return Shape::capsule(1, 0); }, refuses_with("radius"));
  EXPECT_THAT([] { return Shape::segment({1, 1}, {1, 1}); }, refuses_with("2 different points"));
  EXPECT_THAT(
      [] {
        return Shape::chain({{0, 0}, {1, 0}}, true);
      },
      refuses_with("3 different points"));
  EXPECT_THAT([] { return Shape::compound({}); }, refuses_with("not a sensor"));
  EXPECT_THAT([] { return Shape::compound({{Shape::compound({{}})}}); },
              refuses_with("parts of its own"));
  EXPECT_THAT(
      [] {
        World().spawn({.shape = Shape::segment({0, 0}, {1, 0})});
      },
      refuses_with("static or kinematic"));
}

TEST(RoundShapes, ElasticOnesKeepTheirEnergyToRounding) {
  World world(walled(10, 10, {0, -10}), judged());
  const Shape cross = Shape::compound({{Shape::capsule(1.2, 0.15)},
                                       {.shape = Shape::box(1.2, 0.2), .angle = 1.3},
                                       {.shape = Shape::circle(0.3), .position = Vec2{0.6, 0}}});
  const std::array shapes{Shape::capsule(1, 0.3), cross, Shape::box(1, 0.5).rounded(0.1)};
  for (int k = 0; k < 9; ++k) {
    const int row = k / 3;
    world.spawn({.shape = shapes[k % 3],
                 .position = {2 + 3 * (k % 3), 2 + 3 * row},
                 .angle = 1.0 * k,
                 .velocity = rotated({5, 0}, k),
                 .spin = k - 4.0});
  }
  run_lawfully(world, 1200);
  EXPECT_GT(world.counters().impacts, 300);
  EXPECT_LE(world.ledger().change.energy, 1e-13);
}

}  // namespace
}  // namespace invar2d::test
