#include "laws/measures.hpp"

#include <algorithm>
#include <numbers>

#include "geometry/shape_access.hpp"
#include "laws/box.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail::laws {
namespace {

/// ∬ dA, ∬ p dA and ∬ |p|² dA, and the length of the outline.
struct Integrals {
  double area = 0;
  V2 first;
  double second = 0;
  double perimeter = 0;
};

/// ∬ xⁿ dA = ∮ xⁿ⁺¹/(n + 1) dy, and ∬ yⁿ dA = −∮ yⁿ⁺¹/(n + 1) dx. Up to n = 2, Simpson's rule is
/// exact along an edge.
Integrals along_sharp_outline(std::span<const V2> outline) {
  Integrals sum;
  V2 p = outline.back();
  for (const V2 q : outline) {
    const V2 edge = q - p;
    for (const auto& [at, weight] : {std::pair{p, 1.0}, {0.5 * (p + q), 4.0}, {q, 1.0}}) {
      const V2 flux = (weight / 6) * V2{at.x * edge.y, -at.y * edge.x};
      sum.area += flux.x;
      sum.first += 0.5 * V2{at.x * flux.x, at.y * flux.y};
      sum.second += (at.x * at.x * flux.x + at.y * at.y * flux.y) / 3;
    }
    sum.perimeter += length(edge);
    p = q;
  }
  return sum;
}

/// Archimedes' way: halves the arc until it is its chord.
double arc_between(V2 from, V2 to) {
  constexpr int halvings = 28;
  const V2 middle = dot(from, to) > 0 ? from + to : perp(from - to);
  double chord = length(middle / length(middle) - from);
  for (int k = 0; k < halvings; ++k) {
    chord /= std::sqrt(2 + std::sqrt(4 - chord * chord));
  }
  return chord * (2 << halvings);
}

/// For f of degree k in p, ∬ f dA = ∮ f·(p·n) ds/(k + 2). The outline is the core's edges moved out
/// by r, and an arc p = v + r·n about each corner v.
Integrals along_round_outline(std::span<const V2> core, double r) {
  const auto normal_after = [&](std::size_t k) {
    const V2 edge = core[(k + 1) % core.size()] - core[k % core.size()];
    return -perp(edge) / length(edge);
  };
  Integrals sum;
  for (std::size_t k = 0; k < core.size(); ++k) {
    const V2 v = core[(k + 1) % core.size()];
    const V2 from = normal_after(k);
    const V2 to = normal_after(k + 1);
    const double width = length(v - core[k]);
    const V2 middle = 0.5 * (core[k] + v) + r * from;
    const double flux = width * dot(middle, from);
    sum.area += flux / 2;
    sum.first += (flux / 3) * middle;
    sum.second += flux * (dot(middle, middle) + width * width / 12) / 4;

    const double arc = arc_between(from, to);
    const V2 normals = perp(from - to);  // ∫ n dφ
    const V2 shadows =
        0.5 * (arc * v + perp(dot(v, from) * from - dot(v, to) * to));  // ∫ (v·n)·n dφ
    const double height = dot(v, normals) + r * arc;                    // ∫ p·n dφ
    sum.area += r * height / 2;
    sum.first += (r / 3) * (height * v + r * (shadows + r * normals));
    sum.second += r * ((dot(v, v) + r * r) * height + 2 * r * dot(v, shadows + r * normals)) / 4;
    sum.perimeter += width + r * arc;
  }
  return sum;
}

double farthest_point(const Shape& shape, const Frame& frame) {
  if (shape.is_circle()) {
    return length(frame.origin) + shape.radius();
  }
  double farthest = 0;
  for (const V2 corner : ShapeAccess::polygon(shape)->outline) {
    farthest = std::max(farthest, length(to_world(frame, corner)));
  }
  return farthest + shape.rounding();
}

Measures measures_of_parts(const Shape& shape, double density) {
  Measures sum{.most_thickness = endless};
  for (const Part& part : shape.parts()) {
    const Frame frame = frame_of_part(part);
    sum.radius = std::max(sum.radius, farthest_point(part.shape, frame));
    if (part.sensor) {
      continue;
    }
    const Measures own = measures_of(part.shape, part.material.density.value_or(density));
    const V2 off_centre = rotate(frame.rotation, own.centroid);
    sum.area += own.area;
    sum.mass += own.mass;
    sum.centroid += own.mass * (frame.origin + off_centre);
    sum.gyration += own.mass * (own.gyration + dot(frame.origin, frame.origin + 2 * off_centre));
    sum.most_thickness = std::min(sum.most_thickness, own.most_thickness);
  }
  if (sum.mass > 0) {
    sum.centroid = sum.centroid / sum.mass;
    sum.gyration /= sum.mass;
  }
  return sum;
}

}  // namespace

Frame frame_of_part(const Part& part) {
  const Vec2 position = part.position.value_or(Vec2{0, 0});
  return {{position.x(), position.y()}, rotation_of(part.angle)};
}

Measures measures_of(const Shape& shape, double density) {
  if (shape.kind() == ShapeKind::compound) {
    return measures_of_parts(shape, density);
  }
  const double radius = farthest_point(shape, {});
  if (shape.kind() == ShapeKind::chain) {
    return {.radius = radius, .most_thickness = radius};
  }
  if (shape.is_circle()) {
    const double area = 2 * std::numbers::pi * radius * radius / 2;
    return {area, density * area, radius, {}, radius * radius / 2, radius};
  }
  const std::vector<V2>& outline = ShapeAccess::polygon(shape)->outline;
  const Integrals sum = shape.rounding() > 0 ? along_round_outline(outline, shape.rounding())
                                             : along_sharp_outline(outline);
  return {sum.area,
          density * sum.area,
          radius,
          sum.first / sum.area,
          sum.second / sum.area,
          2 * sum.area / sum.perimeter};
}

}  // namespace invar2d::detail::laws
