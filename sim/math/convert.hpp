#pragma once

#include <invar2d/math.hpp>

#include "math/v2.hpp"

namespace invar2d::detail {

inline V2 plain(const Vec2& vector) { return {vector.x(), vector.y()}; }
inline Vec2 exported(V2 vector) { return {vector.x, vector.y}; }

}  // namespace invar2d::detail
