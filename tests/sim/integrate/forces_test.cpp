#include "support/structures.hpp"

namespace invar2d::test {
namespace {

TEST(Forces, FreeFlightIsAnExactParabola) {
  World world({.gravity = {2, -8}});
  const BodyId body = world.spawn(disc(1, {1, 1}, {-3, 5}, 2));
  run(world, 180);
  EXPECT_TRUE(near(world.state(body).position, {1, -20}, 1e-12));
  EXPECT_TRUE(near(world.ledger()[Account::gravity].momentum, {12, -48}, 1e-12));
}

TEST(Forces, SoftenedAttractionHasItsClosedForm) {
  World world({.dt = 1e-6, .attraction = Attraction{2, 4}});
  const BodyId light = world.spawn(disc(0.1, {0, 0}, {0, 0}, 1));
  world.spawn(disc(0.1, {3, 0}, {0, 0}, 10));
  run(world, 1);
  EXPECT_NEAR(world.ledger().start.potential, -2 * 10 / 5.0, 1e-15);
  EXPECT_NEAR(world.state(light).velocity.x(), 1e-6 * 2 * 10 * 3 / 125, 1e-20);
}

TEST(Forces, AnOrbitsEnergyErrorIsOfSecondOrder) {
  const auto error = [](int steps) {
    World world({.dt = 1.0 / steps, .attraction = Attraction{}});
    world.spawn(disc(1e-3, {0, 0}, {0, 0}, 1));
    world.spawn(disc(1e-3, {1, 0}, {0, 0.7}, 0.01));
    run(world, steps);
    EXPECT_LT(world.ledger().change.momentum, 1e-14);
    EXPECT_LT(world.ledger().change.angular_momentum, 1e-14);
    return booked_energy(world, Account::integrator);
  };
  EXPECT_NEAR(error(200) / error(400), 4, 0.01);
}

TEST(Forces, ACloudKeepsItsBooksThroughSpawnsAndSplits) {
  World world({.size = {20, 20}, .attraction = Attraction{3, 0.1}, .restitution = 0.5});
  add_gas(world, 60, true);
  run(world, 30);
  world.split(world.bodies()[7]);
  world.remove(world.bodies()[9]);
  world.move(world.bodies()[11], {{-9, -9}});
  world.spawn(disc(1, {40, 40}));
  run(world, 100);
  EXPECT_LT(world.ledger().numerical, 1e-3);
}

TEST(Forces, AFastPebbleBouncesOnAPlanetToWhereItFellFrom) {
  World world({.attraction = Attraction{}});
  const BodyId planet = world.spawn(disc(5, {0, 0}, {0, 0}, 250));
  const BodyId pebble = world.spawn(disc(0.02, {8, 0}, {0, 0}, 0.001));
  run(world, 1000);
  const Range distance = range_over(world, 200, [&] {
    return (world.state(pebble).position - world.state(planet).position).norm();
  });
  EXPECT_GT(world.counters().impacts, 7U);
  EXPECT_NEAR(distance.high, 8, 0.005);
}

TEST(Forces, AttractionIsRefusedOnATorus) {
  EXPECT_THROW(World({.boundary = Boundary::wrap, .attraction = Attraction{}}), Error);
}

TEST(Forces, ADampedSpringRingsDownAtItsRate) {
  World world({.dt = 1e-3});
  const BodyId body = world.spawn(disc(0.1, {3, 0}, {0, 0}, 1));
  world.add_joint({.type = JointType::spring,
                   .a = body,
                   .anchor_b = Vec2{0, 0},
                   .stiffness = 4 * std::numbers::pi * std::numbers::pi + 0.25,
                   .length = 2,
                   .damping = 1});
  run(world, 2000);
  EXPECT_NEAR(world.state(body).position.x(), 2 + std::exp(-1), 1e-3);
  EXPECT_NEAR(booked_energy(world, Account::drag) / world.ledger().start.energy, std::exp(-2) - 1,
              1e-3);
}

TEST(Forces, ASpringTooStiffForTheStepStaysStable) {
  World world;
  const BodyId body = world.spawn(disc(0.1, {2.1, 0}, {0, 0}, 1));
  world.add_joint({.type = JointType::spring,
                   .a = body,
                   .anchor_b = Vec2{0, 0},
                   .stiffness = 1e6,
                   .length = 2});
  run(world, 600);
  EXPECT_NEAR(world.state(body).position.x(), 2, 0.1001);
}

TEST(Forces, AMovingAnchorsWorkGoesToSupports) {
  World world({.dt = 1e-3});
  BodyDef tug = disc(0.1, {1, 0}, {1, 0});
  tug.type = BodyType::kinematic;
  const BodyId body = world.spawn(disc(0.1, {0, 0}, {0, 0}, 1));
  world.add_joint({.type = JointType::spring, .a = body, .b = world.spawn(tug), .stiffness = 1});
  run(world, 2000);
  EXPECT_NEAR(booked_energy(world, Account::supports), 1 - std::cos(2), 1e-6);
  EXPECT_NEAR(booked_energy(world, Account::integrator), 0, 1e-6);
}

TEST(Forces, DampingGivesTheTerminalSpeed) {
  World world({.gravity = {0, -10}});
  BodyDef def = disc(1, {0, 0});
  def.damping = 4;
  const BodyId body = world.spawn(def);
  run(world, 900);
  EXPECT_NEAR(world.state(body).velocity.y(), -2.5, 1e-13);
}

}  // namespace
}  // namespace invar2d::test
