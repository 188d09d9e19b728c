#include <invar2d/character.hpp>
#include <memory>

#include "scenes.hpp"

namespace invar2d::determinism {
namespace {

/// A floor with a ramp and some ice, and a one-way ledge.
std::shared_ptr<const TileMap> ramp_and_ledge() {
  TileMap map{.columns = 14, .rows = 4};
  map.kinds = {{.shape = Shape::polygon({{0, 0}, {1, 0}, {1, 1}})},
               {.one_way = {0, 1}},
               {.material = {.friction = 0.05}}};
  for (const char mark : std::string_view("#######3333###"
                                          "...1#........."
                                          ".............."
                                          "........222...")) {
    map.cells.push_back(mark != '.');
    map.cell_kinds.push_back(static_cast<std::uint16_t>(mark > '0' ? mark - '0' : 0));
  }
  return std::make_shared<const TileMap>(map);
}

Shape hammer() {
  return Shape::compound(
      {{.shape = Shape::capsule(1, 0.1)},
       {.shape = Shape::box(0.3, 0.5), .position = Vec2{0.6, 0}, .material = {.density = 4}},
       {.shape = Shape::circle(0.3), .position = Vec2{-0.6, 0}, .name = "grip", .sensor = true}});
}

void add_cart(World& world) {
  const BodyId cart =
      world.spawn({.shape = Shape::box(1.6, 0.1).rounded(0.1), .position = {8, 1.7}});
  for (const double x : {7.4, 8.6}) {
    world.add_joint({.type = JointType::wheel,
                     .a = world.spawn({.shape = Shape::circle(0.3), .position = {x, 1.3}}),
                     .b = cart,
                     .axis = {0, 1},
                     .limits = JointLimits{-0.1, 0.1},
                     .motor = Motor{-8, 0.5},
                     .stiffness = 60,
                     .damping = 3});
  }
}

void fill_playground(World& world, Random& random) {
  const Shape slide = Shape::chain({{0.5, 6}, {2, 5}, {4, 4.7}, {5.5, 5}});
  world.spawn({.type = BodyType::fixed,
               .shape = slide,
               .position = slide.centroid(),
               .surface_velocity = {1, 0}});
  world.spawn({.name = "hero",
               .type = BodyType::kinematic,
               .shape = Shape::capsule(0.4, 0.25),
               .position = {1.5, 1.25}});
  world.spawn({.name = "crate", .shape = Shape::box(0.6, 0.6), .position = {2.4, 1.3}});
  add_cart(world);

  const std::array shapes{Shape::capsule(0.7, 0.2), Shape::box(0.6, 0.3).rounded(0.15), hammer(),
                          Shape::circle(0.35)};
  std::vector<BodyId> loose;
  for (std::size_t k = 0; k < 6; ++k) {
    BodyDef def{.name = k == 2 ? "breaks" : "",
                .shape = shapes[k % shapes.size()],
                .position = {1.5 + 2.2 * static_cast<double>(k), 7}};
    def.angle = random.angle();
    def.velocity = rotated({3, 0}, def.angle);
    def.fixed_rotation = k == 1;
    loose.push_back(world.spawn(def));
  }
  world.spawn({.shape = hammer(), .position = {9.5, 4.6}, .velocity = {0, -20}, .spin = 9});
  world.add_joint({.type = JointType::rope, .a = loose[3], .anchor_b = Vec2{8, 8}, .length = 1.3});
  world.add_joint({.type = JointType::hinge,
                   .a = loose[4],
                   .anchor = Vec2{10, 8},
                   .stiffness = 2,
                   .break_force = 5});
  world.add_joint({.type = JointType::target,
                   .a = loose[5],
                   .stiffness = 30,
                   .damping = 2,
                   .target = Vec2{12, 9},
                   .max_force = 20});
}

void steer_playground(World& world, int step) {
  move_and_slide(world, world.find("hero").value(), {0.05, -0.05}, SlideOptions{});
  if (step % 25 == 0) {
    world.change(
        world.find("crate").value(),
        {.type = step % 50 == 0 ? BodyType::dynamic : BodyType::fixed, .mass = 0.02 * step});
  }
}

}  // namespace

Scene playground() {
  return {.name = "toolkit",
          .def = {.seed = 7,
                  .boundary = Boundary::walls,
                  .size = {14, 11},
                  .gravity = {0, -10},
                  .restitution = 0.3,
                  .friction = 0.5,
                  .tiles = ramp_and_ledge(),
                  .rolling_resistance = 0.05},
          .fill = fill_playground,
          .steps = 60,
          .steer = steer_playground};
}

}  // namespace invar2d::determinism
