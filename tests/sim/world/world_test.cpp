#include <limits>
#include <set>

#include "support/worlds.hpp"

namespace invar2d::test {
namespace {

TEST(Handles, AStaleOneIsRefusedEvenWhenItsSlotIsUsedAgain) {
  World world;
  const BodyId old = world.spawn(disc(1, {0, 0}));
  world.remove(old);
  const BodyId young = world.spawn(disc(1, {0, 0}));
  EXPECT_EQ(young.index, old.index);
  EXPECT_FALSE(world.exists(old));
  EXPECT_FALSE(world.exists(BodyId{}));
  EXPECT_THROW((void)world.state(old), Error);
  EXPECT_THROW(world.remove(walls_id), Error);
}

TEST(Handles, SortByIndexAndTellGenerationsApart) {
  const std::set<BodyId> sorted{{3, 1}, {2, 5}, {2, 4}};
  EXPECT_EQ(std::vector(sorted.begin(), sorted.end()),
            (std::vector<BodyId>{{2, 4}, {2, 5}, {3, 1}}));
  EXPECT_LT((JointId{0, 9}), (JointId{1, 1}));
}

TEST(Worlds, BadDefinitionsAreRefused) {
  const auto far_map =
      std::make_shared<TileMap>(TileMap{.first_row = std::numeric_limits<std::int64_t>::min()});
  EXPECT_THROW(World({.dt = 0}), Error);
  EXPECT_THROW(World({.gravity = {std::nan(""), 0}}), Error);
  EXPECT_THROW(World({.pairs = {{.restitution = 0.5}}}), Error);
  EXPECT_THROW(World({.tiles = std::make_shared<TileMap>(TileMap{.columns = 1, .rows = 1})}),
               Error);
  EXPECT_THROW(World({.tiles = far_map}), Error);
}

TEST(Bodies, ADescriptionMakesTheSameBodyAgain) {
  World world({.gravity = {0, -10}});
  const BodyId body = world.spawn({.name = "crate",
                                   .shape = Shape::box(2, 1),
                                   .spin = 3,
                                   .material = {.density = 3, .friction = 0.2},
                                   .damping = 0.1,
                                   .group = "crates",
                                   .ignore = {"ghosts"},
                                   .split = {.generations = 2}});
  run(world, 10);
  World copy({.gravity = {0, -10}});
  copy.spawn(world.describe(body));
  EXPECT_EQ(copy.hash(), world.hash());
  EXPECT_EQ(copy.group(copy.find("crate").value()), "crates");
  EXPECT_FALSE(copy.find("walls"));
}

TEST(Operations, ARefusedOneChangesNothing) {
  World world;
  const BodyId body = world.spawn(disc(1, {0, 0}));
  const BodyId last = world.spawn({.split = {.generations = 0}});
  const BodyId speck = world.spawn({.mass = 1e-300, .split = {.scale = 1e-9}});
  const std::uint64_t hash = world.hash();
  EXPECT_THROW(world.spawn(disc(1, {std::nan(""), 0})), Error);
  EXPECT_THROW(world.spawn(disc(1, {0, 0}, {0, 0}, -1)), Error);
  EXPECT_THROW(world.spawn(fixed(disc(1, {0, 0}, {1, 0}))), Error);
  EXPECT_THROW(world.apply_impulse(body, {std::nan(""), 0}), Error);
  EXPECT_THROW(world.split(body, Line{{0, 0}, {0, 0}}), Error);
  EXPECT_THROW(world.split(last, Line{{std::nan(""), 0}, {1, 0}}), Error);
  EXPECT_THROW(world.split(speck), Error);
  EXPECT_EQ(world.hash(), hash);
}

TEST(Operations, EachBooksItsLawToItsAccount) {
  World world({.gravity = {0, -10}});
  const BodyId body = world.spawn(box(2, 1, {1, 0}, {0, 0}, 2));
  world.open_books();
  world.apply_impulse(body, {0, 4}, Vec2{2, 0});  // v = 2, ω = 4.8
  world.damp(body, 0.5, 0);
  world.move(body, {{1, 3}, 1}, Account::wrap);
  world.finish_step();
  EXPECT_NEAR(booked_energy(world, Account::input), 4 + 9.6, 1e-14);
  EXPECT_NEAR(world.ledger()[Account::input].angular_momentum, 8, 1e-14);
  EXPECT_NEAR(booked_energy(world, Account::drag), -3 - 9.6, 1e-14);
  EXPECT_NEAR(booked_energy(world, Account::wrap), 60, 1e-14);
  EXPECT_LE(worst(world.audit().residual), 1e-15);
}

TEST(Operations, BounceActsOnlyOnAnApproach) {
  World world({.boundary = Boundary::wrap, .size = {100, 100}});
  const BodyId first = world.spawn(disc(1, {99, 99}, {3, 4}, 1));
  const BodyId second = world.spawn(disc(1, {2, 3}, {0, 0}, 1));
  world.open_books();
  EXPECT_NEAR(world.bounce(first, second, {3, 4}), 5, 1e-15);
  EXPECT_EQ(world.bounce(first, second, {3, 4}), 0);
  world.finish_step();
  EXPECT_TRUE(near(world.state(second).velocity, {3, 4}, 1e-15));
  EXPECT_EQ(world.state(second).spin, 0);
  EXPECT_LE(worst(world.audit().residual), 1e-15);
}

TEST(Operations, ADirectionMayHaveAnyLength) {
  for (const double size : {1e-161, 1e200}) {
    World world;
    const BodyId ball = world.spawn(disc(1, {0, 0}, {3, 4}, 1));
    EXPECT_NEAR(world.bounce(ball, walls_id, {3 * size, 4 * size}), 10, 1e-14);
  }
}

TEST(Operations, AnAngularImpulseOnlyTurns) {
  World world;
  const BodyId wheel = world.spawn(disc(2, {5, 0}, {0, 0}, 3));  // I = 6
  world.open_books();
  world.apply_angular_impulse(wheel, 12);
  world.finish_step();
  EXPECT_EQ(world.state(wheel).spin, 2);
  EXPECT_EQ(world.ledger()[Account::input].momentum, Vec2(0, 0));
  EXPECT_EQ(booked_energy(world, Account::input), 12);
  EXPECT_GE(world.audit().turnover.angular_momentum, 12);
}

TEST(Materials, APairComesFirstThenWhatTheBodiesSet) {
  const auto restitution = [](Material a, Material b, std::vector<PairMaterial> pairs = {}) {
    World world({.restitution = 0.9, .pairs = std::move(pairs)});
    const BodyId ball = world.spawn({.velocity = {1, 0}, .material = a, .group = "balls"});
    world.spawn(fixed({.position = {2.5, 0}, .material = b, .group = "posts"}));
    run(world, 60);
    return -world.state(ball).velocity.x();
  };
  EXPECT_NEAR(restitution({}, {}), 0.9, 1e-15);
  EXPECT_NEAR(restitution({}, {.restitution = 0.2}), 0.2, 1e-15);
  EXPECT_NEAR(restitution({.restitution = 0.4}, {.restitution = 0.2}), 0.4, 1e-15);
  EXPECT_NEAR(restitution({.restitution = 0.4}, {}, {{{"posts", "balls"}, 0.7, {}}}), 0.7, 1e-15);
}

TEST(Events, AContactBeginsStrikesAndEnds) {
  World world(walled(4, 4));
  const BodyId ball = world.spawn(disc(1, {2.99, 2}, {2, 0}, 3));
  run(world, 1);
  const std::vector<ContactEvent> events = world.events().contacts;
  ASSERT_EQ(events.size(), 2U);
  EXPECT_EQ(events[0].type, ContactEventType::contact_begin);
  EXPECT_EQ(events[1].a, ball);
  EXPECT_EQ(world.name(events[1].b), "walls");
  EXPECT_EQ(events[1].impulse, 12);
  EXPECT_EQ(events[1].speed, 2);
  EXPECT_TRUE(near(events[1].point, {4, 2}, 0.01));
  run(world, 1);
  ASSERT_EQ(world.events().contacts.size(), 1U);
  EXPECT_EQ(world.events().contacts[0].type, ContactEventType::contact_end);
}

TEST(Events, RemovingABodyEndsItsContacts) {
  World world;
  const BodyId body = world.spawn({.name = "coin", .sensor = true});
  world.spawn({.type = BodyType::kinematic});
  run(world, 1);
  world.remove(body);
  world.step();
  ASSERT_EQ(world.events().contacts.size(), 1U);
  EXPECT_EQ(world.events().contacts[0].type, ContactEventType::contact_end);
  EXPECT_EQ(world.events().bodies.at(0).name, "coin");
}

TEST(Events, RulesSeeThoseOfTheStepInProgress) {
  World world(walled(4, 4), {.body_books = true});
  const BodyId ball = world.spawn(disc(1, {3, 2}, {6, 0}, 3));
  world.open_books();
  world.simulate();
  EXPECT_EQ(world.pending_events().contacts.size(), 2U);
  EXPECT_TRUE(world.events().contacts.empty());
  ASSERT_EQ(world.touches().size(), 1U);
  EXPECT_EQ(world.touches()[0].b, walls_id);
  EXPECT_EQ(world.touches()[0].normal, Vec2(1, 0));
  world.remove(ball);
  world.finish_step();
  EXPECT_EQ(world.steps(), 1U);
  EXPECT_TRUE(world.touches().empty());
  EXPECT_EQ(world.events().bodies.size(), 1U);
  ASSERT_EQ(world.transfers().size(), 1U);
  EXPECT_EQ(world.transfers()[0].kind, Transfer::Kind::remove);
  EXPECT_EQ(world.transfers()[0].received.momentum, Vec2(-36, 0));
  EXPECT_LE(worst(world.audit().residual), 1e-15);
}

TEST(Events, TheDeepestOverlapIsThatOfAllSubsteps) {
  World world(walled(9, 9));
  // Clear of the wall after half of the step. The stiff spring lies across its way.
  const BodyId bob = world.spawn(disc(1, {0.95, 2}, {6, 0}, 1));
  world.add_joint(
      {.type = JointType::spring, .a = bob, .anchor_b = Vec2{0.95, 1e4}, .stiffness = 1e6});
  run(world, 1);
  EXPECT_NEAR(world.deepest_overlap(), 0.05, 0.005);
  run(world, 1);
  EXPECT_EQ(world.deepest_overlap(), 0);
}

TEST(Stepping, EveryLapOfTheStopwatchGoesToAStage) {
  double readings = 0;
  World world({}, {.broad_phase = BroadPhase::tree, .stopwatch = [&] { return ++readings; }});
  world.spawn({});
  world.step();
  const StageSeconds& spent = world.stage_seconds();
  // The simulation and the audit each start with a reading.
  EXPECT_EQ(spent.integrate + spent.broad_phase + spent.narrow_phase + spent.impacts +
                spent.solver + spent.ledger,
            readings - 2);
  EXPECT_EQ(world.broad_phase(), BroadPhase::tree);
}

TEST(Splitting, FragmentsAreNamedAndTheLastGenerationIsRemoved) {
  World world;
  const BodyId rock =
      world.spawn({.name = "a", .shape = Shape::box(2, 2), .split = {.generations = 1}});
  world.open_books();
  const std::vector<BodyId> halves = world.split(rock, Line{});
  ASSERT_EQ(halves.size(), 2U);
  EXPECT_EQ(world.name(halves[1]), "a/1");
  EXPECT_TRUE(world.split(halves[0]).empty());
  world.step();
  EXPECT_EQ(world.ledger()[Account::remove].mass, -2);
}

TEST(Splitting, TheFragmentsOfAFixedBodyAreSpawned) {
  World world({.gravity = {0, -10}});
  const BodyId brick = world.spawn(fixed(box(2, 1, {0, 3}, {0, 0}, 6)));
  world.open_books();
  world.split(brick);
  world.step();
  EXPECT_EQ(world.dynamic_body_count(), 2U);
  EXPECT_NEAR(booked_energy(world, Account::spawn), 180, 1e-12);
  EXPECT_LE(worst(world.audit().residual), 1e-15);
}

TEST(Splitting, TheTopOfACutBoxRestsOnItsBottom) {
  World world(rough(walled(10, 10, {0, -10})));
  const BodyId crate = world.spawn(box(2, 2, {5, 1}));
  run(world, 10);
  const std::vector<BodyId> pieces = world.split(crate, Line{{5, 1}, {1, 0}});
  run(world, 120);
  EXPECT_NEAR(world.state(pieces[0]).position.y() + world.state(pieces[1]).position.y(), 2, 0.01);
}

}  // namespace
}  // namespace invar2d::test
