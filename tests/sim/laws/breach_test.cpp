#include <gmock/gmock.h>

#include "geometry/shape_access.hpp"
#include "support/inside.hpp"
#include "support/laws.hpp"
#include "support/structures.hpp"

// For each law, worlds in which it alone fails.

namespace invar2d::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

/// From here on the engine gives every contact the world's material.
void overlook_materials(World& world) {
  detail::Engine& engine = inside(world);
  for (const BodyId body : world.bodies()) {
    engine.state.bodies.flags[body.index] &= static_cast<std::uint8_t>(~detail::flag::particular);
  }
  engine.census = take_census(engine.setup, engine.state.bodies, *engine.state.catalog);
}

World close_orbit(double dt, double softening) {
  World world({.dt = dt, .attraction = Attraction{1, softening}}, judged());
  world.spawn(named("sun", disc(0.001, {0, 0}, {0, 0}, 1)));
  world.spawn(named("comet", disc(0.001, {1, 0}, {0, 0.1}, 1)));
  return world;
}

TEST(EnergyLaw, AloneFailsAnOrbitThatPassesTooClose) {
  World world = close_orbit(1.0 / 60, 0);
  EXPECT_EQ(first_broken_laws(world, 120), "energy");
  EXPECT_LT(worst(world.ledger().residual), 1e-13);
  EXPECT_THAT(world.law_finding(Law::energy).cause, HasSubstr("give the attraction a softening"));
}

