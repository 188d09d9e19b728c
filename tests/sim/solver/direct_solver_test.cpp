#include "solver/direct_solver.hpp"

#include <gtest/gtest.h>

#include <invar2d/random.hpp>

#include "math/trigonometry.hpp"

namespace invar2d::test {
namespace {

/// Link 0 is the ground. There are more rows than freedoms, and every kind of bound.
void fill_at_random(Random& random, double ratio, detail::DirectSolver& solver) {
  const auto count = static_cast<std::uint32_t>(random.integer(2, 14));
  solver.clear();
  solver.links.resize(count);
  for (detail::Link& link : std::span(solver.links).subspan(1)) {
    link.radius = 1;
    link.inverse_mass = random.unit() < 0.3 ? 1 / ratio : 1;
    link.inverse_inertia = 3 * link.inverse_mass;
    link.free.velocity.x = random.between(-1, 1);
    link.free.velocity.y = random.between(-1, 1);
    link.free.spin = random.between(-1, 1);
  }
  for (std::uint32_t k = 0; k < 4 * count; ++k) {
    detail::Row& row = solver.rows.emplace_back();
    row.a = static_cast<std::uint32_t>(random.integer(1, count - 1));
    row.b = static_cast<std::uint32_t>(random.integer(0, row.a - 1));
    row.jacobian.direction = rotate(detail::rotation_of(random.angle()), {1, 0});
    row.jacobian.lever_a = random.between(-1, 1);
    row.jacobian.lever_b = random.between(-1, 1);
    row.bound_by(k % 7 == 0 ? detail::no_bound : random.unit());
    if (k % 2 == 1) {
      row.low = 0;
      row.high = detail::no_bound;
      row.target = -0.1 * random.unit();
    }
  }
}

TEST(DirectSolver, MeetsEveryRowOrHoldsItAtABoundAtAnyRatioOfMasses) {
  Random random = Random::stream(1, "rows");
  detail::DirectSolver solver;
  Counters counters;
  for (int trial = 0; trial < 600; ++trial) {
    fill_at_random(random, std::array{1.0, 1e3, 1e5}[trial % 3], solver);
    solver.prepare(true);
    solver.solve(counters);
    for (const detail::Row& row : solver.rows) {
      const double excess = solver.rate(row) - row.target;
      ASSERT_TRUE(row.impulse >= row.low && row.impulse <= row.high) << trial;
      ASSERT_TRUE(excess > -1e-5 || row.impulse == row.high) << trial << ": " << excess;
      ASSERT_TRUE(excess < 1e-5 || row.impulse == row.low) << trial << ": " << excess;
    }
  }
}

TEST(BlockCholesky, TakesLinearWorkForAChainAndAHubAndLittleMoreForANet) {
  using Edge = detail::BlockCholesky::Edge;
  const auto work = [](std::uint32_t nodes, const auto& add_edges) {
    std::vector<Edge> edges;
    for (std::uint32_t node = 1; node < nodes; ++node) {
      add_edges(node, edges);
    }
    detail::BlockCholesky matrix;
    matrix.analyse(nodes, edges);
    return matrix.work();
  };
  EXPECT_LE(work(900,
                 [](std::uint32_t node, auto& edges) {
                   edges.push_back({node, node - 1});
                 }),
            3U * 900);
  EXPECT_LE(work(900,
                 [](std::uint32_t node, auto& edges) {
                   edges.push_back({node, 0});
                 }),
            3U * 900);
  const auto net = [](std::uint32_t node, auto& edges) {
    edges.push_back({node, node % 100 != 0 ? node - 1 : node - 100});
    if (node >= 100) {
      edges.push_back({node, node - 100});
    }
  };
  // For each node, a band would take 5,000, and minimum degree alone 780.
  EXPECT_LE(work(10'000, net), 550U * 10'000);
}

TEST(DirectSolver, GivesTheSameBitsWithoutVectorInstructions) {
  Random random = Random::stream(2, "rows");
  Counters counters;
  for (int trial = 0; trial < 50; ++trial) {
    detail::DirectSolver wide;
    fill_at_random(random, 1e3, wide);
    detail::DirectSolver narrow = wide;
    wide.prepare(true);
    narrow.prepare(false);
    wide.solve(counters);
    narrow.solve(counters);
    for (std::size_t k = 0; k < wide.rows.size(); ++k) {
      ASSERT_EQ(wide.rows[k].impulse, narrow.rows[k].impulse) << trial;
    }
  }
}

}  // namespace
}  // namespace invar2d::test
