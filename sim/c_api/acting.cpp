// The functions of the C API that make or change a world.

#include "c_api/boundary.hpp"
#include "c_api/definitions.hpp"

using namespace invar2d;
using namespace invar2d::c_api;

invar2d_status invar2d_create(const invar2d_world_def* def, invar2d_world** world) {
  return guarded([&] {
    required(world, "world") = nullptr;
    *world = new invar2d_world{World(world_def_from_c(def), world_options_from_c(def))};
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
    const BodyId id = world_of(world).spawn(body_def_from_c(def));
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
    world_of(world).apply_impulse(body_from_c(body), vector_from_c(impulse),
                                  optional_vector(point));
  });
}

invar2d_status invar2d_set_velocity(invar2d_world* world, invar2d_body body, invar2d_vec2 velocity,
                                    double spin) {
  return guarded(
      [&] { world_of(world).set_velocity(body_from_c(body), vector_from_c(velocity), spin); });
}

invar2d_status invar2d_apply_angular_impulse(invar2d_world* world, invar2d_body body,
                                             double impulse) {
  return guarded([&] { world_of(world).apply_angular_impulse(body_from_c(body), impulse); });
}

invar2d_status invar2d_set_force(invar2d_world* world, invar2d_body body, invar2d_vec2 force,
                                 double torque) {
  return guarded(
      [&] { world_of(world).set_force(body_from_c(body), vector_from_c(force), torque); });
}

invar2d_status invar2d_apply_force(invar2d_world* world, invar2d_body body, invar2d_vec2 force,
                                   const invar2d_vec2* point) {
  return guarded([&] {
    world_of(world).apply_force(body_from_c(body), vector_from_c(force), optional_vector(point));
  });
}

invar2d_status invar2d_apply_torque(invar2d_world* world, invar2d_body body, double torque) {
  return guarded([&] { world_of(world).apply_torque(body_from_c(body), torque); });
}

invar2d_status invar2d_damp(invar2d_world* world, invar2d_body body, double velocity_factor,
                            double spin_factor) {
  return guarded([&] { world_of(world).damp(body_from_c(body), velocity_factor, spin_factor); });
}

invar2d_status invar2d_move(invar2d_world* world, invar2d_body body, invar2d_pose pose) {
  return guarded([&] { world_of(world).move(body_from_c(body), pose_from_c(pose)); });
}

invar2d_status invar2d_change_body(invar2d_world* world, invar2d_body body,
                                   const invar2d_body_def* def, uint32_t fields) {
  return guarded(
      [&] { world_of(world).change(body_from_c(body), body_change_from_c(def, fields)); });
}

invar2d_status invar2d_set_user_data(invar2d_world* world, uint64_t handle, uint64_t data) {
  return guarded([&] {
    detail::with_unpacked(handle, [&](auto id) { world_of(world).set_user_data(id, data); });
  });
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
