#include "support/extent.hpp"
#include "support/structures.hpp"

namespace invar2d::test {
namespace {

/// A seeded scene near the origin, in which bodies come and go, and optionally a busy one far away.
class TwoPlaces {
 public:
  TwoPlaces(std::uint64_t seed, bool with_company)
      : here_(Random::stream(seed, "here")),
        there_(Random::stream(seed, "there")),
        with_company_(with_company),
        world_({.gravity = {0, -10},
                .restitution = std::array{0.0, 0.4, 1.0}[seed % 3],
                .friction = seed % 6 == 2 ? 0 : 0.5,
                .sleep = seed % 2 == 1}) {
    world_.spawn(fixed(box(4000, 1, {0, -0.5})));
    for (int k = 0; k < 10; ++k) {
      stir_company();
    }
    near_ = add_pyramid(world_, seed % 4 == 0 ? 9 : 3, -12);
    for (const BodyId plank : add_chain(world_, 4, 0.8, {2, 4})) {
      near_.push_back(plank);
    }
    if (with_company) {
      add_bridge(world_, 6, 1, {600, 3});
      add_pyramid(world_, 9, 700);
      add_stiff_spring(world_, {800, 5});
    }
    world_.open_books();
  }

  /// All that can be seen of the near scene after a step, with bodies by their order of birth.
  std::vector<double> step() {
    stir_company();
    if (here_.unit() < 0.15) {
      near_.push_back(world_.spawn(any_body(here_, 0)));
    }
    if (const BodyId body = any_of(near_, here_); here_.unit() < 0.04 && world_.exists(body)) {
      world_.remove(body);
    }
    run(world_, 1);
    std::vector<double> seen;
    for (const BodyId body : near_) {
      if (world_.exists(body)) {
        const BodyState state = world_.state(body);
        seen.insert(seen.end(),
                    {state.position.x(), state.position.y(), state.angle, state.velocity.x(),
                     state.velocity.y(), state.spin, state.asleep ? 1.0 : 0.0});
      }
    }
    for (const ContactEvent& event : world_.events().contacts) {
      if (number_of(event.a) < static_cast<double>(near_.size())) {
        seen.insert(seen.end(), {static_cast<double>(event.type), number_of(event.a),
                                 number_of(event.b), event.point.x(), event.depth, event.impulse});
      }
    }
    return seen;
  }

 private:
  static BodyId any_of(const std::vector<BodyId>& bodies, Random& random) {
    return bodies[random.bits() % bodies.size()];
  }

  static BodyDef any_body(Random& random, double middle) {
    const double x = middle + random.between(-12, 6);
    const double size = random.between(0.3, 1);
    BodyDef def = random.unit() < 0.5 ? disc(size / 2, {x, 11}) : box(size, 0.4, {x, 11});
    def.velocity = {0, -random.between(5, 40)};
    def.spin = random.between(-3, 3);
    def.material.density = random.unit() < 0.2 ? 200 : 1;
    return def;
  }

  [[nodiscard]] double number_of(BodyId body) const {
    return static_cast<double>(std::find(near_.begin(), near_.end(), body) - near_.begin());
  }

  void stir_company() {
    if (!with_company_) {
      return;
    }
    const double choice = there_.unit();
    if (far_.empty() || choice < 0.3) {
      far_.push_back(world_.spawn(any_body(there_, choice < 0.15 ? 606 : 706)));
    } else if (const BodyId body = any_of(far_, there_); world_.exists(body) && choice < 0.6) {
      world_.remove(body);
    } else if (world_.exists(body) && choice < 0.7) {
      world_.split(body);
    }
  }

