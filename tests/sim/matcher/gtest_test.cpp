#include <gmock/gmock.h>

#include <invar2d/gtest.hpp>
#include <limits>

namespace invar2d {
namespace {

using testing::HasSubstr;
using testing::Not;

/// "a" runs into "b" within a second.
World colliding_pair(bool body_books) {
  World world({}, {.body_books = body_books});
  world.spawn({.name = "a", .velocity = {3, 0}});
  world.spawn({.name = "b", .position = {4, 1}});
  world.open_books();
  return world;
}

std::string explanation(const World& world) {
  testing::StringMatchResultListener listener;
  EXPECT_FALSE(testing::ExplainMatchResult(conserves(), world, &listener));
  return listener.str();
}

TEST(Matcher, PassesAnHonestWorld) {
  World world = colliding_pair(false);
  EXPECT_TRUE(conserves_for(world, 120));
  EXPECT_EQ(world.counters().impacts, 1U);
  EXPECT_THAT(world, conserves());
}

TEST(Matcher, DoesNotPassAWorldThatNeverStepped) {
  EXPECT_THAT(explanation(colliding_pair(false)), HasSubstr("no step"));
}

TEST(Matcher, NamesTheMetricTheStepAndTheBody) {
  World world = colliding_pair(true);
  world.step();
  world.tamper(world.find("b").value(), {.velocity = {1e-6, 0}});
  const testing::AssertionResult result = conserves_for(world, 100);
  EXPECT_FALSE(result);
  EXPECT_EQ(world.steps(), 2U);
  for (const std::string& text : {std::string(result.message()), explanation(world)}) {
    EXPECT_THAT(text, HasSubstr("residual.momentum"));
    EXPECT_THAT(text, HasSubstr("> 1e-13 at step 1, body b"));
    EXPECT_THAT(text, Not(HasSubstr("body a")));
  }
  EXPECT_THAT(world, conserves({.residual = 2}));
}

TEST(Matcher, SaysHowToGetTheNamesThatItLacks) {
  World world = colliding_pair(false);
  world.tamper(world.find("b").value(), {.mass = 1});
  world.step();
  EXPECT_THAT(explanation(world), HasSubstr("body_books"));
  world.step();
  EXPECT_THAT(explanation(world), HasSubstr("in an earlier step"));
}

TEST(Matcher, NamesALeakingSplitAndItsMass) {
  World world;
  world.split(world.spawn({.name = "rock", .mass = 8, .split = {.scale = 0.5}}));
  world.step();
  EXPECT_THAT(explanation(world), HasSubstr("the split of rock (unbooked mass -4)"));
}

World crushing_world(LawMode laws) {
  World world({.boundary = Boundary::walls, .size = {10, 10}, .restitution = 0}, {.laws = laws});
  world.spawn({.name = "crate", .shape = Shape::box(1, 1), .position = {0.5, 5}});
  world.spawn({.name = "piston",
               .type = BodyType::kinematic,
               .shape = Shape::box(1, 9),
               .position = {2, 5},
               .velocity = {-1, 0}});
  world.open_books();
  return world;
}

TEST(Matcher, FailsABrokenLawWithItsCause) {
  World world = crushing_world(LawMode::all);
  const testing::AssertionResult result = conserves_for(world, 80);
  EXPECT_FALSE(result);
  EXPECT_GT(world.steps(), 30U);  // when the piston reaches the crate
  for (const std::string& text : {std::string(result.message()), explanation(world)}) {
    EXPECT_THAT(text, HasSubstr("laws.penetration"));
    EXPECT_THAT(text, HasSubstr("crate is crushed between piston and walls"));
  }
  ConservationLimits lax;
  lax.laws[Law::penetration] = 10;
  EXPECT_THAT(world, conserves(lax));
}

TEST(Matcher, HoldsOnlyAWorldWithTheLawsOnToThem) {
  World world = crushing_world(LawMode::off);
  EXPECT_TRUE(conserves_for(world, 80));
}

TEST(Matcher, RemembersALawThatAnEarlierStepBroke) {
  World world({}, {.laws = LawMode::automatic});
  const BodyId body = world.spawn({.name = "a"});
  world.step();
  world.tamper(body, {.position = {1e-3, 0}});
  world.step();
  world.step();
  EXPECT_THAT(explanation(world), testing::ContainsRegex("laws.motion .* in an earlier step"));
}

TEST(Matcher, FailsAStateThatOverflows) {
  World world;
  world.spawn({.velocity = {std::numeric_limits<double>::max() / 1e100, 0}});
  world.step();
  EXPECT_THAT(explanation(world), HasSubstr("finite"));
}

}  // namespace
}  // namespace invar2d
