#pragma once

#include <invar2d/invar2d.h>

#include <algorithm>
#include <invar2d/world.hpp>
#include <string>
#include <vector>

struct invar2d_world {
  invar2d::World world;
  std::vector<invar2d::BodyId> fragments;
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

inline invar2d_body body_to_c(BodyId body) {
  return (invar2d_body{body.generation} << 32) | body.index;
}
inline BodyId body_from_c(invar2d_body body) {
  return {static_cast<std::uint32_t>(body), static_cast<std::uint32_t>(body >> 32)};
}

}  // namespace invar2d::c_api
