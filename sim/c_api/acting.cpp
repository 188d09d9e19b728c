// The functions of the C API that make or change a world.

#include "c_api/boundary.hpp"

using namespace invar2d;
using namespace invar2d::c_api;

namespace {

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

BodyDef body_def_from_c(const invar2d_body_def& def) {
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

WorldDef world_def_from_c(const invar2d_world_def& def) {
  return {.seed = def.seed,
          .dt = def.dt,
          .boundary = choice(def.boundary, Boundary::wrap, "boundary"),
          .size = vector_from_c(def.size),
          .gravity = vector_from_c(def.gravity),
          .density = def.density,
          .restitution = def.restitution,
          .friction = def.friction};
}

}  // namespace

invar2d_world_def invar2d_default_world_def() {
  const WorldDef def;
  return {.seed = def.seed,
          .dt = def.dt,
          .size = vector_to_c(def.size),
          .gravity = vector_to_c(def.gravity),
          .density = def.density,
          .restitution = def.restitution,
          .friction = def.friction,
          .boundary = static_cast<std::int32_t>(def.boundary)};
}

invar2d_body_def invar2d_default_body_def() {
  return {.radius = Shape().radius(),
          .mass = INVAR2D_INHERIT,
          .density = INVAR2D_INHERIT,
          .restitution = INVAR2D_INHERIT,
          .friction = INVAR2D_INHERIT};
}

invar2d_status invar2d_create(const invar2d_world_def* def, invar2d_world** world) {
  return guarded([&] {
    required(world, "world") = nullptr;
    *world = new invar2d_world{World(world_def_from_c(required(def, "def")))};
  });
}

void invar2d_destroy(invar2d_world* world) { delete world; }

invar2d_status invar2d_open_books(invar2d_world* world) {
  return guarded([&] { world_of(world).open_books(); });
}

invar2d_status invar2d_step(invar2d_world* world) {
  return guarded([&] { world_of(world).step(); });
}

invar2d_status invar2d_spawn(invar2d_world* world, const invar2d_body_def* def,
                             invar2d_body* body) {
  return guarded([&] {
    const BodyId id = world_of(world).spawn(body_def_from_c(required(def, "def")));
    if (body != nullptr) {
      *body = body_to_c(id);
    }
  });
}

invar2d_status invar2d_remove(invar2d_world* world, invar2d_body body) {
  return guarded([&] { world_of(world).remove(body_from_c(body)); });
}

invar2d_status invar2d_apply_impulse(invar2d_world* world, invar2d_body body, invar2d_vec2 impulse,
                                     const invar2d_vec2* point) {
  return guarded([&] {
    world_of(world).apply_impulse(
        body_from_c(body), vector_from_c(impulse),
        point == nullptr ? std::nullopt : std::optional(vector_from_c(*point)));
  });
}

invar2d_status invar2d_set_velocity(invar2d_world* world, invar2d_body body, invar2d_vec2 velocity,
                                    double spin) {
  return guarded(
      [&] { world_of(world).set_velocity(body_from_c(body), vector_from_c(velocity), spin); });
}

invar2d_status invar2d_split(invar2d_world* world, invar2d_body body, const invar2d_line* line,
                             size_t* count) {
  return guarded([&] {
    required(count, "count") = 0;
    std::optional<Line> along;
    if (line != nullptr) {
      along = {vector_from_c(line->point), vector_from_c(line->direction)};
    }
    std::vector<BodyId> fragments = world_of(world).split(body_from_c(body), along);
    *count = fragments.size();
    world->fragments = std::move(fragments);
  });
}

invar2d_status invar2d_restore(invar2d_world* world, const uint8_t* bytes, size_t count) {
  return guarded([&] {
    world_of(world).restore(Snapshot::decode({&required(bytes, "bytes"), count}));
    world->fragments.clear();
  });
}
