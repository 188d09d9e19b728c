#include "collide/convex_pairs.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <bit>
#include <invar2d/random.hpp>
#include <vector>

#include "geometry/shape_access.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail {
namespace convex_pairs_test {

const Convex& convex_of(const Shape& shape) { return ShapeAccess::polygon(shape)->cores.front(); }

std::vector<Contact> collide_all(const std::vector<ConvexPair>& pairs, bool simd) {
  std::vector<Contact> contacts(pairs.size());
  ConvexPairs job{};
  for (std::size_t first = 0; first < pairs.size(); first += job.size) {
    job.size = std::min(ConvexPairs::capacity, pairs.size() - first);
    std::copy_n(&pairs[first], job.size, job.pairs.begin());
    collide_convex_pairs(job, simd);
    for (std::size_t k = 0; k < job.size; ++k) {
      job.copy_to(k, contacts[first + k]);
    }
  }
  return contacts;
}

/// The normal, and each point's lever, reach and depth.
std::vector<std::uint64_t> bits_of(V2 normal, const std::array<ContactPoint, 2>& points) {
  std::vector<std::uint64_t> bits{std::bit_cast<std::uint64_t>(normal.x),
                                  std::bit_cast<std::uint64_t>(normal.y)};
  for (const ContactPoint& point : points) {
    for (const double value : {point.lever_a, point.reach_a, point.depth}) {
      bits.push_back(std::bit_cast<std::uint64_t>(value));
    }
  }
  return bits;
}

std::vector<std::uint64_t> bits_of(const Manifold& manifold) {
  const auto point = [&](int k) {
    return ContactPoint{.lever_a = cross(manifold.points[k], manifold.normal),
                        .reach_a = dot(manifold.points[k], manifold.normal),
                        .depth = manifold.depths[k]};
  };
  const int last = manifold.count - 1;
  const bool rising = cross(manifold.points[last] - manifold.points[0], manifold.normal) >= 0;
  return bits_of(manifold.normal, {point(rising ? 0 : last), point(rising ? last : 0)});
}

TEST(ConvexPairs, ABoxOnAnotherTouchesAtTheEndsOfWhatTheyShare) {
  const Shape box = Shape::box(2, 2);
  const auto& corners = convex_of(box).corners;
  const std::vector<Contact> contacts =
      collide_all({{{}, {}, {0.5, 1.75}, 0, 0.01, corners, corners},
                   {{}, {}, {0.5, 2.25}, 0, 0.01, corners, corners}},
                  true);
  ASSERT_EQ(contacts[0].count, 2);
  EXPECT_EQ(contacts[0].normal, (V2{0, 1}));
  const auto& [left, right] = contacts[0].points;
  EXPECT_EQ(left.lever_a, -0.5);
  EXPECT_EQ(left.lever_b, -1);
  EXPECT_EQ(right.lever_a, 1);
  EXPECT_EQ(right.lever_b, 0.5);
  EXPECT_EQ(right.reach_a, 0.875);
  EXPECT_EQ(right.reach_b, -0.875);
  EXPECT_EQ(right.depth, 0.25);
  EXPECT_EQ(contacts[1].count, 0);
}

TEST(ConvexPairs, HaveTheBitsOfTheManifoldFinderOnEveryTarget) {
  Random random{1};
  std::vector<Shape> shapes{Shape::box(1, 1), Shape::box(2, 0.5)};
  for (std::size_t corners = 3; corners <= few_corners; ++corners) {
    shapes.push_back(Shape::rock(1, static_cast<int>(corners), 0, random));
  }
  constexpr double probe = 0.001;
  constexpr double margin = 0.015;
  ManifoldFinder finder;
  std::vector<ConvexPair> pairs;
  std::vector<Manifold> expected;
  std::array<int, 3> counts{};
  for (std::size_t k = 0; k < 6001; ++k) {
    // Every third pair is of upright boxes on a grid, whose faces and corners tie.
    const bool upright = k % 3 == 0;
    const auto piece = [&](V2 origin) {
      const auto last = static_cast<std::int64_t>(upright ? 1 : shapes.size() - 1);
      return Collider{convex_of(shapes[random.integer(0, last)]).corners,
                      0,
                      {origin, rotation_of(upright ? 0 : random.between(-3, 3))}};
    };
    const auto place = [&] {
      return upright ? 0.25 * static_cast<double>(random.integer(-6, 6)) : random.between(-2, 2);
    };
    const Collider a = piece({});
    const Collider b = piece({place(), place()});
    pairs.push_back(
        {a.frame.rotation, b.frame.rotation, b.frame.origin, margin, probe, a.core, b.core});
    expected.push_back(finder.collide(a, b, {}, margin, probe));
    ++counts[expected.back().count];
  }
  EXPECT_GT(*std::min_element(counts.begin(), counts.end()), 300);

  const auto check = [&](bool simd) {
    const std::vector<Contact> contacts = collide_all(pairs, simd);
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      ASSERT_EQ(contacts[k].count, expected[k].count) << k;
      if (expected[k].count > 0) {
        ASSERT_EQ(bits_of(contacts[k].normal, contacts[k].points), bits_of(expected[k])) << k;
      }
    }
  };
  check(false);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check(true);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace convex_pairs_test
}  // namespace invar2d::detail
