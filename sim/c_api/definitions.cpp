#include "c_api/definitions.hpp"

#include <cstddef>
#include <cstring>

#include "c_api/boundary.hpp"

namespace invar2d::c_api {
namespace {

invar2d_world_def default_world_def() {
  const WorldDef def;
  return {.boundary = static_cast<std::int32_t>(def.boundary),
          .seed = def.seed,
          .dt = def.dt,
          .size = vector_to_c(def.size),
          .gravity = vector_to_c(def.gravity),
          .density = def.density,
          .restitution = def.restitution,
          .friction = def.friction};
}

invar2d_body_def default_body_def() {
  return {.radius = Shape().radius(),
          .mass = INVAR2D_INHERIT,
          .density = INVAR2D_INHERIT,
          .restitution = INVAR2D_INHERIT,
          .friction = INVAR2D_INHERIT};
}

// Where each struct ended in the first release.
constexpr std::size_t first_size(const invar2d_world_def& /*kind*/) {
  return offsetof(invar2d_world_def, friction) + sizeof(double);
}
constexpr std::size_t first_size(const invar2d_body_def& /*kind*/) {
  return offsetof(invar2d_body_def, split_separation) + sizeof(double);
}

template <class Def>
void check_struct_size(std::size_t size, const Def& defaults) {
  if (size < first_size(defaults) || size > sizeof(Def)) {
    throw Error("struct_size cannot be " + std::to_string(size) +
                ": start a definition with its invar2d_init function, and use a library that is "
                "not older than your header");
  }
}

template <class Def>
void fill_in(Def* def, std::size_t size, Def defaults) {
  check_struct_size(size, defaults);
  defaults.struct_size = static_cast<std::uint32_t>(size);
  std::memcpy(&required(def, "def"), &defaults, size);
}

template <class Def>
Def completed(const Def* given, Def defaults) {
  check_struct_size(required(given, "def").struct_size, defaults);
  std::memcpy(&defaults, given, given->struct_size);
  return defaults;
}

template <class Enum>
Enum choice(std::int32_t value, Enum last, const char* name) {
  if (value < 0 || value > static_cast<std::int32_t>(last)) {
    throw Error(std::string(name) + " cannot be " + std::to_string(value));
  }
  return static_cast<Enum>(value);
}

std::optional<double> unless_inherited(double value) {
  return value == double{INVAR2D_INHERIT} ? std::nullopt : std::optional(value);
}

Shape shape_from_c(const invar2d_body_def& def) {
  if (def.vertex_count == 0) {
    return Shape::circle(def.radius);
  }
  if (def.vertex_count > max_polygon_vertices) {
    throw Error("a polygon has at most " + std::to_string(max_polygon_vertices) + " vertices");
  }
  const invar2d_vec2* vertices = &required(def.vertices, "vertices");
  std::vector<Vec2> points(def.vertex_count);
  std::transform(vertices, vertices + def.vertex_count, points.begin(), vector_from_c);
  return Shape::polygon(points);
}

}  // namespace

BodyDef body_def_from_c(const invar2d_body_def* given) {
  const invar2d_body_def def = completed(given, default_body_def());
  return {.type = choice(def.type, BodyType::kinematic, "type"),
          .shape = shape_from_c(def),
          .position = vector_from_c(def.position),
          .angle = def.angle,
          .velocity = vector_from_c(def.velocity),
          .spin = def.spin,
          .mass = unless_inherited(def.mass),
          .material = {unless_inherited(def.density), unless_inherited(def.restitution),
                       unless_inherited(def.friction)},
          .damping = def.damping,
          .spin_damping = def.spin_damping,
          .sensor = def.sensor != 0,
          .split = {.mode = choice(def.split_mode, SplitMode::halves, "split_mode"),
                    .separation = def.split_separation}};
}

WorldDef world_def_from_c(const invar2d_world_def* given) {
  const invar2d_world_def def = completed(given, default_world_def());
  return {.seed = def.seed,
          .dt = def.dt,
          .boundary = choice(def.boundary, Boundary::wrap, "boundary"),
          .size = vector_from_c(def.size),
          .gravity = vector_from_c(def.gravity),
          .density = def.density,
          .restitution = def.restitution,
          .friction = def.friction};
}

}  // namespace invar2d::c_api

invar2d_status invar2d_init_world_def(invar2d_world_def* def, size_t struct_size) {
  using namespace invar2d::c_api;
  return guarded([&] { fill_in(def, struct_size, default_world_def()); });
}

invar2d_status invar2d_init_body_def(invar2d_body_def* def, size_t struct_size) {
  using namespace invar2d::c_api;
  return guarded([&] { fill_in(def, struct_size, default_body_def()); });
}
