#include "report/html/surface_marks.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "report/html/outline.hpp"

namespace invar2d::harness {
namespace {

/// The cosine of the widest angle by which a marked face is turned from its side.
constexpr double least_facing = 0.5;

struct MarkedFace {
  Vec2 start;
  Vec2 edge;
};

/// A line faces both ways. If no edge faces `side`, the point that is farthest toward it does.
std::vector<MarkedFace> faces_toward(const std::vector<Outline>& outlines, const Vec2& side) {
  std::vector<MarkedFace> faces;
  std::optional<Vec2> farthest;
  for (const Outline& outline : outlines) {
    for (std::size_t k = 0; k < outline.points.size() && !outline.sensor; ++k) {
      const Vec2 point = outline.points[k] + outline.rounding * side;
      farthest = farthest && farthest->dot(side) >= point.dot(side) ? farthest : point;
      const double facing = k < outline.edges() ? outline.normal(k).dot(side) : 0;
      if ((outline.form == Outline::Form::solid ? facing : std::abs(facing)) > least_facing) {
        faces.push_back(
            {outline.points[k] + outline.rounding * outline.normal(k), outline.edge(k)});
      }
    }
  }
  if (faces.empty() && farthest) {
    faces.push_back({*farthest, {0, 0}});
  }
  return faces;
}

/// Evenly along the faces, as if they lay end to end.
void spread_marks(const std::vector<MarkedFace>& faces, const SurfaceMark& model, std::size_t count,
                  std::vector<SurfaceMark>& marks) {
  double length = 0;
  for (const MarkedFace& face : faces) {
    length += face.edge.norm();
  }
  if (length == 0 && !faces.empty()) {
    marks.push_back({model.kind, faces[0].start, model.direction});
    return;
  }
  const double spacing = length / static_cast<double>(count);
  double ahead = spacing / 2;
  for (const MarkedFace& face : faces) {
    const Vec2 along = face.edge.normalized();
    const Vec2 carried = along.dot(model.direction) < 0 ? Vec2(-along) : along;
    while (ahead < face.edge.norm()) {
      marks.push_back({model.kind, face.start + ahead * along,
                       model.kind == SurfaceMark::Kind::conveyor ? carried : model.direction});
      ahead += spacing;
    }
    ahead -= face.edge.norm();
  }
}

}  // namespace

std::vector<SurfaceMark> surface_marks(const Shape& shape, const Vec2& one_way,
                                       const Vec2& surface_velocity, std::size_t count) {
  std::vector<SurfaceMark> marks;
  if (one_way == Vec2(0, 0) && surface_velocity == Vec2(0, 0)) {
    return marks;
  }
  const std::vector<Outline> outlines = outlines_of(shape);
  if (one_way != Vec2(0, 0)) {
    const Vec2 side = one_way.stableNormalized();
    spread_marks(faces_toward(outlines, side),
                 {.kind = SurfaceMark::Kind::one_way, .direction = side}, count, marks);
  }
  if (surface_velocity != Vec2(0, 0)) {
    const Vec2 way = surface_velocity.stableNormalized();
    const SurfaceMark model{.kind = SurfaceMark::Kind::conveyor, .direction = way};
    const Vec2 side(-way.y(), way.x());
    if (!marks.empty()) {
      // Only the side that stops bodies carries any. One fewer, so that they fall between the
      // others.
      spread_marks(faces_toward(outlines, one_way.stableNormalized()), model,
                   std::max<std::size_t>(count - 1, 1), marks);
      return marks;
    }
    spread_marks(faces_toward(outlines, side), model, count, marks);
    if (outlines[0].form == Outline::Form::solid) {
      spread_marks(faces_toward(outlines, -side), model, count, marks);
    }
  }
  return marks;
}

}  // namespace invar2d::harness
