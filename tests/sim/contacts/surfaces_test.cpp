// Locks, conveyors and rolling resistance, under the direct solver and in a crowd.

#include <gtest/gtest.h>

#include "support/toolkit.hpp"

namespace invar2d::test {
namespace {

BodyDef upright(BodyDef def) {
  def.fixed_rotation = true;
  return def;
}

BodyDef conveyor_floor(double speed) {
  BodyDef def = long_floor();
  def.surface_velocity = {speed, 0};
  return def;
}

TEST(FixedRotation, TheLockTakesTheTorqueOfABlow) {
  World world({}, judged());
  const BodyId hero = world.spawn(upright(box(1, 4, {0, 0}, {0, 0}, 1)));
  const BodyId ball = world.spawn(disc(0.1, {-2, 1.5}, {6, 0}, 1));
  run_lawfully(world, 30);
  // As between two points of equal mass.
  EXPECT_TRUE(near(world.state(hero).velocity, {6, 0}, 1e-14));
  EXPECT_TRUE(near(world.state(ball).velocity, {0, 0}, 1e-14));
  EXPECT_EQ(world.state(hero).angle, 0);
  EXPECT_NEAR(world.state(hero).inertia, 17.0 / 12, 1e-15);
  EXPECT_NEAR(world.ledger()[Account::supports].angular_momentum, 1.5 * 6, 1e-13);
}

TEST(FixedRotation, NoOperationOrJointTurnsIt) {
  World world = downhill();
  const BodyId car = world.spawn(upright(box(1, 1, {2, 0})));
  const BodyId other = world.spawn(upright(box(1, 1, {4, 0})));
  world.add_joint({.type = JointType::slider, .a = car, .axis = {1, 0}});
  world.add_joint({.type = JointType::hinge,
                   .a = other,
                   .b = car,
                   .anchor = Vec2{3, 0},
                   .motor = Motor{1, 5},
                   .stiffness = 3});
  world.open_books();
  world.apply_angular_impulse(car, 3);
  world.set_velocity(other, {2, 0}, 5);
  world.set_force(car, {0, 0}, 4);
  run_lawfully(world, 60);
  EXPECT_TRUE(near(world.state(other).position, {5, 0}, 1e-9));
  EXPECT_EQ(world.state(car).angle, 0);
  EXPECT_EQ(world.state(other).angle, 0);
  EXPECT_THAT([&] { world.spawn({.spin = 1, .fixed_rotation = true}); },
              refuses_with("fixed rotation"));
}

TEST(GivenInertia, SetsHowADiscRollsDownASlope) {
  World world(rough({.gravity = {3, -10}}, 1), judged());
  world.spawn(long_floor());
  BodyDef hoop = disc(0.5, {0, 0.5}, {0, 0}, 2);
  hoop.inertia = 2 * 0.25;
  const BodyId body = world.spawn(hoop);
  run_lawfully(world, 120);
  EXPECT_NEAR(world.state(body).velocity.x(), 2 * 3.0 / 2, 1e-9);
}

/// The belt does the work m·v², of which friction takes half.
TEST(Conveyor, BringsOneCrateOrACrowdUpToItsSpeed) {
  for (const int count : {1, 60}) {
    World world = downhill();
    world.spawn(conveyor_floor(3));
    for (int k = 0; k < count; ++k) {
      world.spawn(box(1, 0.25, {k - 50, 0.125}, {0, 0}, 1));
    }
    run_lawfully(world, 60);
    EXPECT_NEAR(world.ledger().end.momentum.x() / count, 3, 1e-4);
    EXPECT_NEAR(booked_energy(world, Account::supports) / count, 9, 1e-3);
    EXPECT_NEAR(booked_energy(world, Account::friction) / count, -4.5, 1e-2);
  }
}

TEST(Conveyor, DragsOnABallThatBouncesOnIt) {
  World world(rough({}, 0.1, 1), judged());
  world.spawn(conveyor_floor(30));
  const BodyId ball = world.spawn(disc(0.5, {0, 1}, {0, -5}));
  run_lawfully(world, 30);
  EXPECT_TRUE(near(world.state(ball).velocity, {0.1 * 10, 5}, 1e-12));
}

TEST(Conveyor, ATreadDrivesItsOwnBodyTheOtherWay) {
  World world = downhill();
  world.spawn(long_floor());
  BodyDef tank = box(3, 0.5, {0, 0.25});
  tank.surface_velocity = {2, 0};
  const BodyId body = world.spawn(tank);
  run_lawfully(world, 60);
  EXPECT_NEAR(world.state(body).velocity.x(), -2, 1e-9);
}

/// A disc slows at c·g/(1 + ½), so it goes 1.5·v²/(2·c·g).
TEST(RollingResistance, StopsADiscOrARoundPartWhereTheLawSays) {
  for (const Shape& shape : {Shape::circle(0.5), Shape::compound({{Shape::circle(0.5)}})}) {
    World world = downhill();
    world.spawn(long_floor());
    const BodyId ball = world.spawn({.shape = shape,
                                     .position = {0, 0.5},
                                     .velocity = {3, 0},
                                     .spin = -6,
                                     .material = {.rolling_resistance = 0.09}});
    run_lawfully(world, 360);
    EXPECT_NEAR(world.state(ball).position.x(), 7.5, 1e-3);
    EXPECT_NEAR(world.state(ball).spin, 0, 1e-9);
    EXPECT_NEAR(booked_energy(world, Account::friction), -0.75 * world.state(ball).mass * 9, 1e-3);
  }
}

TEST(RollingResistance, HoldsACrowdOfDiscsOnASlopeThatIsNoSteeper) {
  const auto way_down = [](double slope) {
    WorldDef def = rough({.gravity = {10 * slope, -10}});
    def.rolling_resistance = 0.1;
    def.pairs = {{.groups = {"ball", "ball"}, .friction = 0}};
    World world(def, judged());
    world.spawn(long_floor());
    BodyId last;
    for (int k = 0; k < 50; ++k) {
      BodyDef ball = disc(0.5, {k - 50, 0.5});
      ball.group = "ball";
      last = world.spawn(ball);
    }
    run_lawfully(world, 120);
    return world.state(last).position.x() + 1;
  };
  EXPECT_NEAR(way_down(0.08), 0, 1e-3);
  EXPECT_NEAR(way_down(0.25), 0.5 * 4 * (2.5 - 1) / 1.5, 1e-2);
}

TEST(ContactForces, APlateWeighsWhatStandsOnItAlsoAsleep) {
  World world(rough({.gravity = {0, -10}, .sleep = true}), judged());
  const BodyId plate = world.spawn(long_floor());
  world.spawn(box(1, 1, {0, 0.5}, {0, 0}, 2));
  const BodyId top = world.spawn(box(1, 1, {0, 1.5}, {0, 0}, 3));
  run_lawfully(world, 90);
  EXPECT_TRUE(world.state(top).asleep);
  EXPECT_TRUE(near(force_on(world, plate), {0, -50}, 1e-9));
  EXPECT_TRUE(near(force_on(world, top), {0, 30}, 1e-9));
}

TEST(ContactForces, ThatOfABounceIsItsImpulseOverTheStep) {
  World world({}, judged());
  world.spawn(long_floor());
  const BodyId ball = world.spawn(disc(0.5, {0, 1}, {0, -100}, 2));
  run_lawfully(world, 1);
  EXPECT_TRUE(near(force_on(world, ball), {0, 2 * 200 * 60}, 1e-9));
}

TEST(Conveyor, NothingSleepsOnASlowOne) {
  World world(rough({.gravity = {0, -10}, .sleep = true}), judged());
  BodyDef belt = long_floor();
  belt.surface_velocity = {0.01, 0};
  world.spawn(belt);
  const BodyId crate = world.spawn(box(1, 1, {0, 0.5}, {0.01, 0}));
  run_lawfully(world, 120);
  EXPECT_NEAR(world.state(crate).position.x(), 0.02, 1e-9);
}

TEST(PlasticImpact, IsOneEventAtAnySpeed) {
  for (int speed = 1; speed <= 40; ++speed) {
    World world(rough({}), judged());
    world.spawn(fixed(box(0.6, 1.6, {0, 0.5})));
    world.spawn(disc(0.2, {1.3, 0.5}, {-speed, 0}));
    EXPECT_EQ(count_events(world, 60, ContactEventType::impact), 1) << speed;
  }
}

}  // namespace
}  // namespace invar2d::test
