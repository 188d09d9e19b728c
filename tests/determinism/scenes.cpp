#include "scenes.hpp"

#include <array>
#include <memory>

namespace invar2d::determinism {
namespace {

Shape bracket() {
  const std::array<Vec2, 8> points{
      {{0, 0}, {1.4, 0}, {1.4, 1.1}, {1.0, 1.1}, {1.0, 0.4}, {0.4, 0.4}, {0.4, 1.1}, {0, 1.1}}};
  return Shape::polygon(points);
}

Shape any_shape(int index, Random& random) {
  switch (index % 4) {
    case 0:
      return Shape::circle(random.between(0.4, 0.8));
    case 1:
      return Shape::box(random.between(0.6, 1.4), 0.9);
    case 2:
      return Shape::rock(0.7, 7, 0.3, random);
    default:
      return bracket();
  }
}

/// On a grid of pitch 2, so that no two overlap at the start.
BodyDef drifter(int index, int columns, const Shape& shape, Random& random) {
  const int row = index / columns;
  BodyDef def{.shape = shape, .position = {1.3 + 2.0 * (index % columns), 1.3 + 2.0 * row}};
  def.angle = random.angle();
  def.velocity = rotated({random.between(1, 6), 0}, def.angle);
  def.spin = random.between(-3, 3);
  return def;
}

void add_discs(World& world, Random& random, int count, int columns) {
  for (int k = 0; k < count; ++k) {
    const Shape disc = Shape::circle(random.between(0.6, 0.99));
    world.spawn(drifter(k, columns, disc, random));
  }
}

void add_shapes(World& world, Random& random) {
  for (int k = 0; k < 15; ++k) {
    BodyDef def = drifter(k, 5, any_shape(k, random), random);
    def.group = k % 3 == 0 ? "ice" : "stone";
    def.damping = k % 5 == 0 ? 0.3 : 0;
    def.spin_damping = def.damping;
    world.spawn(def);
  }
}

void fill_gas(World& world, Random& random) { add_discs(world, random, 23, 5); }

/// More than one chunk of a sum, and more than one task.
void fill_crowd(World& world, Random& random) { add_discs(world, random, 4203, 65); }

void fill_pile(World& world, Random& random) {
  add_shapes(world, random);
  for (int k = 0; k < 3; ++k) {
    world.spawn({.shape = Shape::box(1, 1), .position = {12.5, 0.5 + k}});
  }
  world.spawn({.type = BodyType::kinematic,
               .shape = Shape::box(3, 0.3),
               .position = {8, 8},
               .velocity = {-0.5, -1},
               .spin = 1});
  world.spawn({.type = BodyType::fixed, .position = {4, 1}, .ignore = {"ice"}, .sensor = true});
}

void fill_splits(World& world, Random& random) {
  constexpr std::array modes{SplitMode::cut, SplitMode::halves, SplitMode::arcade};
  for (int k = 0; k < 12; ++k) {
    const SplitMode mode = modes[static_cast<std::size_t>(k % 3)];
    const Shape shape = any_shape(mode == SplitMode::cut ? 2 + k % 2 : k, random);
    BodyDef def = drifter(k, 4, shape, random);
    def.name = "breaks";
    def.group = "fragments";
    def.split = {.mode = mode, .separation = 1.5, .generations = 2};
    def.split.lossy = mode == SplitMode::arcade;
    def.split.min_kick = 1;
    def.split.max_kick = 3;
    world.spawn(def);
  }
}

void fill_bullets(World& world, Random& random) {
  world.spawn({.type = BodyType::fixed, .shape = Shape::box(0.05, 6), .position = {9, 5}});
  for (int k = 0; k < 6; ++k) {
    BodyDef def = drifter(k, 3, any_shape(k, random).scaled(0.4), random);
    def.velocity *= 25;
    def.spin *= 10;
    world.spawn(def);
  }
}

void fill_machine(World& world, Random& random) {
  const auto link = [&](double x, double y) {
    return world.spawn(
        {.shape = Shape::box(1, 0.3), .position = {x, y}, .spin = random.between(-1, 1)});
  };
  std::optional<BodyId> above;
  for (int k = 0; k < 4; ++k) {
    const BodyId body = link(2.5 + k, 6);
    world.add_joint(
        {.type = JointType::hinge, .a = body, .b = above, .anchor = Vec2{2.0 + k, 6.0}});
    above = body;
  }
  world.add_joint({.type = JointType::distance, .a = link(8, 5), .anchor_b = Vec2{7, 7}});
  world.add_joint({.type = JointType::spring,
                   .a = link(9, 3),
                   .anchor_b = Vec2{10, 6},
                   .stiffness = 4,
                   .damping = 0.2});
  world.add_joint(
      {.type = JointType::slider, .a = link(5, 2), .axis = {1, 1}, .limits = JointLimits{-1, 1}});
  world.add_joint({.type = JointType::hinge, .a = link(2, 3), .motor = Motor{3, 2}});
  world.add_joint({.type = JointType::hinge,
                   .a = link(4, 8),
                   .anchor = Vec2{3.5, 8},
                   .limits = JointLimits{-0.5, 0.5}});
  const BodyId stem = link(7, 1);
  world.add_joint({.type = JointType::weld, .a = link(7.6, 1.4), .b = stem});
}

/// A crowd under a heavy load, a taut bridge, applied forces, and a crate that falls asleep.
void fill_site(World& world, Random& random) {
  for (int k = 0; k < 36; ++k) {
    const int row = k / 6;
    const double x = 0.4 + 0.62 * (k % 6) + 0.25 * (row % 2) + random.between(0, 0.01);
    world.spawn({.shape = k % 5 == 0 ? Shape::circle(0.3) : Shape::box(0.6, 0.6),
                 .position = {x, 0.3 + 0.6 * row}});
  }
  world.spawn({.shape = Shape::box(3, 0.5), .position = {2, 4.2}, .mass = 30});
  std::optional<BodyId> previous;
  for (int k = 0; k < 3; ++k) {
    const BodyId plank = world.spawn({.shape = Shape::box(1, 0.2), .position = {7.5 + k, 3}});
    world.add_joint(
        {.type = JointType::hinge, .a = plank, .b = previous, .anchor = Vec2{7.0 + k, 3.0}});
    previous = plank;
  }
  world.add_joint({.type = JointType::hinge, .a = *previous, .anchor = Vec2{10, 3}});
  world.spawn({.shape = Shape::circle(0.3),
               .position = {8.2, 4},
               .force = {0.1, -1},
               .torque = 0.01,
               .gravity_scale = 0.5});
  for (const double x : {12.0, 13.2}) {
    world.spawn({.shape = Shape::circle(0.5), .position = {x, 0.5}, .velocity = {-0.001, 0}});
  }
}

std::shared_ptr<const TileMap> stairs() {
  TileMap map{.first_column = -1, .first_row = -4, .columns = 13, .rows = 14};
  map.solid_outside = true;
  for (std::int64_t row = 0; row < map.rows; ++row) {
    for (std::int64_t column = 0; column < map.columns; ++column) {
      map.cells.push_back(row < column / 3);
    }
  }
  return std::make_shared<const TileMap>(map);
}

WorldDef room(Boundary boundary, double gravity, double restitution, double friction) {
  return {.seed = 7,
          .boundary = boundary,
          .size = {14, 11},
          .gravity = {0, -gravity},
          .restitution = restitution,
          .friction = friction};
}

/// Free chains of limited hinges fall on a throng that a fence holds.
void fill_throng(World& world, Random& random) {
  world.spawn(
      {.type = BodyType::fixed, .shape = Shape::segment({-9, 0}, {9, 0}), .position = {8, 0.5}});
  for (int k = 0; k < 280; ++k) {
    const int row = k / 28;
    world.spawn({.shape = k % 3 == 0 ? Shape::circle(0.25) : Shape::box(0.5, 0.5),
                 .position = {0.26 + 0.5 * (k % 28) + 0.1 * (row % 2), 0.75 + 0.5 * row}});
  }
  std::optional<BodyId> last;
  for (int k = 0; k < 12; ++k) {
    const Vec2 start(1 + k, k < 6 ? 6 : 9);
    const BodyId limb = world.spawn({.shape = Shape::capsule(0.7, 0.2),
                                     .position = start + Vec2(0.5, 0),
                                     .velocity = {0, random.between(-6, -5)}});
    if (k % 6 > 0) {
      world.add_joint({.type = JointType::hinge,
                       .a = limb,
                       .b = last,
                       .anchor = start,
                       .limits = JointLimits{-0.2, 0.4},
                       .motor = Motor{0, 0.3}});
    }
    last = limb;
  }
}

}  // namespace

std::vector<Scene> scenes() {
  WorldDef crowd = room(Boundary::walls, 0, 1, 0);
  crowd.size = {131, 131};
  WorldDef pile = room(Boundary::walls, 20, 0.1, 0.5);
  pile.pairs = {{.groups = {"ice", "stone"}, .restitution = 0.4, .friction = 0.05}};
  WorldDef orbits = room(Boundary::open, 0, 0.8, 0.1);
  orbits.attraction = Attraction{.constant = 6, .softening = 0.1};
  WorldDef tiles = room(Boundary::open, 15, 0.3, 0.4);
  tiles.tiles = stairs();
  WorldDef site = room(Boundary::walls, 10, 0, 0.6);
  site.sleep = true;
  return {{"gas", room(Boundary::walls, 3, 1, 0), fill_gas},
          {"crowd", crowd, fill_crowd, 3, true},
          {"torus", room(Boundary::wrap, 0, 0.9, 0.2), add_shapes},
          {"pile", pile, fill_pile},
          {"splits", room(Boundary::wrap, 0, 1, 0), fill_splits, 90},
          {"bullets", room(Boundary::walls, 10, 0.95, 0.1), fill_bullets, 40},
          {"machine", room(Boundary::walls, 10, 0.2, 0.3), fill_machine, 60},
          {"orbits", orbits, fill_gas, 60},
          {"tiles", tiles, add_shapes, 80},
          {"site", site, fill_site, 40},
          {"throng", room(Boundary::walls, 10, 0, 0.4), fill_throng, 20},
          playground()};
}

}  // namespace invar2d::determinism
