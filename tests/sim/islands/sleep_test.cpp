#include <functional>

#include "support/extent.hpp"
#include "support/structures.hpp"

namespace invar2d::test {
namespace {

World sleepy_world() { return on_a_floor({.gravity = {0, -10}, .sleep = true}); }

std::size_t sleepers(const World& world) {
  const std::vector<BodyId> all = world.bodies();
  return std::count_if(all.begin(), all.end(),
                       [&](BodyId body) { return world.state(body).asleep; });
}

TEST(Sleep, ComesAfterHalfASecondAtRestAndCostsAndBooksNothing) {
  World world = sleepy_world();
  add_pyramid(world, 4);
  run(world, 29);
  EXPECT_EQ(sleepers(world), 0U);
  run(world, 1);
  ASSERT_EQ(sleepers(world), 10U);
  const Counters counted = world.counters();
  const Ledger booked = world.ledger();
  const std::size_t touches = world.touches().size();
  for (int step = 0; step < 30; ++step) {
    run(world, 1);
    EXPECT_TRUE(world.events().contacts.empty());
  }
  EXPECT_EQ(world.touches().size(), touches);
  EXPECT_EQ(world.counters().solver_rows, counted.solver_rows);
  EXPECT_EQ(world.counters().narrow_checks, counted.narrow_checks);
  EXPECT_EQ(world.counters().body_substeps, counted.body_substeps);
  EXPECT_EQ(world.ledger()[Account::gravity].momentum, booked[Account::gravity].momentum);
  EXPECT_EQ(fastest(world), 0);
}

TEST(Sleep, SparesTheChecksOfPairsBesideABodyThatIsAwake) {
  const auto checks_beside = [](int pyramids) {
    World world({.gravity = {0, -10}, .restitution = 0, .friction = 0.6, .sleep = true});
    world.spawn(fixed(box(1000, 2, {450, -1})));
    for (int k = 0; k < pyramids; ++k) {
      add_pyramid(world, 5, 7.0 * k);
    }
    world.spawn(
        {.shape = Shape::circle(0.5), .position = {-100, 0}, .spin = 1, .gravity_scale = 0});
    run(world, 40);
    EXPECT_EQ(sleepers(world), 15U * pyramids);
    const std::uint64_t before = world.counters().pair_checks;
    run(world, 20);
    return world.counters().pair_checks - before;
  };
  EXPECT_EQ(checks_beside(30), checks_beside(3));
}

/// A restored world knows nothing of which contacts it could pass over.
TEST(Sleep, PassesOverNoContactThatChanges) {
  for (std::uint64_t seed = 0; seed < extent(12U, 2U); ++seed) {
    Random random = Random::stream(seed, "sleepers");
    World world = sleepy_world();
    for (int k = 0; k < 6; ++k) {
      add_pyramid(world, 3, 4.0 * k - 12);
      world.spawn(
          fixed({.shape = Shape::circle(0.7), .position = {4.0 * k - 11, 1}, .sensor = true}));
    }
    World twin(world.def());
    Snapshot snapshot;
    std::size_t most_sleepers = 0;
    for (int step = 0; step < 400; ++step) {
      const std::vector<BodyId> all = world.bodies();
      const BodyId body = all[random.integer(1, std::ssize(all) - 1)];
      const std::int64_t act = step % 12 == 0 ? random.integer(0, 4) : -1;
      if (act == 0) {
        world.remove(body);
      } else if (act == 1) {
        world.spawn(disc(0.3, {random.between(-12, 12), 5}));
      } else if (act == 2) {
        world.change(body, {.type = static_cast<BodyType>(random.integer(0, 2))});
      } else if (act == 3) {
        world.move(body, {{random.between(-12, 12), 4}});
      }
      world.save(snapshot);
      twin.restore(snapshot);
      world.step();
      twin.step();
      ASSERT_EQ(world.hash(), twin.hash()) << seed << " " << step;
      ASSERT_EQ(world.touches().size(), twin.touches().size()) << seed << " " << step;
      ASSERT_EQ(world.deepest_overlap(), twin.deepest_overlap()) << seed << " " << step;
      if (act < 0) {
        ASSERT_EQ(world.events().contacts.size(), twin.events().contacts.size())
            << seed << " " << step;
      }
      most_sleepers = std::max(most_sleepers, sleepers(world));
    }
    EXPECT_GT(most_sleepers, 12U);
  }
}

TEST(Sleep, BooksWhatStoppingTakes) {
  World world({.sleep = true});
  world.spawn(disc(1, {0, 0}, {1e-4, 0}, 4));
  run(world, 60);
  EXPECT_NEAR(world.ledger()[Account::sleep].momentum.x(), -4e-4, 1e-19);
  EXPECT_NEAR(booked_energy(world, Account::sleep), -2e-8, 1e-23);
}

TEST(Sleep, EndsForTheWholeIslandWhenAnythingActsOnIt) {
  using Act = std::function<void(World&, BodyId)>;
  const std::vector<Act> acts{[](World& world, BodyId top) {
                                world.apply_impulse(top, {0.1, 0});
                              },
                              [](World& world, BodyId top) { world.apply_torque(top, 1); },
                              [](World& world, BodyId top) {
                                world.set_force(top, {1, 0});
                              },
                              [](World& world, BodyId top) {
                                world.set_velocity(top, {0, 1}, 0);
                              },
                              [](World& world, BodyId top) {
                                world.move(top, {{1, 9}});
                              },
                              [](World& world, BodyId top) { world.remove(top); },
                              [](World& world, BodyId top) { world.split(top); },
                              [](World& world, BodyId top) {
                                world.add_joint(hinge(top, {1, 2.5}));
                              },
                              [](World& world, BodyId /*top*/) {
                                world.spawn(disc(0.5, {1, 3.5}));
                              },
                              [](World& world, BodyId /*top*/) {
                                world.spawn(disc(0.1, {-8, 2.5}, {900, 0}));
                              },
                              [](World& world, BodyId /*top*/) {
                                world.spawn(fixed(disc(0.5, {1, 3.4})));
                              }};
  for (std::size_t k = 0; k < acts.size(); ++k) {
    World world = sleepy_world();
    const BodyId bystander = world.spawn(box(1, 1, {-50, 0.5}));
    const BodyId top = add_pyramid(world, 3).back();
    run(world, 40);
    ASSERT_EQ(sleepers(world), 7U);
    acts[k](world, top);
    run(world, 1);
    EXPECT_EQ(sleepers(world), 1U) << k;
    EXPECT_TRUE(world.state(bystander).asleep) << k;
    for (const ContactEvent& event : world.events().contacts) {
      EXPECT_TRUE(event.type != ContactEventType::contact_end || event.b.index != 2) << k;
    }
  }
}

TEST(Sleep, EndsWhenItsSupportGoesOrMoves) {
  for (int way = 0; way < 3; ++way) {
    World world = sleepy_world();
    BodyDef def = box(2, 0.2, {0, 5});
    def.type = way == 2 ? BodyType::kinematic : BodyType::fixed;
    const BodyId shelf = world.spawn(def);
    const BodyId vase = world.spawn(box(1, 1, {0, 5.6}));
    run(world, 40);
    ASSERT_TRUE(world.state(vase).asleep);
    if (way == 0) {
      world.remove(shelf);
    } else if (way == 1) {
      world.move(shelf, {{9, 5}});
    } else {
      world.set_velocity(shelf, {0, -500}, 0);
    }
    run(world, 30);
    EXPECT_NEAR(world.state(vase).position.y(), 5.6 - 1.25, 1e-9) << way;
  }
}

TEST(Sleep, OutlastsAForceThatStaysTheSameAndASensorThatPasses) {
  World world = sleepy_world();
  const BodyId crate = world.spawn(box(1, 1, {0, 0.5}));
  world.spawn(
      {.type = BodyType::kinematic, .position = {-10, 1}, .velocity = {10, 0}, .sensor = true});
  std::size_t sensed = 0;
  for (int step = 0; step < 90; ++step) {
    world.apply_force(crate, {2, 0});
    run(world, 1);
    EXPECT_EQ(world.state(crate).asleep, step >= 29) << step;
    for (const ContactEvent& event : world.events().contacts) {
      sensed += event.a == crate && world.describe(event.b).sensor ? 1 : 0;
    }
  }
  EXPECT_EQ(sensed, 2U);
  run(world, 1);
  EXPECT_FALSE(world.state(crate).asleep);
}

TEST(Sleep, DoesNotComeAtTheTopOfASlowSwingNorOnAMovingBeltNorUnderAttraction) {
  World swing({.gravity = {0, -0.1}, .sleep = true});
  const BodyId bob = swing.spawn(disc(1, {6, -8}));
  swing.add_joint({.a = bob, .anchor_b = Vec2{0, 0}});
  EXPECT_LT(range_over(swing, 2000, [&] { return swing.state(bob).position.x(); }).low, -5.99);

  World belt(rough({.gravity = {0, -10}, .sleep = true}));
  belt.spawn({.type = BodyType::kinematic, .shape = Shape::box(9, 1), .velocity = {0.001, 0}});
  belt.spawn(box(1, 1, {0, 1}));
  World orbit({.attraction = Attraction{1e-9}, .sleep = true});
  orbit.spawn(disc(1, {0, 0}));
  for (World* world : {&belt, &orbit}) {
    run(*world, 60);
    EXPECT_EQ(sleepers(*world), 0U);
  }
}

TEST(Sleep, StopsNoSlowMotorNoFeebleForceAndNoCoastingBody) {
  World world = sleepy_world();
  const BodyId wheel = world.spawn(disc(1, {0, 5}));
  world.add_joint({.type = JointType::hinge, .a = wheel, .motor = Motor{0.02, 1000}});
  const BodyId crate = world.spawn(box(1, 1, {10, 0.5}, {0, 0}, 1));
  world.set_force(crate, {10 * world.def().friction + 0.04, 0});
  BodyDef def = disc(100, {0, 300}, {4, 0});
  def.gravity_scale = 0;
  const BodyId planet = world.spawn(def);
  run(world, 120);
  EXPECT_NEAR(world.state(wheel).spin, 0.02, 1e-12);
  EXPECT_NEAR(world.state(crate).velocity.x(), 0.08, 1e-6);
  EXPECT_EQ(world.state(planet).velocity.x(), 4);
}

TEST(Sleep, OutlastsAMechanismThatTakesSubstepsBesideIt) {
  const auto work_beside = [](bool with_pyramid) {
    World world = sleepy_world();
    // Its bounding circle reaches far into the pyramid.
    const BodyId paddle = world.spawn(box(6, 0.2, {-3.3, 0.7}, {0, 0}, 1));
    world.add_joint({.type = JointType::slider, .a = paddle, .axis = {0, 1}});
    world.add_joint(
        {.type = JointType::spring, .a = paddle, .anchor_b = Vec2{-3.3, 2}, .stiffness = 1e5});
    world.set_velocity(paddle, {0, 10}, 0);
    if (with_pyramid) {
      add_pyramid(world, 4, 0.3);
    }
    run(world, 60);
    const Counters before = world.counters();
    run(world, 10);
    EXPECT_EQ(sleepers(world), with_pyramid ? 10U : 0U);
    EXPECT_GT(world.counters().body_substeps - before.body_substeps, 10U);
    return world.counters().body_substeps - before.body_substeps;
  };
  EXPECT_EQ(work_beside(true), work_beside(false));
}

TEST(Sleep, EndsWhenAMechanismThatTakesSubstepsHitsIt) {
  const auto speed_after_blow = [](bool sleep) {
    World world(rough({.gravity = {0, -10}, .sleep = sleep}, 0, 0.5));
    world.spawn(fixed(box(400, 1, {0, -0.5})));
    const BodyId crate = world.spawn(box(1, 1, {0, 0.5}, {0, 0}, 1));
    run(world, 40);
    const BodyId front = world.spawn(box(1, 1, {-2, 0.5}, {5, 0}, 1));
    const BodyId back = world.spawn(box(1, 1, {-4, 0.5}, {5, 0}, 1));
    world.add_joint({.type = JointType::spring, .a = front, .b = back, .stiffness = 1e5});
    EXPECT_EQ(sleepers(world), sleep ? 1U : 0U);
    EXPECT_LT(range_over(world, 20, [&] { return world.deepest_overlap(); }).high, 0.01);
    return world.state(crate).velocity.x();
  };
  EXPECT_GT(speed_after_blow(true), 3.7);
  EXPECT_NEAR(speed_after_blow(true), speed_after_blow(false), 1e-9);
}

TEST(Sleep, HidesNoTampering) {
  World world = sleepy_world();
  const BodyId crate = world.spawn(box(1, 1, {0, 0.5}));
  run(world, 40);
  world.tamper(crate, {.velocity = {1e-6, 0}});
  world.step();
  EXPECT_GT(world.audit().residual.momentum, 1e-13);
}

TEST(Sleep, IsKeptInASnapshot) {
  World world = sleepy_world();
  add_pyramid(world, 3);
  add_bridge(world, 3, 1, {10, 3});
  world.spawn(disc(0.3, {1.2, 40}));
  run(world, 150);
  ASSERT_EQ(sleepers(world), 9U);
  Snapshot snapshot;
  world.save(snapshot);
  World copy(world.def());
  copy.restore(Snapshot::decode(snapshot.encode()));
  run(world, 20);
  run(copy, 20);
  EXPECT_EQ(sleepers(copy), 3U);
  EXPECT_EQ(copy.hash(), world.hash());
}

TEST(Sleep, ComesToADampedBodyOnlyWhenLittleOfItsWayIsLeft) {
  for (const double damping : {0.1, 5.0}) {
    World world({.sleep = true});
    BodyDef def = disc(20, {0, 0}, {0.9, 0});
    def.damping = damping;
    const BodyId ship = world.spawn(def);
    run(world, 2000);
    EXPECT_EQ(sleepers(world), 1U);
    EXPECT_NEAR(world.state(ship).position.x(), 0.9 / damping, 0.025 * 20);
  }
}

}  // namespace
}  // namespace invar2d::test
