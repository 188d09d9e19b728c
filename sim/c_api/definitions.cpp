#include "c_api/definitions.hpp"

#include <cstddef>
#include <cstring>
#include <functional>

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
          .friction = def.friction,
          .rolling_resistance = def.rolling_resistance};
}

invar2d_body_def body_def_to_c(const BodyDef& def) {
  const auto or_inherited = [](const std::optional<double>& value) {
    return value.value_or(INVAR2D_INHERIT);
  };
  const SplitRule& split = def.split;
  return {.type = static_cast<std::int32_t>(def.type),
          .sensor = def.sensor ? 1 : 0,
          .split_mode = static_cast<std::int32_t>(split.mode),
          .radius = def.shape.radius(),
          .position = vector_to_c(def.position),
          .angle = def.angle,
          .velocity = vector_to_c(def.velocity),
          .spin = def.spin,
          .mass = or_inherited(def.mass),
          .density = or_inherited(def.material.density),
          .restitution = or_inherited(def.material.restitution),
          .friction = or_inherited(def.material.friction),
          .damping = def.damping,
          .spin_damping = def.spin_damping,
          .split_separation = split.separation,
          .crushable = def.crushable ? 1 : 0,
          .fixed_rotation = def.fixed_rotation ? 1 : 0,
          .inertia = or_inherited(def.inertia),
          .rolling_resistance = or_inherited(def.material.rolling_resistance),
          .force = vector_to_c(def.force),
          .torque = def.torque,
          .gravity_scale = def.gravity_scale,
          .one_way = vector_to_c(def.one_way),
          .surface_velocity = vector_to_c(def.surface_velocity),
          .split_generations = split.generations
                                   ? static_cast<std::int32_t>(
                                         std::min<std::uint32_t>(*split.generations, INT32_MAX))
                                   : std::int32_t{INVAR2D_INHERIT},
          .split_lossy = split.lossy ? 1 : 0,
          .split_scale = split.scale,
          .split_spin_factor = split.spin_factor,
          .split_min_scale = split.min_scale,
          .split_max_scale = split.max_scale,
          .split_min_kick = split.min_kick,
          .split_max_kick = split.max_kick,
          .user_data = def.user_data};
}

invar2d_body_def default_body_def() { return body_def_to_c({}); }

invar2d_joint_def default_joint_def() {
  return {.axis = vector_to_c(JointDef().axis),
          .length = INVAR2D_INHERIT,
          .max_force = INVAR2D_INHERIT,
          .break_force = INVAR2D_INHERIT,
          .break_torque = INVAR2D_INHERIT};
}