TEST(EnergyLaw, PassesThatOrbitWithEitherRemedy) {
  World softened = close_orbit(1.0 / 60, 0.2);
  EXPECT_EQ(first_broken_laws(softened, 120), "");
  World finer = close_orbit(1e-5, 0);
  EXPECT_EQ(first_broken_laws(finer, 100'000), "");
}

TEST(EnergyLaw, FailsASpringThatIsTooStiffForAnySubstep) {
  World world({}, judged());
  const BodyId weight = world.spawn(disc(0.1, {0, 0}, {0, 1}, 1));
  world.add_joint(
      {.type = JointType::spring, .a = weight, .anchor_b = Vec2{0, 1}, .stiffness = 1.6e10});
  EXPECT_THAT(first_broken_laws(world, 2), HasSubstr("energy"));
}

TEST(EnergyLaw, HasTheSameValueFarFromTheOriginAndBesideAFastBystander) {
  const auto value_at = [](double height, bool watched) {
    World world({.gravity = {0, -10}}, judged());
    const BodyId weight = world.spawn(disc(0.1, {0, height}, {0, 3}, 1));
    world.add_joint({.type = JointType::spring,
                     .a = weight,
                     .anchor_b = Vec2{0, height + 1},
                     .stiffness = 200});
    if (watched) {
      world.spawn(disc(1, {50, height}, {100, 0}, 1e6));
    }
    run(world, 120);
    return std::pair{world.ledger().laws[Law::energy], world.ledger().numerical};
  };
  const auto [law, numerical] = value_at(0, false);
  EXPECT_GT(law, 1e-3);
  for (const auto& [other_law, other_numerical] : {value_at(1000, false), value_at(0, true)}) {
    EXPECT_NEAR(other_law, law, 1e-6 * law);
    EXPECT_NEAR(other_numerical, numerical, 1e-6 * numerical);
  }
}

TEST(TunnellingLaw, BlamesThePistonThatPressesItsWayThroughABody) {
  for (const bool against_plate : {false, true}) {
    for (const double width : {0.2, 1.0}) {
      SCOPED_TRACE(testing::Message() << against_plate << ' ' << width);
      World world(rough(against_plate ? WorldDef{} : walled(10, 10)), judged());
      world.spawn(named("crate", box(0.8, 0.8, {9.6, 5})));
      world.spawn(named("piston", kinematic(box(width, 3, {9.15 - width / 2, 5}, {3, 0}))));
      if (against_plate) {
        world.spawn(named("plate", fixed(box(0.2, 6, {10.1, 5}))));
      }
      for (int step = 0; step < 60 && world.audit().laws[Law::tunnelling] == 0; ++step) {
        world.step();
      }
      EXPECT_THAT(world.law_finding(Law::tunnelling).cause,
                  HasSubstr(against_plate ? "crate is crushed between piston and plate"
                                          : "crate is crushed between piston and walls"));
    }
  }
}

TEST(TunnellingLaw, SeesTheLinesAndPartsOfTiles) {
  const Shape line = Shape::segment({5, 0}, {5, 10});
  const Shape wall = Shape::polygon({{5, 0}, {5.1, 0}, {5.1, 10}, {5, 10}});
  const Shape stone = Shape::polygon({{9, 0}, {10, 0}, {10, 1}});
  for (const Shape& shape :
       {line, Shape::compound({{stone}, {line}}), Shape::compound({{stone}, {wall}})}) {
    const TileMap map{10, 10, 0, 0, 1, 1, {true}, false, {{shape}}, {1}};
    World world({.tiles = std::make_shared<TileMap>(map)}, judged());
    world.spawn(disc(0.2, {1, 5}, {200, 0}));
    EXPECT_EQ(first_broken_laws(world, 10), "");
    world.spawn(disc(0.2, {1, 7}, {200, 0}));
    const_cast<detail::Setup&>(inside(world).setup)  // NOLINT(*-const-cast)
        .tiles->kinds[1]
        .polygon = std::make_shared<detail::Polygon>(*detail::ShapeAccess::polygon(stone));
    EXPECT_EQ(first_broken_laws(world, 10), "tunnelling");
  }
}

TEST(TunnellingLaw, AloneFailsABladeWhoseSpinTheEngineOverlooks) {
  for (const bool overlooked : {false, true}) {
    World world({}, judged());
    BodyDef def = box(4, 0.1, {0, 0});
    def.spin = 60;
    const BodyId blade = world.spawn(def);
    const BodyId pea = world.spawn(disc(0.05, rotated({1.5, 0}, 0.25)));
    inside(world).state.bodies.lever[blade.index] *= overlooked ? 0 : 1;
    EXPECT_EQ(first_broken_laws(world, 1), overlooked ? "tunnelling" : "");
    EXPECT_EQ(world.law_finding(Law::tunnelling).bodies.size(), overlooked ? 2U : 0U);
    EXPECT_EQ(world.state(pea).velocity.isZero(), overlooked);
    EXPECT_THAT(world.law_finding(Law::tunnelling).cause, Not(HasSubstr("crushed")));
  }
}

TEST(TunnellingLaw, FailsABladeThatCutsThroughABodyInOneStep) {
  World world(rough(walled(10, 10)), judged());
  const BodyId crate = world.spawn(box(0.2, 0.2, {9.9, 5}));
  const BodyId blade = world.spawn(kinematic(box(0.05, 3, {9, 5}, {200, 0})));
  EXPECT_THAT(first_broken_laws(world, 1), HasSubstr("tunnelling"));
  EXPECT_THAT(world.law_finding(Law::tunnelling).bodies, IsSupersetOf({crate, blade}));
}

TEST(ContactLaw, AloneFailsABounceThatIsNotTheMaterials) {
  World world(rough({}, 0, 0.45), judged());
  BodyDef def = disc(0.5, {0, 0}, {3, 0});
  def.material.restitution = 0.5;
  const BodyId cue = world.spawn(def);
  const BodyId ball = world.spawn(disc(0.5, {2, 0}));
  overlook_materials(world);
  EXPECT_EQ(first_broken_laws(world, 60), "contact");
  const LawFinding finding = world.law_finding(Law::contact);
  EXPECT_NEAR(finding.value, 0.05, 1e-3);
  EXPECT_THAT(finding.bodies, testing::UnorderedElementsAre(cue, ball));
  EXPECT_THAT(finding.cause, HasSubstr("a restitution of 0.45, and their material has 0.5"));
}

TEST(ContactLaw, AloneFailsFrictionThatIsTooWeakOrTooStrongAlsoInACrowd) {
  for (const int base : {1, 10}) {
    for (const double friction : {0.3, 0.9}) {
      World world(rough({.gravity = {0, -10}}, friction), judged());
      BodyDef floor = fixed(box(100, 1, {0, -0.5}));
      floor.material.friction = 0.6;
      world.spawn(floor);
      for (const BodyId crate : add_pyramid(world, base)) {
        world.set_velocity(crate, {3, 0}, 0);
      }
      overlook_materials(world);
      EXPECT_EQ(first_broken_laws(world, 10), "contact") << base << " " << friction;
    }
  }
}

TEST(JointLaw, AloneFailsAJointThatAKinematicBodyTears) {
  World world({}, judged());
  const BodyId winch = world.spawn(named("winch", kinematic(disc(0.2, {3, 0}, {0.5, 0}))));
  const BodyId link = world.spawn(box(2, 0.5, {1, 0}));
  world.add_joint(hinge(link, {0, 0}));
  world.add_joint(hinge(link, {2, 0}, winch));
  EXPECT_EQ(first_broken_laws(world, 60), "joint");
  const LawFinding finding = world.law_finding(Law::joint);
  EXPECT_TRUE(finding.joint.has_value());
  EXPECT_THAT(finding.cause, HasSubstr("winch is kinematic, and stops for no joint"));
}

TEST(MotionLaw, AloneFailsAPoseThatNoVelocityExplains) {
  for (const Tampering& tampering : {Tampering{.position = {1e-6, 0}}, Tampering{.angle = 1e-6}}) {
    World world({}, judged());
    world.spawn(box(1, 1, {0, 5}, {1, 0}));
    const BodyId body = world.spawn(box(1, 1, {0, 0}, {1, 0}));
    run(world, 3);
    world.tamper(body, tampering);
    EXPECT_EQ(first_broken_laws(world, 1), "motion");
    EXPECT_LT(worst(world.ledger().residual), 1e-13);
    EXPECT_THAT(world.law_finding(Law::motion).bodies, ElementsAre(body));
  }
}

TEST(MassLaw, AloneFailsAnInertiaThatIsNotTheOutlines) {
  World world({}, judged());
  const BodyId body = world.spawn(box(2, 1, {0, 0}));
  inside(world).state.bodies.inertia[body.index] *= 1.001;
  EXPECT_EQ(first_broken_laws(world, 1), "mass");
  EXPECT_THAT(world.law_finding(Law::mass).bodies, ElementsAre(body));
}

}  // namespace
}  // namespace invar2d::test
