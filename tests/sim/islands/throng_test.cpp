#include <thread>

#include "solver/iteration_schedule.hpp"
#include "support/extent.hpp"
#include "support/laws.hpp"
#include "support/structures.hpp"

namespace invar2d::test {
namespace {

/// 324 bodies of four kinds in a round fence, and a blade that scrapes it. All lengths are times
/// `unit`.
World stirred_bowl(WorldOptions options, double unit = 1) {
  World world(rough({.gravity = {0, -10 * unit}}, 0.2, 0.1), std::move(options));
  std::vector<Vec2> rim(72);
  for (std::size_t k = 0; k < rim.size(); ++k) {
    rim[k] = rotated({9 * unit, 0}, static_cast<double>(k) * std::numbers::pi / 36);
  }
  world.spawn(fixed({.shape = Shape::chain(rim, true)}));
  const BodyId blade =
      world.spawn({.shape = Shape::box(4.4 * unit, 0.4 * unit), .position = {0, -6.7 * unit}});
  JointDef axle = hinge(blade, {0, -6.7 * unit});
  axle.motor = Motor{6, 1e9 * unit * unit * unit * unit};
  world.add_joint(axle);
  const Shape bar = Shape::box(0.55, 0.3);
  const std::array shapes{Shape::circle(0.3), Shape::box(0.5, 0.5), Shape::capsule(0.2, 0.2),
                          Shape::compound({{bar}, {bar, Vec2(0, 0), std::numbers::pi / 2}})};
  for (int k = 0; k < 324; ++k) {
    const int row = k / 18;
    world.spawn({.shape = shapes[k % 4].scaled(unit),
                 .position = unit * Vec2(0.64 * (k % 18) - 5.5 + 0.02 * row, 0.64 * row - 5.8)});
  }
  return world;
}

void on_two_threads(std::size_t count, const std::function<void(std::size_t)>& task) {
  const auto take_every_second = [&](std::size_t first) {
    for (std::size_t k = first; k < count; k += 2) {
      task(k);
    }
  };
  std::thread other(take_every_second, 1);
  take_every_second(0);
  other.join();
}

TEST(Throngs, NoBodyIsCrushedThroughAFence) {
  World world = stirred_bowl({});
  run(world, extent(600, 100));
  for (const BodyId body : world.bodies()) {
    EXPECT_LT(world.state(body).position.norm(), 9);
  }
}

TEST(Throngs, HaveTheSameBitsWhateverTheOptionsAndAfterARollback) {
  const auto play = [](WorldOptions options, bool rolls_back = false) {
    World world = stirred_bowl(std::move(options));
    add_ragdoll(world, {0, 6}, {0, -5});
    run(world, extent(90, 60));
    if (rolls_back) {
      Snapshot snapshot;
      world.save(snapshot);
      run(world, 10);
      world.restore(snapshot);
    }
    run(world, extent(40, 5));
    return world.hash();
  };
  const std::uint64_t usual = play({});
  EXPECT_EQ(play({}, true), usual);
  EXPECT_EQ(play({.broad_phase = BroadPhase::brute, .parallel_for = on_two_threads}), usual);
  EXPECT_EQ(play({.broad_phase = BroadPhase::tree, .simd = false, .body_books = true}), usual);
}

/// Floats reach only to 2^±126.
TEST(Throngs, TheirUnitsChangeNoBit) {
  const auto play = [](double unit) {
    World world = stirred_bowl({}, unit);
    run(world, extent(100, 60));
    std::vector<double> heights;
    for (const BodyId body : world.bodies()) {
      heights.push_back(world.state(body).position.y() / unit);
    }
    return heights;
  };
  const std::vector<double> usual = play(1);
  EXPECT_EQ(play(0x1p60), usual);
  EXPECT_EQ(play(0x1p-60), usual);
}

/// A group takes a body's pairs off the short way through the narrow phase. One elastic body,
/// however far away, has all pairs looked at for sweeps.
TEST(Throngs, TheirShortWaysChangeNoBit) {
  const auto play = [](const std::string& group, double restitution) {
    World world(rough(walled(12, 40, {0, -10})));
    world.spawn(fixed({.shape = Shape::circle(0.1),
                       .position = {6, 39},
                       .material = {.restitution = restitution, .friction = 0}}));
    Random random = Random::stream(1, "rubble");
    for (int k = 0; k < 400; ++k) {
      const int row = k / 20;
      world.spawn({.shape = k % 3 == 0 ? Shape::rock(0.25, 5, 0.05, random) : Shape::box(0.5, 0.45),
                   .position = {0.58 * (k % 20) + 0.5, 0.52 * row + 0.3},
                   .group = group});
    }
    run(world, 40);
    world.set_velocity(world.bodies()[210], {150, -20}, 40);
    run(world, extent(60, 10));
    std::vector<double> heights;
    for (const BodyId body : world.bodies()) {
      heights.push_back(world.state(body).position.y());
    }
    return heights;
  };
  const std::vector<double> usual = play("", 0);
  EXPECT_EQ(play("rubble", 0), usual);
  EXPECT_EQ(play("", 1), usual);
}

TEST(Throngs, ARamScattersAWallByTheLaws) {
  World world(rough({}), judged());
  world.spawn(box(3, 3, {-3, 0}, {30, 0}, 72));
  for (int k = 0; k < 600; ++k) {
    const int column = k / 20;
    world.spawn(box(0.4, 0.4, {0.4 * column, 0.4 * (k % 20) - 4}));
  }
  EXPECT_EQ(first_broken_laws(world, extent(90, 15)), "") << breach_in_last_step(world);
}

/// A box that is hit from outside must not be driven into its neighbours.
TEST(Throngs, BoxesFallInADrumByTheLaws) {
  for (const double restitution : {0.1, 0.4}) {
    World world(rough({.gravity = {0, -10}}, 0.5, restitution), judged());
    const Shape across = Shape::box(20.5, 0.5);
    const Shape upright = Shape::box(0.5, 19.5);
    world.spawn(kinematic({.shape = Shape::compound({{across, Vec2(0, 10)},
                                                     {across, Vec2(0, -10)},
                                                     {upright, Vec2(10, 0)},
                                                     {upright, Vec2(-10, 0)}}),
                           .spin = 1}));
    Random random = Random::stream(2, "drum");
    for (int k = 0; k < 625; ++k) {
      const int row = k / 25;
      const double x = 0.72 * (k % 25) + random.between(-9, -8.6);
      world.spawn(box(0.3, 0.3, {x, 0.72 * row + random.between(-9, -8.6)}));
    }
    EXPECT_EQ(first_broken_laws(world, extent(130, 10)), "")
        << restitution << breach_in_last_step(world);
  }
}

TEST(Throngs, AJamIsIteratedLongerThanAPileThatSways) {
  const auto iterations_after = [](double first_change) {
    detail::Budget budget({.contacts = 1000,
                           .impacts = 100,
                           .crossing_speed = 15,
                           .is_pressed = true,
                           .is_throng = true});
    for (double change = first_change; budget.iterates_again(0, change, 0);) {
      change = 0.3;
    }
    return budget.done();
  };
  EXPECT_EQ(iterations_after(10), 40U);
  EXPECT_EQ(iterations_after(1000), 500U);
}

TEST(Throngs, ATrayCarriesAHundredContactsAtOnce) {
  World world = on_a_floor();
  const BodyId tray = world.spawn(box(120, 0.5, {0, 0.25}, {0, 0}, 20));
  for (int k = 0; k < 100; ++k) {
    world.spawn(box(1, 1, {1.1 * k - 55, 1}));
  }
  run(world, 60);
  EXPECT_LT(fastest(world), 1e-4);
  EXPECT_NEAR(world.state(tray).position.y(), 0.25, 1e-3);
  double on_the_floor = 0;
  for (const Touch& touch : world.touches()) {
    on_the_floor += touch.a == tray && touch.b.index == 2 ? -touch.force.y() : 0;
  }
  EXPECT_NEAR(on_the_floor, 1200, 0.1);
}

}  // namespace
}  // namespace invar2d::test
