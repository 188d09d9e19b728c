#include "support/extent.hpp"
#include "support/laws.hpp"
#include "support/structures.hpp"

namespace invar2d::test {
namespace {

/// A damper too weak to matter takes a figure to the general solver.
TEST(Ragdolls, MoveAsTheGeneralSolverMovesThem) {
  for (const double speed : {0.0, 0.7}) {
    const auto play = [&](double damping) {
      World world(rough({.dt = 0.001}));
      const auto limbs = add_ragdoll(world, {0, 0}, {1, 0}, [&](JointDef& joint) {
        joint.motor->speed = speed;
        joint.motor->max_torque = 0.002;
        joint.limits = {-0.1, 0.2};
        joint.stiffness = joint.damping = damping;
      });
      world.apply_impulse(limbs[2], {0.02, 0.01});
      run(world, 600);
      std::vector<BodyState> states;
      for (const BodyId limb : limbs) {
        states.push_back(world.state(limb));
      }
      return states;
    };
    const auto own = play(0);
    const auto general = play(1e-30);
    for (std::size_t k = 0; k < own.size(); ++k) {
      EXPECT_TRUE(near(own[k].position, general[k].position, 1e-4)) << k;
      EXPECT_NEAR(own[k].angle, general[k].angle, 1e-3) << k;
      EXPECT_NEAR(own[k].spin, general[k].spin, 1e-3) << k;
    }
  }
}

TEST(Ragdolls, OneInFreeFallNeedsNoSolve) {
  World world(rough({.gravity = {0, -10}}), judged());
  add_ragdoll(world, {0, 0}, {1, 2});
  run(world, 5);
  const std::uint64_t rows = world.counters().solver_rows;
  EXPECT_EQ(first_broken_laws(world, 60), "");
  EXPECT_EQ(world.counters().solver_rows, rows);
}

TEST(Ragdolls, OneThatIsTornOpenClosesAgainInFreeFall) {
  World world(rough({.gravity = {0, -10}}));
  const auto limbs = add_ragdoll(world, {0, 0});
  run(world, 5);
  world.move(limbs[2], {world.state(limbs[2]).position + Vec2{4, 0}, world.state(limbs[2]).angle});
  run(world, 30);
  for (const JointId joint : world.joints()) {
    EXPECT_TRUE(near(world.state(joint).anchor_a, world.state(joint).anchor_b, 1e-5));
  }
}

TEST(Ragdolls, AHeapLandsByTheLawsAndComesToRestCheaply) {
  for (std::uint64_t seed = 0; seed < extent(12U, 2U); ++seed) {
    Random random = Random::stream(seed, "heap");
    World world = on_a_floor({.gravity = {0, -10}}, judged());
    for (int k = 0; k < 5; ++k) {
      add_ragdoll(world, {random.between(-0.5, 0.5), 1 + 1.8 * k},
                  {random.between(-1, 1), random.between(-10, -9)});
    }
    ASSERT_EQ(first_broken_laws(world, 400), "") << seed << " " << breach_in_last_step(world);
    run(world, 1);
    EXPECT_LT(fastest(world), 0.05) << seed;
    EXPECT_LT(world.counters().solver_rows, 400 * world.counters().body_steps) << seed;
  }
}

TEST(Ragdolls, KeepTheirBooksAcrossTheSeamsOfATorus) {
  World world(rough({.boundary = Boundary::wrap, .size = {4, 4}}), judged());
  const auto limbs = add_ragdoll(world, {3.5, 2}, {3, 2});
  world.open_books();
  world.apply_impulse(limbs[4], {0.05, 0});
  run(world, 200);
  EXPECT_EQ(broken_laws(world), "");
}

TEST(Ragdolls, LimbsMeetOnceTheyNoLongerIgnoreEachOther) {
  World world(rough({}));
  BodyDef def = disc(1, {0, 0});
  def.group = "kin";
  def.ignore = {"kin"};
  const BodyId first = world.spawn(def);
  def.position = {1.5, 0};
  world.spawn(def);
  run(world, 3);
  EXPECT_TRUE(world.touches().empty());
  world.change(first, {.group = "other", .ignore = std::vector<std::string>{}});
  run(world, 1);
  EXPECT_EQ(world.touches().size(), 1U);
}

}  // namespace
}  // namespace invar2d::test
