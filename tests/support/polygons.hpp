#pragma once

#include <invar2d/shape.hpp>
#include <numbers>
#include <vector>

namespace invar2d::test {

/// 6 × 4 with a notch of 2 × 3 from above: area 18, centroid (3, 11/6).
inline Shape cup() {
  return Shape::polygon({{0, 0}, {6, 0}, {6, 4}, {4, 4}, {4, 1}, {2, 1}, {2, 4}, {0, 4}});
}

/// Columns of width 1 between random whole heights, so full of collinear points.
inline std::vector<Vec2> skyline_points(int columns, Random& random) {
  std::vector<Vec2> points;
  for (const int side : {-1, 1}) {
    for (int column = 0; column < columns; ++column) {
      const auto height = static_cast<double>(side * random.integer(1, 4));
      const double start = side < 0 ? column : columns - column;
      points.emplace_back(start, height);
      points.emplace_back(start - side, height);
    }
  }
  return points;
}

/// A band of width 1 that winds outward, 16 vertices a turn on each side.
inline std::vector<Vec2> spiral_points(int vertices) {
  std::vector<Vec2> points(vertices / 2 * 2);
  for (int k = 0; k < vertices / 2; ++k) {
    points[k] = rotated({2 + k / 8.0, 0}, k * std::numbers::pi / 8);
    points[points.size() - 1 - k] = rotated({1 + k / 8.0, 0}, k * std::numbers::pi / 8);
  }
  return points;
}

/// A rock, a skyline (upright or turned), a spiral or a sliver, of any size from 1e-6 to 1e6.
inline Shape random_polygon(Random& random) {
  const std::int64_t kind = random.integer(0, 5);
  const auto count = static_cast<int>(random.integer(3, 24));
  if (kind == 0) {
    return Shape::polygon(skyline_points(count, random));
  }
  const double roughness = random.between(0, 0.95);
  std::vector<Vec2> points = Shape::rock(1, count, roughness, random).vertices();
  if (kind == 1) {
    points = skyline_points(count, random);
  } else if (kind == 2) {
    points = spiral_points(4 * count);
  }
  const auto power_of_two = [&](int least, int most) {
    return std::ldexp(1.0, static_cast<int>(random.integer(least, most)));
  };
  const double size = power_of_two(-20, 20);
  const double squeeze = kind == 3 ? power_of_two(-30, -3) : 1;
  const double angle = random.angle();
  for (Vec2& point : points) {
    point = rotated({size * point.x(), size * squeeze * point.y()}, angle);
  }
  return Shape::polygon(points);
}

}  // namespace invar2d::test
