#include "fracture/split_plan.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <invar2d/error.hpp>
#include <invar2d/queries.hpp>

#include "fracture/split_audit.hpp"
#include "math/convert.hpp"
#include "support/polygons.hpp"

namespace invar2d::detail {
namespace {

constexpr double split_limit = 1e-14;

/// At density 1, where its points were given.
Piece piece_of(const Shape& shape, V2 velocity = {1, 2}, double spin = 3) {
  return {shape, shape.area(), shape.second_moment(), plain(shape.centroid()), 0, velocity, spin};
}

SplitPlan planned(const Piece& parent, const SplitRule& rule,
                  const std::optional<Line>& line = {}) {
  Random random = Random::stream(1, "split");
  return plan_split(parent, rule, line, {0, -10}, random);
}

double worst_error(const SplitPlan& plan) {
  const SplitErrors& errors = plan.errors;
  EXPECT_TRUE(
      std::isfinite(errors.mass + errors.momentum + errors.angular_momentum + errors.energy));
  return std::max(
      {errors.mass, errors.momentum, errors.angular_momentum, errors.energy, errors.spin_momentum});
}

void expect_cut_masses(const Shape& shape, const Line& line, const std::vector<double>& expected) {
  const SplitPlan plan = planned(piece_of(shape), {}, line);
  std::vector<double> masses;
  for (const Piece& fragment : plan.fragments) {
    masses.push_back(fragment.mass);
  }
  std::sort(masses.begin(), masses.end());
  EXPECT_THAT(masses, testing::Pointwise(testing::DoubleNear(1e-13), expected));
  EXPECT_LT(worst_error(plan), split_limit);
}

/// At rest or not, at the origin or far from it, and of any density.
Piece random_parent(const Shape& shape, Random& random) {
  const auto draw = [&](double size) {
    return random.integer(0, 3) == 0 ? 0 : random.between(-size, size);
  };
  const double radius = shape.radius();
  const double range = random.integer(0, 1) == 0 ? radius : 1e6 * radius;
  const double mass = random.between(0.1, 100);
  return {shape,
          mass,
          mass * shape.second_moment() / shape.area(),
          {draw(range), draw(range)},
          draw(9),
          {draw(radius), draw(radius)},
          draw(3)};
}

/// Through the centroid, a vertex or two vertices, or a hair beside them.
Line awkward_line(const Piece& parent, Random& random) {
  const std::vector<Vec2> vertices = parent.shape.vertices();
  const auto last = static_cast<std::int64_t>(vertices.size()) - 1;
  const auto vertex = [&](std::int64_t k) {
    return plain(rotated(vertices[static_cast<std::size_t>(k % (last + 1))], parent.angle));
  };
  const std::int64_t first = random.integer(0, last);
  const std::int64_t kind = random.integer(0, 3);
  V2 direction = plain(rotated({1, 0}, random.angle()));
  if (kind >= 2) {
    direction = vertex(first + (kind == 2 ? 1 : random.integer(1, last))) - vertex(first);
  }
  const double share = 1 - std::ldexp(random.unit(), static_cast<int>(random.integer(-70, 0)));
  return {exported(parent.position + (kind == 0 ? 0 : share) * vertex(first)), exported(direction)};
}

bool clearly_crosses(const Piece& parent, const Line& line) {
  const V2 direction = plain(line.direction) / length(plain(line.direction));
  const double radius = parent.shape.radius();
  // The tip of a sliver is thinner than rounding for some way.
  const double margin = 1e-13 * (radius + length(parent.position)) +
                        1e-15 * radius * radius * radius / parent.shape.area();
  bool left = false;
  bool right = false;
  for (const Vec2& vertex : parent.shape.vertices()) {
    const double height = cross(
        direction, plain(rotated(vertex, parent.angle)) + (parent.position - plain(line.point)));
    left = left || height > margin;
    right = right || height < -margin;
  }
  return left && right;
}

TEST(CutPlan, EachPieceMovesAsThatPartOfTheParentDid) {
  const SplitPlan plan = planned(piece_of(Shape::box(2, 2), {1, 0}, 2), {}, Line{{0, 0}, {0, 1}});
  ASSERT_EQ(plan.fragments.size(), 2);
  EXPECT_EQ(plan.fragments[0].position, (V2{-0.5, 0}));
  EXPECT_EQ(plan.fragments[0].velocity, (V2{1, -1}));
  EXPECT_EQ(plan.fragments[1].velocity, (V2{1, 1}));
  EXPECT_EQ(plan.fragments[1].spin, 2);
  EXPECT_EQ(plan.booked.energy, 0);
  EXPECT_EQ(plan.errors.count, 1);
}

TEST(CutPlan, SeparationAddsHalfTheReducedMassTimesItsSquare) {
  const SplitPlan plan =
      planned(piece_of(Shape::box(4, 1), {}, 0), {.separation = 2}, Line{{-1, 0}, {0, 1}});
  EXPECT_DOUBLE_EQ(plan.fragments.at(0).velocity.x, -1.5);
  EXPECT_DOUBLE_EQ(plan.fragments.at(1).velocity.x, 0.5);
  EXPECT_DOUBLE_EQ(plan.booked.energy, 1.5);
}

TEST(CutPlan, TakesLinesThroughVerticesAndAlongEdges) {
  expect_cut_masses(test::cup(), {{0, 3}, {1, 0}}, {2, 2, 14});
  expect_cut_masses(test::cup(), {{0, 1}, {1, 0}}, {6, 6, 6});
  expect_cut_masses(test::cup(), {{0, 1}, {-1e-300, 0}}, {6, 6, 6});
  expect_cut_masses(test::cup(), {{2, 0}, {0, 1}}, {8, 10});
  expect_cut_masses(test::cup(), {{2, 1}, {-2, 1}}, {4, 5, 9});
  expect_cut_masses(Shape::box(2, 2), {{1, 1}, {1, 1}}, {2, 2});
  const Shape crown = Shape::polygon({{0, 0}, {4, 0}, {4, 3}, {2, 1}, {0, 3}});
  expect_cut_masses(crown, {{0, 1}, {1, 0}}, {2, 2, 4});
}

TEST(CutPlan, ALineThatOnlyTouchesMisses) {
  expect_cut_masses(test::cup(), {{0, 4}, {1, 0}}, {});
  expect_cut_masses(test::cup(), {{0, 0}, {1, -1}}, {});
  expect_cut_masses(test::cup(), {{0, 9}, {1, 0}}, {});

  Piece turned = piece_of(Shape::box(2, 2));
  turned.position = {1e6, -3e6};
  turned.angle = 0.7;
  const Line along_an_edge{Vec2(1e6, -3e6) + rotated({1, 1}, 0.7), rotated({1, 0}, 0.7)};
  EXPECT_TRUE(planned(turned, {}, along_an_edge).fragments.empty());
}

TEST(CutPlan, ADiscIsRefused) {
  EXPECT_THROW(planned(piece_of(Shape::circle(1)), {.mode = SplitMode::cut}), Error);
}

TEST(SplitAudit, SeesALeakInEachQuantity) {
  const Piece parent = piece_of(test::cup());
  SplitPlan plan = planned(parent, {});
  plan.fragments.at(0).mass *= 1 + 1e-12;
  audit_split(parent, {}, {}, plan);
  EXPECT_GT(plan.errors.mass, split_limit);
  EXPECT_GT(plan.errors.momentum, split_limit);
  EXPECT_GT(plan.errors.angular_momentum, split_limit);
  EXPECT_GT(plan.errors.energy, split_limit);
}

TEST(CutPlan, ABeadOnANeedleKeepsItsSpinCutAfterCut) {
  Random random = Random::stream(1, "needle");
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<Vec2> points{{0, 0}, {1e3, 0}, {1e3, 1e-8}, {1, 1e-8}, {1, 1}, {0, 1}};
    for (Vec2& point : points) {
      point = rotated(point, trial);
    }
    Piece parent = piece_of(Shape::polygon(points), {});
    for (int generation = 0; generation < 3; ++generation) {
      const SplitPlan plan = plan_split(parent, {}, {}, {}, random);
      ASSERT_LT(worst_error(plan), split_limit) << trial;
      parent = plan.fragments.at(0);
    }
  }
}

TEST(CutPlan, AwkwardCutsOfAwkwardPiecesKeepEverything) {
  Random random = Random::stream(1, "cuts");
  RelativeErrors worst;
  for (int cuts = 0; cuts < 20'000;) {
    Shape shape = test::random_polygon(random);
    for (int generation = 0; generation < 6; ++generation) {
      const Piece parent = random_parent(shape, random);
      const Line line = awkward_line(parent, random);
      const SplitRule rule{.separation = generation % 2 * shape.radius()};
      const SplitPlan plan = plan_split(parent, rule, line, {0, cuts % 2 * shape.radius()}, random);
      if (plan.fragments.empty()) {
        ASSERT_FALSE(clearly_crosses(parent, line)) << cuts;
        continue;
      }
      ASSERT_LT(worst_error(plan), split_limit) << cuts;
      worst = {std::max(worst.mass, plan.errors.mass),
               std::max(worst.momentum, plan.errors.momentum),
               std::max(worst.angular_momentum, plan.errors.angular_momentum),
               std::max(worst.energy, plan.errors.energy)};
      shape = plan.fragments[random.bits() % plan.fragments.size()].shape;
      ++cuts;
    }
  }
  RecordProperty("worst", testing::PrintToString(std::vector{
                              worst.mass, worst.momentum, worst.angular_momentum, worst.energy}));
}

TEST(CutPlan, ASpiralFallsIntoHundredsOfPieces) {
  const SplitPlan plan = planned(piece_of(Shape::polygon(test::spiral_points(10'000))), {});
  EXPECT_GT(plan.fragments.size(), 600);
  EXPECT_LT(worst_error(plan), split_limit);
}

TEST(HalvesPlan, EachHalfSpinsTwiceAsFast) {
  const SplitPlan plan =
      planned(piece_of(Shape::box(3, 2), {5, -2}, 1.5),
              {.mode = SplitMode::halves, .separation = 4}, Line{{0, 0}, {1, 0}});
  ASSERT_EQ(plan.fragments.size(), 2);
  EXPECT_DOUBLE_EQ(plan.fragments[0].mass, 3);
  EXPECT_NEAR(plan.fragments[0].inertia, 6.5 / 4, 2e-15);
  EXPECT_EQ(plan.fragments[0].spin, 3);
  EXPECT_EQ(plan.fragments[0].velocity, (V2{5, 0}));
  EXPECT_EQ(plan.fragments[1].position, -plan.fragments[0].position);
  EXPECT_DOUBLE_EQ(plan.booked.energy, 0.5 * 6.5 * 1.5 * 1.5 + 0.5 * 1.5 * 16);
}

TEST(HalvesPlan, AreBornApartAndKeepEverything) {
  Random random = Random::stream(1, "halves");
  for (int trial = 0; trial < 1000; ++trial) {
    const Shape shape = trial % 5 == 0 ? Shape::circle(3) : test::random_polygon(random);
    const SplitRule rule{.mode = SplitMode::halves, .separation = trial % 2 * shape.radius()};
    const SplitPlan plan = plan_split(random_parent(shape, random), rule, {}, {}, random);
    ASSERT_LT(worst_error(plan), split_limit) << trial;
    const Piece& a = plan.fragments.at(0);
    const Piece& b = plan.fragments.at(1);
    ASSERT_FALSE(overlaps(a.shape, {exported(a.position), a.angle}, b.shape,
                          {exported(b.position), b.angle}));
  }
}

TEST(HalvesPlan, WrongNumbersFailTheGate) {
  const Piece disc = piece_of(Shape::circle(30));
  const double kept = 2 * (21.213 / 30) * (21.213 / 30);
  const SplitPlan rounded = planned(disc, {.scale = 21.213 / 30});
  EXPECT_NEAR(rounded.errors.mass, (1 - kept) / (1 + kept), 1e-15);
  EXPECT_NEAR(rounded.unbooked.mass / disc.mass, kept - 1, 1e-15);

  const SplitPlan slow = planned(disc, {.spin_factor = 1});
  EXPECT_LT(slow.errors.mass, split_limit);
  EXPECT_NEAR(slow.errors.spin_momentum, 1.0 / 3, 1e-15);
  EXPECT_GT(slow.errors.angular_momentum, 0.1);

  const SplitPlan square = planned(disc, {.child_shapes = {Shape::box(1, 1)}});
  EXPECT_DOUBLE_EQ(square.fragments.at(0).shape.radius(), 30 / std::sqrt(2.0));
  EXPECT_GT(square.errors.mass, 0.1);
}

TEST(ArcadePlan, FailsTheGateUnlessDeclaredLossy) {
  const Piece rock = piece_of(Shape::circle(40));
  const SplitPlan hidden = planned(rock, {.mode = SplitMode::arcade});
  const SplitPlan declared = planned(rock, {.mode = SplitMode::arcade, .lossy = true});
  EXPECT_GT(hidden.errors.mass, 0.2);
  EXPECT_EQ(hidden.booked.mass, 0);
  EXPECT_DOUBLE_EQ(declared.booked.mass, hidden.unbooked.mass);
}

TEST(ArcadePlan, FollowsTheRuleAndBooksItsLosses) {
  Random random = Random::stream(1, "arcade");
  for (int trial = 0; trial < 1000; ++trial) {
    const Piece parent = random_parent(trial % 2 == 0 ? Shape::circle(40) : test::cup(), random);
    const SplitPlan plan =
        plan_split(parent, {.mode = SplitMode::arcade, .lossy = true}, {}, {1, -10}, random);
    ASSERT_LT(worst_error(plan), split_limit) << trial;
    for (const Piece& fragment : plan.fragments) {
      const double scale = std::sqrt(fragment.mass / parent.mass);
      ASSERT_NEAR(scale, 0.5, 0.05);
      ASSERT_NEAR(length(fragment.position - parent.position), scale * parent.shape.radius(), 1e-7);
      ASSERT_NEAR(length(fragment.velocity - parent.velocity), 70, 30);
      ASSERT_EQ(fragment.shape.is_circle(), parent.shape.is_circle());
    }
  }
}

}  // namespace
}  // namespace invar2d::detail
