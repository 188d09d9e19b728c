#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <invar2d/error.hpp>
#include <invar2d/material.hpp>
#include <invar2d/math.hpp>
#include <invar2d/random.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace invar2d {

namespace detail {
struct Polygon;
struct ShapeAccess;
}  // namespace detail

/// Also the most points of a chain, and the most vertices and discs of all a compound's parts.
inline constexpr std::size_t max_polygon_vertices = 10'000;

/// A box is a polygon, and a segment is a chain.
enum class ShapeKind : std::uint8_t { circle, polygon, capsule, chain, compound };

struct Part;

/// Centred on its centroid. Immutable, and cheap to copy. The factories throw `Error` with the
/// cause.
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
  /// The centres of its caps are at ±length/2 on x.
  [[nodiscard]] static Shape capsule(double length, double radius);
  /// These two are solid on both sides. They have no area, so no dynamic body can have one.
  [[nodiscard]] static Shape segment(const Vec2& from, const Vec2& to);
  [[nodiscard]] static Shape chain(const std::vector<Vec2>& points, bool loop = false);
  /// `density` is that of the parts that have none. A body weighs them anew, at its own.
  [[nodiscard]] static Shape compound(const std::vector<Part>& parts, double density = 1);

  /// A convex polygon, grown by `radius` all round.
  [[nodiscard]] Shape rounded(double radius) const;

  /// With all lengths multiplied, `centroid` too.
  [[nodiscard]] Shape scaled(double factor) const;

  [[nodiscard]] ShapeKind kind() const;
  [[nodiscard]] bool is_circle() const { return polygon_ == nullptr; }
  /// The distance from the centroid to the farthest point.
  [[nodiscard]] double radius() const { return radius_; }
  /// Of a compound, the sum over the parts that are not sensors.
  [[nodiscard]] double area() const;
  /// The moment of inertia about the centroid, at a mean density of 1.
  [[nodiscard]] double second_moment() const;
  /// Where the centroid was among the points that the shape was made from; zero for a disc.
  [[nodiscard]] Vec2 centroid() const;
  /// About the centroid: a polygon's outline before any rounding, turning +x toward +y; the centres
  /// of a capsule's caps; or the points of a chain. Empty for a disc and for a compound.
  [[nodiscard]] std::vector<Vec2> vertices() const;
  /// How far a capsule or a rounded polygon reaches beyond its vertices.
  [[nodiscard]] double rounding() const;
  /// Whether it is a chain whose last point joins its first.
  [[nodiscard]] bool is_loop() const;
  /// Those of a compound, with their positions about its centroid; else none.
  [[nodiscard]] std::span<const Part> parts() const;

 private:
  friend struct detail::ShapeAccess;
  double radius_ = 1;
  std::shared_ptr<const detail::Polygon> polygon_;
};

/// One shape of a compound, which cannot be a compound itself.
struct Part {
  Shape shape;
  std::optional<Vec2> position;  ///< of its centroid; `shape.centroid()` if left out
  double angle = 0;
  Material material;  ///< in place of its body's
  /// A part that has a name, or is a sensor, has touches and contact events of its own.
  std::string name;
  bool sensor = false;  ///< it has no mass, and only reports contacts
};

/// Where a shape's centroid is, and how far the shape is turned.
struct Pose {
  Vec2 position{0, 0};
  double angle = 0;
};

}  // namespace invar2d
