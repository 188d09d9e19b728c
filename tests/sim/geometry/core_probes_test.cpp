#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <invar2d/queries.hpp>

#include "support/extent.hpp"
#include "support/tile_maps.hpp"

namespace invar2d {
namespace {

/// A line through points, or the area within, grown by a radius. The brute-force answers come from
/// the distances between all edges of these.
struct Swollen {
  std::vector<Vec2> points;
  double radius = 0;
  bool closed = false;
  bool filled = false;
};
using SwollenSet = std::vector<Swollen>;

Vec2 turned_by(const Vec2& point, double angle) {
  return {std::cos(angle) * point.x() - std::sin(angle) * point.y(),
          std::sin(angle) * point.x() + std::cos(angle) * point.y()};
}

SwollenSet swollen_of(const Shape& shape, const Pose& pose) {
  SwollenSet set;
  for (const Part& part : shape.parts()) {
    const Pose own{pose.position + turned_by(part.position.value(), pose.angle),
                   pose.angle + part.angle};
    if (!part.sensor) {
      set.push_back(swollen_of(part.shape, own).front());
    }
  }
  if (shape.is_circle()) {
    set.push_back({{pose.position}, shape.radius()});
  } else if (shape.kind() != ShapeKind::compound) {
    const bool filled = shape.kind() == ShapeKind::polygon;
    set.push_back({shape.vertices(), shape.rounding(), filled || shape.is_loop(), filled});
    for (Vec2& point : set.back().points) {
      point = pose.position + turned_by(point, pose.angle);
    }
  }
  return set;
}

template <class Visit>
void for_each_swollen_edge(const Swollen& swollen, const Visit& visit) {
  const std::size_t count = swollen.points.size();
  for (std::size_t k = 0; k < (swollen.closed || count == 1 ? count : count - 1); ++k) {
    visit(swollen.points[k], swollen.points[(k + 1) % count]);
  }
}

double side_of_line(const Vec2& a, const Vec2& b, const Vec2& point) {
  return (b - a).x() * (point - a).y() - (b - a).y() * (point - a).x();
}

double distance_from_line(const Vec2& a, const Vec2& b, const Vec2& point) {
  const double share = a == b ? 0 : (point - a).dot(b - a) / (b - a).squaredNorm();
  return (a + std::clamp(share, 0.0, 1.0) * (b - a) - point).norm();
}

bool swollen_encloses(const Swollen& swollen, const Vec2& point) {
  bool inside = false;
  for_each_swollen_edge(swollen, [&](const Vec2& a, const Vec2& b) {
    if ((a.y() > point.y()) != (b.y() > point.y()) &&
        (side_of_line(a, b, point) > 0) == (b.y() > a.y())) {
      inside = !inside;
    }
  });
  return inside && swollen.filled;
}

/// Negative for any overlap.
double brute_gap(const SwollenSet& first, const SwollenSet& second) {
  double gap = 1e300;
  for (const Swollen& p : first) {
    for (const Swollen& q : second) {
      bool cross = swollen_encloses(p, q.points[0]) || swollen_encloses(q, p.points[0]);
      for_each_swollen_edge(p, [&](const Vec2& a, const Vec2& b) {
        for_each_swollen_edge(q, [&](const Vec2& c, const Vec2& d) {
          cross = cross || (side_of_line(a, b, c) * side_of_line(a, b, d) < 0 &&
                            side_of_line(c, d, a) * side_of_line(c, d, b) < 0);
          gap = std::min(gap, std::min({distance_from_line(a, b, c), distance_from_line(a, b, d),
                                        distance_from_line(c, d, a), distance_from_line(c, d, b)}) -
                                  p.radius - q.radius);
        });
      });
      if (cross) {
        return -1;
      }
    }
  }
  return gap;
}

SwollenSet swollen_moved(SwollenSet set, const Vec2& way) {
  for (Swollen& swollen : set) {
    for (Vec2& point : swollen.points) {
      point += way;
    }
  }
  return set;
}

/// By steps as long as the gap, which cannot pass the first touch. Over 1 for a miss.
double brute_fraction(const SwollenSet& probe, const Vec2& way, const SwollenSet& target) {
  double fraction = 0;
  while (fraction <= 1) {
    const double gap = brute_gap(swollen_moved(probe, fraction * way), target);
    if (gap < 1e-11) {
      break;
    }
    fraction += gap / way.norm();
  }
  return fraction;
}

Vec2 drawn_point(Random& random, double range) {
  const double x = random.between(-range, range);
  return {x, random.between(-range, range)};
}

Pose drawn_pose(Random& random, double range) {
  const Vec2 position = drawn_point(random, range);
  return {position, random.between(-4, 4)};
}

constexpr int kinds_of_shape = 8;

Shape drawn_shape(Random& random, std::int64_t kind) {
  const double size = random.between(0.2, 1);
  const double other = random.between(0.1, 0.6);
  std::vector<Vec2> points(static_cast<std::size_t>(random.integer(3, 12)));
  std::generate(points.begin(), points.end(), [&] { return drawn_point(random, 1); });
  std::vector<Part> parts;
  switch (kind) {
    case 0:
      return Shape::circle(size);
    case 1:
      return Shape::rock(size, 7, 0.6, random);
    case 2:
      return Shape::capsule(2 * size, other);
    case 3:
      return Shape::box(size, other).rounded(0.5 * other);
    case 4:
      return Shape::segment(points[0], points[1]);
    case 5:
    case 6:
      return Shape::chain(points, kind == 6);
    default:
      for (std::size_t k = 0; k < 3; ++k) {
        const Shape shape = drawn_shape(random, random.integer(0, 5)).scaled(0.6);
        parts.push_back({shape, points[k], random.between(-4, 4), {}, "", k == 2});
      }
      return Shape::compound(parts);
  }
}

/// Returns whether it hit after its start.
bool expect_brute_force_cast(const World& world, const SwollenSet& target,
                             const std::optional<Shape>& shape, const Pose& from, const Vec2& to) {
  const SwollenSet point{{{from.position}}};
  const SwollenSet probe = shape ? swollen_of(*shape, from) : point;
  const Vec2 way = to - from.position;
  const auto hit = shape ? cast_shape(world, *shape, from, to) : cast_ray(world, from.position, to);
  const auto held =
      shape ? overlap_shape(world, *shape, from) : overlap_point(world, from.position);
  EXPECT_EQ(!held.empty(), brute_gap(probe, target) < 0);
  const double fraction = brute_fraction(probe, way, target);
  EXPECT_EQ(hit.has_value(), fraction <= 1);
  if (!hit || fraction > 1) {
    return false;
  }
  EXPECT_NEAR(hit->fraction, fraction, 1e-8);
  if (fraction == 0) {
    return false;
  }
  // The point is on both, and a small move along the normal parts them by as much.
  const SwollenSet there = swollen_moved(probe, hit->fraction * way);
  const SwollenSet outside{{{hit->point + 1e-7 * hit->normal}}};
  const SwollenSet inside{{{hit->point - 1e-7 * hit->normal}}};
  EXPECT_NEAR(brute_gap(outside, target), 0, 1.01e-7);
  EXPECT_NEAR(brute_gap(inside, there), 0, 1.01e-7);
  EXPECT_NEAR(brute_gap(swollen_moved(there, 1e-7 * hit->normal), target), 1e-7, 1e-10);
  EXPECT_LT(hit->normal.dot(way), 0);
  return true;
}

std::optional<Shape> drawn_probe(Random& random, int kind) {
  return kind == kinds_of_shape ? std::nullopt : std::optional{drawn_shape(random, kind)};
}

TEST(CoreProbes, EachShapeAndARayMeetEachShapeWhereBruteForceDoes) {
  Random random = Random::stream(1, "core probes");
  for (int own = 0; own <= kinds_of_shape; ++own) {
    for (int other = 0; other < kinds_of_shape; ++other) {
      int hits = 0;
      for (int round = 0; round < test::extent(60, 20) && !HasFailure(); ++round) {
        SCOPED_TRACE(testing::Message() << own << " against " << other << ", round " << round);
        const Shape shape = drawn_shape(random, other);
        const Pose pose = drawn_pose(random, 0.3);
        World world;
        world.spawn({.type = BodyType::fixed,
                     .shape = shape,
                     .position = pose.position,
                     .angle = pose.angle});
        const std::optional<Shape> probe = drawn_probe(random, own);
        const Pose from = drawn_pose(random, 3);
        const Vec2 to = drawn_point(random, 1) - 0.5 * from.position;
        hits += expect_brute_force_cast(world, swollen_of(shape, pose), probe, from, to) ? 1 : 0;
      }
      ASSERT_GT(hits, 0) << own << " against " << other;
    }
  }
}

TEST(CoreProbes, EachShapeAndARayMeetShapedTilesWhereBruteForceDoes) {
  Random random = Random::stream(2, "shaped tiles");
  const std::vector<std::vector<Vec2>> outlines{{{0, 0}, {2, 0}, {2, 2}, {0, 2}},
                                                {{0, 2}, {2, 2}, {2, 0}},
                                                {{0, 0}, {1, 1.5}, {2, 0}, {2, 2}, {0, 2}},
                                                {{0, 0}, {2, 0}, {2, 0.5}, {0, 0.5}}};
  int hits = 0;
  for (int round = 0; round < test::extent(900, 200) && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    auto map = std::make_shared<TileMap>(TileMap{2, 2, -2, -2, 4, 4});
    map->kinds = {{Shape::polygon(outlines[1])},
                  {Shape::polygon(outlines[2])},
                  {Shape::polygon(outlines[3]), {0, -1}}};
    SwollenSet target;
    for (int row = -2; row < 2; ++row) {
      for (int column = -2; column < 2; ++column) {
        const auto kind = static_cast<std::uint16_t>(random.integer(0, 9));
        map->cells.push_back(kind < 4);
        map->cell_kinds.push_back(kind < 4 ? kind : 0);
        if (kind < 4) {
          target.push_back(
              swollen_moved({{outlines[kind], 0, true, true}}, {2 * column, 2 * row}).front());
        }
      }
    }
    const World world({.tiles = map});
    const std::optional<Shape> probe = drawn_probe(random, round % (kinds_of_shape + 1));
    const Pose from = drawn_pose(random, 6);
    hits += expect_brute_force_cast(world, target, probe, from, drawn_point(random, 5)) ? 1 : 0;
  }
  EXPECT_GT(hits, 50);
}

TEST(CoreProbes, ARayMeetsACapsulesSideAndItsCap) {
  const Shape capsule = Shape::capsule(4, 1);
  const auto side = cast_ray(capsule, {}, {1, 5}, {1, -5});
  ASSERT_TRUE(side);
  EXPECT_EQ(side->point, Vec2(1, 1));
  const auto cap = cast_ray(capsule, {}, {10, 0.6}, {0, 0.6});
  ASSERT_TRUE(cap);
  EXPECT_NEAR((cap->point - Vec2(2.8, 0.6)).norm(), 0, 1e-14);
  EXPECT_NEAR((cap->normal - Vec2(0.8, 0.6)).norm(), 0, 1e-14);
}

TEST(CoreProbes, NoRaySlipsBetweenTheLinksOfAChainFromEitherSide) {
  Random random = Random::stream(3, "links");
  for (int round = 0; round < 500; ++round) {
    const Shape chain = Shape::chain({{-1, 0.1}, drawn_point(random, 0.2), {1, -0.3}});
    const Pose pose = drawn_pose(random, 5);
    const Vec2 joint = pose.position + turned_by(chain.vertices()[1], pose.angle);
    const Vec2 across = turned_by({random.between(-0.5, 0.5), round % 2 == 0 ? 1 : -1}, pose.angle);
    const auto hit = cast_ray(chain, pose, joint + across, joint - across);
    ASSERT_TRUE(hit) << round;
    EXPECT_NEAR(hit->fraction, 0.5, 1e-13);
  }
}

Shape two_bricks() {
  return Shape::compound({{Shape::box(2, 2), Vec2(-1, 0)}, {Shape::box(2, 2), Vec2(1, 0)}});
}

TEST(CoreProbes, ShapesSlideOverTheSeamsOfChainsAndCompounds) {
  const Shape chain = Shape::chain({{-2, 0}, {-0.7, 0}, {0.1, 0}, {2, 0}});
  for (const double angle : {0.0, 0.3, 2.0}) {
    for (const auto& [floor, top] : {std::pair{chain, 0.0}, {two_bricks(), 1.0}}) {
      World world;
      world.spawn({.type = BodyType::fixed, .shape = floor, .angle = angle});
      for (const Shape& shape : {Shape::box(0.4, 0.5), Shape::circle(0.25),
                                 Shape::capsule(0.5, 0.25), Shape::box(0.3, 0.3).rounded(0.1)}) {
        const Pose from{turned_by({-1.5, top + 0.25}, angle), angle};
        EXPECT_FALSE(cast_shape(world, shape, from, turned_by({1.5, top + 0.25}, angle)));
        const auto pressed = cast_shape(world, shape, from, turned_by({1.5, top}, angle));
        ASSERT_TRUE(pressed);
        EXPECT_NEAR(pressed->fraction, 0, 1e-13);
        EXPECT_NEAR((pressed->normal - turned_by({0, 1}, angle)).norm(), 0, 1e-13);
      }
    }
  }
}

TEST(CoreProbes, ARayThatStartsOnAnInnerSeamStartsInside) {
  const auto between_parts = cast_ray(two_bricks(), {}, {0, 0.5}, {0, 5});
  ASSERT_TRUE(between_parts);
  EXPECT_EQ(between_parts->fraction, 0);
  EXPECT_FALSE(cast_ray(two_bricks(), {}, {0, 1}, {0, 5}));

  auto map = std::make_shared<TileMap>(*test::tile_map({"##"}, 2));
  map->kinds = {{Shape::polygon({{0, 2}, {2, 2}, {2, 0}})}};
  map->cell_kinds = {1, 0};
  const World world({.tiles = map});
  const auto between_tiles = cast_ray(world, {2, 1}, {2, -5});
  ASSERT_TRUE(between_tiles);
  EXPECT_EQ(between_tiles->fraction, 0);
  EXPECT_FALSE(cast_ray(world, {2, 0}, {2, -5}));
}

TEST(CoreProbes, ASensorPartIsSeenOnlyByAFilterThatAsksForIt) {
  World world;
  const BodyId body =
      world.spawn({.shape = Shape::compound(
                       {{Shape::box(2, 2)},
                        {.shape = Shape::circle(1), .position = Vec2(5, 0), .sensor = true}})});
  EXPECT_EQ(cast_ray(world, {10, 0}, {0, 0}).value().point, Vec2(1, 0));
  EXPECT_EQ(cast_ray(world, {10, 0}, {0, 0}, {.sensors = true}).value().point, Vec2(6, 0));
  EXPECT_TRUE(overlap_point(world, {5, 0}).empty());
  EXPECT_EQ(overlap_point(world, {5, 0}, {.sensors = true}), std::vector{body});
  EXPECT_EQ(overlap_box(world, {{5.5, -1}, {7, 1}}, {.sensors = true}), std::vector{body});
}

TEST(CoreProbes, ACastSeesAOneWayBodyAsSolidFromEverySide) {
  World world;
  world.spawn({.type = BodyType::fixed, .shape = Shape::box(4, 2), .one_way = {0, -1}});
  for (const Vec2& from : {Vec2(0, 2), Vec2(0, -2), Vec2(4, 0)}) {
    EXPECT_EQ(cast_ray(world, from, {0, 0}).value().fraction, 0.5);
  }
}

TEST(CoreProbes, ABoxWithEndlessSidesFindsRoundShapesAndChains) {
  const double endless = std::numeric_limits<double>::infinity();
  for (const Shape& shape : {Shape::capsule(2, 1), Shape::chain({{-1, -1}, {0, 1}, {1, -1}}),
                             Shape::box(1, 1).rounded(0.5), two_bricks()}) {
    World world;
    world.spawn({.type = BodyType::fixed, .shape = shape, .position = {30, 20}});
    EXPECT_EQ(overlap_box(world, {{-endless, 20.99}, {endless, endless}}).size(), 1U);
    EXPECT_EQ(overlap_box(world, {{-endless, 21.01}, {endless, endless}}).size(), 0U);
  }
}

TEST(CoreProbes, ACapsuleMeetsAChainAcrossTheSeamOfATorus) {
  World world({.boundary = Boundary::wrap, .size = {20, 20}});
  world.spawn(
      {.type = BodyType::fixed, .shape = Shape::segment({0, -2}, {0, 2}), .position = {2, 5}});
  const auto hit = cast_shape(world, Shape::capsule(2, 1), {{15, 5}}, {25, 5});
  ASSERT_TRUE(hit);
  EXPECT_NEAR(hit->fraction, 0.5, 1e-15);
  EXPECT_NEAR((hit->point - Vec2(22, 5)).norm(), 0, 1e-14);
}

}  // namespace
}  // namespace invar2d
