#include "support/structures.hpp"

namespace invar2d::test {
namespace {

/// Each has its lowest face at that height, and returns its middle body.
BodyId add_table(World& world, double height) {
  const BodyId top = world.spawn(box(3, 0.2, {0, height + 1.1}));
  for (const double x : {-1.2, 1.2}) {
    const BodyId leg = world.spawn(box(0.2, 1, {x, height + 0.5}));
    world.add_joint({.type = JointType::weld, .a = leg, .b = top, .anchor = Vec2{x, height + 1}});
  }
  return top;
}

BodyId add_cart(World& world, double height) {
  const BodyId deck = world.spawn(box(3, 0.4, {0, height + 0.8}));
  for (const double x : {-1.2, 1.2}) {
    const Vec2 axle{x, height + 0.4};
    world.add_joint(hinge(world.spawn(disc(0.4, axle)), axle, deck));
  }
  return deck;
}

BodyId add_loose_chain(World& world, double height) {
  std::vector<BodyId> links;
  for (int k = -2; k <= 2; ++k) {
    links.push_back(world.spawn(box(1, 0.2, {k, height + 0.1})));
    if (k > -2) {
      world.add_joint(hinge(links.back(), {k - 0.5, height + 0.1}, links[links.size() - 2]));
    }
  }
  return links[2];
}

TEST(SimultaneousImpact, AMechanismThatLandsFlatRisesLevelToESquaredOfItsHeight) {
  for (const auto add : {add_table, add_cart, add_loose_chain}) {
    for (const auto& [restitution, friction] : {std::pair{0.5, 0.5}, {0.8, 0.0}, {1.0, 0.0}}) {
      World world(rough({.gravity = {0, -10}}, friction, restitution));
      world.spawn(fixed(box(40, 1, {0, -0.5})));
      const BodyId middle = add(world, 2);
      const double at_rest = world.state(middle).position.y() - 2;
      run(world, 45);
      const Range rise =
          range_over(world, 45, [&] { return world.state(middle).position.y() - at_rest; });
      EXPECT_NEAR(rise.high, 2 * restitution * restitution, 0.002);
      EXPECT_NEAR(world.state(middle).position.x(), 0, 1e-12);
      EXPECT_NEAR(world.state(middle).angle, 0, 1e-12);
      EXPECT_NEAR(booked_energy(world, Account::friction), 0, 1e-9);
      EXPECT_LT(world.ledger().numerical, 1e-9);
    }
  }
}

TEST(SimultaneousImpact, ACartStaysLevelOnTwoPlatformsOfUnequalFrictionAndHeight) {
  World world(rough({.gravity = {0, -10}}, 0.5, 0.5));
  world.spawn(
      {.type = BodyType::kinematic, .shape = Shape::box(2, 1), .position = Vec2{-1.2, -0.5}});
  BodyDef other = fixed(box(2, 1, {1.2, -0.5 - 1e-4}));
  other.material.friction = 0.9;
  world.spawn(other);
  const BodyId deck = add_cart(world, 2);
  run(world, 45);
  EXPECT_NEAR(range_over(world, 30, [&] { return world.state(deck).position.y(); }).high, 1.3,
              0.002);
  EXPECT_NEAR(world.state(deck).angle, 0, 1e-9);
}

TEST(SimultaneousImpact, ALinkThatLandsOnASeamHasOneImpact) {
  WorldDef def = rough({.gravity = {0, -10}}, 0.5, 0.5);
  def.tiles = std::make_shared<TileMap>(TileMap{.first_column = -4,
                                                .first_row = -1,
                                                .columns = 8,
                                                .rows = 1,
                                                .cells = std::vector<bool>(8, true)});
  World world(def);
  add_loose_chain(world, 2);
  run(world, 45);
  EXPECT_EQ(world.counters().impacts, 5U);
}

TEST(SimultaneousImpact, WhatAnElasticCartLosesInItsLimitsIsNoNumericalError) {
  World world({.gravity = {0, -10}});
  world.spawn(fixed(box(40, 1, {0, -0.5})));
  const BodyId deck = world.spawn(box(3, 0.4, {0, 2.8}));
  for (const double x : {-1.2, 1.2}) {
    const BodyId wheel = world.spawn(disc(0.4, {x, 2.4}));
    world.add_joint({.type = JointType::slider,
                     .a = wheel,
                     .b = deck,
                     .axis = {0, 1},
                     .limits = JointLimits{-0.1, 0.1}});
    world.add_joint({.type = JointType::spring,
                     .a = wheel,
                     .b = deck,
                     .anchor_b = Vec2{x, 3},
                     .stiffness = 300});
  }
  run(world, 45);
  EXPECT_LT(booked_energy(world, Account::restitution), -30);
  EXPECT_NEAR(booked_energy(world, Account::integrator), 0, 0.5);
}

TEST(SimultaneousImpact, ATableThatSlidesAsItLandsLosesWhatCoulombSays) {
  World world(rough({}, 0.1, 0.5));
  world.spawn(fixed(box(40, 1, {0, -0.5})));
  const BodyId top = add_table(world, 0.1);
  for (const BodyId body : world.bodies()) {
    if (world.state(body).type == BodyType::dynamic) {
      world.set_velocity(body, {5, -2}, 0);
    }
  }
  run(world, 6);
  // Its mass is 1, and the normal impulse (1 + e)·2.
  EXPECT_TRUE(near(world.ledger().end.momentum, {5 - 0.1 * 3, 1}, 1e-5));
  EXPECT_NEAR(world.state(top).spin, 0, 1e-5);
  EXPECT_NEAR(booked_energy(world, Account::restitution), -1.5, 1e-4);
  EXPECT_NEAR(booked_energy(world, Account::friction), 0.5 * (4.7 * 4.7 - 25), 1e-4);
}

TEST(SimultaneousImpact, ABoxThatLandsAcrossTwoPlanksStaysLevel) {
  World world(rough({.gravity = {0, -10}}, 0.5, 0.6));
  add_bridge(world, 4, 1, {-2, 0});
  const BodyId crate = world.spawn(box(1, 1, {0, 2}));
  run(world, 40);
  EXPECT_NEAR(world.state(crate).position.x(), 0, 1e-6);
  EXPECT_NEAR(world.state(crate).angle, 0, 1e-6);
}

}  // namespace
}  // namespace invar2d::test
