#pragma once

#include <invar2d/shape.hpp>
#include <vector>

#include "level/level.hpp"

// From what was drawn to polygons and lines.

namespace invar2d::harness::levels {

/// A filled ring, or an open line.
struct Stroke {
  std::vector<Vec2> points;
  bool is_line = false;
  bool is_curve = false;  ///< its points stand for a round outline, and no hand placed them

  bool operator==(const Stroke& other) const {
    return is_line == other.is_line && points == other.points;
  }
  bool operator<(const Stroke& other) const;
};
using Drawing = std::vector<Stroke>;

struct Bounds {
  Vec2 low;
  Vec2 high;
};

/// There must be some points.
[[nodiscard]] Bounds bounds_of(const std::vector<Vec2>& points);
[[nodiscard]] double area_of(const std::vector<Vec2>& ring);
/// Exact for a right angle.
[[nodiscard]] Vec2 turned(const Vec2& point, double degrees);

/// Where it was drawn. It has no points if the shape has no extent.
[[nodiscard]] Stroke stroke_of(const DrawnShape& shape);

/// How a tile's picture is stretched to a size and flipped.
class TileView {
 public:
  TileView(const Tile& tile, const Vec2& size, std::uint32_t flips);

  /// From the top left of the picture to the middle of where it is shown.
  [[nodiscard]] Vec2 operator()(const Vec2& point) const;
  [[nodiscard]] const Vec2& scale() const { return scale_; }

 private:
  Vec2 middle_;
  Vec2 scale_;
  Vec2 offset_;
  std::uint32_t flips_;
};

/// A polygon or a chain. Throws `Error` if the core cannot take it.
[[nodiscard]] Shape shape_of(const Stroke& stroke);
[[nodiscard]] bool has_shape(const Stroke& stroke);

}  // namespace invar2d::harness::levels
