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

TEST(Operations, ARefusedOneChangesNothing) {
  World world;
  const BodyId body = world.spawn(disc(1, {0, 0}));
  const std::uint64_t hash = world.hash();
  EXPECT_THROW(world.spawn(disc(1, {std::nan(""), 0})), Error);
  EXPECT_THROW(world.spawn(disc(1, {0, 0}, {0, 0}, -1)), Error);
  EXPECT_THROW(world.spawn(fixed(disc(1, {0, 0}, {1, 0}))), Error);
  EXPECT_THROW(world.apply_impulse(body, {std::nan(""), 0}), Error);
  EXPECT_THROW(world.split(body, Line{{0, 0}, {0, 0}}), Error);
  EXPECT_THROW(World({.dt = 0}), Error);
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
