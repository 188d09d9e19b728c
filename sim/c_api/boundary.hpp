#pragma once

#include <invar2d/invar2d.h>

#include <algorithm>
#include <invar2d/world.hpp>
#include <optional>
#include <string>
#include <vector>

#include "world/handles.hpp"

struct invar2d_world {
  invar2d::World world;
  std::vector<invar2d::BodyId> fragments;
};

struct invar2d_shape {
  invar2d::Shape shape;
};

namespace invar2d::c_api {

/// Keeps its message for `invar2d_last_error`.
invar2d_status report_exception_in_flight() noexcept;

/// Runs the body of a C function, so that no exception leaves it.
template <class Call>
invar2d_status guarded(const Call& call) noexcept {
  try {
    call();
    return INVAR2D_OK;
  } catch (...) {
    return report_exception_in_flight();
  }
}

template <class Value>
Value& required(Value* pointer, const char* name) {
  if (pointer == nullptr) {
    throw Error(std::string(name) + " is NULL");
  }
  return *pointer;
}

inline World& world_of(invar2d_world* world) { return required(world, "world").world; }
inline const World& world_of(const invar2d_world* world) { return required(world, "world").world; }
inline const Shape& shape_of(const invar2d_shape* shape) { return required(shape, "shape").shape; }

/// The items of a caller's array, of which no more than `most` are read.
template <class Item, class Convert>
auto taken(const Item* items, std::size_t count, std::size_t most, const char* name,
           const Convert& convert) {
  if (count > most) {
    throw Error(std::string(name) + " has " + std::to_string(count) + " items, but at most " +
                std::to_string(most) + " are allowed");
  }
  std::vector<std::decay_t<decltype(convert(*items))>> list;
  list.reserve(count);
  for (std::size_t k = 0; k < count; ++k) {
    list.push_back(convert((&required(items, name))[k]));
  }
  return list;
}

struct TooSmall : Error {
  using Error::Error;
};

/// Hands a list over by the rule that all `invar2d_read_` functions share.
template <class Item, class Out, class Convert>
void hand_over(const std::vector<Item>& items, Out* out, std::size_t capacity, std::size_t* count,
               const Convert& convert) {
  required(count, "count") = items.size();
  if (out == nullptr && capacity == 0) {
    return;
  }
  if (capacity < items.size()) {
    throw TooSmall("the array holds " + std::to_string(capacity) + " items, but there are " +
                   std::to_string(items.size()));
  }
  std::transform(items.begin(), items.end(), &required(out, "the array"), convert);
}

inline invar2d_vec2 vector_to_c(const Vec2& vector) { return {vector.x(), vector.y()}; }
inline Vec2 vector_from_c(invar2d_vec2 vector) { return {vector.x, vector.y}; }

inline std::optional<Vec2> optional_vector(const invar2d_vec2* vector) {
  return vector == nullptr ? std::nullopt : std::optional(vector_from_c(*vector));
}
inline Pose pose_from_c(invar2d_pose pose) { return {vector_from_c(pose.position), pose.angle}; }
inline std::string text_from_c(const char* text) { return text == nullptr ? "" : text; }

inline std::optional<double> unless_inherited(double value) {
  return value == double{INVAR2D_INHERIT} ? std::nullopt : std::optional(value);
}
inline Material material_from_c(const invar2d_material* material) {
  return material == nullptr ? Material{}
                             : Material{unless_inherited(material->density),
                                        unless_inherited(material->restitution),
                                        unless_inherited(material->friction),
                                        unless_inherited(material->rolling_resistance)};
}

inline invar2d_body body_to_c(BodyId body) { return detail::packed(body); }
inline BodyId body_from_c(invar2d_body body) { return detail::unpacked_body(body); }
inline invar2d_joint joint_to_c(JointId joint) { return detail::packed(joint); }
inline JointId joint_from_c(invar2d_joint joint) { return detail::unpacked_joint(joint); }

}  // namespace invar2d::c_api
