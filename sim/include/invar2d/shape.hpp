#pragma once

#include <cstddef>
#include <initializer_list>
#include <invar2d/error.hpp>
#include <invar2d/math.hpp>
#include <invar2d/random.hpp>
#include <memory>
#include <span>
#include <vector>

namespace invar2d {

namespace detail {
struct Polygon;
struct ShapeAccess;
}  // namespace detail

inline constexpr std::size_t max_polygon_vertices = 10'000;

/// A disc or a simple polygon, centred on its centroid. Immutable, and cheap to copy.
/// The factories throw `Error` with the cause.
class Shape {
 public:
  /// A disc of radius 1.
  Shape() = default;

  [[nodiscard]] static Shape circle(double radius);
  [[nodiscard]] static Shape box(double width, double height);
  /// Convex or concave, wound either way; repeated and collinear points are allowed.
  [[nodiscard]] static Shape polygon(std::span<const Vec2> points);
  [[nodiscard]] static Shape polygon(std::initializer_list<Vec2> points) {
    return polygon(std::span(points.begin(), points.size()));
  }
  /// Evenly spaced vertices, each at `radius` times a draw from 1 − roughness to 1 + roughness.
  [[nodiscard]] static Shape rock(double radius, int vertices, double roughness, Random& random);

  /// With all lengths multiplied, `centroid` too.
  [[nodiscard]] Shape scaled(double factor) const;

  [[nodiscard]] bool is_circle() const { return polygon_ == nullptr; }
  /// The distance from the centroid to the farthest point.
  [[nodiscard]] double radius() const { return radius_; }
  [[nodiscard]] double area() const;
  /// The moment of inertia about the centroid, at density 1.
  [[nodiscard]] double second_moment() const;
  /// Where the centroid was among the points that the polygon was made from; zero for a disc.
  [[nodiscard]] Vec2 centroid() const;
  /// The outline about the centroid, turning +x toward +y; empty for a disc.
  [[nodiscard]] std::vector<Vec2> vertices() const;

 private:
  friend struct detail::ShapeAccess;
  double radius_ = 1;
  std::shared_ptr<const detail::Polygon> polygon_;
};

/// Where a shape's centroid is, and how far the shape is turned.
struct Pose {
  Vec2 position{0, 0};
  double angle = 0;
};

}  // namespace invar2d
