#include "support/extent.hpp"
#include "support/structures.hpp"

namespace invar2d::test {
namespace {

double widest_gap(const World& world) {
  double gap = 0;
  for (const JointId joint : world.joints()) {
    gap = std::max(gap, (world.state(joint).anchor_a - world.state(joint).anchor_b).norm());
  }
  return gap;
}

double energy_gained(const World& world) {
  return world.ledger().end.energy - world.ledger().start.energy;
}

TEST(Joints, AWideSwingKeepsItsEnergy) {
  for (const bool hinged : {false, true}) {
    World world({.gravity = {0, -10}});
    const BodyId bob = world.spawn(disc(0.1, {2, 0}, {0, 0}, 1));
    world.add_joint(hinged ? hinge(bob, {0, 0}) : JointDef{.a = bob, .anchor_b = Vec2{0, 0}});
    run(world, 3600);
    EXPECT_NEAR(energy_gained(world) / 20, 0, 1e-3);
    EXPECT_NEAR(world.state(bob).position.norm(), 2, 1e-8);
  }
}

TEST(Joints, AChainWithAHeavyEndHolds) {
  for (const double load : {1.0, 100.0, 1000.0}) {
    World world({.gravity = {0, -10}});
    std::optional<BodyId> previous;
    for (int k = 0; k < 20; ++k) {
      const BodyId link =
          world.spawn(box(0.5, 0.1, {0.25 + 0.5 * k, 0}, {0, 0}, k == 19 ? load : 1));
      world.add_joint(hinge(link, {0.5 * k, 0}, previous));
      previous = link;
    }
    double gap = 0;
    for (int second = 0; second < 10; ++second) {
      run(world, 60);
      gap = std::max(gap, widest_gap(world));
    }
    EXPECT_LT(gap, 1e-6) << load;
    // Links that lash about faster than the substeps can follow lose a little energy.
    const double change = energy_gained(world) / (100 * (load + 10));
    EXPECT_LT(change, 1e-3) << load;
    EXPECT_GT(change, -3e-3) << load;
  }
}

TEST(Joints, AWhippingChainOfLightRodsKeepsItsEnergy) {
  for (const double load : {1.0, 10.0}) {
    World world({.gravity = {0, -10}});
    std::optional<BodyId> previous;
    for (int k = 0; k < 5; ++k) {
      BodyDef def = disc(0.05, {0.5 + 0.5 * k, 0.3 * (k % 2)}, {0, 0}, k == 4 ? load : 0.01);
      def.sensor = true;
      const BodyId link = world.spawn(def);
      world.add_joint({.a = link,
                       .b = previous,
                       .anchor_b = previous ? std::nullopt : std::optional{Vec2{0, 0}}});
      previous = link;
    }
    const Range gained =
        range_over(world, extent(600, 30), [&] { return energy_gained(world) / (28 * load); });
    EXPECT_GT(gained.low, -0.01) << load;
    EXPECT_LT(gained.high, 1e-4) << load;
  }
}

/// Discs on a square grid, each hinged to its neighbours, and hung from the middle of the top row.
std::vector<BodyId> add_net(World& world, int side) {
  std::vector<BodyId> knots;
  for (int k = 0; k < side * side; ++k) {
    const int row = k / side;
    const Vec2 place{k % side, -row};
    knots.push_back(world.spawn(disc(0.4, place)));
    if (k % side > 0) {
      world.add_joint(hinge(knots[k], place - Vec2{0.5, 0}, knots[k - 1]));
    }
    if (row > 0 || std::abs(k - side / 2) <= 2) {
      world.add_joint(hinge(knots[k], place + Vec2{0, 0.5},
                            row > 0 ? std::optional{knots[k - side]} : std::nullopt));
    }
  }
  return knots;
}

TEST(Joints, ANetHoldsAndTakesAFewPassesOnEachRow) {
  World world({.gravity = {0, -10}});
  const int side = extent(40, 12);
  const BodyId corner = add_net(world, side).back();
  run(world, 20);
  EXPECT_TRUE(near(world.state(corner).position, {side - 1, 1 - side}, 1e-5));
  const double rows = 2.0 * static_cast<double>(world.joints().size());
  const double substeps = static_cast<double>(world.counters().body_substeps) / (side * side);
  EXPECT_LT(static_cast<double>(world.counters().solver_rows) / (rows * substeps), 15);
}

TEST(Joints, SurviveASetAcrossASeam) {
  for (const double way : {2.0, 10.0, 13.0}) {
    for (const JointType type : {JointType::distance, JointType::spring, JointType::weld}) {
      World world({.boundary = Boundary::wrap, .size = {20, 10}});
      const BodyId first = world.spawn(disc(0.3, {17, 5}));
      const BodyId second = world.spawn(disc(0.3, {19, 5}));
      world.add_joint({.type = type,
                       .a = first,
                       .b = second,
                       .stiffness = type == JointType::spring ? 9.0 : 0.0});
      run(world, 5);
      world.move(first, {{std::fmod(17 + way, 20), 5}});
      world.move(second, {{std::fmod(19 + way, 20), 5}});
      run(world, 15);
      EXPECT_TRUE(near(world.state(first).position, {std::fmod(17 + way, 20), 5}, 1e-12)) << way;
      EXPECT_TRUE(near(world.state(second).position, {std::fmod(19 + way, 20), 5}, 1e-12)) << way;
    }
  }
}

TEST(Joints, ADoublePendulumKeepsItsEnergy) {
  World world({.gravity = {0, -10}});
  const BodyId upper = world.spawn(box(1, 0.1, {0.5, 0}, {0, 0}, 1));
  const BodyId lower = world.spawn(box(1, 0.1, {1.5, 0}, {0, 0}, 1));
  world.add_joint(hinge(upper, {0, 0}));
  world.add_joint(hinge(lower, {1, 0}, upper));
  run(world, 3600);
  EXPECT_NEAR(energy_gained(world) / 20, 0, 0.01);
}

TEST(Joints, ARopeBridgeCarriesABox) {
  World world(rough({.gravity = {0, -10}}));
  std::optional<BodyId> previous;
  for (int k = 0; k < 12; ++k) {
    const BodyId plank = world.spawn(box(1, 0.2, {0.5 + k, 0}));
    world.add_joint(hinge(plank, {k, 0}, previous));
    previous = plank;
  }
  world.add_joint(hinge(*previous, {12, 0}));
  const BodyId crate = world.spawn(box(1, 1, {6.2, 2}));
  run(world, 180);
  EXPECT_NEAR(world.state(crate).position.y(), 0.6, 0.2);
  EXPECT_LT(widest_gap(world), 0.01);
  EXPECT_LT(world.ledger().end.kinetic, 0.05);
}

TEST(Joints, ABallBouncesOffADoorWithTheDoorsWholeInertia) {
  World world;
  const BodyId door = world.spawn(box(0.2, 3, {0, 1.5}, {0, 0}, 3));
  world.add_joint(hinge(door, {0, 0}));
  const BodyId ball = world.spawn(disc(0.1, {-1, 2}, {2, 0}, 1));
  run(world, 30);
  const double inertia = 3 * (0.04 + 9) / 12 + 3 * 1.5 * 1.5;
  const double impulse = 2 * 2 / (1 + 4 / inertia);
  EXPECT_NEAR(world.state(ball).velocity.x(), 2 - impulse, 1e-9);
  EXPECT_NEAR(world.state(door).spin, -2 * impulse / inertia, 1e-4);
}

TEST(Joints, AHingeStopsAtItsLimit) {
  World world({.gravity = {0, -10}});
  const BodyId bob = world.spawn(disc(0.05, {2, 0}, {0, 0}, 1));
  JointDef joint = hinge(bob, {0, 0});
  joint.limits = {-0.5, 0.5};
  world.add_joint(joint);
  run(world, 120);
  EXPECT_NEAR(world.state(bob).angle, -0.5, 1e-6);
  EXPECT_LT(fastest(world), 1e-6);
  EXPECT_NEAR(booked_energy(world, Account::restitution), -20 * std::sin(0.5), 0.02);
}

TEST(Joints, AMotorLiftsAnArmToItsLimitAndBooksItsWork) {
  World world({.gravity = {0, -10}});
  const BodyId arm = world.spawn(box(2, 0.2, {1, 0}, {0, 0}, 1));
  JointDef def = hinge(arm, {0, 0});
  def.limits = {-1, 1};
  def.motor = {1, 100};
  const JointId joint = world.add_joint(def);
  run(world, 30);
  EXPECT_NEAR(world.state(arm).spin, 1, 1e-8);
  EXPECT_NEAR(booked_energy(world, Account::input), energy_gained(world), 1e-3);
  run(world, 90);
  EXPECT_NEAR(world.state(arm).angle, 1, 1e-6);
  world.set_motor_speed(joint, -2);
  run(world, 120);
  EXPECT_NEAR(world.state(arm).angle, -1, 1e-6);
}

TEST(Joints, AFlipperThatPressesOnItsStopKeepsItsBooks) {
  for (const double torque : {10.0, 1e3, 1e6}) {
    World world;
    const BodyId bar = world.spawn(box(2, 0.2, {1, 0}));
    JointDef def = hinge(bar, {0, 0});
    def.limits = {-0.5, 0.5};
    def.motor = {20, torque};
    const JointId joint = world.add_joint(def);
    for (const double speed : {20.0, -20.0, 20.0}) {
      world.set_motor_speed(joint, speed);
      run(world, 60);
      EXPECT_NEAR(world.state(bar).angle, speed / 40, 1e-6);
    }
  }
}

TEST(Joints, ABallBouncesOffALightBarThatAStopOrAMotorHolds) {
  for (const bool by_motor : {false, true}) {
    World world;
    JointDef def = hinge(world.spawn(box(2, 0.05, {1, 0}, {0, 0}, 0.01)), {0, 0});
    if (by_motor) {
      def.motor = {0, 1e6};
    } else {
      def.limits = {0, 1};
    }
    world.add_joint(def);
    const BodyId ball = world.spawn(disc(0.1, {1.5, 1}, {0, -20}, 1));
    run(world, 10);
    EXPECT_TRUE(near(world.state(ball).velocity, {0, 20}, 1e-5));
  }
}

TEST(Joints, ASliderKeepsToItsAxisAndItsLimits) {
  World world({.gravity = {0, -10}});
  const BodyId cart = world.spawn(box(1, 1, {0, 0}));
  world.add_joint(
      {.type = JointType::slider, .a = cart, .axis = {3, 4}, .limits = JointLimits{-5, 1}});
  run(world, 60);
  EXPECT_TRUE(near(world.state(cart).position, {-2.4, -3.2}, 1e-12));
  run(world, 60);
  EXPECT_TRUE(near(world.state(cart).position, {-3, -4}, 1e-7));
}

TEST(Joints, AWeldCatchesABodyLikeAPlasticImpact) {
  World world;
  const BodyId first = world.spawn(box(1, 1, {0, 0}, {2, 0}));
  const BodyId second = world.spawn(box(1, 1, {1, 0}));
  world.add_joint({.type = JointType::weld, .a = first, .b = second});
  run(world, 1);
  EXPECT_TRUE(near(world.state(second).velocity, {1, 0}, 1e-14));
  EXPECT_NEAR(booked_energy(world, Account::restitution), -1, 1e-14);
}

TEST(Joints, ACarDrivesAtItsWheelsSpeed) {
  World world(rough(walled(200, 10, {0, -10}), 0.9));
  const BodyId body = world.spawn(box(3, 0.5, {5, 1}, {0, 0}, 20));
  for (const double x : {4.0, 6.0}) {
    JointDef axle = hinge(world.spawn(disc(0.5, {x, 0.5})), {x, 0.5}, body);
    axle.motor = {-10, 20};
    world.add_joint(axle);
  }
  run(world, 300);
  EXPECT_TRUE(near(world.state(body).velocity, {5, 0}, 1e-3));
}

TEST(Joints, ADumbbellSpinsAcrossTheSeamsOfATorus) {
  World world({.boundary = Boundary::wrap, .size = {10, 10}});
  const BodyId first = world.spawn(disc(0.2, {9, 5}, {3, 4}));
  const BodyId second = world.spawn(disc(0.2, {1, 5}, {3, -2}));
  world.add_joint({.a = first, .b = second});
  run(world, 1200);
  EXPECT_NEAR(widest_gap(world), 2, 1e-8);
  EXPECT_LT(world.ledger().change.energy, 1e-6);
}

TEST(Joints, GoWithTheirBodyAndTakeTheirEnergyAlong) {
  World world;
  const BodyId body = world.spawn(box(1, 1, {3, 0}));
  const JointId spring = world.add_joint(
      {.type = JointType::spring, .a = body, .anchor_b = Vec2{0, 0}, .stiffness = 5, .length = 1});
  run(world, 0);
  world.remove(body);
  world.step();
  EXPECT_FALSE(world.exists(spring));
  EXPECT_EQ(booked_energy(world, Account::remove), -10);
  EXPECT_THROW(world.remove(spring), Error);
}

TEST(Joints, BadOnesAreRefused) {
  World world;
  const BodyId body = world.spawn(disc(1, {0, 0}));
  EXPECT_THROW(world.add_joint({.a = body}), Error);
  EXPECT_THROW(world.add_joint({.a = body, .b = body}), Error);
  EXPECT_THROW(world.add_joint({.a = body, .anchor_b = Vec2{0, 0}}), Error);
  EXPECT_THROW(world.add_joint(hinge(world.spawn(fixed(disc(1, {5, 0}))), {0, 0})), Error);
  EXPECT_THROW(world.set_motor_speed(world.add_joint(hinge(body, {0, 0})), 1), Error);
}

TEST(Joints, RefuseWhatTheirTypeWouldIgnore) {
  World world;
  const BodyId a = world.spawn(disc(1, {0, 0}));
  const BodyId b = world.spawn(disc(1, {3, 0}));
  const Vec2 point{1, 0};
  EXPECT_THROW(world.add_joint({.a = a, .b = b, .anchor = point}), Error);
  EXPECT_THROW(world.add_joint({.a = a, .b = b, .length = 2}), Error);
  EXPECT_THROW(world.add_joint({.type = JointType::hinge, .a = a, .anchor_a = point}), Error);
  EXPECT_THROW(world.add_joint({.type = JointType::weld, .a = a, .stiffness = 1}), Error);
  EXPECT_THROW(world.add_joint({.type = JointType::weld, .a = a, .damping = 1}), Error);
  EXPECT_TRUE(world.joints().empty());
}

TEST(Limits, AHardBlowDrivesAButtonHomeBeforeItRebounds) {
  for (const double speed : {3.0, 10.0, 100.0}) {
    World world(rough({}, 0.3, 0.5));
    const BodyId button = world.spawn(box(0.5, 0.5, {0, 0}, {0, 0}, 1));
    world.add_joint({.type = JointType::slider, .a = button, .limits = JointLimits{0, 0.05}});
    const BodyId ball = world.spawn(disc(0.2, {-0.77, 0}, {speed, 0}, 1));
    run(world, 30);
    // The first impact leaves the ball (1 − e)/2 of its speed. It meets the button again at the
    // limit.
    EXPECT_NEAR(world.state(button).position.x(), 0.05, 1e-6) << speed;
    EXPECT_NEAR(world.state(ball).velocity.x(), -0.125 * speed, 1e-6) << speed;
  }
}

}  // namespace
}  // namespace invar2d::test