// Where each struct ended in its first release.
constexpr std::size_t first_size(const invar2d_world_def& /*kind*/) {
  return offsetof(invar2d_world_def, friction) + sizeof(double);
}
constexpr std::size_t first_size(const invar2d_body_def& /*kind*/) {
  return offsetof(invar2d_body_def, split_separation) + sizeof(double);
}
constexpr std::size_t first_size(const invar2d_joint_def& /*kind*/) {
  return offsetof(invar2d_joint_def, user_data) + sizeof(std::uint64_t);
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

/// A count beyond this is taken for one that was never set.
constexpr std::size_t most_items = 1'000'000;

Shape shape_from_c(const invar2d_body_def& def) {
  if (def.shape != nullptr) {
    return def.shape->shape;
  }
  return def.vertex_count == 0
             ? Shape::circle(def.radius)
             : Shape::polygon(taken(def.vertices, def.vertex_count, max_polygon_vertices,
                                    "vertices", vector_from_c));
}

SplitRule split_rule_from_c(const invar2d_body_def& def) {
  if (def.split_generations < INVAR2D_INHERIT) {
    throw Error("split_generations cannot be " + std::to_string(def.split_generations));
  }
  return {.mode = choice(def.split_mode, SplitMode::parts, "split_mode"),
          .separation = def.split_separation,
          .generations = def.split_generations == INVAR2D_INHERIT
                             ? std::nullopt
                             : std::optional(static_cast<std::uint32_t>(def.split_generations)),
          .scale = def.split_scale,
          .spin_factor = def.split_spin_factor,
          .child_shapes =
              taken(def.split_shapes, def.split_shape_count, most_items, "split_shapes", shape_of),
          .lossy = def.split_lossy != 0,
          .min_scale = def.split_min_scale,
          .max_scale = def.split_max_scale,
          .min_kick = def.split_min_kick,
          .max_kick = def.split_max_kick};
}

PairMaterial pair_from_c(const invar2d_pair_material& pair) {
  return {
      {&required(pair.groups[0], "a pair's group"), &required(pair.groups[1], "a pair's group")},
      unless_inherited(pair.restitution),
      unless_inherited(pair.friction),
      unless_inherited(pair.rolling_resistance)};
}

TileKind tile_kind_from_c(const invar2d_tile_kind& kind) {
  return {kind.shape == nullptr ? std::nullopt : std::optional(kind.shape->shape),
          vector_from_c(kind.one_way), material_from_c(kind.material)};
}

std::shared_ptr<const TileMap> tiles_from_c(const invar2d_tile_map* tiles) {
  if (tiles == nullptr) {
    return nullptr;
  }
  constexpr std::int64_t most_cells = 1'000'000'000;
  if (tiles->columns < 0 || tiles->rows < 0 ||
      tiles->rows > most_cells / std::max<std::int64_t>(tiles->columns, 1)) {
    throw Error("a tile map cannot have " + std::to_string(tiles->columns) + " columns and " +
                std::to_string(tiles->rows) + " rows");
  }
  const auto count = static_cast<std::size_t>(tiles->columns * tiles->rows);
  return std::make_shared<const TileMap>(TileMap{
      .tile_width = tiles->tile_size.x,
      .tile_height = tiles->tile_size.y,
      .first_column = tiles->first_column,
      .first_row = tiles->first_row,
      .columns = tiles->columns,
      .rows = tiles->rows,
      .cells =
          taken(tiles->cells, count, count, "cells", [](std::uint8_t cell) { return cell != 0; }),
      .solid_outside = tiles->solid_outside != 0,
      .kinds = taken(tiles->kinds, tiles->kind_count, UINT16_MAX, "kinds", tile_kind_from_c),
      .cell_kinds = taken(tiles->cell_kinds, tiles->cell_kinds == nullptr ? 0 : count, count,
                          "cell_kinds", std::identity())});
}

}  // namespace

BodyDef body_def_from_c(const invar2d_body_def* given) {
  const invar2d_body_def def = completed(given, default_body_def());
  const invar2d_material material{def.density, def.restitution, def.friction,
                                  def.rolling_resistance};
  return {.name = text_from_c(def.name),
          .type = choice(def.type, BodyType::kinematic, "type"),
          .shape = shape_from_c(def),
          .position = vector_from_c(def.position),
          .angle = def.angle,
          .velocity = vector_from_c(def.velocity),
          .spin = def.spin,
          .mass = unless_inherited(def.mass),
          .material = material_from_c(&material),
          .damping = def.damping,
          .spin_damping = def.spin_damping,
          .group = text_from_c(def.group),
          .ignore = taken(def.ignore, def.ignore_count, most_items, "ignore", text_from_c),
          .sensor = def.sensor != 0,
          .split = split_rule_from_c(def),
          .force = vector_from_c(def.force),
          .torque = def.torque,
          .gravity_scale = def.gravity_scale,
          .crushable = def.crushable != 0,
          .fixed_rotation = def.fixed_rotation != 0,
          .inertia = unless_inherited(def.inertia),
          .one_way = vector_from_c(def.one_way),
          .surface_velocity = vector_from_c(def.surface_velocity),
          .user_data = def.user_data};
}

