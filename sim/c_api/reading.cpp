// The functions of the C API that leave a world as it is.

#include <functional>
#include <invar2d/queries.hpp>

#include "c_api/boundary.hpp"

using namespace invar2d;
using namespace invar2d::c_api;

namespace {

invar2d_amounts amounts_to_c(const Amounts& amounts) {
  return {amounts.mass, vector_to_c(amounts.momentum), amounts.angular_momentum, amounts.energy};
}

invar2d_errors errors_to_c(const RelativeErrors& errors) {
  return {errors.mass, errors.momentum, errors.angular_momentum, errors.energy};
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

invar2d_status invar2d_cast_ray(const invar2d_world* world, invar2d_vec2 from, invar2d_vec2 to,
                                invar2d_hit* hit) {
  return guarded([&] {
    required(hit, "hit") = {};
    if (const auto found = cast_ray(world_of(world), vector_from_c(from), vector_from_c(to))) {
      *hit = {body_to_c(found->body), found->fraction, vector_to_c(found->point),
              vector_to_c(found->normal)};
    }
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

invar2d_status invar2d_read_ledger(const invar2d_world* world, invar2d_ledger* ledger) {
  return guarded([&] {
    const Ledger books = world_of(world).ledger();
    required(ledger, "ledger") = {.start = amounts_to_c(books.start),
                                  .end = amounts_to_c(books.end),
                                  .residual = errors_to_c(books.residual),
                                  .drift = errors_to_c(books.drift),
                                  .change = errors_to_c(books.change),
                                  .split = errors_to_c(books.split),
                                  .numerical = books.numerical,
                                  .finite = books.finite ? 1 : 0};
  });
}

invar2d_status invar2d_read_account(const invar2d_world* world, const char* name,
                                    invar2d_amounts* amounts) {
  return guarded([&] {
    const std::string wanted = &required(name, "name");
    const auto* found = std::find(account_names.begin(), account_names.end(), wanted);
    if (found == account_names.end()) {
      throw Error("there is no account \"" + wanted + "\"");
    }
    const auto account = static_cast<Account>(found - account_names.begin());
    required(amounts, "amounts") = amounts_to_c(world_of(world).ledger()[account]);
  });
}
