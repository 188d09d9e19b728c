#include "report/html/outline.hpp"

namespace invar2d::harness {

std::vector<Outline> outlines_of(const Shape& shape, const Pose& pose) {
  Outline outline{.points = shape.vertices(), .rounding = shape.rounding()};
  switch (shape.kind()) {
    case ShapeKind::circle:
      outline = {.kind = "disc", .points = {Vec2(0, 0)}, .rounding = shape.radius()};
      break;
    case ShapeKind::polygon:
      outline.kind = outline.rounding > 0 ? "rounded polygon" : "polygon";
      break;
    case ShapeKind::capsule:
      outline.kind = "capsule";
      break;
    case ShapeKind::chain:
      outline.form = shape.is_loop() ? Outline::Form::loop : Outline::Form::line;
      outline.kind = shape.is_loop() ? "loop" : (outline.edges() > 1 ? "chain" : "segment");
      break;
    case ShapeKind::compound: {
      std::vector<Outline> outlines;
      for (const Part& part : shape.parts()) {
        const Vec2 arm = rotated(part.position.value_or(part.shape.centroid()), pose.angle);
        outlines.push_back(
            outlines_of(part.shape, {pose.position + arm, pose.angle + part.angle})[0]);
        outlines.back().name = part.name;
        outlines.back().sensor = part.sensor;
      }
      return outlines;
    }
  }
  for (Vec2& point : outline.points) {
    point = pose.position + rotated(point, pose.angle);
  }
  return {std::move(outline)};
}

}  // namespace invar2d::harness
