#include <algorithm>
#include <array>
#include <charconv>
#include <invar2d/error.hpp>
#include <invar2d/shape.hpp>
#include <numbers>
#include <string>

#include "geometry/chain.hpp"
#include "geometry/compound.hpp"
#include "geometry/outline.hpp"
#include "geometry/rounding.hpp"
#include "geometry/shape_access.hpp"
#include "math/convert.hpp"
#include "math/direction.hpp"
#include "math/float_mode.hpp"
#include "math/trigonometry.hpp"

namespace invar2d {
namespace {

using detail::V2;

std::string number_text(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

void require_size(const char* what, double size) {
  if (!(size > 0) || !std::isfinite(size)) {
    throw Error(std::string(what) + " must be positive and finite, not " + number_text(size));
  }
  // Inertia goes with the fourth power, and has to fit a double.
  if (size < 1e-60 || size > 1e60) {
    throw Error(std::string(what) + " must be from 1e-60 to 1e60, not " + number_text(size));
  }
}

/// Whether the ring could be a straight line whose coordinates were rounded.
bool is_a_line(std::span<const V2> ring) {
  double spread = 0;
  double rounding = 0;
  V2 a = ring.back();
  for (const V2 b : ring) {
    spread += std::abs(cross(a - ring.front(), b - ring.front()));
    rounding += std::abs(b.x * (b.y - a.y)) + std::abs(b.y * (b.x - a.x));
    a = b;
  }
  return spread <= 0x1p-52 * rounding;
}

void require_simple(std::span<const V2> ring) {
  if (ring.size() < 3) {
    throw Error("the polygon has no area: it needs at least 3 different vertices");
  }
  if (ring.size() > max_polygon_vertices) {
    throw Error("the polygon has too many vertices: " + std::to_string(ring.size()) +
                ", and the limit is " + std::to_string(max_polygon_vertices));
  }
  double extent = 0;
  for (const V2 point : ring) {
    extent = std::max({extent, std::abs(point.x - ring[0].x), std::abs(point.y - ring[0].y)});
  }
  require_size("a polygon's size", extent);
  if (is_a_line(ring)) {
    throw Error("the polygon has no area: its vertices lie on one line");
  }
  if (const auto flaw = find_flaw(ring)) {
    const char* verb = flaw->kind == detail::Flaw::Kind::crosses ? "crosses" : "touches";
    throw Error(std::string("the polygon ") + verb + " itself at (" + number_text(flaw->place.x) +
                ", " + number_text(flaw->place.y) + ")");
  }
}

/// The first vertex by x is a convex corner, so it shows the winding.
bool turns_backward(const std::vector<V2>& ring) {
  const auto corner = std::min_element(ring.begin(), ring.end(), detail::comes_before);
  return orientation(corner == ring.begin() ? ring.back() : corner[-1], *corner,
                     corner + 1 == ring.end() ? ring.front() : corner[1]) < 0;
}

Shape shape_from(std::shared_ptr<const detail::Polygon> polygon) {
  if (!polygon) {
    throw Error("the polygon touches itself or has no area, to within rounding");
  }
  return detail::ShapeAccess::wrap(std::move(polygon));
}

}  // namespace

Shape Shape::circle(double radius) {
  require_size("a circle's radius", radius);
  Shape shape;
  shape.radius_ = radius;
  return shape;
}

Shape Shape::box(double width, double height) {
  const detail::FloatMode mode;
  require_size("a box's width", width);
  require_size("a box's height", height);
  const double x = width / 2;
  const double y = height / 2;
  return shape_from(detail::try_polygon({{-x, -y}, {x, -y}, {x, y}, {-x, y}}, {}));
}

Shape Shape::polygon(std::span<const Vec2> points) {
  const detail::FloatMode mode;
  std::vector<V2> ring;
  ring.reserve(points.size());
  for (const Vec2& point : points) {
    if (!is_finite(detail::plain(point))) {
      throw Error("the polygon's vertex " + std::to_string(ring.size()) + " is not finite");
    }
    ring.push_back(detail::plain(point));
  }
  drop_repeats(ring);
  require_simple(ring);
  if (turns_backward(ring)) {
    std::reverse(ring.begin(), ring.end());
  }
  return shape_from(try_polygon_around_centroid(std::move(ring)));
}

Shape Shape::rock(double radius, int vertices, double roughness, Random& random) {
  const detail::FloatMode mode;
  require_size("a rock's radius", radius);
  if (vertices < 3 || static_cast<std::size_t>(vertices) > max_polygon_vertices) {
    throw Error("a rock needs from 3 to " + std::to_string(max_polygon_vertices) +
                " vertices, not " + std::to_string(vertices));
  }
  if (!(roughness >= 0 && roughness < 1)) {
    throw Error("a rock's roughness must be at least 0 and under 1, not " + number_text(roughness));
  }
  std::vector<V2> ring;
  ring.reserve(static_cast<std::size_t>(vertices));
  for (int k = 0; k < vertices; ++k) {
    const detail::Rotation turn = detail::rotation_of(2 * std::numbers::pi * k / vertices);
    ring.push_back(radius * random.between(1 - roughness, 1 + roughness) * V2{turn.c, turn.s});
  }
  return shape_from(try_polygon_around_centroid(std::move(ring)));
}

Shape Shape::capsule(double length, double radius) {
  const detail::FloatMode mode;
  require_size("a capsule's length", length);
  require_size("a capsule's radius", radius);
  return shape_from(detail::make_capsule(length / 2, radius));
}

Shape Shape::segment(const Vec2& from, const Vec2& to) { return chain({from, to}); }

Shape Shape::chain(const std::vector<Vec2>& points, bool loop) {
  const detail::FloatMode mode;
  std::vector<V2> line;
  for (const Vec2& point : points) {
    if (!is_finite(detail::plain(point))) {
      throw Error("the chain's point " + std::to_string(&point - points.data()) + " is not finite");
    }
    line.push_back(detail::plain(point));
  }
  const V2 centroid = detail::centre_line(line, loop);
  return shape_from(detail::make_chain(std::move(line), loop, centroid));
}

Shape Shape::compound(const std::vector<Part>& parts, double density) {
  const detail::FloatMode mode;
  return shape_from(detail::compound_around_centroid(parts, density));
}

Shape Shape::rounded(double radius) const {
  const detail::FloatMode mode;
  if (is_circle() || !polygon_->is_sharp() || polygon_->cores.size() > 1) {
    throw Error("only a box or a convex polygon can be rounded");
  }
  if (radius == 0) {
    return *this;
  }
  require_size("the radius of a rounding", radius);
  return shape_from(round_about_centroid(*polygon_, radius));
}

Shape Shape::scaled(double factor) const {
  const detail::FloatMode mode;
  require_size("a shape's scale", factor);
  require_size("a scaled shape's radius", factor * radius_);
  if (is_circle()) {
    return circle(factor * radius_);
  }
  detail::Polygon declared{
      polygon_->kind,  polygon_->outline, factor * polygon_->skin,    polygon_->loop,
      polygon_->parts, polygon_->density, factor * polygon_->centroid};
  for (V2& point : declared.outline) {
    point = factor * point;
  }
  for (Part& part : declared.parts) {
    part.shape = part.shape.scaled(factor);
    part.position = detail::exported(factor * detail::position_of(part));
  }
  if (declared.kind == ShapeKind::polygon) {
    drop_repeats(declared.outline);
  }
  return detail::ShapeAccess::rebuild(std::move(declared));
}

Shape detail::ShapeAccess::rebuild(Polygon declared) {
  std::vector<V2>& outline = declared.outline;
  if (declared.kind == ShapeKind::compound) {
    return wrap(make_compound(std::move(declared.parts), declared.density, declared.centroid));
  }
  if (declared.kind == ShapeKind::chain) {
    return wrap(make_chain(std::move(outline), declared.loop, declared.centroid));
  }
  if (declared.kind == ShapeKind::capsule && outline.size() == 2) {
    return Shape::capsule(2 * outline[1].x, declared.skin);
  }
  if (declared.kind != ShapeKind::polygon) {
    throw Error("the shape is of no known kind");
  }
  Shape sharp = shape_from(try_polygon(std::move(outline), declared.centroid));
  if (declared.skin == 0) {
    return sharp;
  }
  require_size("the radius of a rounding", declared.skin);
  return wrap(make_rounded(*sharp.polygon_, declared.skin));
}

ShapeKind Shape::kind() const { return is_circle() ? ShapeKind::circle : polygon_->kind; }

double Shape::rounding() const { return is_circle() ? 0 : polygon_->skin; }

bool Shape::is_loop() const { return !is_circle() && polygon_->loop; }

std::span<const Part> Shape::parts() const {
  return is_circle() ? std::span<const Part>{} : polygon_->parts;
}

double Shape::area() const {
  const detail::FloatMode mode;
  return is_circle() ? std::numbers::pi * (radius_ * radius_) : polygon_->area;
}

double Shape::second_moment() const {
  const detail::FloatMode mode;
  return is_circle() ? 0.5 * area() * (radius_ * radius_) : polygon_->second_moment;
}

Vec2 Shape::centroid() const { return detail::exported(is_circle() ? V2{} : polygon_->centroid); }

std::vector<Vec2> Shape::vertices() const {
  std::vector<Vec2> points;
  if (!is_circle()) {
    points.reserve(polygon_->outline.size());
    for (const V2 point : polygon_->outline) {
      points.push_back(detail::exported(point));
    }
  }
  return points;
}

}  // namespace invar2d
