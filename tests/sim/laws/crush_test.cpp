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

World smooth_press(bool crushable, double speed, double mass_of_safe) {
  World world(rough(walled(12, 7, {0, -10}), 0), judged());
  BodyDef crate = named("crate", box(1, 1, {10.3, 0.5}));
  BodyDef safe = named("safe", box(1, 1, {11.4, 0.5}));
  crate.crushable = safe.crushable = crushable;
  safe.mass = mass_of_safe;
  world.spawn(crate);
  world.spawn(safe);
  world.spawn(kinematic(box(1, 3, {9.2, 1.55}, {speed, 0})));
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

TEST(PenetrationLaw, AloneFailsABoxThatSlipsOutOfAJam) {
  World world = smooth_press(false, 1.1, 30);
  EXPECT_EQ(first_broken_laws(world, 60), "penetration");
  EXPECT_THAT(world.law_finding(Law::penetration).cause, HasSubstr("crate slips out of a jam"));
}

TEST(Crushes, ShootNoBoxOutFromBetweenSmoothParallelFaces) {
  for (int trial = 0; trial < extent(36, 12); ++trial) {
    const bool crushable = trial % 2 == 0;
    const double speed = 0.5 + 0.07 * trial;
    World world = smooth_press(crushable, speed, trial % 4 < 2 ? 1 : 30);
    double fastest = 0;
    for (int step = 0; step * speed * world.def().dt < 0.9; ++step) {
      world.step();
      for (const char* name : {"crate", "safe"}) {
        fastest = std::max(fastest, world.state(*world.find(name)).velocity.norm());
      }
    }
    EXPECT_LT(fastest, 30 * speed) << trial;
    EXPECT_LT(std::abs(booked_energy(world, Account::overlap)), 1e4) << trial;
    EXPECT_EQ(broken_laws(world).empty(), crushable) << trial;
  }
}

TEST(Crushes, LeaveATrueWedgeItsSpeed) {
  constexpr double speed = 0.5;
  for (const double angle : {0.3, 0.1, 0.02}) {
    World world(rough(walled(10, 100), 0), judged());
    const BodyId pip = world.spawn(disc(0.5, {9.5, 50}));
    BodyDef piston = kinematic(box(2, 8, {9.49 - 1.5 / std::cos(angle), 50}, {speed, 0}));
    piston.angle = angle;
    world.spawn(piston);
    run(world, 4);
    EXPECT_NEAR(world.state(pip).velocity.y(), speed / std::tan(angle), 1e-3 / angle) << angle;
    EXPECT_EQ(broken_laws(world), "") << angle;
  }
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
