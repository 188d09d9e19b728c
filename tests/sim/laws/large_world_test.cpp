#include "support/extent.hpp"
#include "support/inside.hpp"
#include "support/laws.hpp"
#include "support/structures.hpp"

// `LawMode::automatic` takes short cuts in a large world. It must find what `LawMode::all` does.

namespace invar2d::test {
namespace {

TEST(AutomaticLaws, FindAFaultOfALargeWorldWithinOneRoundOfTurns) {
  World world(walled(gas_side(1000), gas_side(1000)), judged(LawMode::automatic));
  add_gas(world, 1000);
  EXPECT_EQ(first_broken_laws(world, 60), "");
  world.tamper(world.bodies()[500], {.angle = 1e-3});
  EXPECT_EQ(first_broken_laws(world, 59), "motion");
}

TEST(AutomaticLaws, FindAsMuchStrayEnergyInALargePileAsAllOfThemDo) {
  const auto energy_under = [](LawMode mode) {
    WorldDef def = walled(20, 20, {0, -10});
    def.restitution = 0;
    def.friction = 0.5;
    World world(def, judged(mode));
    for (int row = 0; row < 16; ++row) {
      for (int column = 0; column < 19; ++column) {
        world.spawn({.shape = Shape::circle(0.4 + 0.01 * ((row + 3 * column) % 7)),
                     .position = {0.7 + column + 0.4 * (row % 2), 0.6 + row}});
      }
    }
    EXPECT_EQ(first_broken_laws(world, extent(200, 70)), "");
    return world.ledger().laws[Law::energy];
  };
  const double in_full = energy_under(LawMode::all);
  EXPECT_GT(in_full, 0);
  EXPECT_NEAR(energy_under(LawMode::automatic), in_full, 0.1 * in_full);
}

TEST(AutomaticLaws, PassALargeGasOfRocksWithBulletsInIt) {
  World world(walled(gas_side(600), gas_side(600), {0, -1}), judged(LawMode::automatic));
  add_gas(world, 600, true);
  for (int shot = 0; shot < extent(20, 2); ++shot) {
    world.set_velocity(world.bodies()[static_cast<std::size_t>(shot) * 29], {150, 40}, 30);
    EXPECT_EQ(first_broken_laws(world, 30), "") << shot;
  }
}

/// The worst penetration, as two rams each squeeze a crate for a while beside many bystanders.
double worst_of_two_squeezes(std::uint64_t seed, LawMode mode) {
  Random random = Random::stream(seed, "squeeze");
  World world(rough({}), judged(mode));
  for (int k = 0; k < 260; ++k) {
    world.spawn(disc(0.4, {20 + k, 0}));
  }
  std::vector<std::pair<BodyId, std::int64_t>> rams;
  for (const double y : {0.0, 5.0}) {
    world.spawn(fixed(box(1, 3, {1, y})));
    BodyDef crate = box(1, 1, {0, y});
    crate.fixed_rotation = true;
    world.spawn(crate);
    rams.emplace_back(world.spawn(kinematic(box(1, 2, {-1.01, y}, {random.between(0.7, 1.2), 0}))),
                      random.integer(25, 40));
  }
  for (int step = 0; step < 55; ++step) {
    for (const auto& [ram, turns_back] : rams) {
      if (step == turns_back) {
        world.set_velocity(ram, {-1, 0}, 0);
      }
    }
    world.step();
  }
  return world.ledger().laws[Law::penetration];
}

TEST(AutomaticLaws, FindASqueezeBetweenTwoSearchesAsDeepAsAllOfThemDo) {
  for (std::uint64_t seed = 0; seed < extent(20U, 3U); ++seed) {
    const double in_full = worst_of_two_squeezes(seed, LawMode::all);
    EXPECT_GT(in_full, law_limits[Law::penetration]) << seed;
    EXPECT_NEAR(worst_of_two_squeezes(seed, LawMode::automatic), in_full, 1e-9) << seed;
  }
}

Shape any_shape(Random& random) {
  const double size = random.between(0.2, 1);
  switch (random.integer(0, 4)) {
    case 0:
      return Shape::circle(0.5 * size);
    case 1:
      return Shape::box(size, size * random.between(0.1, 1));
    case 2:
      return Shape::capsule(size, 0.15 * size);
    case 3:
      return Shape::polygon({{0, 0},
                             {size, 0},
                             {size, 0.2 * size},
                             {0.2 * size, 0.2 * size},
                             {0.2 * size, size},
                             {0, size}});
    default:
      return Shape::compound({{.shape = Shape::circle(0.2 * size), .position = Vec2{-size, 0}},
                              {.shape = Shape::box(size, 0.3 * size), .position = Vec2{size, 0}}});
  }
}

/// Its inner face passes through the origin.
BodyDef drum(double radius) {
  std::vector<Part> staves;
  for (int k = 0; k < 24; ++k) {
    const double angle = k * std::numbers::pi / 12;
    staves.push_back({.shape = Shape::box(0.1, 0.27 * radius),
                      .position = rotated({radius, 0}, angle),
                      .angle = angle});
  }
  return {.shape = Shape::compound(staves), .position = {-radius, 0}};
}

/// A body is shot at another, or near it, and the engine does not know that they are solid. Around
/// them is a wind of fast bystanders.
std::string laws_of_a_blind_shot(std::uint64_t seed, LawMode mode) {
  Random random = Random::stream(seed, "shot");
  const bool wraps = seed % 5 == 0;
  World world({.boundary = wraps ? Boundary::wrap : Boundary::open, .size = {200, 200}},
              judged(mode));
  for (int k = 0; k < 260; ++k) {
    const int row = k / 20;
    world.spawn(box(0.4, 0.4, {50 + 2 * (k % 20), 50 + 2 * row}, {seed % 2 == 0 ? 30 : 0, 0}));
  }
  BodyDef target = seed % 4 == 0 ? drum(6) : BodyDef{.shape = any_shape(random)};
  target.type = std::array{BodyType::dynamic, BodyType::kinematic, BodyType::fixed}[seed % 3];
  target.angle = random.angle();
  if (target.type != BodyType::fixed) {
    target.velocity = rotated({random.between(0, 20), 0}, random.angle());
    target.spin = random.between(-20, 20) / target.shape.radius();
  }
  const Vec2 heading = rotated({1, 0}, random.between(-1, 1));
  const BodyId shot = world.spawn({.shape = any_shape(random),
                                   .position = Vec2{0, random.between(-1, 1)} - 3.5 * heading,
                                   .angle = random.angle(),
                                   .velocity = target.velocity + random.between(100, 400) * heading,
                                   .spin = random.between(-30, 30)});
  const JointId slack =
      world.add_joint({.type = JointType::rope, .a = shot, .b = world.spawn(target), .length = 90});
  inside(world).state.joints[slack.index].collides = 1;
  std::string steps;
  for (int step = 0; step < 4; ++step) {
    world.step();
    steps += world.audit().laws[Law::tunnelling] > 0 ? 'x' : '.';
  }
  return steps;
}

TEST(AutomaticLaws, FindTunnellingInTheSameStepsAsAllOfThemDo) {
  const std::uint64_t shots = extent(600, 40);
  std::uint64_t hits = 0;
  for (std::uint64_t seed = 0; seed < shots; ++seed) {
    const std::string in_full = laws_of_a_blind_shot(seed, LawMode::all);
    EXPECT_EQ(laws_of_a_blind_shot(seed, LawMode::automatic), in_full) << seed;
    hits += in_full != "...." ? 1 : 0;
  }
  EXPECT_GT(hits, shots / 4);
  EXPECT_LT(hits, shots);
}

TEST(AutomaticLaws, FindASmallBodyThatTheRimOfALargeOneRunsThrough) {
  World world({}, judged(LawMode::automatic));
  const BodyId ball = world.spawn(disc(10, {-30, 0}, {3600, 0}));
  const BodyId grain = world.spawn(disc(0.05, {0, 6.5}));
  for (int k = 0; k < 1000; ++k) {
    world.spawn(disc(0.05, {0.2 * k, 500}));
  }
  const JointId slack =
      world.add_joint({.type = JointType::rope, .a = ball, .b = grain, .length = 90});
  inside(world).state.joints[slack.index].collides = 1;
  EXPECT_EQ(first_broken_laws(world, 1), "tunnelling");
}

/// A paddle stirs 300 boxes, of which some are damped, driven or tied, or start in each other. Its
/// flag breaks off, so that a step is taken twice.
World stirred_tub(WorldOptions options) {
  WorldDef def = rough(walled(14, 20, {0, -10}));
  def.sleep = true;
  World world(def, std::move(options));
  const BodyId paddle = world.spawn(box(3, 0.3, {7, 2}, {0, 0}, 20));
  JointDef axle = hinge(paddle, {7, 2});
  axle.motor = {1, 2000};
  world.add_joint(axle);
  const BodyId flag = world.spawn(box(0.2, 0.6, {8.4, 2.45}));
  world.add_joint({.type = JointType::weld, .a = flag, .b = paddle, .break_force = 12});
  for (int k = 0; k < 300; ++k) {
    const int row = k / 20;
    BodyDef crate =
        box(0.5, 0.5, {0.6 + 0.66 * (k % 20) - (k % 97 == 1 ? 0.3 : 0), 3.2 + 0.55 * row});
    crate.damping = k % 13 == 0 ? 0.5 : 0;
    const BodyId body = world.spawn(crate);
    if (k % 31 == 0) {
      world.set_force(body, {0.5, 0}, 0.1);
    }
  }
  return world;
}

TEST(AutomaticLaws, FindAsMuchStrayEnergyInAStirredTubAsAllOfThemDo) {
  const auto energy_under = [](LawMode mode) {
    World world = stirred_tub(judged(mode));
    EXPECT_EQ(first_broken_laws(world, extent(200, 70)), "") << breach_in_last_step(world);
    EXPECT_EQ(world.joints().size(), 1U);
    return std::pair{world.ledger().laws[Law::energy], world.hash()};
  };
  const auto [in_full, hash] = energy_under(LawMode::all);
  const auto [in_short, same_hash] = energy_under(LawMode::automatic);
  EXPECT_GT(in_full, 0);
  EXPECT_NEAR(in_short, in_full, 0.1 * in_full);
  EXPECT_EQ(same_hash, hash);
}

TEST(AutomaticLaws, FindAWrongMotionInAStirredTubInAnyStep) {
  World world = stirred_tub(judged(LawMode::automatic));
  run(world, 62);
  Snapshot snapshot;
  world.save(snapshot);
  for (std::size_t body = 0; body < 300; body += extent(7, 70)) {
    world.restore(snapshot);
    world.step();
    world.tamper(world.bodies()[body], {.position = {1e-5, 0}});
    EXPECT_EQ(first_broken_laws(world, 1), "motion") << body;
  }
}

TEST(AutomaticLaws, HaveTheSameValuesOnThreadsAndAfterARestore) {
  const auto backwards = [](std::size_t count, const std::function<void(std::size_t)>& task) {
    while (count-- > 0) {
      task(count);
    }
  };
  const auto play = [](WorldOptions options, bool restores) {
    WorldDef def = rough(walled(120, 20, {0, -10}));
    def.sleep = true;
    World world(def, std::move(options));
    for (int k = 0; k < 8; ++k) {
      world.set_velocity(add_pyramid(world, 9, 14.0 * k + 1).back(), {k % 2, 0}, 0);
    }
    std::vector<double> values;
    Snapshot snapshot;
    for (int step = 0; step < extent(130, 62); ++step) {
      if (restores) {
        world.save(snapshot);
        world.restore(snapshot);
      }
      world.step();
      values.insert(values.end(), world.audit().laws.values.begin(),
                    world.audit().laws.values.end());
    }
    EXPECT_EQ(broken_laws(world), "");
    return values;
  };
  WorldOptions threaded = judged(LawMode::automatic);
  threaded.parallel_for = backwards;
  const std::vector<double> usual = play(judged(LawMode::automatic), false);
  EXPECT_EQ(play(threaded, false), usual);
  EXPECT_EQ(play(judged(LawMode::automatic), true), usual);
}

}  // namespace
}  // namespace invar2d::test
