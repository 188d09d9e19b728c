#include <gmock/gmock.h>

#include "support/extent.hpp"
#include "support/laws.hpp"
#include "support/structures.hpp"

// A kinematic body that leaves another no room.

namespace invar2d::test {
namespace {

using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

World press(bool crushable, double speed = 0.5) {
  World world(rough(walled(10, 10)), judged());
  BodyDef crate = named("crate", box(1, 1, {9.5, 5}));
  crate.crushable = crushable;
  world.spawn(crate);
  world.spawn(named("piston", kinematic(box(1, 3, {8.4, 5}, {speed, 0}))));
  return world;
}

int crushes_in(World& world, int steps) {
  int crushes = 0;
  for (int step = 0; step < steps; ++step) {
    world.step();
    for (const ContactEvent& event : world.events().contacts) {
      crushes += event.type == ContactEventType::crush && event.a == *world.find("crate") ? 1 : 0;
    }
  }
  return crushes;
}

TEST(PenetrationLaw, AloneFailsACrushAndSaysHowToAvoidIt) {
  World world = press(false);
  EXPECT_EQ(first_broken_laws(world, 120), "penetration");
  const LawFinding finding = world.law_finding(Law::penetration);
  EXPECT_THAT(finding.bodies, IsSupersetOf({*world.find("crate"), *world.find("piston")}));
  EXPECT_THAT(finding.cause, HasSubstr("crate is crushed between piston and walls; drive piston"));
  EXPECT_THAT(finding.cause, Not(HasSubstr("smaller dt")));
}

TEST(PenetrationLaw, FailsAQuickSqueezeByAQuarterOfTheBodyAtOnce) {
  for (const double speed : {0.5, 2.0, 6.0}) {
    World world = press(false, speed);
    EXPECT_EQ(first_broken_laws(world, 120), "penetration") << speed;
    const double squeeze = world.state(*world.find("piston")).position.x() - 8.5;
    EXPECT_GT(squeeze, 0.2) << speed;
    EXPECT_LE(squeeze, 0.25 + speed * world.def().dt) << speed;
  }
}

TEST(PenetrationLaw, GivesACrushableBodyAnEventInstead) {
  World world = press(true);
  EXPECT_EQ(crushes_in(world, 120), 1);
  EXPECT_EQ(broken_laws(world), "");
}

TEST(Crushes, BreakNoLawBeforeTheirEventOrAfterIt) {
  Random random = Random::stream(1, "crush");
  const std::array shapes{Shape::circle(0.5), Shape::box(1, 1), Shape::box(1, 0.4),
                          Shape::box(1, 2)};
  int crushes = 0;
  const int trials = extent(240, 24);
  for (int trial = 0; trial < trials; ++trial) {
    const bool has_mate = trial % 3 == 0;
    const double speed = 0.2 * std::pow(100, random.between(0, 1));
    const double height = random.between(1, 2);
    const auto either = [&](double value) { return random.integer(0, 1) == 0 ? 0 : value; };
    const double gravity = either(-10);
    const double friction = either(0.5);
    World world(rough(walled(20, 10, {0, gravity}), friction, either(0.3)), judged());
    world.spawn(fixed(box(2, 12, {11, 5})));
    BodyDef crate = named("crate", {.shape = shapes[trial % 4], .position = {9.5, height}});
    crate.crushable = true;
    world.spawn(crate);
    if (has_mate) {
      world.spawn(box(1, 1, {8.45, height}));
    }
    world.spawn(kinematic(box(3, 12, {has_mate ? 6.4 : 7.4, 5}, {speed, 0})));
    crushes += crushes_in(world, static_cast<int>(std::ceil(0.9 / speed / world.def().dt)));
    EXPECT_EQ(broken_laws(world), "") << trial;
  }
  EXPECT_GT(crushes, trials / 2);  // the others slip out
}

TEST(Crushes, ExcuseNoBodyThatIsSqueezedBesideTheCrushableOne) {
  World world = press(true);
  const BodyId plain = world.spawn(box(1, 1, {9.5, 4.001}));
  EXPECT_EQ(first_broken_laws(world, 120), "penetration");
  EXPECT_THAT(world.law_finding(Law::penetration).bodies, testing::Contains(plain));
}

TEST(Crushes, CostLittleMoreThanAnyOtherStep) {
  World world = press(true);
  run(world, 60);
  EXPECT_LT(world.counters().pair_checks, 60U * 50);
}

TEST(Crushes, LetNoBodyThatShootsOutOfThemThroughAnotherWall) {
  for (int trial = 0; trial < 40; ++trial) {
    World world(rough(walled(10, 10, {0, -10}), 0), judged());
    const BodyId pip = world.spawn(disc(0.5, {9.5, 1 + 0.05 * trial}));
    world.spawn(kinematic(box(3, 12, {7.25, 5}, {3 + 0.03 * trial, 0})));
    run(world, 9);
    EXPECT_NEAR(world.state(pip).position.y(), 5, 4.6) << trial;
  }
}

}  // namespace
}  // namespace invar2d::test
