#include "support/structures.hpp"

namespace invar2d::test {
namespace {

TEST(AppliedForces, AreExactInFreeFlightAndBookTheirWork) {
  World world({.gravity = {0, -10}});
  const BodyId body = world.spawn({.mass = 2, .force = {4, 0}, .torque = 3, .gravity_scale = 0.25});
  run(world, 120);
  EXPECT_TRUE(near(world.state(body).position, {4, -5}, 1e-12));
  EXPECT_NEAR(world.state(body).angle, 6, 1e-12);  // I = 1
  EXPECT_NEAR(booked_energy(world, Account::input), 4 * 4 + 3 * 6, 1e-12);
  EXPECT_TRUE(near(world.ledger()[Account::input].momentum, {8, 0}, 1e-12));
  EXPECT_NEAR(world.ledger().end.potential, -2 * 2.5 * 5, 1e-12);
  EXPECT_EQ(booked_energy(world, Account::integrator), 0);
}

TEST(AppliedForces, OneThatIsAppliedLastsOneStepAndAddsToOneThatIsSet) {
  World world({.dt = 0.5});
  const BodyId body = world.spawn(disc(1, {0, 0}, {0, 0}, 2));
  world.set_force(body, {2, 0});
  world.apply_force(body, {0, 4}, Vec2{0.5, 0});
  world.apply_torque(body, 1);
  run(world, 2);
  EXPECT_EQ(world.state(body).velocity, Vec2(1, 1));
  EXPECT_EQ(world.state(body).spin, 1.5);
  EXPECT_EQ(world.describe(body).force, Vec2(2, 0));
  world.set_force(body, {0, 0});
  run(world, 2);
  EXPECT_EQ(world.state(body).velocity, Vec2(1, 1));
}

TEST(AppliedForces, DoNotBeatStaticFriction) {
  for (const double force : {2.0, 5.99, 7.0}) {
    World world = on_a_floor();
    const BodyId crate = world.spawn(box(2, 0.5, {0, 0.25}, {0, 0}, 1));
    world.set_force(crate, {force, 0});
    run(world, 120);
    const double way = 2 * std::max(force - 6, 0.0);
    EXPECT_NEAR(world.state(crate).position.x(), way, 1e-12 + 1e-5 * way);
    EXPECT_NEAR(booked_energy(world, Account::input), force * way, 1e-12 + 1e-4 * way);
  }
}

TEST(AppliedForces, ActAsGravityDoesThroughSlowAndFastImpacts) {
  for (const double speed : {0.0, 200.0}) {
    World pulled(walled(10, 10, {0, -10}));
    World pushed(walled(10, 10));
    BodyDef def = disc(0.5, {5, 5}, {0, speed}, 2);
    const BodyId ball = pulled.spawn(def);
    def.force = {0, -20};
    pushed.spawn(def);
    run(pulled, 300);
    run(pushed, 300);
    EXPECT_TRUE(near(pushed.state(ball).position, pulled.state(ball).position, 1e-9));
    EXPECT_NEAR(booked_energy(pushed, Account::input), 20 * (5 - pushed.state(ball).position.y()),
                1e-9);
  }
}

TEST(AppliedForces, AStackRestsUnderThemAndBooksNothing) {
  World world = on_a_floor({});
  for (int level = 0; level < 6; ++level) {
    world.set_force(world.spawn(box(1, 1, {0, 0.5 + level})), {0, -10});
  }
  run(world, 300);
  EXPECT_LT(fastest(world), 1e-13);
  EXPECT_EQ(world.counters().impacts, 0U);
  EXPECT_NEAR(booked_energy(world, Account::input), 0, 1e-12);
}

TEST(AppliedForces, FragmentsShareThemByMassAndKeepTheGravityScale) {
  World world({.gravity = {0, -10}});
  const BodyId plank = world.spawn(
      {.shape = Shape::box(4, 1), .position = {0, 7}, .force = {8, 0}, .gravity_scale = -2});
  run(world, 0);
  for (const BodyId piece : world.split(plank, Line{{1, 7}, {0, 1}})) {
    EXPECT_NEAR(world.describe(piece).force.x(), 2 * world.state(piece).mass, 1e-14);
    EXPECT_EQ(world.describe(piece).gravity_scale, -2);
  }
  run(world, 60);
  EXPECT_TRUE(near(world.ledger().end.momentum, {8, 80}, 1e-11));
}

TEST(AppliedForces, BadOnesAreRefused) {
  World world;
  const BodyId body = world.spawn({});
  EXPECT_THROW(world.spawn({.force = {std::nan(""), 0}}), Error);
  EXPECT_THROW(world.spawn({.gravity_scale = std::nan("")}), Error);
  EXPECT_THROW(world.spawn(fixed({.torque = 1})), Error);
  EXPECT_THROW(world.set_force(body, {0, 0}, std::nan("")), Error);
  EXPECT_THROW(world.apply_force(body, {1, 0}, Vec2{std::nan(""), 0}), Error);
}

TEST(AppliedForces, AThrustAlongAWallLeavesTheBounceOffItAlone) {
  World world(rough({}, 0, 0.9));
  world.spawn(fixed(box(16, 1000, {18, 0})));
  const BodyId ship = world.spawn(disc(8, {0, 0}, {45, 0}, 1));
  world.set_force(ship, {0, 1500});
  run(world, 6);
  EXPECT_TRUE(near(world.state(ship).velocity, {-40.5, 150}, 1e-9));
}

}  // namespace
}  // namespace invar2d::test
