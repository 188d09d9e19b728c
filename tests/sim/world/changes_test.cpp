#include <gtest/gtest.h>

#include "support/extent.hpp"
#include "support/toolbox.hpp"
#include "support/toolkit.hpp"

namespace invar2d::test {
namespace {

TEST(ChangeInPlace, NoChangeOfTypeOrMaterialEndsOrBeginsAContact) {
  World world = downhill();
  const BodyId top = world.spawn(box(1, 1, {0, 1.5}));
  world.spawn(long_floor());
  const BodyId bottom = world.spawn(box(1, 1, {0, 0.5}));
  run_lawfully(world, 10);
  const std::vector<std::pair<BodyId, BodyChange>> changes{
      {top, {.type = BodyType::fixed}},
      {bottom, {.type = BodyType::kinematic}},
      {top, {.type = BodyType::dynamic}},
      {bottom, {.type = BodyType::dynamic, .mass = 7}},
      {top, {.material = {.friction = 0}, .group = "lid", .fixed_rotation = true}}};
  for (const auto& [body, change] : changes) {
    world.change(body, change);
    for (int step = 0; step < 5; ++step) {
      run_lawfully(world, 1);
      EXPECT_TRUE(world.events().contacts.empty() && world.events().bodies.empty());
      EXPECT_EQ(world.touches().size(), 2);
    }
  }
  EXPECT_DOUBLE_EQ(world.state(bottom).inertia, 7.0 / 6);
  EXPECT_TRUE(near(force_on(world, bottom), {0, 70}, 1e-6));
}

TEST(ChangeInPlace, AForceWaitsWhileItsBodyIsNotDynamic) {
  World world({}, judged());
  const BodyId body = world.spawn({.mass = 1, .force = {1, 0}});
  world.change(body, {.type = BodyType::fixed});
  run_lawfully(world, 30);
  Snapshot snapshot;
  world.save(snapshot);
  world.restore(Snapshot::decode(snapshot.encode()));
  world.change(body, {.type = BodyType::dynamic});
  run_lawfully(world, 60);
  EXPECT_TRUE(near(world.state(body).velocity, {1, 0}, 1e-12));

  world.change(body, {.type = BodyType::kinematic});
  world.set_force(body, {0, 2});
  run_lawfully(world, 30);
  world.change(body, {.type = BodyType::dynamic});
  run_lawfully(world, 60);
  EXPECT_TRUE(near(world.state(body).velocity, {1, 2}, 1e-12));
}

TEST(ChangeInPlace, AFilterOrASensorLetsABodyFall) {
  for (const bool senses : {false, true}) {
    World world = downhill();
    BodyDef ground = long_floor();
    ground.group = "ground";
    world.spawn(ground);
    const BodyId crate = world.spawn(box(1, 1, {0, 0.5}));
    run_lawfully(world, 10);
    world.change(crate, senses ? BodyChange{.sensor = true} : BodyChange{.ignore = {{"ground"}}});
    EXPECT_EQ(count_events(world, 60, ContactEventType::contact_end), 1);
    EXPECT_NEAR(world.state(crate).position.y(), -4.5, 1e-6);
  }
}

TEST(ChangeInPlace, AFrozenPendulumKeepsItsJointAndSwingsOn) {
  World world = downhill();
  const BodyId bob = world.spawn(disc(0.1, {2, 0}));
  const JointId pivot = world.add_joint(
      {.type = JointType::hinge, .a = bob, .anchor = Vec2{0, 0}, .stiffness = 0.01});
  run_lawfully(world, 20);
  world.change(bob, {.type = BodyType::fixed});
  const Vec2 frozen = world.state(bob).position;
  run_lawfully(world, 20);
  EXPECT_TRUE(near(world.state(bob).position, frozen, 0));
  EXPECT_EQ(world.ledger().end.energy, 0);
  world.change(bob, {.type = BodyType::dynamic});
  run_lawfully(world, 20);
  EXPECT_LT(world.state(pivot).angle, -0.4);
  EXPECT_NEAR(world.state(bob).position.norm(), 2, 1e-6);
}

TEST(ChangeInPlace, EachIsBookedByItsLaw) {
  World world({.gravity = {0, -10}}, judged());
  const BodyId body =
      world.spawn({.shape = Shape::box(1, 1), .position = {0, 5}, .velocity = {2, 0}, .spin = 6});
  world.open_books();
  world.change(body, {.gravity_scale = 3, .fixed_rotation = true});
  world.change(body, {.material = {.density = 4}});
  world.finish_step();
  EXPECT_DOUBLE_EQ(booked_energy(world, Account::input), 2 * 10 * 5);
  EXPECT_DOUBLE_EQ(world.ledger()[Account::supports].angular_momentum, -1);
  EXPECT_DOUBLE_EQ(world.ledger()[Account::spawn].mass + world.ledger()[Account::remove].mass, 3);
  run_lawfully(world, 1);
}

TEST(ChangeInPlace, WakesWhatLeansOnTheBody) {
  World world(rough({.gravity = {0, -10}, .sleep = true}), judged());
  const BodyId belt = world.spawn(long_floor());
  const BodyId crate = world.spawn(box(1, 0.5, {0, 0.25}));
  run_lawfully(world, 60);
  ASSERT_TRUE(world.state(crate).asleep);
  world.change(belt, {.surface_velocity = Vec2{1, 0}});
  run_lawfully(world, 30);
  EXPECT_NEAR(world.state(crate).velocity.x(), 1, 1e-9);
}

TEST(ChangeInPlace, ABadOneChangesNothing) {
  World world;
  const BodyId wire = world.spawn(scenery(Shape::segment({0, 0}, {1, 0})));
  const std::uint64_t hash = world.hash();
  EXPECT_THAT([&] { world.change(wire, {.type = BodyType::dynamic, .group = "wires"}); },
              refuses_with("no area"));
  EXPECT_THAT([&] { world.change(wire, {.material = {.friction = -1}}); },
              refuses_with("friction"));
  EXPECT_EQ(world.hash(), hash);
}

TEST(UserData, SnapshotsKeepItAndTheHashLeavesItOut) {
  World world;
  const BodyId body = world.spawn({.user_data = 1});
  const JointId joint = world.add_joint({.type = JointType::weld, .a = body, .user_data = 2});
  const std::uint64_t hash = world.hash();
  world.set_user_data(body, ~std::uint64_t{0});
  world.set_user_data(joint, 5);
  EXPECT_EQ(world.hash(), hash);
  Snapshot snapshot;
  world.save(snapshot);
  World restored;
  restored.restore(Snapshot::decode(snapshot.encode()));
  EXPECT_EQ(restored.user_data(body), ~std::uint64_t{0});
  EXPECT_EQ(restored.user_data(joint), 5);
}

TEST(Toolboxes, KeepTheirBooksAndTheLaws) {
  for (int seed = 0; seed < extent(100, 8); ++seed) {
    Toolbox toolbox(seed, judged());
    for (int step = 0; step < 200; ++step) {
      toolbox.step();
    }
    EXPECT_LE(worst(toolbox.world.ledger().residual), 1e-13) << seed;
    EXPECT_LE(worst(toolbox.world.ledger().split), 1e-14) << seed;
    EXPECT_EQ(broken_laws(toolbox.world), "") << seed;
  }
}

TEST(Toolboxes, GoOnFromAStoredSnapshotWithTheSameBitsOnEveryPath) {
  for (int seed = 0; seed < extent(40, 5); ++seed) {
    Toolbox toolbox(seed, judged());
    for (int step = 0; step < 60; ++step) {
      toolbox.step();
    }
    Snapshot snapshot;
    toolbox.world.save(snapshot);
    World other(toolbox.world.def(), {.broad_phase = BroadPhase::brute, .simd = false});
    other.restore(Snapshot::decode(snapshot.encode()));
    for (int step = 0; step < 60; ++step) {
      toolbox.world.step();
      other.step();
    }
    EXPECT_EQ(other.hash(), toolbox.world.hash()) << seed;
  }
}

}  // namespace
}  // namespace invar2d::test
