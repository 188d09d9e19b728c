#include <gtest/gtest.h>

#include <invar2d/queries.hpp>

#include "geometry/shape_queries.hpp"
#include "geometry/tile_field.hpp"
#include "math/convert.hpp"
#include "math/trigonometry.hpp"
#include "support/polygons.hpp"

namespace invar2d::detail {
namespace {

Solid placed(const Shape& shape, const Pose& pose) {
  return solid_of(shape, {plain(pose.position), rotation_of(pose.angle)});
}

void expect_hit(const std::optional<ProbeHit>& hit, double fraction, V2 point, V2 normal) {
  ASSERT_TRUE(hit);
  EXPECT_NEAR(hit->fraction, fraction, 1e-14);
  EXPECT_NEAR(length(hit->point - point), 0, 1e-13);
  EXPECT_NEAR(length(hit->normal - normal), 0, 1e-14);
}

Vec2 random_place(Random& random, double range) {
  const double x = random.between(-range, range);
  return {x, random.between(-range, range)};
}

Shape random_unit_shape(Random& random) {
  const std::int64_t kind = random.integer(0, 3);
  if (kind == 0) {
    return Shape::circle(random.between(0.2, 1));
  }
  return kind == 1 ? Shape::box(1, 0.5) : Shape::rock(1, 9, 0.7, random);
}

TEST(ShapeQueries, ACupContainsItsRimButNotItsNotch) {
  const Shape cup = test::cup();
  const Pose pose{cup.centroid(), 0};
  EXPECT_TRUE(contains(cup, pose, {1, 3}));
  EXPECT_TRUE(contains(cup, pose, {2, 3}));
  EXPECT_FALSE(contains(cup, pose, {3, 3}));
  EXPECT_FALSE(overlaps(cup, pose, Shape::circle(0.9), {{3, 3}, 0}));
  EXPECT_TRUE(overlaps(cup, pose, Shape::circle(1.1), {{3, 3}, 0}));
}

TEST(ShapeQueries, TouchingIsNoOverlapButEnclosingIs) {
  const Shape box = Shape::box(2, 2);
  EXPECT_FALSE(overlaps(box, {}, box, {{2, 0}, 0}));
  EXPECT_TRUE(overlaps(box, {}, box, {{2 - 1e-9, 0}, 0}));
  EXPECT_TRUE(overlaps(box, {}, box, {}));
  for (const Shape& small : {Shape::box(0.1, 0.1), Shape::circle(0.1)}) {
    EXPECT_TRUE(overlaps(box, {}, small, {{0.5, 0.5}, 0}));
    EXPECT_TRUE(overlaps(small, {{0.5, 0.5}, 0}, box, {}));
  }
}

TEST(ShapeQueries, ARayIntoACupHitsItsBottom) {
  const Shape cup = test::cup();
  const auto hit = cast_ray(cup, {cup.centroid(), 0}, {3, 5}, {3, -3});
  ASSERT_TRUE(hit);
  EXPECT_DOUBLE_EQ(hit->fraction, 0.5);
  EXPECT_EQ(hit->normal, Vec2(0, 1));
}

TEST(ShapeQueries, ARayFromInsideHitsAtOnceAndOneFromTheSurfaceMayLeave) {
  for (const Shape& shape : {Shape::box(2, 2), Shape::circle(1)}) {
    EXPECT_EQ(cast_ray(shape, {}, {0.5, 0}, {9, 0}).value().fraction, 0);
    EXPECT_EQ(cast_ray(shape, {}, {0.5, 0}, {0.5, 0}).value().fraction, 0);
    EXPECT_EQ(cast_ray(shape, {}, {1, 0}, {0, 0}).value().fraction, 0);
    EXPECT_FALSE(cast_ray(shape, {}, {1, 0}, {9, 0}));
    EXPECT_THROW((void)cast_ray(shape, {}, {std::nan(""), 0}, {9, 0}), Error);
  }
}

TEST(ShapeQueries, ARayFindsASmallDiscFarAway) {
  const auto hit = cast_ray(Shape::circle(5e-4), {{1e7, 3e-4}, 0}, {0, 0}, {2e7, 0});
  ASSERT_TRUE(hit);
  EXPECT_NEAR(hit->normal.x(), -0.8, 1e-12);
  EXPECT_NEAR(hit->normal.y(), -0.6, 1e-12);
}

TEST(ShapeQueries, NoRaySlipsThroughAVertex) {
  Random random = Random::stream(1, "vertices");
  for (int trial = 0; trial < 300; ++trial) {
    const Shape shape = Shape::rock(1, 7, 0.1, random);
    const Pose pose{random_place(random, 100), random.angle()};
    for (const Vec2& vertex : shape.vertices()) {
      const auto hit =
          cast_ray(shape, pose, pose.position + 2 * rotated(vertex, pose.angle), pose.position);
      ASSERT_NEAR(hit.value().fraction, 0.5, 1e-12);
    }
  }
}

TEST(Sweep, GivesFractionPointAndNormalForEachPairOfKinds) {
  const Shape box = Shape::box(2, 2);
  const Shape disc = Shape::circle(1);
  const auto cast = [](const Shape& moving, const Shape& target, const Pose& pose) {
    return cast_probe(shape_probe(moving, {}, {10, 0}), placed(target, pose));
  };
  expect_hit(cast(box, box, {{7, 1}, 0}), 0.5, {6, 0.5}, {-1, 0});
  expect_hit(cast(box, box, {{6 + std::sqrt(2.0), 0.5}, std::numbers::pi / 4}), 0.5, {6, 0.5},
             {-1, 0});
  expect_hit(cast(box, disc, {{6.8, 1.6}, 0}), 0.5, {6, 1}, {-0.8, -0.6});
  expect_hit(cast(disc, box, {{6.8, 1.6}, 0}), 0.5, {5.8, 0.6}, {-0.8, -0.6});
  expect_hit(cast(disc, disc, {{6.6, 1.2}, 0}), 0.5, {5.8, 0.6}, {-0.8, -0.6});
  for (const Shape& moving : {box, disc}) {
    EXPECT_FALSE(cast(moving, box, {{5, 2}, 0})) << "grazing is no hit";
    EXPECT_FALSE(cast(moving, disc, {{5, 2}, 0})) << "grazing is no hit";
  }
}

TEST(Sweep, StopsExactlyWhereOverlapBegins) {
  Random random = Random::stream(1, "sweeps");
  int hits = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const Shape moving = random_unit_shape(random);
    const Shape target = random_unit_shape(random);
    const Pose pose{random_place(random, 1), random.angle()};
    const Pose from{random_place(random, 4), random.angle()};
    const Vec2 to = random_place(random, 4);
    const auto overlaps_at = [&](double fraction) {
      return overlaps(target, pose, moving,
                      {from.position + fraction * (to - from.position), from.angle});
    };
    const auto hit = cast_probe(shape_probe(moving, from, to), placed(target, pose));
    if (overlaps_at(0)) {
      ASSERT_EQ(hit.value().fraction, 0);
      continue;
    }
    for (int sample = 1; sample <= 16; ++sample) {
      ASSERT_FALSE(overlaps_at((hit ? hit->fraction : 1) * sample / 16)) << trial;
    }
    if (hit) {
      ++hits;
      const Pose contact{exported(hit->point), 0};
      ASSERT_TRUE(overlaps_at(hit->fraction + 1e-8)) << trial;
      ASSERT_LT(dot(hit->normal, plain(to - from.position)), 0);
      ASSERT_TRUE(overlaps(Shape::circle(1e-9), contact, target, pose)) << trial;
      ASSERT_TRUE(overlaps(Shape::circle(1e-9), contact, moving,
                           {from.position + hit->fraction * (to - from.position), from.angle}));
    }
  }
  EXPECT_GT(hits, 500);
}

TEST(TileField, ATipOnASeamGetsTheFloorsNormal) {
  const TileMap floor{.columns = 4, .rows = 1, .cells = std::vector<bool>(4, true)};
  const TileField field(TileGrid(floor, {}));
  const Shape spike = Shape::polygon({{-1, -1}, {1, -1}, {0, 2}});
  for (const double slant : {-1.0, 0.0, 1.0}) {
    expect_hit(field.sweep(ray_probe({2 - slant, -1}, {2 + slant, 1})), 0.5, {2, 0}, {0, -1});
    expect_hit(field.sweep(shape_probe(spike, {{2 - slant, -3}, 0}, {2 + slant, -1})), 0.5, {2, 0},
               {0, -1});
  }
}

TEST(TileField, AgreesWithABoxForEachTile) {
  Random random = Random::stream(1, "tiles");
  TileMap map{0.7, 1.3, -6, -4, 12, 8};
  std::vector<Pose> centres;
  for (int row = -4; row < 4; ++row) {
    for (int column = -6; column < 6; ++column) {
      map.cells.push_back(random.unit() < 0.15);
      if (map.cells.back()) {
        centres.push_back({{(column + 0.5) * 0.7, (row + 0.5) * 1.3}, 0});
      }
    }
  }
  const TileField field(TileGrid(map, {}));
  const Shape tile = Shape::box(0.7, 1.3);
  for (int trial = 0; trial < 3000; ++trial) {
    const Shape shape = random_unit_shape(random);
    const Pose from{random_place(random, 8), random.angle()};
    const Vec2 to = random_place(random, 12);
    const Probe probe =
        trial % 3 == 0 ? ray_probe(from.position, to) : shape_probe(shape, from, to);
    std::optional<ProbeHit> expected;
    for (const Pose& centre : centres) {
      keep_earlier(expected, cast_probe(probe, placed(tile, centre)));
    }
    const auto hit = field.overlaps(probe) ? hit_at_start(probe) : field.sweep(probe);
    ASSERT_NEAR(hit ? hit->fraction : 2, expected ? expected->fraction : 2, 1e-12) << trial;
  }
}

}  // namespace
}  // namespace invar2d::detail
