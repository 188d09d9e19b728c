#include <limits>

#include "support/jumble.hpp"

namespace invar2d::test {
namespace {

World gas_with_books() {
  World world(walled(gas_side(100), gas_side(100), {0, -1}), {.body_books = true});
  add_gas(world, 100);
  run(world, 10);
  return world;
}

TEST(Books, TamperingShowsInItsQuantityAndItsBody) {
  const std::vector<std::pair<Tampering, double RelativeErrors::*>> cases{
      {{.velocity = {1e-8, 0}}, &RelativeErrors::momentum},
      {{.velocity = {1e-8, 1e-8}}, &RelativeErrors::energy},
      {{.spin = 1e-6}, &RelativeErrors::angular_momentum},
      {{.mass = 1e-9}, &RelativeErrors::mass}};
  for (const auto& [tampering, quantity] : cases) {
    World world = gas_with_books();
    const BodyId culprit = world.bodies()[42];
    world.tamper(culprit, tampering);
    world.step();
    const double residual = world.audit().residual.*quantity;
    EXPECT_GT(residual, 1e-13);
    for (const BodyId body : world.bodies()) {
      EXPECT_NEAR(world.body_books(body).unexplained.*quantity, body == culprit ? residual : 0,
                  0.01 * residual);
    }
  }
}

TEST(Books, AStateThatIsNotFiniteIsReported) {
  for (const Tampering& tampering : {Tampering{.velocity = {std::nan(""), 0}},
                                     Tampering{.spin = std::numeric_limits<double>::infinity()},
                                     Tampering{.velocity = {1e300, 1e300}}}) {
    World world = gas_with_books();
    world.tamper(world.bodies()[3], tampering);
    world.step();
    EXPECT_FALSE(world.audit().finite);
    EXPECT_FALSE(world.ledger().finite);
    EXPECT_FALSE(world.ledger().residual.energy <= 1e-13);
  }
}

TEST(Books, EachBodysOwnCloseToo) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Jumble jumble(seed, {.body_books = true});
    for (int step = 0; step < 100; ++step) {
      jumble.step();
      for (const BodyId body : jumble.world.bodies()) {
        ASSERT_LE(worst(jumble.world.body_books(body).unexplained), 1e-13) << seed;
      }
    }
  }
}

TEST(Books, TotalsKeepSmallTermsBesideLargeOnes) {
  World world;
  world.spawn(disc(1, {0, 0}, {0, 0}, 0x1p53));
  for (int k = 1; k <= 40'000; ++k) {
    world.spawn(disc(1, {3 * k, 0}, {0, 0}, 0x1p-5));
  }
  world.open_books();
  EXPECT_EQ(world.ledger().start.mass, 0x1p53 + 1250);
}

TEST(Books, CloseWhenAllAngularMomentumCancels) {
  for (const double gravity : {0.0, -10.0}) {
    for (const double restitution : {0.0, 0.5, 1.0}) {
      World world(rough({.gravity = {gravity, 0}}, 0.3, restitution));
      world.spawn(fixed(box(1, 3, {0, 0})));
      world.spawn(box(1, 0.7, {1, 0}, {0, 0}, 0.3));
      world.spawn(box(1, 1.3, {4, 0}, {-7, 0}, 11));
      run(world, 120);
    }
  }
}

TEST(Books, WithoutOpeningTheyStartEmpty) {
  World world({.gravity = {0, -10}});
  world.spawn(disc(1, {0, 3}, {2, 0}, 5));
  world.finish_step();
  EXPECT_EQ(world.ledger().start.mass, 0);
  EXPECT_EQ(booked_energy(world, Account::spawn), 10 + 150);
  EXPECT_EQ(world.ledger()[Account::spawn].angular_momentum, -30);
  EXPECT_EQ(worst(world.audit().residual), 0);
}

TEST(Books, ASeamTakesAngularMomentumAndPotential) {
  World world({.boundary = Boundary::wrap, .size = {10, 10}, .gravity = {0, -1}});
  world.spawn(disc(0.5, {5, 0.25}, {1, 0}, 2));
  run(world, 60);
  EXPECT_NEAR(world.ledger()[Account::wrap].angular_momentum, -20, 1e-13);
  EXPECT_NEAR(booked_energy(world, Account::wrap), 20, 1e-13);
}

}  // namespace
}  // namespace invar2d::test