BodyChange body_change_from_c(const invar2d_body_def* given, std::uint32_t fields) {
  if (fields >= 2 * INVAR2D_CHANGE_SURFACE_VELOCITY) {
    throw Error("fields cannot be " + std::to_string(fields));
  }
  const BodyDef def = body_def_from_c(given);
  const auto named = [&](std::uint32_t field, const auto& value) {
    return (fields & field) != 0 ? std::optional(value) : std::nullopt;
  };
  return {.type = named(INVAR2D_CHANGE_TYPE, def.type),
          .mass = (fields & INVAR2D_CHANGE_MASS) != 0 ? def.mass : std::nullopt,
          .material = (fields & INVAR2D_CHANGE_MATERIAL) != 0 ? def.material : Material{},
          .group = named(INVAR2D_CHANGE_GROUP, def.group),
          .ignore = named(INVAR2D_CHANGE_IGNORE, def.ignore),
          .sensor = named(INVAR2D_CHANGE_SENSOR, def.sensor),
          .gravity_scale = named(INVAR2D_CHANGE_GRAVITY_SCALE, def.gravity_scale),
          .fixed_rotation = named(INVAR2D_CHANGE_FIXED_ROTATION, def.fixed_rotation),
          .surface_velocity = named(INVAR2D_CHANGE_SURFACE_VELOCITY, def.surface_velocity)};
}

JointDef joint_def_from_c(const invar2d_joint_def* given) {
  const invar2d_joint_def def = completed(given, default_joint_def());
  return {.type = choice(def.type, JointType::target, "type"),
          .a = body_from_c(def.a),
          .b = def.b == 0 ? std::nullopt : std::optional(body_from_c(def.b)),
          .anchor_a = optional_vector(def.anchor_a),
          .anchor_b = optional_vector(def.anchor_b),
          .anchor = optional_vector(def.anchor),
          .axis = vector_from_c(def.axis),
          .limits = def.limits == nullptr
                        ? std::nullopt
                        : std::optional(JointLimits{def.limits->low, def.limits->high}),
          .motor = def.motor == nullptr
                       ? std::nullopt
                       : std::optional(
                             Motor{def.motor->speed, def.motor->max_torque, def.motor->max_force}),
          .stiffness = def.stiffness,
          .length = unless_inherited(def.length),
          .damping = def.damping,
          .target = optional_vector(def.target),
          .max_force = unless_inherited(def.max_force),
          .break_force = unless_inherited(def.break_force),
          .break_torque = unless_inherited(def.break_torque),
          .collide = def.collide != 0,
          .user_data = def.user_data};
}

WorldDef world_def_from_c(const invar2d_world_def* given) {
  const invar2d_world_def def = completed(given, default_world_def());
  return {.seed = def.seed,
          .dt = def.dt,
          .boundary = choice(def.boundary, Boundary::wrap, "boundary"),
          .size = vector_from_c(def.size),
          .gravity = vector_from_c(def.gravity),
          .attraction = def.attraction == 0
                            ? std::nullopt
                            : std::optional(Attraction{def.attraction, def.attraction_softening}),
          .density = def.density,
          .restitution = def.restitution,
          .friction = def.friction,
          .pairs = taken(def.pairs, def.pair_count, most_items, "pairs", pair_from_c),
          .tiles = tiles_from_c(def.tiles),
          .sleep = def.sleep != 0,
          .rolling_resistance = def.rolling_resistance};
}

WorldOptions world_options_from_c(const invar2d_world_def* given) {
  return {.laws = choice(completed(given, default_world_def()).laws, LawMode::all, "laws")};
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

invar2d_status invar2d_init_joint_def(invar2d_joint_def* def, size_t struct_size) {
  using namespace invar2d::c_api;
  return guarded([&] { fill_in(def, struct_size, default_joint_def()); });
}

invar2d_status invar2d_describe(const invar2d_world* world, invar2d_body body,
                                invar2d_body_def* def) {
  using namespace invar2d::c_api;
  return guarded([&] {
    fill_in(def, required(def, "def").struct_size,
            body_def_to_c(world_of(world).describe(body_from_c(body))));
  });
}
