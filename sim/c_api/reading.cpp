// The functions of the C API that read bodies and events.

#include <functional>

#include "c_api/boundary.hpp"

using namespace invar2d;
using namespace invar2d::c_api;

namespace {

invar2d_part_pair parts_to_c(PartIndex a, PartIndex b) {
  return {a ? std::int32_t{*a} : -1, b ? std::int32_t{*b} : -1};
}

invar2d_touch touch_to_c(const Touch& touch) {
  return {.a = body_to_c(touch.a),
          .b = body_to_c(touch.b),
          .point = vector_to_c(touch.point),
          .normal = vector_to_c(touch.normal),
          .depth = touch.depth,
          .force = vector_to_c(touch.force),
          .parts = parts_to_c(touch.part_a, touch.part_b),
          .sensor = touch.sensor ? 1 : 0};
}

invar2d_contact_event contact_event_to_c(const ContactEvent& event) {
  return {.a = body_to_c(event.a),
          .b = body_to_c(event.b),
          .point = vector_to_c(event.point),
          .normal = vector_to_c(event.normal),
          .depth = event.depth,
          .impulse = event.impulse,
          .speed = event.speed,
          .type = static_cast<std::int32_t>(event.type)};
}

invar2d_body_event body_event_to_c(const BodyEvent& event) {
  return {body_to_c(event.body), static_cast<std::int32_t>(event.type)};
}

invar2d_body_state state_to_c(const World& world, BodyId body) {
  const BodyState state = world.state(body);
  return {.body = body_to_c(body),
          .position = vector_to_c(state.position),
          .angle = state.angle,
          .velocity = vector_to_c(state.velocity),
          .spin = state.spin,
          .mass = state.mass,
          .inertia = state.inertia,
          .radius = world.shape(body).radius(),
          .type = static_cast<std::int32_t>(state.type)};
}

}  // namespace

int invar2d_exists(const invar2d_world* world, uint64_t handle) {
  const bool exists = world != nullptr && detail::with_unpacked(handle, [&](auto id) {
                        return world->world.exists(id);
                      });
  return exists ? 1 : 0;
}

invar2d_status invar2d_find(const invar2d_world* world, const char* name, invar2d_body* body) {
  return guarded([&] {
    required(body, "body") =
        body_to_c(world_of(world).find(&required(name, "name")).value_or(BodyId{}));
  });
}

invar2d_status invar2d_read_state(const invar2d_world* world, invar2d_body body,
                                  invar2d_body_state* state) {
  return guarded(
      [&] { required(state, "state") = state_to_c(world_of(world), body_from_c(body)); });
}

invar2d_status invar2d_read_body_info(const invar2d_world* world, invar2d_body body,
                                      invar2d_body_info* info) {
  return guarded([&] {
    const World& own = world_of(world);
    const BodyId id = body_from_c(body);
    required(info, "info") = {own.name(id).c_str(), own.group(id).c_str(), own.user_data(id),
                              own.state(id).asleep ? 1 : 0};
  });
}

invar2d_status invar2d_read_states(const invar2d_world* world, invar2d_body_state* states,
                                   size_t capacity, size_t* count) {
  return guarded([&] {
    hand_over(world_of(world).bodies(), states, capacity, count,
              [&](BodyId body) { return state_to_c(world->world, body); });
  });
}

invar2d_status invar2d_read_vertices(const invar2d_world* world, invar2d_body body,
                                     invar2d_vec2* vertices, size_t capacity, size_t* count) {
  return guarded([&] {
    hand_over(world_of(world).shape(body_from_c(body)).vertices(), vertices, capacity, count,
              vector_to_c);
  });
}

invar2d_status invar2d_read_fragments(const invar2d_world* world, invar2d_body* fragments,
                                      size_t capacity, size_t* count) {
  return guarded([&] {
    hand_over(required(world, "world").fragments, fragments, capacity, count, body_to_c);
  });
}

invar2d_status invar2d_read_contact_events(const invar2d_world* world,
                                           invar2d_contact_event* events, size_t capacity,
                                           size_t* count) {
  return guarded([&] {
    hand_over(world_of(world).events().contacts, events, capacity, count, contact_event_to_c);
  });
}

invar2d_status invar2d_read_body_events(const invar2d_world* world, invar2d_body_event* events,
                                        size_t capacity, size_t* count) {
  return guarded([&] {
    hand_over(world_of(world).events().bodies, events, capacity, count, body_event_to_c);
  });
}

invar2d_status invar2d_read_contact_parts(const invar2d_world* world, invar2d_part_pair* parts,
                                          size_t capacity, size_t* count) {
  return guarded([&] {
    hand_over(world_of(world).events().contacts, parts, capacity, count,
              [](const ContactEvent& event) { return parts_to_c(event.part_a, event.part_b); });
  });
}

invar2d_status invar2d_read_body_event_infos(const invar2d_world* world, invar2d_body_info* infos,
                                             size_t capacity, size_t* count) {
  return guarded([&] {
    hand_over(world_of(world).events().bodies, infos, capacity, count, [](const BodyEvent& event) {
      return invar2d_body_info{event.name.c_str(), event.group.c_str(), event.user_data, 0};
    });
  });
}

invar2d_status invar2d_read_touches(const invar2d_world* world, invar2d_touch* touches,
                                    size_t capacity, size_t* count) {
  return guarded(
      [&] { hand_over(world_of(world).touches(), touches, capacity, count, touch_to_c); });
}

invar2d_status invar2d_save(const invar2d_world* world, uint8_t* bytes, size_t capacity,
                            size_t* count) {
  return guarded([&] {
    Snapshot snapshot;
    world_of(world).save(snapshot);
    hand_over(snapshot.encode(), bytes, capacity, count, std::identity());
  });
}

invar2d_status invar2d_hash(const invar2d_world* world, uint64_t* hash) {
  return guarded([&] { required(hash, "hash") = world_of(world).hash(); });
}
