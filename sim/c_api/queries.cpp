// The casts and overlap tests of the C API.

#include <invar2d/queries.hpp>

#include "c_api/boundary.hpp"

using namespace invar2d;
using namespace invar2d::c_api;

namespace {

QueryFilter filter_from_c(const invar2d_filter* filter) {
  QueryFilter own{.sensors = filter != nullptr && filter->sensors != 0};
  if (filter != nullptr && filter->accepts != nullptr) {
    own.accepts = [filter](BodyId body) {
      return filter->accepts(body_to_c(body), filter->context) != 0;
    };
  }
  return own;
}

}  // namespace

invar2d_status invar2d_cast_ray(const invar2d_world* world, invar2d_vec2 from, invar2d_vec2 to,
                                invar2d_hit* hit) {
  return invar2d_cast(world, nullptr, {from, 0}, to, nullptr, hit);
}

invar2d_status invar2d_cast(const invar2d_world* world, const invar2d_shape* shape,
                            invar2d_pose from, invar2d_vec2 to, const invar2d_filter* filter,
                            invar2d_hit* hit) {
  return guarded([&] {
    required(hit, "hit") = {};
    const Pose start = pose_from_c(from);
    const std::optional<CastHit> found =
        shape == nullptr
            ? cast_ray(world_of(world), start.position, vector_from_c(to), filter_from_c(filter))
            : cast_shape(world_of(world), shape->shape, start, vector_from_c(to),
                         filter_from_c(filter));
    if (found) {
      *hit = {body_to_c(found->body), found->fraction, vector_to_c(found->point),
              vector_to_c(found->normal)};
    }
  });
}

invar2d_status invar2d_overlap(const invar2d_world* world, const invar2d_shape* shape,
                               invar2d_pose pose, const invar2d_filter* filter,
                               invar2d_body* bodies, size_t capacity, size_t* count) {
  return guarded([&] {
    const Pose place = pose_from_c(pose);
    hand_over(shape == nullptr
                  ? overlap_point(world_of(world), place.position, filter_from_c(filter))
                  : overlap_shape(world_of(world), shape->shape, place, filter_from_c(filter)),
              bodies, capacity, count, body_to_c);
  });
}

invar2d_status invar2d_overlap_box(const invar2d_world* world, invar2d_vec2 low, invar2d_vec2 high,
                                   const invar2d_filter* filter, invar2d_body* bodies,
                                   size_t capacity, size_t* count) {
  return guarded([&] {
    hand_over(overlap_box(world_of(world), {vector_from_c(low), vector_from_c(high)},
                          filter_from_c(filter)),
              bodies, capacity, count, body_to_c);
  });
}

invar2d_status invar2d_offset_between(const invar2d_world* world, invar2d_vec2 from,
                                      invar2d_vec2 to, invar2d_vec2* offset) {
  return guarded([&] {
    required(offset, "offset") =
        vector_to_c(offset_between(world_of(world), vector_from_c(from), vector_from_c(to)));
  });
}
