#include <invar2d/queries.hpp>

#include "support/tile_maps.hpp"
#include "support/worlds.hpp"

// Splits at their edges: lines that miss, slivers, and fragments beside something solid.

namespace invar2d::test {
namespace {

TEST(SplitLines, OneThatMissesOrOnlyTouchesChangesNothing) {
  for (const SplitMode mode : {SplitMode::automatic, SplitMode::halves, SplitMode::arcade}) {
    for (const std::uint32_t generations : {0U, 1U}) {
      for (BodyDef def : {disc(1, {3, 4}), box(8, 2, {3, 4})}) {
        def.split = {.mode = mode, .generations = generations, .lossy = true};
        World world;
        const BodyId body = world.spawn(def);
        const auto before = world.hash();
        for (const double height : {100.0, 5.5, 5.0, 3.0}) {
          EXPECT_TRUE(world.split(body, Line{{0, height}, {1, 0}}).empty());
          ASSERT_EQ(world.hash(), before) << height;
        }
        EXPECT_EQ(world.split(body, Line{{0, 4.999}, {1, 0}}).size(), 2 * generations);
        EXPECT_FALSE(world.exists(body));
      }
    }
  }
}

TEST(SplitLines, OnATorusTheImageWhosePointIsNearestCuts) {
  World world({.boundary = Boundary::wrap, .size = {20, 10}});
  const BodyId body = world.spawn(box(2, 2, {0.5, 5}));
  // As given, this line passes through the centroid. Its point's nearest image is at x = −4.5.
  EXPECT_TRUE(world.split(body, Line{{15.5, 8}, {5, 1}}).empty());
  const std::vector<BodyId> pieces = world.split(body, Line{{20, 5}, {0, 1}});
  ASSERT_EQ(pieces.size(), 2U);
  EXPECT_EQ(world.state(pieces[0]).mass, 1);
}

TEST(SplitSlivers, KeepTheBooksOfTheStep) {
  Random random = Random::stream(1, "slivers");
  for (const double width : {1e-3, 1e-4, 1e-6, 1e-8, 1e-10}) {
    for (int trial = 0; trial < 40; ++trial) {
      World world({.gravity = {0, trial % 2 == 0 ? 0 : -10}});
      const Shape sliver = Shape::polygon({{0, 0}, {1, 1}, {1, 1 + width}});
      const BodyId body = world.spawn({.shape = sliver,
                                       .position = sliver.centroid(),
                                       .velocity = {trial % 3, 0},
                                       .spin = trial % 5 * 0.1});
      world.open_books();
      const double x = random.between(0.1, 0.9);
      const Line line{{x, x}, rotated({-1, 1}, random.between(-1, 1))};
      const std::vector<BodyId> pieces = world.split(body, line);
      ASSERT_EQ(pieces.size(), 2U);
      EXPECT_NEAR((world.state(pieces[0]).mass + world.state(pieces[1]).mass) / sliver.area(), 1,
                  4e-16);
      world.step();
      ASSERT_LE(worst(world.ledger().residual), 1e-14) << width << " " << trial;
    }
  }
}

enum class Ground { fixed, kinematic, dynamic, tiles, walls, across_a_seam };

/// The ground's top is y = 0, and but for the walls it is 0.2 thick.
World world_above(Ground ground, std::uint64_t seed) {
  WorldDef def = rough({.size = {40, 40}, .gravity = {0, -10}});
  def.seed = seed;
  if (ground == Ground::tiles) {
    def.tiles = std::make_shared<TileMap>(TileMap{0.2, 0.2, 0, -1, 200, 1, std::vector(200, true)});
  }
  if (ground == Ground::walls || ground == Ground::across_a_seam) {
    def.boundary = ground == Ground::walls ? Boundary::walls : Boundary::wrap;
  }
  World world(def);
  if (ground != Ground::tiles && ground != Ground::walls) {
    BodyDef floor = fixed(box(30, 0.2, {20, ground == Ground::across_a_seam ? 39.9 : -0.1}));
    if (ground == Ground::kinematic || ground == Ground::dynamic) {
      floor.type = ground == Ground::dynamic ? BodyType::dynamic : BodyType::kinematic;
    }
    world.spawn(floor);
  }
  return world;
}

double lowest_point(const World& world, BodyId body) {
  const BodyState state = world.state(body);
  const Shape& shape = world.shape(body);
  double lowest = shape.is_circle() ? -shape.radius() : 0;
  for (const Vec2& vertex : shape.vertices()) {
    lowest = std::min(lowest, rotated(vertex, state.angle).y());
  }
  return state.position.y() + lowest;
}

TEST(SplitFragments, AreBornOnTheirParentsSideOfTheGround) {
  const Shape arch =
      Shape::polygon({{0, 0}, {1, 0}, {1, 1}, {3, 1}, {3, 0}, {4, 0}, {4, 1.3}, {0, 1.3}});
  for (const Ground ground : {Ground::fixed, Ground::kinematic, Ground::dynamic, Ground::tiles,
                              Ground::walls, Ground::across_a_seam}) {
    for (const SplitMode mode : {SplitMode::halves, SplitMode::arcade}) {
      for (std::uint64_t seed = 0; seed < 24; ++seed) {
        BodyDef def = seed % 3 == 0 ? disc(1, {20, 1}) : box(4, 0.4, {20, 0.2});
        if (seed % 3 == 1) {
          def = {.shape = arch, .position = {20, arch.centroid().y()}};
        }
        def.velocity = {2, 0};
        def.split = {.mode = mode, .separation = 1, .lossy = true};
        World world = world_above(ground, seed);
        const BodyId parent = world.spawn(def);
        world.open_books();
        const std::vector<BodyId> fragments = world.split(parent);
        ASSERT_EQ(fragments.size(), 2U);
        for (const BodyId fragment : fragments) {
          EXPECT_GT(lowest_point(world, fragment), -1e-9)
              << static_cast<int>(ground) << " " << seed;
        }
        world.step();
        EXPECT_LE(worst(world.ledger().residual), 1e-14);
        EXPECT_LE(worst(world.ledger().split), 1e-14);
      }
    }
  }
}

TEST(SplitFragments, HalvesThatAreStoppedKeepTheirCentreOfMassAndTheirLaw) {
  World world = world_above(Ground::fixed, 0);
  BodyDef def = disc(1, {20, 1}, {3, 0});
  def.split.separation = 2;
  const BodyId parent = world.spawn(def);
  world.open_books();
  const std::vector<BodyId> halves = world.split(parent, Line{{20, 1}, {1, 0}});
  EXPECT_TRUE(near(world.state(halves.at(1)).position, {20, std::sqrt(0.5)}, 1e-12));
  EXPECT_TRUE(near(world.state(halves.at(0)).position, {20, 2 - std::sqrt(0.5)}, 1e-12));
  world.step();
  run(world, 60);
  EXPECT_DOUBLE_EQ(booked_energy(world, Account::split), 0.5 * (std::numbers::pi / 4) * 4);
  EXPECT_EQ(world.ledger()[Account::split].angular_momentum, 0);
  EXPECT_GT(lowest_point(world, halves[1]), -0.01);
}

TEST(SplitFragments, PassWhatTheirParentPasses) {
  for (const bool sensor : {false, true}) {
    World world;
    BodyDef floor = fixed(box(30, 0.2, {0, -0.1}));
    floor.sensor = sensor;
    floor.group = "floor";
    world.spawn(floor);
    BodyDef def = disc(1, {0, 1});
    def.ignore = {sensor ? "nothing" : "floor"};
    const std::vector<BodyId> halves = world.split(world.spawn(def), Line{{0, 1}, {1, 0}});
    EXPECT_NEAR(world.state(halves.at(1)).position.y(), 1 - std::sqrt(0.5), 1e-8);
  }
}

TEST(SplitFragments, OfABodyAroundACornerStayOutOfTheRoom) {
  World world;
  world.spawn(fixed(box(20, 0.01, {10, 0.005})));
  world.spawn(fixed(box(0.01, 20, {0.005, 10})));
  const Shape bracket =
      Shape::polygon({{-0.1, -0.1}, {4, -0.1}, {4, 0}, {0, 0}, {0, 4}, {-0.1, 4}});
  const BodyId parent = world.spawn({.shape = bracket,
                                     .position = bracket.centroid(),
                                     .velocity = {-1, 0},
                                     .split = {.mode = SplitMode::halves}});
  world.open_books();
  const std::vector<BodyId> halves = world.split(parent);
  ASSERT_EQ(halves.size(), 2U);
  const double endless = std::numeric_limits<double>::infinity();
  EXPECT_TRUE(overlap_box(world, {{0.02, 0.02}, {endless, endless}}).empty());
  world.step();
  EXPECT_LE(worst(world.ledger().split), 1e-14);
}

TEST(SplitFragments, PassThroughTheRelativesThatTheyAreBornIn) {
  World world(walled(2, 2));
  const std::vector<BodyId> halves = world.split(world.spawn(disc(1, {1, 1})));
  world.split(halves.at(0));
  const Vec2 before = world.state(halves[1]).position;
  run(world, 10);
  EXPECT_TRUE(near(world.state(halves[1]).position, before, 1e-12));
}

}  // namespace
}  // namespace invar2d::test
