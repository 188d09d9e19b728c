#pragma once

#include <cstddef>
#include <cstdint>
#include <invar2d/shape.hpp>
#include <vector>

namespace invar2d::harness {

/// A small arrowhead on a shape's surface, in the shape's own frame.
struct SurfaceMark {
  enum class Kind : std::uint8_t { one_way, conveyor };

  Kind kind = Kind::one_way;
  Vec2 point{0, 0};
  Vec2 direction{0, 0};  ///< in which bodies pass, or are carried; of length 1
};

/// Up to `count` along the side that stops bodies, and as many along each side that carries them.
[[nodiscard]] std::vector<SurfaceMark> surface_marks(const Shape& shape, const Vec2& one_way,
                                                     const Vec2& surface_velocity,
                                                     std::size_t count);

}  // namespace invar2d::harness
