#pragma once

#include <cstdint>
#include <invar2d/shape.hpp>
#include <string>
#include <string_view>
#include <vector>

// Every kind of shape in the one form that pages and pictures draw.

namespace invar2d::harness {

/// Points, and all that is within `rounding` of what they span. One point is a disc, and two
/// rounded ones are a capsule.
struct Outline {
  enum class Form : std::uint8_t { solid, line, loop };

  std::string_view kind;  ///< for the reader: "capsule"
  Form form = Form::solid;
  std::vector<Vec2> points;  ///< a solid's turn +x toward +y, and are convex if they are rounded
  double rounding = 0;
  std::string name;  ///< of a part
  bool sensor = false;

  [[nodiscard]] bool is_disc() const { return points.size() == 1; }
  /// Edge k leads from point k to the next. A capsule has one on each side.
  [[nodiscard]] std::size_t edges() const {
    return form == Form::line || is_disc() ? points.size() - 1 : points.size();
  }
  [[nodiscard]] Vec2 edge(std::size_t k) const {
    return points[(k + 1) % points.size()] - points[k];
  }
  /// Out of a solid, and of length 1.
  [[nodiscard]] Vec2 normal(std::size_t k) const {
    return Vec2(edge(k).y(), -edge(k).x()).normalized();
  }
};

/// One for each part of a compound, in their order, and one for any other shape.
[[nodiscard]] std::vector<Outline> outlines_of(const Shape& shape, const Pose& pose = {});

}  // namespace invar2d::harness
