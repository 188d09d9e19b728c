#include <gtest/gtest.h>

#include <invar2d/random.hpp>
#include <vector>

#include "collide/manifold.hpp"
#include "geometry/casts.hpp"
#include "geometry/shape_access.hpp"
#include "math/trigonometry.hpp"

// The shared routines, on cores with radii that no public shape has: capsules, rounded polygons
// and bare segments.

namespace invar2d::detail {
namespace collider_test {

using Corners = std::vector<Convex::Corner>;

Corners segment(V2 a, V2 b) {
  const auto core = segment_core(a, b);
  return {core.begin(), core.end()};
}

Corners corners_of(const Shape& shape) {
  return ShapeAccess::polygon(shape)->cores.front().corners;
}

Corners random_core(Random& random) {
  const std::int64_t kind = random.integer(0, 3);
  if (kind < 2) {
    return kind == 0 ? Corners(1) : segment({-0.7, 0}, {0.7, 0});
  }
  return corners_of(Shape::rock(0.8, kind == 2 ? 3 : 20, 0, random));
}

/// The least distance from a corner of one core to a face of the other.
double distance_by_brute_force(const Collider& a, const Collider& b) {
  double least = endless;
  for (const auto& [own, other] : {std::pair{a, b}, std::pair{b, a}}) {
    for (const Convex::Corner& corner : own.core) {
      const V2 point = to_local(other.frame, to_world(own.frame, corner.point));
      for (std::uint32_t face = 0; face < other.core.size(); ++face) {
        least = std::min(least,
                         distance_to_edge(other.core[face].point - point,
                                          other.core[next_corner(other.core, face)].point - point));
      }
    }
  }
  return least;
}

double height_along(const Collider& collider, V2 direction) {
  return dot(direction, collider.frame.origin) + collider.radius +
         project(collider.core, unrotate(collider.frame.rotation, direction)).high;
}

TEST(Colliders, SeparationAndManifoldAgreeWithBruteForce) {
  Random random = Random::stream(1, "colliders");
  ManifoldFinder finder;
  int apart = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const Corners core_a = random_core(random);
    const Corners core_b = random_core(random);
    const auto collider = [&](const Corners& core, double range) {
      return Collider{
          core,
          random.between(0.05, 0.5),
          {rotate(rotation_of(random.angle()), {range, 0}), rotation_of(random.angle())}};
    };
    const Collider a = collider(core_a, 0);
    const Collider b = collider(core_b, random.between(0.1, 3));
    const Separation way = separation(a, b);
    ASSERT_NEAR(-height_along(b, -way.normal) - height_along(a, way.normal), way.gap, 1e-12)
        << trial;
    for (int turn = 0; turn < 32; ++turn) {
      const V2 axis = rotate(rotation_of(0.2 * turn), {1, 0});
      ASSERT_LE(-height_along(b, -axis) - height_along(a, axis), way.gap + 1e-12) << trial;
    }
    if (way.gap + a.radius + b.radius <= 0) {
      continue;
    }
    ++apart;
    ASSERT_NEAR(way.gap + a.radius + b.radius, distance_by_brute_force(a, b), 1e-12) << trial;
    const Manifold manifold = finder.collide(a, b, {}, 5, 1e-9);
    ASSERT_GT(manifold.count, 0) << trial;
    ASSERT_NEAR(std::max(manifold.depths[0], manifold.depths[manifold.count - 1]), -way.gap, 1e-9)
        << trial;
    ASSERT_NEAR(dot(manifold.normal, way.normal), 1, 1e-9) << trial;
  }
  EXPECT_GT(apart, 2500);
}

TEST(Colliders, ACapsuleLiesOnARoundedBoxWithBothEnds) {
  const Corners rod = segment({-1, 0}, {1, 0});
  const Corners slab = corners_of(Shape::box(10, 2));
  const Collider capsule{rod, 0.5, {{0, 1.625}, {}}};
  ManifoldFinder finder;
  const Manifold on_box = finder.collide(capsule, {slab, 0.25, {}}, {}, 0, 1e-3);
  const Manifold on_wall = collide_half_plane(capsule, {0, -1}, -1.25, 0, 1e-3);
  for (const Manifold& manifold : {on_box, on_wall}) {
    ASSERT_EQ(manifold.count, 2);
    EXPECT_EQ(manifold.normal, (V2{0, -1}));
    EXPECT_EQ(manifold.depths, (std::array{0.125, 0.125}));
    EXPECT_EQ(std::abs(manifold.points[0].x - manifold.points[1].x), 2);
  }
  EXPECT_EQ(on_box.points[0].y, 1.1875);
  EXPECT_EQ(on_wall.points[0].y, 1.125);

  const Manifold on_end =
      finder.collide({rod, 0.5, {{3, 2.625}, {0, 1}}}, {slab, 0.25, {}}, {}, 0, 1e-3);
  ASSERT_EQ(on_end.count, 1);
  EXPECT_EQ(on_end.points[0], (V2{3, 1.1875}));
}

TEST(Colliders, CapsulesOnOneLineMeetEndToEnd) {
  const Corners rod = segment({-1, 0}, {1, 0});
  ManifoldFinder finder;
  for (int turn = 0; turn < 50; ++turn) {
    const Rotation rotation = rotation_of(0.37 * turn);
    const V2 along{rotation.c, rotation.s};
    const Collider a{rod, 0.5, {{}, rotation}};
    const Collider b{rod, 0.25, {2.7 * along, rotation}};
    EXPECT_NEAR(separation(a, b).gap, -0.05, 1e-14);
    EXPECT_NEAR(separation(a, {point_core, 1, b.frame}).gap, 0.2, 1e-14);
    const Manifold manifold = finder.collide(a, b, {}, 0, 1e-3);
    ASSERT_EQ(manifold.count, 1);
    EXPECT_NEAR(length(manifold.points[0] - 1.475 * along), 0, 1e-14);
    EXPECT_NEAR(dot(manifold.normal, along), 1, 1e-14);
  }
}

TEST(Colliders, ACastStopsWhereTheGapCloses) {
  Random random = Random::stream(1, "casts");
  int hits = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const Corners core = random_core(random);
    const double radius = trial % 3 == 0 ? 0 : random.between(0.05, 0.5);
    const Rotation turn = rotation_of(random.angle());
    const V2 motion = rotate(turn, {6, 0});
    const V2 a = rotate(turn, {random.between(2, 4), random.between(0, 2)});
    const V2 b = a + rotate(turn, {random.between(-0.5, 0.5), -random.between(0.1, 3)});
    const Corners edge = segment(a, b);
    const auto gap_at = [&](double fraction) {
      return separation({core, radius, {fraction * motion, {}}}, {edge, 0, {}});
    };
    ASSERT_EQ(cores_are_within(core, edge, 2.5), gap_at(0).gap + radius < 2.5) << trial;
    const auto hit = cast_to_edge(core, radius, motion, a, b, 1e-13);
    for (int sample = 0; sample < 32; ++sample) {
      ASSERT_GT(gap_at((hit ? hit->fraction : 1) * sample / 32).gap, 0) << trial;
    }
    if (hit) {
      ++hits;
      ASSERT_NEAR(gap_at(hit->fraction).gap, 0, 1e-12) << trial;
      ASSERT_NEAR(dot(gap_at(hit->fraction - 1e-9).normal, hit->normal), -1, 1e-6) << trial;
      ASSERT_NEAR(distance_to_edge(a - hit->point, b - hit->point), 0, 1e-12) << trial;
    }
  }
  EXPECT_GT(hits, 1000);
}

}  // namespace collider_test
}  // namespace invar2d::detail
