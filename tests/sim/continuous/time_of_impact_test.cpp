#include "support/pair_scene.hpp"
#include "support/polygons.hpp"
#include "support/tile_maps.hpp"

namespace invar2d::test {
namespace {

constexpr double half_step = 1.0 / 120;
constexpr std::array<double, 7> wild_speeds{1e3, 1e5, 1e7, 1e10, 1e20, 1e80, 1e150};

BodyDef spinning(BodyDef def, double spin, double angle = 0) {
  def.spin = spin;
  def.angle = angle;
  return def;
}

/// A ring with a slit, of radii 3 and 3.1.
BodyDef drum_of(int sides, double spin) {
  std::vector<Vec2> ring;
  for (int k = 0; k <= 2 * sides + 1; ++k) {
    const int corner = k <= sides ? k : 2 * sides + 1 - k;
    ring.push_back(rotated({k <= sides ? 3.1 : 3, 0},
                           0.002 + (2 * std::numbers::pi - 0.004) * corner / sides));
  }
  return {.shape = Shape::polygon(ring), .spin = spin};
}

TEST(TimeOfImpact, AFallingBoxMeetsTheFloorAtItsTrueTime) {
  for (const double speed : {2.0, 50.0, 1e4, 1e150}) {
    World world;
    const BodyId floor = world.spawn(fixed(box(100, 1, {0, -0.5})));
    const BodyId body = world.spawn(box(1, 1, {3, 0.51}, {0, -speed}));
    const auto impact = PairScene(world).first_impact(body, floor, half_step);
    ASSERT_TRUE(impact && !impact->unsure);
    EXPECT_NEAR(impact->time * speed, 0.01, 1e-9);
  }
}

TEST(TimeOfImpact, RestingAndSlidingTakeOneLook) {
  for (const double speed : {0.0, 3.0, 50.0}) {
    for (const double sunk : {-1e-4, 0.0, 1e-3}) {
      for (const BodyDef& def :
           {box(1, 1, {5.4, 1.5 - sunk}, {speed, 0}), disc(0.5, {5.4, 1.5 - sunk}, {speed, 0})}) {
        World world({.tiles = tile_map({"################"}, 1)});
        const BodyId floor = world.spawn(fixed(box(100, 1, {0, 0.5})));
        const BodyId body = world.spawn(def);
        PairScene scene(world);
        for (const BodyId ground : {floor, tiles_id}) {
          EXPECT_FALSE(scene.first_impact(body, ground, half_step));
          EXPECT_EQ(scene.search.looks(), 1U) << speed << " " << sunk << " " << ground.index;
        }
      }
    }
  }
}

TEST(TimeOfImpact, AChipThatSpinsWithItsBoxTakesFewLooks) {
  for (const double size : {1e-3, 1e-7, 1e-11}) {
    for (const double spin : {1.0, 50.0, 1e4}) {
      World world;
      const std::vector<BodyId> pieces = world.split(
          world.spawn(spinning(box(2, 2, {0, 0}, {1, 0}), spin)), Line{{1 - size, 1}, {1, -1}});
      PairScene scene(world);
      for (const int first : {0, 1}) {
        const auto impact = scene.first_impact(pieces.at(first), pieces.at(1 - first), half_step);
        EXPECT_FALSE(impact) << size << " " << spin;
        EXPECT_LE(scene.search.looks(), spin < 100 ? 1U : 4U) << size << " " << spin;
      }
    }
  }
}

TEST(TimeOfImpact, ABallThatTurnsWithADrumMeetsItOnceItHasBecomeFast) {
  for (const double spin : {1.0, 15.0}) {
    World world;
    const BodyDef def = drum_of(48, spin);
    const BodyId drum = world.spawn(def);
    // Against the middle of the side that is opposite the slit.
    const double side = (2 * std::numbers::pi - 0.004) / 48;
    const double arm = 3 * std::cos(side / 2) - 0.2;
    const Vec2 place = rotated({arm, 0}, 0.002 + 24.5 * side) - def.shape.centroid();
    const BodyId ball = world.spawn(disc(0.2, place, spin * Vec2{-place.y(), place.x()}));
    PairScene scene(world);
    const auto impact = scene.first_impact(ball, drum, half_step);
    EXPECT_LE(scene.search.looks(), spin == 1 ? 1U : 8U);
    // It flies straight, so it approaches the wall at ω²·r·t.
    const double fast = 0.04 * 60 * pair_thickness(scene.scene.bodies, ball.index, drum.index) /
                        (spin * spin * arm);
    ASSERT_EQ(impact.has_value(), fast < half_step);
    if (impact) {
      EXPECT_FALSE(impact->unsure);
      EXPECT_NEAR(impact->time / fast, 1.25, 0.26);
    }
  }
}

TEST(TimeOfImpact, ASpinnerHitsAsItsCircleArrives) {
  for (const double spin : wild_speeds) {
    World world({.boundary = Boundary::walls, .size = {20, 20}});
    World tiled({.tiles = tile_map({"....................", "####################"}, 1)});
    const auto check = [&](World& where, BodyId partner, double top, double reach = 0) {
      const double start = top + std::sqrt(0.5) + reach + 0.05;
      const BodyId body = where.spawn(spinning(box(1, 1, {10, start}, {0, -20}), spin));
      PairScene scene(where);
      const auto impact = scene.first_impact(body, partner, half_step);
      ASSERT_TRUE(impact && !impact->unsure) << spin << " " << partner.index;
      EXPECT_NEAR(20 * impact->time, 0.05 + 0.025, 0.025 + 1e-9) << spin;
      EXPECT_FALSE(scene.contacts(body, partner, 1e-6, impact->time).empty());
      EXPECT_LT(scene.search.looks(), 2000U) << spin;
    };
    check(world, walls_id, 0);
    check(tiled, tiles_id, 2);
    check(world, world.spawn(fixed(box(15, 1, {10, 5}))), 5.5);
    if (spin > 1e3) {
      check(world, world.spawn(spinning(box(1, 1, {10, 12}), -1.37 * spin)), 12, std::sqrt(0.5));
    }
  }
}

TEST(TimeOfImpact, ABallInTheHollowOfASpinningDrumIsLeftAlone) {
  for (const double spin : wild_speeds) {
    World world;
    const BodyId drum = world.spawn(drum_of(500, spin));
    const BodyId ball = world.spawn(disc(0.2, {2, 0}, {30, 0}));
    PairScene scene(world);
    EXPECT_FALSE(scene.first_impact(ball, drum, half_step)) << spin;
    EXPECT_LE(scene.search.looks(), 2U);
  }
}

TEST(TimeOfImpact, OnATorusTheFirstLapWithAnImpactCounts) {
  for (const double speed : wild_speeds) {
    for (const double way : {1.0, -1.0}) {
      World world({.boundary = Boundary::wrap, .size = {10, 10}});
      const BodyId target = world.spawn(box(1, 1, {5, 5}));
      // It climbs by 1/100 in each lap, and comes level with the target half a lap before it.
      const BodyId body = world.spawn(box(1, 1, {0, 1}, {way * speed, speed / 1000}));
      const auto impact = PairScene(world).first_impact(body, target, 4);
      ASSERT_TRUE(impact && !impact->unsure) << speed;
      // The first passes only clip the target's corner.
      EXPECT_GE(impact->time * speed, 3004 - 1e-6);
      EXPECT_LE(impact->time * speed, 3004 + 130);
    }
  }
}

TEST(TimeOfImpact, AFreeLaneIsFreeAtAnySpeed) {
  for (const double speed : wild_speeds) {
    const auto tiles = tile_map({"##########", "..........", "..........", ".........."}, 1);
    for (const Boundary boundary : {Boundary::wrap, Boundary::open}) {
      World world({.boundary = boundary, .size = {10, 10}, .tiles = tiles});
      const BodyId floor = world.spawn(fixed(box(10, 1, {5, 0.5})));
      const BodyId above = world.spawn(spinning(box(1, 1, {5, 6}), speed));
      const BodyId slider = world.spawn(box(1, 1, {2, 1.5}, {speed, 0}));
      PairScene scene(world);
      for (const BodyId other : {floor, above, tiles_id}) {
        EXPECT_FALSE(scene.first_impact(slider, other, half_step)) << speed << " " << other.index;
        EXPECT_LT(scene.search.looks(), 100U);
      }
    }
  }
}

TEST(TimeOfImpact, ASearchThatCannotEndGivesUp) {
  World world({.boundary = Boundary::wrap, .size = {10, 10}});
  const BodyId target = world.spawn(disc(0.1, {5, 0}));
  const BodyId body = world.spawn(disc(0.1, {0, 0}, {1e150, 1e150}));
  const auto impact = PairScene(world).first_impact(body, target, half_step);
  ASSERT_TRUE(impact);
  EXPECT_TRUE(impact->unsure);
  EXPECT_GT(impact->time * 1e150, 1000 * 10);
}

TEST(TimeOfImpact, BodiesOfThousandsOfPartsTakeFewLooks) {
  const Shape spiral = Shape::polygon(spiral_points(4000));
  for (const double speed : {1e3, 1e6, 1e150}) {
    World world;
    const double size = spiral.radius();
    const BodyId target = world.spawn({.shape = spiral});
    const BodyId body =
        world.spawn({.shape = spiral, .position = {3 * size, 0}, .velocity = {-speed * size, 0}});
    PairScene scene(world);
    const auto impact = scene.first_impact(body, target, half_step);
    ASSERT_TRUE(impact && !impact->unsure);
    EXPECT_NEAR(impact->time * speed, 1.05, 0.05);
    EXPECT_LT(scene.search.looks(), 40U);
  }
}

TEST(TimeOfImpact, UnitsChangeNoBit) {
  const auto times_in = [](double metre, double second) {
    Random random = Random::stream(1, "units");
    std::vector<double> times;
    for (int trial = 0; trial < 200; ++trial) {
      World world({.boundary = Boundary::wrap, .size = {7 * metre, 5 * metre}});
      const auto spawn_at = [&](double x) {
        const double pace = std::ldexp(1.0, static_cast<int>(random.integer(4, 16))) / second;
        return world.spawn({.shape = Shape::rock(metre, 14, 0.4, random),
                            .position = {x * metre, metre},
                            .velocity = rotated({pace * metre, 0}, random.angle()),
                            .spin = random.between(-4, 4) * pace});
      };
      const BodyId a = spawn_at(1);
      const BodyId b = spawn_at(4);
      PairScene scene(world);
      if (const auto impact = scene.search.first_impact(scene.scene, scene.sweep(a), scene.sweep(b),
                                                        half_step * second, metre / second)) {
        times.push_back(impact->time / second);
      }
    }
    return times;
  };
  const std::vector<double> times = times_in(1, 1);
  EXPECT_GT(times.size(), 50U);
  EXPECT_EQ(times_in(0x1p-31, 0x1p17), times);
  EXPECT_EQ(times_in(0x1p25, 0x1p-41), times);
}

TEST(TimeOfImpact, NoPairSinksInBeforeIt) {
  Random random = Random::stream(1, "impacts");
  const auto some_body = [&](double range) {
    const std::int64_t kind = random.integer(0, 3);
    BodyDef def = kind == 0 ? disc(0.4, {0, 0}) : box(2, 0.5, {0, 0});
    def.shape = kind > 1 ? Shape::rock(1, kind == 2 ? 6 : 24, 0.4, random) : def.shape;
    def.position = rotated({range, 0}, random.angle());
    def.angle = random.angle();
    const double pace = std::ldexp(1.0, static_cast<int>(random.integer(2, 9)));
    def.velocity = rotated(-pace * random.unit() * def.position, random.between(-1, 1));
    def.spin = random.between(-pace, pace);
    return def;
  };
  int impacts = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    World world;
    const BodyId a = world.spawn(some_body(0));
    const BodyId b = world.spawn(some_body(random.between(1, 2.5)));
    PairScene scene(world);
    if (!scene.contacts(a, b, 0).empty()) {
      continue;
    }
    const auto impact = scene.first_impact(a, b, half_step);
    const std::uint32_t looks = scene.search.looks();
    const double end = impact ? impact->time : half_step;
    for (int sample = 1; sample <= 50; ++sample) {
      for (const detail::Contact& contact : scene.contacts(a, b, 0, end * sample / 50)) {
        ASSERT_LE(contact.depth(), (looks < 64 ? 0.02 : 0.25) * contact.thickness) << trial;
      }
    }
    if (impact) {
      ++impacts;
      ASSERT_FALSE(impact->unsure) << trial;
      ASSERT_FALSE(scene.contacts(a, b, 1e-6, end).empty()) << trial;
    }
  }
  EXPECT_GT(impacts, 200);
}

}  // namespace
}  // namespace invar2d::test