  Random here_;
  Random there_;
  bool with_company_;
  World world_;
  std::vector<BodyId> near_;
  std::vector<BodyId> far_;
};

TEST(Locality, DistantSpawnsRemovalsAndSplitsChangeNoBitOfAStateOrAnEvent) {
  for (std::uint64_t seed = 0; seed < extent(12U, 2U); ++seed) {
    TwoPlaces alone(seed, false);
    TwoPlaces beside(seed, true);
    for (int step = 0; step < extent(150, 60); ++step) {
      ASSERT_EQ(alone.step(), beside.step()) << "seed " << seed << ", step " << step;
    }
  }
}

TEST(Locality, OnlyTheIslandOfAStiffSpringTakesItsSubsteps) {
  World world = on_a_floor();
  add_pyramid(world, 4);
  add_stiff_spring(world, {50, 5});
  run(world, 10);
  EXPECT_EQ(world.counters().body_steps, 10U * 11);
  EXPECT_EQ(world.counters().body_substeps, 10U * (10 + 42));  // ⌈√(k/m)·dt/0.4⌉ = 42
}

TEST(Locality, ABridgeCostsAPyramidNoSolverWork) {
  const auto rows = [](bool pyramid, bool bridge) {
    World world = on_a_floor();
    add_pyramid(world, pyramid ? 10 : 0);
    if (bridge) {
      add_bridge(world, 15, 1, {100, 20});
    }
    run(world, 30);
    return world.counters().solver_rows;
  };
  EXPECT_GT(rows(true, false), 0U);
  EXPECT_EQ(rows(true, true), rows(true, false) + rows(false, true));
}

TEST(Locality, ASpawnOrARemovalLooksOnlyAtWhatIsNear) {
  const auto checks = [](bool stirred) {
    World world(walled(400, 400));
    for (int k = 0; k < 4000; ++k) {
      const int row = k / 80;
      world.spawn(disc(0.5, {2 + 2 * (k % 80), 2 + 2 * row}));
    }
    run(world, 1);
    const std::uint64_t before = world.counters().pair_checks;
    for (int step = 0; step < 20; ++step) {
      if (stirred) {
        world.remove(world.spawn(disc(0.2, {3 + 2 * step, 3})));
      }
      run(world, 1);
    }
    return world.counters().pair_checks - before;
  };
  // Finding the pairs of 4,000 bodies anew would take more than 4,000 checks each time.
  EXPECT_LT(checks(true) - checks(false), 20U * 200);
}

TEST(SubstepGroups, ARicochetMeetsABodyThatKeepsAnotherTime) {
  // The bullet turns a corner at a mirror, and reaches the weight within the same step.
  World world;
  BodyDef mirror = fixed(box(3, 0.2, {5.1 + 0.1 * std::sqrt(2.0), 0}));
  mirror.angle = std::numbers::pi / 4;
  world.spawn(mirror);
  const double x = 5.1 - 0.1 * std::sqrt(2.0);
  const BodyId weight = world.spawn(disc(0.1, {x, 5}, {0, 0}, 1));
  world.add_joint(
      {.type = JointType::spring, .a = weight, .anchor_b = Vec2{x + 1e4, 5}, .stiffness = 1e6});
  const BodyId bullet = world.spawn(disc(0.1, {0, 0}, {900, 0}, 1));
  run(world, 1);
  EXPECT_NEAR(world.state(weight).velocity.y(), 900, 0.01);
  EXPECT_TRUE(near(world.state(bullet).position, {x, 4.8}, 1e-3));
  EXPECT_EQ(world.counters().impacts, 2U);
}

TEST(SubstepGroups, ABlowRunsDownALongRowWithinAStepAndKeepsItsOrder) {
  for (const bool sleep : {false, true}) {
    for (const double speed : {100.0, 1000.0}) {
      World world({.sleep = sleep});
      std::vector<BodyId> row{world.spawn(disc(0.2, {-3, 0})), world.spawn(disc(0.2, {-2, 0}))};
      world.add_joint({.type = JointType::spring, .a = row[0], .b = row[1], .stiffness = 1e4});
      for (int k = 0; k < 30; ++k) {
        row.push_back(world.spawn(disc(0.2, {0.5 * k, 0})));
      }
      run(world, 40);
      world.set_velocity(row[0], {speed, 0}, 0);
      world.set_velocity(row[1], {speed, 0}, 0);
      run(world, 10);
      for (std::size_t k = 2; k < row.size(); ++k) {
        EXPECT_GT(world.state(row[k]).position.x(), world.state(row[k - 1]).position.x())
            << sleep << " " << speed << " " << k;
      }
    }
  }
}

TEST(SubstepGroups, AKinematicBodyIsMetWhereItIsInEachSubstep) {
  World world;
  BodyDef paddle = box(0.2, 2, {0, 0}, {60, 0});
  paddle.type = BodyType::kinematic;
  const BodyId pusher = world.spawn(paddle);
  constexpr double way = 21.5 / 42;  // they meet in the middle of one of 42 substeps
  const BodyId weight = world.spawn(disc(0.1, {0.2 + way, 0}, {0, 0}, 1));
  world.add_joint(
      {.type = JointType::spring, .a = weight, .anchor_b = Vec2{0.2 + way, 1e6}, .stiffness = 1e6});
  run(world, 1);
  EXPECT_NEAR(world.state(pusher).position.x(), 1, 1e-15);
  EXPECT_NEAR(world.state(weight).position.x(), 0.2 + way + 2 * (1 - way), 1e-4);
}

}  // namespace
}  // namespace invar2d::test
