#include "level/strokes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace invar2d::harness::levels {
namespace {

/// How many sides a quarter of a circle needs, to stay within a twentieth of a pixel of it.
int sides_of_quarter(double radius) {
  return static_cast<int>(std::clamp(std::ceil(2.5 * std::sqrt(radius)), 4.0, 32.0));
}

/// A rectangle whose corners are quarters of an ellipse.
std::vector<Vec2> round_ring(const Vec2& size, const Vec2& radii) {
  const int sides = sides_of_quarter(radii.maxCoeff());
  std::vector<Vec2> ring;
  for (int quarter = 0; quarter < 4; ++quarter) {
    const Vec2 centre = size / 2 + turned({1, 1}, 90.0 * quarter).cwiseProduct(size / 2 - radii);
    for (int side = 0; side <= sides; ++side) {
      const Vec2 way = turned(turned({1, 0}, 90.0 * side / sides), 90.0 * quarter);
      ring.emplace_back(centre + way.cwiseProduct(radii));
    }
  }
  return ring;
}

}  // namespace

bool Stroke::operator<(const Stroke& other) const {
  const auto before = [](const Vec2& p, const Vec2& q) {
    return std::pair(p.x(), p.y()) < std::pair(q.x(), q.y());
  };
  return is_line != other.is_line
             ? other.is_line
             : std::lexicographical_compare(points.begin(), points.end(), other.points.begin(),
                                            other.points.end(), before);
}

Bounds bounds_of(const std::vector<Vec2>& points) {
  Bounds bounds{points.front(), points.front()};
  for (const Vec2& point : points) {
    bounds = {bounds.low.cwiseMin(point), bounds.high.cwiseMax(point)};
  }
  return bounds;
}

double area_of(const std::vector<Vec2>& ring) {
  double twice = 0;
  for (std::size_t k = 2; k < ring.size(); ++k) {
    const Vec2 p = ring[k - 1] - ring[0];
    const Vec2 q = ring[k] - ring[0];
    twice += p.x() * q.y() - p.y() * q.x();
  }
  return std::abs(twice) / 2;
}

Vec2 turned(const Vec2& point, double degrees) {
  const double within = std::fmod(degrees, 360);
  if (std::fmod(within, 90) != 0) {
    return rotated(point, within * std::numbers::pi / 180);
  }
  Vec2 result = point;
  for (int quarters = static_cast<int>(within / 90 + 4) % 4; quarters > 0; --quarters) {
    result = Vec2(0 - result.y(), result.x());
  }
  return result;
}

Stroke stroke_of(const DrawnShape& shape) {
  using Form = DrawnShape::Form;
  const Vec2 size = shape.size.cwiseAbs();
  Stroke stroke{shape.points, shape.form == Form::polyline};
  if (shape.form == Form::nothing) {
    return {};
  }
  if (shape.form != Form::polygon && shape.form != Form::polyline) {
    stroke.is_line = size.minCoeff() == 0;
    stroke.is_curve = !stroke.is_line && shape.form != Form::rectangle;
    const Vec2 radii =
        (shape.form == Form::capsule ? Vec2(size.minCoeff(), size.minCoeff()) : size) / 2;
    stroke.points = stroke.is_line ? std::vector<Vec2>{{0, 0}, size}
                    : stroke.is_curve
                        ? round_ring(size, radii)
                        : std::vector<Vec2>{{0, 0}, {size.x(), 0}, size, {0, size.y()}};
    for (Vec2& point : stroke.points) {
      point += shape.size.cwiseMin(0);
    }
  }
  std::vector<Vec2>& points = stroke.points;
  for (Vec2& point : points) {
    point = shape.place + turned(point, shape.degrees);
  }
  points.erase(std::unique(points.begin(), points.end()), points.end());
  if (!stroke.is_line && points.size() > 1 && points.front() == points.back()) {
    points.pop_back();
  }
  stroke.is_line = stroke.is_line || points.size() == 2;
  return points.size() < 2 ? Stroke() : stroke;
}

TileView::TileView(const Tile& tile, const Vec2& size, std::uint32_t flips) : flips_(flips) {
  const Vec2 picture = tile.size.minCoeff() > 0 ? tile.size : size;
  middle_ = picture / 2;
  scale_ = size.cwiseQuotient(picture);
  if (tile.keeps_aspect) {
    scale_.setConstant(scale_.minCoeff());
  }
  offset_ = tile.offset.cwiseProduct(scale_);
}

Vec2 TileView::operator()(const Vec2& point) const {
  const Vec2 stretched = (point - middle_).cwiseProduct(scale_);
  const Vec2 swapped =
      (flips_ & flip::diagonal) != 0 ? Vec2(stretched.y(), stretched.x()) : stretched;
  return offset_ + Vec2((flips_ & flip::horizontal) != 0 ? -swapped.x() : swapped.x(),
                        (flips_ & flip::vertical) != 0 ? -swapped.y() : swapped.y());
}

Shape shape_of(const Stroke& stroke) {
  const std::vector<Vec2>& points = stroke.points;
  return stroke.is_line ? Shape::chain(points, points.size() > 3 && points.front() == points.back())
                        : Shape::polygon(points);
}

bool has_shape(const Stroke& stroke) {
  try {
    return shape_of(stroke).radius() > 0;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace invar2d::harness::levels
