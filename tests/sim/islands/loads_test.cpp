#include "support/extent.hpp"
#include "support/structures.hpp"
#include "world/engine.hpp"

namespace invar2d::test {
namespace {

TEST(Loads, AHeavyBoxLandsOnALightOneAndStays) {
  for (const double ratio : {1e3, 1e5, 1e7}) {
    for (const double restitution : {0.0, 0.3}) {
      World world = on_a_floor();
      const BodyId light = world.spawn(box(1, 1, {0, 0.5}, {0, 0}, 1));
      BodyDef def = box(1, 1, {0.2, 3.5}, {0, 0}, ratio);
      def.material.restitution = restitution;
      const BodyId heavy = world.spawn(def);
      run(world, 180);
      EXPECT_TRUE(near(world.state(light).position, {0, 0.5}, 1e-3)) << ratio;
      EXPECT_TRUE(near(world.state(heavy).position, {0.2, 1.5}, 1e-3)) << ratio;
    }
  }
}

TEST(Loads, AFlatBridgeCarriesAHeavyBallAtAnyStep) {
  for (const auto& [mass, rate] : {std::pair{1e3, 20}, {1e3, 60}, {1e3, 240}, {1e5, 60}}) {
    World world(rough({.dt = 1.0 / rate, .gravity = {0, -10}}));
    add_bridge(world, 4, 1.25, {0, 5});
    const BodyId ball = world.spawn(disc(0.4, {2.2, 5.46}, {0, 0}, mass));
    const Range height =
        range_over(world, extent(3, 1) * rate, [&] { return world.state(ball).position.y(); });
    EXPECT_GT(height.low, 5.45 - 0.025 * 5) << mass << " " << rate;  // 2.5% of the span
    EXPECT_LT(height.high, 5.46);
    EXPECT_LT(world.deepest_overlap(), 0.001);
  }
}

TEST(Loads, ACrowdCarriesAThousandTimesItsMembersMass) {
  World world = on_a_floor();
  for (int row = 0; row < 10; ++row) {
    for (int k = 0; k < extent(20, 12); ++k) {
      world.spawn(box(1, 1, {k + 0.5 * (row % 2), 0.5 + row}));
    }
  }
  const BodyId heavy = world.spawn(box(4, 2, {6, 12}, {0, 0}, 1000));
  const Range height = range_over(world, 120, [&] { return world.state(heavy).position.y(); });
  EXPECT_NEAR(height.low, 11, 0.01);
  EXPECT_NEAR(world.state(heavy).position.y(), 11, 0.01);
}

TEST(Loads, ATallPyramidThatIsSetDownNeitherSagsNorRings) {
  World world = on_a_floor();
  const int base = extent(100, 12);
  const BodyId top = add_pyramid(world, base, -0.5 * base).back();
  const Range height =
      range_over(world, extent(330, 30), [&] { return world.state(top).position.y(); });
  // Each layer may keep its slop, 0.2% of half a box.
  EXPECT_GT(height.low, base - 0.5 - 0.001 * base);
  EXPECT_LE(height.high, base - 0.5 + 1e-3);
}

TEST(Loads, AHeavyBallWithNoRestitutionDoesNotReboundFromAPile) {
  for (const int base : {7, 9, extent(20, 10)}) {
    for (const double mass : {100.0, 1000.0}) {
      World world = on_a_floor();
      add_pyramid(world, base);
      const BodyId ball = world.spawn(disc(0.35, {0.5 * base - 0.5, base + 0.6}, {0, -10}, mass));
      const Range rise = range_over(world, 10, [&] { return world.state(ball).velocity.y(); });
      EXPECT_LT(rise.high, 0.05 * 10) << base << " " << mass;  // 0.25% of its energy
    }
  }
}

TEST(Loads, ABulletAddsNoEnergyToAChain) {
  World world(WorldDef{});
  add_chain(world, 10, 0.5, {0, 0});
  world.spawn(disc(0.05, {1.8, 3.1}, {0, -1000}, 0.5));
  const double before = 0.5 * 0.5 * 1000 * 1000;
  const Range energy = range_over(world, 3, [&] { return world.ledger().end.energy; });
  EXPECT_LT(energy.high, 1.001 * before);
  EXPECT_GT(world.counters().impacts, 0U);
}

TEST(Loads, AnElasticHeroWhoIsDrivenStopsAtACrateByAWall) {
  for (const auto& [speed, mass] : {std::pair{1.0, 5.0}, {5.0, 0.2}, {20.0, 0.2}}) {
    const Vec2 velocity{speed, 0};
    World world(WorldDef{});
    const BodyId hero = world.spawn(box(1, 1, {0, 0}, {0, 0}, 1));
    world.spawn(box(1, 1, {1.5, 0}, {0, 0}, mass));
    world.spawn(fixed(box(1, 20, {4, 0})));
    const Range place = range_over(world, extent(600, 300), [&] {
      world.set_velocity(hero, velocity, 0);
      return world.state(hero).position.x();
    });
    EXPECT_NEAR(place.high, 2, 0.1) << speed;
  }
}

TEST(Loads, ABrickThatWhirlsOffAPostIsNotStoppedDead) {
  for (int k = 0; k < 20; ++k) {
    World world(rough({.dt = 1.0 / 120}, 0.02));
    world.spawn(fixed(disc(22, {0, 0})));
    BodyDef def = box(18, 14, {-36, 1.5 * k}, {300, 0});
    def.spin = 70;
    world.spawn(def);
    run(world, 20);
    EXPECT_LT(world.ledger().numerical, 1e-6) << k;
  }
}

TEST(Loads, ADamperWorksAgainstALightFoot) {
  World world = on_a_floor();
  const BodyId foot = world.spawn(box(0.8, 0.8, {0, 0.4}, {0, 0}, 0.5));
  const BodyId load = world.spawn(box(1, 0.2, {0, 1.2}, {0, 0}, 50));
  world.add_joint(
      {.type = JointType::spring, .a = load, .b = foot, .stiffness = 5000, .damping = 600});
  // ω = 10 and ζ = 0.6, so it decays at 6 and swings at 8, about a sag of 0.1.
  const Range error = range_over(world, 120, [&] {
    const double time = static_cast<double>(world.steps()) / 60;
    return world.state(load).position.y() -
           (1.1 + 0.1 * std::exp(-6 * time) * (std::cos(8 * time) + 0.75 * std::sin(8 * time)));
  });
  EXPECT_LT(std::max(-error.low, error.high), 0.003);
}

TEST(Loads, ABallThatLandsOnAChipMovesAsItsVelocitySays) {
  World world(rough(walled(12, 12, {0, -10}), 0.5, 0.5));
  const BodyId ball = world.spawn(disc(1, {6, 2}));
  BodyDef chip = box(0.5, 0.05, {6.3, 0.249});
  chip.angle = 1.3;
  world.spawn(chip);
  double way = 0;
  const Range energy = range_over(world, 180, [&] {
    way += world.state(ball).velocity.y() / 60;
    return world.ledger().end.energy / world.ledger().start.energy;
  });
  EXPECT_LT(energy.high, 1 + 1e-9);
  EXPECT_NEAR(way, world.state(ball).position.y() - 2, 0.06);  // a step at its top speed
}

TEST(Landings, SinkUnderAFiftiethOfTheThickness) {
  for (int drop = 1; drop < 200; drop += 7) {
    World world(rough(walled(400, 400, {0, 1500})));
    const BodyId hero = world.spawn(box(24, 40, {200, 380 - drop}));
    const Range depth = range_over(world, 45, [&] { return world.state(hero).position.y() - 380; });
    EXPECT_NEAR(depth.high, 0, 12.0 / 50) << drop;
  }
}

TEST(Landings, OnACrowdSinkNoDeeperAndAreOneImpact) {
  for (const double drop : {0.3, 2.0, 11.0}) {
    World world = on_a_floor();
    add_pyramid(world, 9);
    run(world, 30);
    const BodyId crate = world.spawn(box(0.8, 0.8, {4, 9.4 + drop}));
    const Range height = range_over(world, 120, [&] { return world.state(crate).position.y(); });
    EXPECT_NEAR(height.low, 9.4, 0.05 * 0.4) << drop;
    EXPECT_NEAR(world.state(crate).position.y(), 9.4, 0.01) << drop;
  }
}

TEST(Landings, ABodyThatSkimsACrowdIsNotHit) {
  World world = on_a_floor();
  add_pyramid(world, 9);
  run(world, 30);
  BodyDef def = disc(0.5, {-3, 9.52}, {40, 0});
  def.gravity_scale = 0;
  const BodyId ball = world.spawn(def);
  run(world, 30);
  EXPECT_EQ(world.state(ball).velocity, Vec2(40, 0));
}

TEST(Landings, KeepTheirRestitutionOnBothSidesOfEachThreshold) {
  // The ball is found in the middle of a step, swept as lossy, or fast; alone or beside a crowd.
  for (const double speed : {0.4, 0.5, 5.0, 20.0, 22.0, 300.0}) {
    for (const int base : {0, 9}) {
      World world = on_a_floor();
      add_pyramid(world, base, 10);
      BodyDef def = disc(0.5, {0, 0.6}, {0, -speed});
      def.material.restitution = 0.9;
      def.gravity_scale = 0;
      const BodyId ball = world.spawn(def);
      run(world, 30);
      EXPECT_NEAR(world.state(ball).velocity.y(), 0.9 * speed, 1e-13 * speed);
    }
  }
}

TEST(DrivenBodies, AHeroWhoseVelocityIsSetPushesNoCrateThroughAWall) {
  for (const double speed : {0.3, 5.0, 14.0, 100.0}) {
    World world = on_a_floor();
    world.spawn(fixed(box(0.05, 20, {2.225, 10})));
    const BodyId hero = world.spawn(box(1, 1, {0, 0.5}));
    world.spawn(box(1, 1, {1.6, 0.5}, {0, 0}, 0.01));
    const Range reach = range_over(world, 240, [&] {
      world.set_velocity(hero, {speed, 0}, 0);
      return world.state(hero).position.x();
    });
    EXPECT_NEAR(reach.high, 0.7, 0.01) << speed;
  }
}

/// A ring with a hair's slit, 3 in radius inside.
Shape drum_shape() {
  std::vector<Vec2> ring;
  for (int k = 0; k < 98; ++k) {
    const double angle = 0.001 + (2 * std::numbers::pi - 0.002) * (k < 49 ? k : 97 - k) / 48;
    ring.push_back(rotated({k < 49 ? 3.2 : 3, 0}, angle));
  }
  return Shape::polygon(ring);
}

TEST(DrivenBodies, StaticFrictionHoldsABoxOnABeamThatWhirlsItRound) {
  for (const double spin : {1.0, 3.0, 8.0}) {
    World world(rough({}, 0.8));
    const std::vector<Vec2> bracket{{-3, -3.2}, {3, -3.2}, {3, 3.2},  {-3, 3.2},
                                    {-3, 3},    {2.8, 3},  {2.8, -3}, {-3, -3}};
    const BodyId beam =
        world.spawn({.type = BodyType::kinematic, .shape = Shape::polygon(bracket), .spin = spin});
    const Vec2 centre = world.state(beam).position;
    const Vec2 arm{1, -2.8};
    BodyDef def = box(0.8, 0.4, centre + arm, spin * Vec2{-arm.y(), arm.x()});
    def.spin = spin;
    const BodyId crate = world.spawn(def);
    run(world, 300);
    // Without the chord it would creep outward at ω²·dt/2.
    const Vec2 carried = rotated(world.state(crate).position - centre, -world.state(beam).angle);
    EXPECT_NEAR(carried.x(), 1, 0.01) << spin;
  }
}

TEST(DrivenBodies, ABoxStaysInADrumThatTurnsByHalfARadianAStep) {
  for (const double spin : {16.0, 30.0}) {
    for (const double friction : {0.0, 0.8}) {
      World world(rough({}, friction));
      world.spawn({.type = BodyType::kinematic, .shape = drum_shape(), .spin = spin});
      BodyDef def = box(0.8, 0.4, {0, -2.76}, {2.76 * spin, 0});
      def.spin = spin;
      const BodyId crate = world.spawn(def);
      EXPECT_LT(range_over(world, 120, [&] { return world.state(crate).position.norm(); }).high,
                2.81)
          << spin << " " << friction;
    }
  }
}

TEST(DrivenBodies, AWheelOfManyCornersRollsFastWithoutDiggingIn) {
  std::vector<Vec2> rim(64);
  for (std::size_t k = 0; k < rim.size(); ++k) {
    rim[k] = rotated({0.5, 0}, 2 * std::numbers::pi * static_cast<double>(k) / 64);
  }
  World world = on_a_floor();
  world.spawn(
      {.shape = Shape::polygon(rim), .position = Vec2{0, 0.5}, .velocity = {15, 0}, .spin = -30});
  EXPECT_LT(range_over(world, 300, [&] { return world.deepest_overlap(); }).high, 0.05 * 0.5);
  EXPECT_LT(world.ledger().numerical, 0.01);
}

TEST(DrivenBodies, AWallOfBricksDoesNotCreepOnABeamThatTilts) {
  constexpr double spin = 0.2;
  World world(rough({.gravity = {0, -10}}, 0.8));
  const BodyId beam =
      world.spawn({.type = BodyType::kinematic, .shape = Shape::box(100, 1), .spin = spin});
  BodyId last;
  for (const int row : {1, 0}) {
    for (int k = 0; k < 20 - row; ++k) {
      const Vec2 place{5 + k + 0.5 * row, 0.7 + 0.4 * row};
      BodyDef def = box(1, 0.4, place, spin * Vec2{-place.y(), place.x()});
      def.spin = spin;
      last = world.spawn(def);
    }
  }
  run(world, 90);
  EXPECT_NEAR(rotated(world.state(last).position, -world.state(beam).angle).x(), 24, 0.001);
}

TEST(DrivenBodies, BallsThatADrumCarriesRoundHaveNoImpacts) {
  World world(rough({.gravity = {0, -10}}, 0.6, 0.4));
  world.spawn({.type = BodyType::kinematic, .shape = drum_shape(), .spin = 10});
  std::vector<BodyId> balls;
  for (int k = 0; k < 6; ++k) {
    // Each lies in a corner between two facets.
    const Vec2 place =
        rotated({2.799, 0}, 0.001 + (2 * std::numbers::pi - 0.002) * (7 * k + 3) / 48);
    BodyDef def = disc(0.2, place, 10 * Vec2{-place.y(), place.x()});
    def.spin = 10;
    // At this dt some are rocked out of their corners in time, and may then truly hit each other.
    def.group = "balls";
    def.ignore = {"balls"};
    balls.push_back(world.spawn(def));
  }
  run(world, 60);
  const std::uint64_t impacts = world.counters().impacts;
  run(world, 120);
  EXPECT_EQ(world.counters().impacts, impacts);
  // What is carried round may sink in by a fifth of the thickness, here the wall's 0.1. It may also
  // lie on a facet, 0.007 inside a corner, and fly a chord that is 0.01 inside that.
  EXPECT_LT(world.deepest_overlap(), 0.02);
  for (const BodyId ball : balls) {
    EXPECT_NEAR(world.state(ball).position.norm(), 2.8, 0.02);
  }
}

TEST(DrivenBodies, ABallThatRollsOnInSubstepsHasNoImpacts) {
  World world(rough({.gravity = {0, -10}}, 0.6, 0.5));
  world.spawn(fixed(disc(50, {0, -50})));
  const BodyId ball = world.spawn(disc(0.5, {0, 0.5}, {3, 0}, 1));
  const BodyId weight =
      world.spawn({.shape = Shape::circle(0.1), .position = {0, 0.5}, .mass = 0.01});
  world.add_joint({.type = JointType::spring, .a = weight, .b = ball, .stiffness = 1e4});
  run(world, 120);
  EXPECT_GT(world.counters().body_substeps, 10 * world.counters().body_steps);
  EXPECT_EQ(world.counters().impacts, 0U);
}

TEST(Impulses, AContactAndAJointKeepThoseOfTheWholeStep) {
  World world = on_a_floor({.gravity = {0, -10}, .sleep = true});
  world.spawn(box(1, 1, {0, 0.5}, {0, 0}, 3));
  const BodyId bob = world.spawn(disc(0.1, {5, 2}, {0, 0}, 2));
  world.add_joint({.a = bob, .anchor_b = Vec2{5, 4}});
  const detail::State& state = detail::WorldAccess::engine(world).state;
  for (const bool asleep : {false, true}) {
    run(world, 20);
    ASSERT_EQ(world.state(bob).asleep, asleep);
    ASSERT_EQ(state.touches.size(), 1U);
    EXPECT_NEAR(state.touches[0].impulse.y, -30.0 / 60, 1e-13);
    EXPECT_NEAR(state.joints[0].impulse.y, 20.0 / 60, 1e-13);
  }
}

TEST(Impulses, RedundantSupportsShareALoadEvenly) {
  World world(rough({.gravity = {0, -10}}));
  for (const double x : {-3.0, -1.0, 1.0, 3.0}) {
    world.spawn(fixed(disc(0.5, {x, -0.5})));
  }
  world.spawn(box(8, 1, {0, 0.5}, {0, 0}, 24));
  run(world, 30);
  const auto& touches = detail::WorldAccess::engine(world).state.touches;
  ASSERT_EQ(touches.size(), 4U);
  for (const detail::PairTouch& touch : touches) {
    EXPECT_NEAR(touch.impulse.y, -1, 1e-5);
  }
}

/// Bodies of many sizes and masses, let fall in a box, perhaps on a bridge. Nothing drives them.
World undriven_world(std::uint64_t seed) {
  Random random = Random::stream(seed, "undriven");
  const double friction = random.between(0.1, 1);
  World world(
      rough(walled(12, 16, {0, -10}), friction, seed % 2 == 0 ? 0 : random.between(0, 0.8)));
  if (seed % 5 == 0) {
    add_bridge(world, 6, 1.5, {1.5, 1});
  }
  for (int k = 0; k < 12; ++k) {
    const int row = k / 4;
    const double size = random.between(0.2, 1.2);
    BodyDef def = disc(size, {1.5 + 3 * (k % 4), 3 + 3 * row});
    const double kind = random.unit();
    def.shape = kind < 0.3   ? def.shape
                : kind < 0.7 ? Shape::box(2 * size, kind < 0.5 ? 0.1 * size : size)
                             : Shape::rock(0.8 * size, 7, 0.5, random);
    def.angle = random.angle();
    def.velocity = rotated({3, 0}, random.angle());
    def.material.density = seed % 3 == 0 && random.unit() < 0.3 ? 1000 : 1;
    world.spawn(def);
  }
  return world;
}

TEST(SmallWorlds, GainNoEnergyLoseNoBodyAndEndApart) {
  for (std::uint64_t seed = 0; seed < extent(60U, 3U); ++seed) {
    World world = undriven_world(seed);
    double lowest = std::numeric_limits<double>::infinity();
    const Range rise = range_over(world, 200, [&] {
      lowest = std::min(lowest, world.ledger().end.energy);
      return (world.ledger().end.energy - lowest) / world.ledger().start.energy;
    });
    EXPECT_LT(rise.high, 0.005) << seed;
    EXPECT_LT(world.deepest_overlap(), 0.01) << seed;
    for (const BodyId body : world.bodies()) {
      const Vec2 place = world.state(body).position;
      EXPECT_TRUE(place.minCoeff() > 0 && place.x() < 12 && place.y() < 16) << seed;
    }
  }
}

TEST(SmallWorlds, UnitsOfLengthMassAndTimeChangeNoBit) {
  const auto play = [](double metre, double kilo, double second) {
    World world(
        rough({.dt = second / 60, .gravity = {0, -10 * metre / (second * second)}}, 0.5, 0.2));
    const auto add = [&](double width, double height, const Vec2& place, double mass) {
      return world.spawn(box(width * metre, height * metre, place * metre, {0, 0}, mass * kilo));
    };
    world.spawn(fixed(box(100 * metre, metre, {0, -0.5 * metre})));
    std::optional<BodyId> previous;
    for (int k = 0; k < 4; ++k) {
      const BodyId plank = add(1, 0.1, {k + 0.5, 2}, 1);
      world.add_joint(hinge(plank, Vec2{k, 2} * metre, previous));
      previous = plank;
    }
    world.add_joint(hinge(*previous, Vec2{4, 2} * metre));
    const BodyId crate = add(0.7, 0.5, {1.7, 3}, 300);
    world.add_joint({.type = JointType::spring,
                     .a = add(0.3, 0.3, {2, 4}, 2),
                     .b = crate,
                     .stiffness = 900 * kilo / (second * second),
                     .damping = 9 * kilo / second});
    for (int k = 0; k < 48; ++k) {
      const int row = k / 8;
      add(1, 1, {10 + k % 8 + 0.4 * (row % 2), 0.6 + 1.05 * row}, k == 44 ? 10 : 1);
    }
    run(world, extent(90, 40));
    std::vector<double> places;
    for (const BodyId body : world.bodies()) {
      places.insert(places.end(),
                    {world.state(body).position.y() / metre, world.state(body).angle});
    }
    return places;
  };
  const std::vector<double> usual = play(1, 1, 1);
  EXPECT_EQ(play(0x1p20, 1, 1), usual);
  EXPECT_EQ(play(1, 0x1p-30, 1), usual);
  EXPECT_EQ(play(0x1p-9, 0x1p7, 0x1p11), usual);
}

TEST(Loads, WheelsCostATubOfBricksLittleMoreWork) {
  const auto work = [](bool on_wheels) {
    World world = on_a_floor();
    const std::vector<Vec2> outline{{-3, 0.5},  {3, 0.5},    {3, 5},    {2.8, 5},
                                    {2.8, 0.7}, {-2.8, 0.7}, {-2.8, 5}, {-3, 5}};
    const Shape shape = Shape::polygon(outline);
    const BodyId tub = world.spawn({.shape = shape, .position = shape.centroid()});
    for (const double x : {-2, 2}) {
      if (on_wheels) {
        // Clear of the bricks, which would wedge against a wheel and call for substeps.
        world.add_joint(hinge(world.spawn(disc(0.3, {x, 0.3})), {x, 0.3}, tub));
      } else {
        world.spawn(fixed(box(1, 0.5, {x, 0.25})));
      }
    }
    for (int k = 0; k < 80; ++k) {
      const int row = k / 10;
      BodyDef def = box(0.4, 0.3, {-2.4 + 0.53 * (k % 10), 1 + 0.55 * row});
      def.angle = k;
      world.spawn(def);
    }
    run(world, 120);
    return world.counters().solver_rows;
  };
  EXPECT_LT(work(true), 2 * work(false));
}

TEST(Loads, ABridgeCarriesACrowdWithAHeavyBallInIt) {
  World world(rough({.gravity = {0, -10}}));
  add_bridge(world, 20, 1, {0, 0});
  std::vector<BodyId> load{world.spawn(disc(0.5, {10.25, 0.55}, {0, 0}, 1000))};
  for (int k = 0; k < 36; ++k) {
    load.push_back(
        world.spawn(box(0.4, 0.4, {0.75 + 0.5 * (k < 18 ? k : k + 3), 0.25}, {0, 0}, 1)));
  }
  EXPECT_LT(range_over(world, extent(180, 20), [&] { return world.deepest_overlap(); }).high, 0.01);
  for (const BodyId body : load) {
    EXPECT_GT(world.state(body).position.y(), 0);
  }
}

}  // namespace
}  // namespace invar2d::test
