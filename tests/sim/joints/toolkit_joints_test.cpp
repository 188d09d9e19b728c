// Ropes, wheels, targets, sprung and driven sliders, and joints that break.

#include <gtest/gtest.h>

#include <numbers>

#include "support/toolkit.hpp"

namespace invar2d::test {
namespace {

JointDef rope_to_origin(BodyId body, double length) {
  return {.type = JointType::rope, .a = body, .anchor_b = Vec2{0, 0}, .length = length};
}

TEST(Rope, IsSlackUntilItCatchesWithoutABounce) {
  World world = downhill(0, 1);
  const BodyId bob = world.spawn(disc(0.1, {0, -1}, {0, 0}, 2));
  const JointId rope = world.add_joint(rope_to_origin(bob, 6));
  run_lawfully(world, 30);
  EXPECT_NEAR(world.state(bob).position.y(), -2.25, 1e-12);
  EXPECT_TRUE(near(world.state(rope).force, {0, 0}, 0));
  run_lawfully(world, 90);
  EXPECT_TRUE(near(world.state(bob).position, {0, -6}, 1e-6));
  EXPECT_TRUE(near(world.state(rope).force, {0, 20}, 1e-9));
  EXPECT_NEAR(world.state(rope).travel, 5, 1e-6);
  EXPECT_NEAR(booked_energy(world, Account::restitution), -2 * 10 * 5, 0.5);
}

TEST(Rope, SwingsAsARodDoesWhileItIsTaut) {
  World world = downhill();
  const BodyId bob = world.spawn(disc(0.1, rotated({0, -2}, 1.2), {0, 0}, 1));
  world.add_joint(rope_to_origin(bob, 2));
  run_lawfully(world, 3600);
  const double at_stake = 10 * 2 * (1 - std::cos(1.2));
  EXPECT_NEAR(world.ledger().end.energy, world.ledger().start.energy, 2e-3 * at_stake);
}

TEST(Rope, LetsABlowTowardItsAnchorThrough) {
  World world = downhill(0, 1);
  const BodyId bob = world.spawn(disc(0.2, {0, -2}, {0, 0}, 1));
  world.add_joint(rope_to_origin(bob, 2));
  run_lawfully(world, 10);
  world.spawn(disc(0.2, {0, -2.45}, {0, 5}, 1));
  run_lawfully(world, 6);
  EXPECT_NEAR(world.state(bob).velocity.y(), 4, 0.2);
}

TEST(Rope, AFlatBridgeOfRopesCarriesALoad) {
  World world = downhill();
  std::optional<BodyId> previous;
  for (int k = 0; k <= 10; ++k) {
    const std::optional<BodyId> plank =
        k < 10 ? std::optional{world.spawn(box(0.8, 0.2, {k + 0.5, 0}))} : std::nullopt;
    const Vec2 left{k - 0.1, 0};
    const Vec2 right{k + 0.1, 0};
    world.add_joint({.type = JointType::rope,
                     .a = plank.value_or(previous.value_or(BodyId{})),
                     .b = plank ? previous : std::nullopt,
                     .anchor_a = plank ? right : left,
                     .anchor_b = plank ? left : right});
    previous = plank;
  }
  const BodyId load = world.spawn(box(1, 1, {5, 1}, {0, 0}, 5));
  run_lawfully(world, 300);
  EXPECT_NEAR(world.state(load).position.y(), 0.55, 0.1);
  EXPECT_LT(fastest(world), 0.01);
}

TEST(Wheel, CarriesDrivesAndCoasts) {
  World world = downhill(1);
  world.spawn(long_floor());
  const BodyId car = world.spawn(box(3, 0.4, {-80, 1.2}, {0, 0}, 100));
  std::vector<JointId> axles;
  for (const double x : {-81.2, -78.8}) {
    axles.push_back(world.add_joint({.type = JointType::wheel,
                                     .a = world.spawn(disc(0.4, {x, 0.4}, {0, 0}, 5)),
                                     .b = car,
                                     .axis = {0, 1},
                                     .limits = JointLimits{-0.3, 0.3},
                                     .motor = Motor{-20, 40},
                                     .stiffness = 5000,
                                     .damping = 500}));
  }
  run_lawfully(world, 180);
  // Each wheel counts for one and a half times its mass.
  EXPECT_NEAR(world.state(car).velocity.x(), 3 * (2 * 40 / 0.4) / 115, 0.01);
  EXPECT_NEAR(world.state(axles[0]).torque, -40, 1e-9);
  run_lawfully(world, 420);
  for (const JointId axle : axles) {
    EXPECT_NEAR(world.state(axle).travel, 500.0 / 5000, 1e-5);
    world.change(axle, {.speed = 0, .max_torque = 0});
  }
  run_lawfully(world, 60);
  EXPECT_NEAR(world.state(car).velocity.x(), 8, 1e-4);
}

TEST(Slider, ItsMotorLiftsWhatItCanAndNoMore) {
  for (const double mass : {5, 11}) {
    World world = downhill();
    const BodyId lift = world.spawn(box(1, 1, {0, 0}, {0, 0}, mass));
    const JointId rail = world.add_joint({.type = JointType::slider,
                                          .a = lift,
                                          .axis = {0, 1},
                                          .motor = Motor{.speed = 1, .max_force = 100}});
    run_lawfully(world, 60);
    EXPECT_NEAR(world.state(lift).velocity.y(), mass < 10 ? 1 : 100 / mass - 10, 1e-9);
    EXPECT_NEAR(world.state(rail).force.y(), std::min(10 * mass, 100.0), 1e-6);
  }
}

TEST(SprungJoints, SwingAtTheirFrequencyAndDecayByTheirDamping) {
  for (const JointType type : {JointType::hinge, JointType::slider}) {
    World world({}, judged());
    const bool turns = type == JointType::hinge;
    const BodyId body = world.spawn(
        {.velocity = {turns ? 0 : 1, 0}, .spin = turns ? 1.0 : 0.0, .mass = 1, .inertia = 1});
    // ω = π and γ = 0.25.
    const JointId joint =
        world.add_joint({.type = type,
                         .a = body,
                         .stiffness = std::numbers::pi * std::numbers::pi + 0.0625,
                         .damping = 0.5});
    run_lawfully(world, 150);
    EXPECT_NEAR(turns ? world.state(joint).angle : world.state(joint).travel,
                std::exp(-0.25 * 2.5) / std::numbers::pi, 2e-4);
    EXPECT_LT(world.ledger().numerical, 1e-3);
  }
}

TEST(Target, HoldsAWeightAtItsStretchAndFollowsItsPoint) {
  World world = downhill();
  const BodyId crate = world.spawn(box(1, 1, {0, 0}, {0, 0}, 2));
  const JointId hand = world.add_joint(
      {.type = JointType::target, .a = crate, .stiffness = 200, .damping = 40, .max_force = 500});
  run_lawfully(world, 1);
  world.change(hand, {.target = Vec2{3, 4}});
  run_lawfully(world, 300);
  EXPECT_TRUE(near(world.state(crate).position, {3, 4 - 20.0 / 200}, 1e-9));
  EXPECT_NEAR(booked_energy(world, Account::input), 20 * 3.9, 1e-6);
}

TEST(Target, PullsWithNoMoreThanItsGreatestForceHoweverStiff) {
  World world({}, judged());
  const BodyId crate = world.spawn(box(1, 1, {0, 0}, {0, 0}, 2));
  world.add_joint({.type = JointType::target,
                   .a = crate,
                   .stiffness = 1e9,
                   .damping = 1e8,
                   .target = Vec2{30, 40},
                   .max_force = 10});
  run_lawfully(world, 60);
  EXPECT_TRUE(near(world.state(crate).velocity, {3, 4}, 1e-6));
}

TEST(Breaking, ABeamGoesByTheMomentAtItsRoot) {
  for (const double strength : {19, 21}) {
    World world = downhill();
    const BodyId beam = world.spawn(box(2, 0.2, {1, 0}, {0, 0}, 2));
    const JointId root = world.add_joint({.type = JointType::weld,
                                          .a = beam,
                                          .anchor = Vec2{0, 0},
                                          .break_torque = strength,
                                          .user_data = 9});
    run_lawfully(world, 1);
    ASSERT_EQ(world.exists(root), strength > 20);
    if (strength < 20) {
      const JointBreak event = world.events().joint_breaks.at(0);
      EXPECT_EQ(event.joint, root);
      EXPECT_EQ(event.user_data, 9);
      EXPECT_NEAR(event.torque, 20, 1e-9);
      EXPECT_TRUE(near(event.point, {0, 0}, 1e-15));
    }
  }
}

TEST(Breaking, AWeakJointDoesNotStopACannonballFirst) {
  World world({}, judged());
  const BodyId door = world.spawn(box(0.5, 2, {0, 0}, {0, 0}, 1));
  world.add_joint({.type = JointType::weld, .a = door, .break_force = 10});
  const BodyId ball = world.spawn(disc(0.3, {-3, 0}, {50, 0}, 9));
  run_lawfully(world, 10);
  EXPECT_TRUE(near(world.state(ball).velocity, {50 * 0.8, 0}, 1e-12));
}

TEST(Breaking, OnlyTheWeakestLinkOfAChainGoes) {
  World world = downhill();
  std::optional<BodyId> above;
  for (const double strength : {25, 10, 9}) {
    const Vec2 place{0, above ? world.state(*above).position.y() - 1 : -1};
    const BodyId link = world.spawn(disc(0.1, place, {0, 0}, 1));
    world.add_joint(
        {.a = link, .b = above, .anchor_b = Vec2{0, place.y() + 1}, .break_force = strength});
    above = link;
  }
  run_lawfully(world, 30);
  EXPECT_THAT(world.joints(), testing::ElementsAre(JointId{0, 1}, JointId{2, 1}));
}

TEST(Breaking, ASpringTakesItsEnergyWithIt) {
  World world({}, judged());
  const BodyId body = world.spawn(disc(0.1, {1, 0}, {10, 0}, 1));
  world.add_joint({.type = JointType::spring,
                   .a = body,
                   .anchor_b = Vec2{0, 0},
                   .stiffness = 1,
                   .break_force = 6});
  run_lawfully(world, 120);
  EXPECT_NEAR(booked_energy(world, Account::remove), -0.5 * 36, 0.5);
  EXPECT_NEAR(world.state(body).velocity.x(), 8, 0.06);
}

TEST(JointedBodies, CollideIfTheirJointSaysSo) {
  for (const bool collide : {false, true}) {
    World world({}, judged());
    const BodyId left = world.spawn(disc(0.5, {0, 0}, {1, 0}));
    const BodyId right = world.spawn(disc(0.5, {2, 0}));
    world.add_joint(
        {.type = JointType::rope, .a = left, .b = right, .length = 9, .collide = collide});
    run_lawfully(world, 120);
    EXPECT_NEAR(world.state(right).velocity.x(), collide ? 1 : 0, 1e-9);
  }
}

TEST(JointedBodies, AMemberThatTheTypeWouldIgnoreIsRefused) {
  World world;
  const BodyId a = world.spawn({});
  const auto adding = [&](const JointDef& def) { return [&world, def] { world.add_joint(def); }; };
  EXPECT_THAT(adding({.type = JointType::slider, .a = a, .motor = Motor{1, 5}}),
              refuses_with("max_force"));
  EXPECT_THAT(adding({.type = JointType::wheel, .a = a, .motor = Motor{1, 0, 5}}),
              refuses_with("max_torque"));
  EXPECT_THAT(adding({.type = JointType::target, .a = a}), refuses_with("stiffness"));
  EXPECT_THAT(adding({.type = JointType::hinge, .a = a, .target = Vec2{0, 0}}),
              refuses_with("only a target"));
  EXPECT_THAT(adding(rope_to_origin(a, 0)), refuses_with("length"));
  EXPECT_THAT(adding({.type = JointType::rope, .a = a, .anchor_b = Vec2{1, 0}, .break_torque = 1}),
              refuses_with("no torque"));
  const JointId weld = world.add_joint({.type = JointType::weld, .a = a});
  EXPECT_THAT([&] { world.change(weld, {.speed = 1}); }, refuses_with("no motor"));
}

TEST(LockedBodies, TheirJointBearsTheTorqueOfItsStalledMotor) {
  for (const JointType type : {JointType::hinge, JointType::wheel}) {
    World world({}, judged());
    const BodyId body = world.spawn({.fixed_rotation = true});
    const JointId joint =
        world.add_joint({.type = type, .a = body, .motor = Motor{-1, 5}, .break_torque = 10});
    run_lawfully(world, 2);
    EXPECT_DOUBLE_EQ(world.state(joint).torque, -5);
    world.change(joint, {.max_torque = 11});
    run_lawfully(world, 1);
    EXPECT_FALSE(world.exists(joint));
  }
}

TEST(LockedBodies, AHingeThatCanNeverReachItsLimitsBreaksTheLaw) {
  World world({}, judged());
  const BodyId body = world.spawn({.fixed_rotation = true});
  world.add_joint({.type = JointType::hinge, .a = body, .limits = JointLimits{0.5, 1}});
  world.step();
  EXPECT_THAT(breach_in_last_step(world), testing::HasSubstr("neither can turn"));
}

}  // namespace
}  // namespace invar2d::test
