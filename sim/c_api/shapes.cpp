// The shapes of the C API.

#include "c_api/boundary.hpp"

using namespace invar2d;
using namespace invar2d::c_api;

namespace {

template <class Make>
invar2d_status hand_shape(invar2d_shape** shape, const Make& make) {
  return guarded([&] {
    required(shape, "shape") = nullptr;
    *shape = new invar2d_shape{make()};
  });
}

std::vector<Vec2> points_from_c(const invar2d_vec2* points, std::size_t count) {
  return taken(points, count, max_polygon_vertices, "points", vector_from_c);
}

Part part_from_c(const invar2d_part& part) {
  return {shape_of(part.shape),           optional_vector(part.position), part.angle,
          material_from_c(part.material), text_from_c(part.name),         part.sensor != 0};
}

}  // namespace

invar2d_status invar2d_make_circle(double radius, invar2d_shape** shape) {
  return hand_shape(shape, [&] { return Shape::circle(radius); });
}

invar2d_status invar2d_make_box(double width, double height, invar2d_shape** shape) {
  return hand_shape(shape, [&] { return Shape::box(width, height); });
}

invar2d_status invar2d_make_polygon(const invar2d_vec2* points, size_t count,
                                    invar2d_shape** shape) {
  return hand_shape(shape, [&] { return Shape::polygon(points_from_c(points, count)); });
}

invar2d_status invar2d_make_capsule(double length, double radius, invar2d_shape** shape) {
  return hand_shape(shape, [&] { return Shape::capsule(length, radius); });
}

invar2d_status invar2d_make_chain(const invar2d_vec2* points, size_t count, int loop,
                                  invar2d_shape** shape) {
  return hand_shape(shape, [&] { return Shape::chain(points_from_c(points, count), loop != 0); });
}

invar2d_status invar2d_make_compound(const invar2d_part* parts, size_t count,
                                     invar2d_shape** shape) {
  return hand_shape(shape, [&] {
    return Shape::compound(taken(parts, count, max_polygon_vertices, "parts", part_from_c));
  });
}

invar2d_status invar2d_make_rounded(const invar2d_shape* polygon, double radius,
                                    invar2d_shape** shape) {
  return hand_shape(shape, [&] { return shape_of(polygon).rounded(radius); });
}

invar2d_status invar2d_copy_body_shape(const invar2d_world* world, invar2d_body body,
                                       invar2d_shape** shape) {
  return hand_shape(shape, [&] { return world_of(world).shape(body_from_c(body)); });
}

invar2d_status invar2d_copy_part(const invar2d_shape* compound, size_t index, invar2d_pose* pose,
                                 invar2d_shape** shape) {
  return hand_shape(shape, [&] {
    const std::span<const Part> parts = shape_of(compound).parts();
    if (index >= parts.size()) {
      throw Error("the shape has no part " + std::to_string(index));
    }
    const Part& part = parts[index];
    required(pose, "pose") = {vector_to_c(part.position.value_or(part.shape.centroid())),
                              part.angle};
    return part.shape;
  });
}

void invar2d_destroy_shape(invar2d_shape* shape) { delete shape; }

invar2d_status invar2d_read_shape(const invar2d_shape* shape, invar2d_shape_info* info) {
  return guarded([&] {
    const Shape& own = shape_of(shape);
    required(info, "info") = {.kind = static_cast<std::int32_t>(own.kind()),
                              .is_loop = own.is_loop() ? 1 : 0,
                              .radius = own.radius(),
                              .rounding = own.rounding(),
                              .area = own.area(),
                              .second_moment = own.second_moment(),
                              .centroid = vector_to_c(own.centroid()),
                              .part_count = own.parts().size()};
  });
}

invar2d_status invar2d_read_shape_vertices(const invar2d_shape* shape, invar2d_vec2* vertices,
                                           size_t capacity, size_t* count) {
  return guarded(
      [&] { hand_over(shape_of(shape).vertices(), vertices, capacity, count, vector_to_c); });
}
