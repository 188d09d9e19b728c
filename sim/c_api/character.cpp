// The character controller of the C API.

#include <invar2d/character.hpp>

#include "c_api/boundary.hpp"

using namespace invar2d;
using namespace invar2d::c_api;

namespace {

SlideOptions slide_options_from_c(const invar2d_slide_options& options) {
  const SlideOptions usual;
  return {unless_inherited(options.max_slope).value_or(usual.max_slope),
          unless_inherited(options.max_step).value_or(usual.max_step),
          unless_inherited(options.max_push_mass).value_or(usual.max_push_mass)};
}

invar2d_slide slide_to_c(const SlideResult& slide) {
  const Ground ground = slide.ground.value_or(Ground{});
  return {.moved = vector_to_c(slide.moved),
          .blocked_x = slide.blocked_x ? 1 : 0,
          .blocked_y = slide.blocked_y ? 1 : 0,
          .grounded = slide.grounded ? 1 : 0,
          .crushed = slide.crushed ? 1 : 0,
          .ground = body_to_c(ground.body),
          .ground_point = vector_to_c(ground.point),
          .ground_normal = vector_to_c(ground.normal),
          .ground_velocity = vector_to_c(ground.velocity)};
}

SlideResult slide_from_c(const invar2d_slide& slide) {
  const Ground ground{body_from_c(slide.ground), vector_from_c(slide.ground_point),
                      vector_from_c(slide.ground_normal), vector_from_c(slide.ground_velocity)};
  return {.moved = vector_from_c(slide.moved),
          .blocked_x = slide.blocked_x != 0,
          .blocked_y = slide.blocked_y != 0,
          .grounded = slide.grounded != 0,
          .ground = slide.ground == 0 ? std::nullopt : std::optional(ground),
          .crushed = slide.crushed != 0};
}

}  // namespace

invar2d_status invar2d_move_and_slide(invar2d_world* world, invar2d_body body,
                                      invar2d_vec2 displacement,
                                      const invar2d_slide_options* options, invar2d_slide* slide) {
  return guarded([&] {
    invar2d_slide& result = required(slide, "slide");
    const Vec2 way = vector_from_c(displacement);
    result = slide_to_c(options == nullptr ? move_and_slide(world_of(world), body_from_c(body), way)
                                           : move_and_slide(world_of(world), body_from_c(body), way,
                                                            slide_options_from_c(*options)));
  });
}

invar2d_status invar2d_settle(invar2d_world* world, invar2d_body body,
                              const invar2d_slide_options* options, invar2d_slide* slide) {
  return guarded([&] {
    invar2d_slide& result = required(slide, "slide");
    result = slide_to_c(settle(world_of(world), body_from_c(body), slide_from_c(result),
                               slide_options_from_c(required(options, "options"))));
  });
}
