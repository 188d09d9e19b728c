#include <gmock/gmock.h>

#include "support/extent.hpp"
#include "support/inside.hpp"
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

TEST(Crushes, AreNoLeverOrWedgeThatStartsALittleSunkIn) {
  for (const double sunk : {0.001, 0.005, 0.01}) {
    World lever(rough({.gravity = {0, -10}}), judged());
    const BodyId arm = lever.spawn(box(6, 0.2, {3, 0}));
    lever.add_joint(hinge(arm, {0, 0}));
    lever.spawn(box(0.4, 0.4, {5.6, 0.3 - sunk}));
    lever.spawn(kinematic(disc(0.1, {0.5, -0.2 + sunk}, {0, 0.25})));
    run(lever, 2);
    EXPECT_NEAR(lever.state(arm).spin, 0.25 / 0.5, 0.01) << sunk;
    EXPECT_EQ(broken_laws(lever), "") << sunk;

    constexpr double angle = 0.05;
    World wedge(rough(walled(100, 10), 0), judged());
    const BodyId pip = wedge.spawn(disc(0.25, {50, 0.25 - sunk}));
    BodyDef lid =
        kinematic(box(2, 0.4, {50, 0.25 - sunk + (0.45 - sunk) / std::cos(angle)}, {0, -0.5}));
    lid.angle = angle;
    wedge.spawn(lid);
    run(wedge, 2);
    EXPECT_NEAR(wedge.state(pip).velocity.x(), 0.5 / std::tan(angle), 0.01) << sunk;
    EXPECT_EQ(broken_laws(wedge), "") << sunk;
  }
}

TEST(Crushes, AreNoDoorThatIsPushedNearItsHingeIntoLooseCrates) {
  World world(rough({}, 0, 0.5), judged());
  BodyDef door = box(4, 0.1, {2, 0}, {0, 0}, 0.3);
  door.spin_damping = 20;
  world.add_joint(hinge(world.spawn(door), {0, 0}));
  world.spawn(kinematic(disc(0.1, {0.4, -0.239}, {0, 2})));
  for (const auto& [x, y, speed] :
       {std::array{3.7, 0.36, 0.08}, {3.25, 0.34, 0.19}, {1.9, 0.22, 1.53}}) {
    BodyDef crate = box(0.3, 0.3, {x, y}, {0, -speed}, 1);
    crate.damping = 5;
    world.spawn(crate);
  }
  EXPECT_EQ(first_broken_laws(world, 12), "") << breach_in_last_step(world);
}

TEST(Crushes, AreForgottenOnceTheBodiesAreClear) {
  World world = press(false);
  const auto was_jammed = [&] {
    return inside(world).state.bodies.is(world.find("crate")->index, detail::status::jammed);
  };
  run(world, 20);
  EXPECT_TRUE(was_jammed());
  Snapshot snapshot;
  world.save(snapshot);
  world.restore(Snapshot::decode(snapshot.encode()));
  EXPECT_TRUE(was_jammed());
  world.set_velocity(*world.find("piston"), {-0.5, 0}, 0);
  run(world, 40);
  EXPECT_FALSE(was_jammed());
}

TEST(Crushes, BreakNoLawAsFrictionLocksAWedge) {
  for (int trial = 0; trial < extent(24, 6); ++trial) {
    World world(rough(walled(12, 7, {0, -10}), 0.5, 0.3), judged());
    const double radius = 0.6 + 0.008 * trial;
    for (BodyDef each :
         {disc(radius, {12 - radius, radius}), box(1, 1, {11.2 - 2 * radius, 0.5})}) {
      each.crushable = true;
      world.spawn(each);
    }
    world.spawn(kinematic(box(1, 3, {10.1 - 2 * radius, 1.55}, {0.5, 0})));
    EXPECT_EQ(first_broken_laws(world, 150), "") << trial;
  }
}

TEST(EnergyLaw, FailsWhatAJamGivesBeyondTheSpeedOfItsRam) {
  World world(rough(walled(12, 7), 0), judged());
  world.spawn(box(0.65, 0.6, {11.6, 1}, {0, 0}, 3));
  world.spawn(box(1.2, 0.75, {10.5, 1}));
  world.spawn(box(1, 1, {9.3, 1}, {0, 0}, 30));
  world.spawn(kinematic(box(1, 3, {8.2, 1.55}, {1.1, 0})));
  run(world, 100);
  EXPECT_GT(booked_energy(world, Account::overlap), 1000);
  EXPECT_THAT(broken_laws(world), HasSubstr("energy"));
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
