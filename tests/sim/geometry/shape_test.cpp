#include <gmock/gmock.h>

#include <invar2d/error.hpp>
#include <numbers>

#include "geometry/outline.hpp"
#include "geometry/shape_access.hpp"
#include "support/polygons.hpp"

namespace invar2d::detail {
namespace {

const Polygon& inside_of(const Shape& shape) { return *ShapeAccess::polygon(shape); }

void expect_refusal(const std::vector<Vec2>& points, const char* cause) {
  EXPECT_THAT([&] { return Shape::polygon(points); },
              testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
}

TEST(Shape, DiscAndBoxHaveTheirTextbookMoments) {
  EXPECT_DOUBLE_EQ(Shape::circle(2).area(), 4 * std::numbers::pi);
  EXPECT_DOUBLE_EQ(Shape::circle(2).second_moment(), 8 * std::numbers::pi);
  EXPECT_EQ(Shape::box(3, 2).area(), 6);
  EXPECT_EQ(Shape::box(3, 2).second_moment(), 6.5);
  EXPECT_EQ(Shape::box(3, 2).scaled(2).second_moment(), 6.5 * 16);
}

TEST(Shape, AConcavePolygonIsABoxLessItsNotch) {
  const Shape cup = test::cup();
  EXPECT_DOUBLE_EQ(cup.area(), 18);
  EXPECT_EQ(cup.centroid(), Vec2(3, 11.0 / 6));
  EXPECT_DOUBLE_EQ(cup.second_moment(), (104 + 24.0 / 36) - (6.5 + 6 * 4.0 / 9));
}

TEST(Shape, MassPropertiesStayExactFarFromTheOrigin) {
  const Shape far = Shape::polygon({{1e12, -4e12}, {1e12 + 0.5, -4e12}, {1e12, -4e12 + 0.25}});
  EXPECT_EQ(far.vertices(), Shape::polygon({{0, 0}, {0.5, 0}, {0, 0.25}}).vertices());
  EXPECT_DOUBLE_EQ(far.area(), 1.0 / 16);
  EXPECT_DOUBLE_EQ(far.second_moment(), (0.25 + 0.0625) / 16 / 18);
}

TEST(Shape, WindingRepeatsAndCollinearPointsChangeNothing) {
  const Shape untidy = Shape::polygon({{0, 0}, {0, 2}, {0, 2}, {1, 2}, {3, 2}, {3, 0}, {0, 0}});
  EXPECT_EQ(untidy.area(), 6);
  EXPECT_EQ(untidy.second_moment(), 6.5);
  ASSERT_EQ(inside_of(untidy).cores.size(), 1);
  EXPECT_EQ(inside_of(untidy).cores[0].corners.size(), 4);
}

TEST(Shape, PointsCollinearBeforeRoundingGiveNoCorner) {
  const Shape wedge = Shape::polygon({{0, 0}, {1, 0}, {0.3, 0.9}, {0.2, 0.6}, {0.1, 0.3}});
  ASSERT_EQ(inside_of(wedge).cores.size(), 1);
  EXPECT_EQ(inside_of(wedge).cores[0].corners.size(), 3);
}

TEST(Shape, ABadPolygonIsRefusedWithItsCause) {
  expect_refusal({{0, 0}, {2, 2}, {2, 0}, {0, 2}}, "crosses itself at (1, 1)");
  expect_refusal({{0, 0}, {4, 0}, {4, 3}, {2, 0}, {0, 3}}, "touches itself at (2, 0)");
  expect_refusal({{0, 0}, {1, 1}, {2, 0}, {2, 2}, {1, 1}, {0, 2}}, "touches itself at (1, 1)");
  expect_refusal({{0, 0}, {4, 0}, {3, 0}, {0, 3}}, "touches itself");
  expect_refusal({}, "no area");
  expect_refusal({{0, 0}, {1, 1}, {1, 1}}, "no area");
  expect_refusal({{0, 0}, {0.1, 0.3}, {0.3, 0.9}}, "no area");
  expect_refusal({{0, 0}, {1, 0}, {0, std::nan("")}}, "vertex 2 is not finite");
  expect_refusal({{0, 0}, {1e200, 0}, {0, 1e200}}, "1e60");
  expect_refusal(test::spiral_points(10'002), "too many vertices");
}

TEST(Shape, BadSizesAreRefused) {
  Random random;
  EXPECT_THROW((void)Shape::circle(0), Error);
  EXPECT_THROW((void)Shape::box(1, -1), Error);
  EXPECT_THROW((void)Shape::box(1, 1).scaled(std::nan("")), Error);
  EXPECT_THROW((void)Shape::rock(1, 2, 0, random), Error);
  EXPECT_THROW((void)Shape::rock(1, 8, 1, random), Error);
}

TEST(Shape, ARocksVerticesAreEvenlySpacedWithinItsRoughness) {
  Random random = Random::stream(3, "rock");
  const Shape rock = Shape::rock(10, 12, 0.3, random);
  for (int k = 0; k < 12; ++k) {
    const Vec2 spoke = rotated(rock.vertices().at(k) + rock.centroid(), -k * std::numbers::pi / 6);
    EXPECT_NEAR(spoke.x(), 10, 3);
    EXPECT_NEAR(spoke.y(), 0, 1e-13);
  }
}

TEST(Orientation, IsExactWhereThePlainFormulaIsNoise) {
  for (int i = 0; i < 32; ++i) {
    for (int j = 0; j < 32; ++j) {
      const V2 near_the_diagonal{0.5 + i * 0x1p-53, 0.5 + j * 0x1p-53};
      ASSERT_EQ(orientation(near_the_diagonal, {12, 12}, {24, 24}), (j > i) - (j < i));
    }
  }
}

/// The definition, pair by pair, for whole coordinates.
bool is_simple_by_definition(const std::vector<V2>& ring) {
  const std::size_t count = ring.size();
  for (std::size_t i = 0; i < count; ++i) {
    const V2 a = ring[i];
    const V2 b = ring[(i + 1) % count];
    for (std::size_t j = 0; j < count; ++j) {
      const V2 c = ring[j];
      const V2 d = ring[(j + 1) % count];
      const bool touches =
          j != i && j != (i + 1) % count && cross(b - a, c - a) == 0 && dot(a - c, b - c) <= 0;
      if (touches || (cross(b - a, c - a) * cross(b - a, d - a) < 0 &&
                      cross(d - c, a - c) * cross(d - c, b - c) < 0)) {
        return false;
      }
    }
  }
  return true;
}

void expect_convex_parts_that_tile(const Polygon& polygon) {
  double area = 0;
  for (const Convex& part : polygon.cores) {
    std::vector<V2> ring;
    const std::size_t count = part.corners.size();
    for (std::size_t k = 0; k < count; ++k) {
      const Convex::Corner corner = part.corners[k];
      const V2 next = part.corners[(k + 1) % count].point;
      ASSERT_EQ(orientation(corner.point, next, part.corners[(k + 2) % count].point), 1);
      ASSERT_NEAR(cross(corner.normal, next - corner.point) / length(next - corner.point), 1,
                  1e-15);
      ASSERT_LE(length(corner.point - part.centre), part.radius);
      ring.push_back(corner.point);
    }
    area += moments_of(ring).area;
  }
  ASSERT_NEAR(area, polygon.area, 1e-11 * polygon.radius * polygon.radius);
  ASSERT_GT(polygon.half_thickness, 0);
  ASSERT_EQ(polygon.hull.corners.empty(), polygon.cores.size() == 1);
}

TEST(Outline, TheSweepAgreesWithTheDefinitionOnASmallGrid) {
  Random random = Random::stream(1, "grid");
  int simple = 0;
  for (int trial = 0; trial < 30'000; ++trial) {
    std::vector<V2> ring(static_cast<std::size_t>(random.integer(3, 9)));
    for (V2& point : ring) {
      point = {std::floor(random.between(0, 5)), std::floor(random.between(0, 5))};
    }
    drop_repeats(ring);
    if (ring.size() >= 3) {
      ASSERT_EQ(!find_flaw(ring), is_simple_by_definition(ring)) << trial;
      if (const auto polygon = try_polygon_around_centroid(ring); polygon && !find_flaw(ring)) {
        expect_convex_parts_that_tile(*polygon);
        ++simple;
      }
    }
  }
  EXPECT_GT(simple, 2000);
}

TEST(Parts, AreStrictlyConvexAndTileAnyPolygon) {
  Random random = Random::stream(1, "parts");
  for (int trial = 0; trial < 1000; ++trial) {
    ASSERT_NO_FATAL_FAILURE(expect_convex_parts_that_tile(inside_of(test::random_polygon(random))))
        << trial;
  }
}

TEST(Parts, TileTheLargestPolygons) {
  Random random = Random::stream(1, "large");
  for (const Shape& shape : {Shape::rock(1, 10'000, 0.9, random), Shape::rock(1, 10'000, 0, random),
                             Shape::polygon(test::spiral_points(10'000)),
                             Shape::polygon(test::skyline_points(2500, random))}) {
    expect_convex_parts_that_tile(inside_of(shape));
  }
}

TEST(Parts, ACupHasThreeAndASquareHull) {
  const Shape cup = test::cup();
  EXPECT_EQ(inside_of(cup).cores.size(), 3);
  EXPECT_EQ(hull_of(inside_of(cup)).corners.size(), 4);
}

TEST(Polygon, ItsOutlineAloneRebuildsIt) {
  Random random = Random::stream(1, "rebuild");
  const Shape rock = Shape::rock(3, 15, 0.6, random);
  const auto copy = polygon_from_centred(inside_of(rock).outline, inside_of(rock).centroid);
  EXPECT_EQ(copy->second_moment, rock.second_moment());
  EXPECT_EQ(copy->half_thickness, inside_of(rock).half_thickness);
  EXPECT_THROW(polygon_from_centred({{0, 0}, {0, 1}, {1, 0}}, {}), Error);
}

TEST(HalfThickness, IsHalfTheNarrowestLimb) {
  EXPECT_EQ(inside_of(Shape::box(8, 1)).half_thickness, 0.5);
  EXPECT_DOUBLE_EQ(inside_of(test::cup()).half_thickness, 0.5);
  const Shape pan = Shape::polygon({{0, 0}, {12, 0}, {12, 0.25}, {8, 0.25}, {8, 8}, {0, 8}});
  EXPECT_DOUBLE_EQ(inside_of(pan).half_thickness, 0.125);
}

TEST(HalfThickness, IsNotFooledByABarb) {
  const Shape barbed =
      Shape::polygon({{0, 0}, {4.001, 0}, {4.001, 1e-6}, {4, 1e-6}, {4, 4}, {0, 4}});
  EXPECT_NEAR(inside_of(barbed).half_thickness, 1.0 / 16, 1e-4);
}

TEST(HalfThickness, IsNotFooledByTheTipsOfARock) {
  Random random = Random::stream(1, "tips");
  for (int trial = 0; trial < 500; ++trial) {
    EXPECT_GT(inside_of(Shape::rock(1, 7 + trial % 6, 0.3, random)).half_thickness, 0.3);
  }
}

}  // namespace
}  // namespace invar2d::detail
