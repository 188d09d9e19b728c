#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "geometry/shape_access.hpp"

namespace invar2d::detail {

/// Lets bodies of one small shape share its polygon, however they were made. Their contacts then
/// find it in the cache, and vector lanes load it once.
class ShapePool {
 public:
  /// One that is the same to the bit.
  const Shape& shared(const Shape& shape) {
    constexpr std::size_t most_corners = 12;
    const Polygon* polygon = ShapeAccess::polygon(shape);
    if (polygon == nullptr || !polygon->parts.empty() || polygon->outline.size() > most_corners) {
      return shape;
    }
    const std::uint64_t mixed =
        std::bit_cast<std::uint64_t>(polygon->radius + polygon->area) * 0x9e3779b97f4a7c15;
    Shape& known = recent_[mixed >> 58U];
    if (known.is_circle() || !are_same(*ShapeAccess::polygon(known), *polygon)) {
      known = shape;
    }
    return known;
  }

 private:
  static bool are_same(const Polygon& p, const Polygon& q) {
    const auto bits_of = [](V2 point) {
      return std::bit_cast<std::array<std::uint64_t, 2>>(point);
    };
    return p.kind == q.kind && p.skin == q.skin && p.loop == q.loop &&
           bits_of(p.centroid) == bits_of(q.centroid) &&
           std::ranges::equal(p.outline, q.outline, {}, bits_of, bits_of);
  }

  std::array<Shape, 64> recent_;
};

}  // namespace invar2d::detail
