#include "scenario/footprint.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <invar2d/queries.hpp>
#include <limits>
#include <utility>

namespace invar2d::harness {
namespace {

/// A hull of more corners is pushed about like its bounding disc.
constexpr std::size_t most_hull_corners = 32;
/// Closer than this share of the smaller radius counts as touching, so that nothing starts so.
constexpr double clearance = 1e-3;

Spot spot_difference(Spot a, Spot b) { return {a.x - b.x, a.y - b.y}; }
double spot_dot(Spot a, Spot b) { return a.x * b.x + a.y * b.y; }

Spot spot_direction(Spot vector) {
  const double length = std::sqrt(spot_dot(vector, vector));
  return length > 0 ? Spot{vector.x / length, vector.y / length} : Spot{1, 0};
}

Spot spot_turned(Spot spot, Spot heading) {
  return {heading.x * spot.x - heading.y * spot.y, heading.y * spot.x + heading.x * spot.y};
}

/// Andrew's monotone chain; the result turns +x toward +y.
std::vector<Spot> convex_corners(std::vector<Spot> points) {
  std::sort(points.begin(), points.end(),
            [](Spot a, Spot b) { return a.x != b.x ? a.x < b.x : a.y < b.y; });
  std::vector<Spot> corners;
  for (int side = 0; side < 2; ++side) {
    const std::size_t first = corners.size();
    for (const Spot point : points) {
      while (corners.size() >= first + 2) {
        const Spot edge = spot_difference(corners.back(), corners[corners.size() - 2]);
        const Spot next = spot_difference(point, corners.back());
        if (edge.x * next.y > edge.y * next.x) {
          break;
        }
        corners.pop_back();
      }
      corners.push_back(point);
    }
    corners.pop_back();
    std::reverse(points.begin(), points.end());
  }
  return corners;
}

/// A hull as it lies in the world. A disc is one corner with a radius around it.
struct LaidHull {
  std::array<Spot, most_hull_corners> corners;
  std::size_t count = 1;
  double radius = 0;
};

LaidHull laid_hull(const Footprint& footprint, Spot centre) {
  LaidHull laid;
  laid.corners[0] = centre;
  if (!footprint.hull || footprint.hull->normals.empty()) {
    laid.radius = footprint.shape.radius();
    return laid;
  }
  laid.count = footprint.hull->corners.size();
  for (std::size_t k = 0; k < laid.count; ++k) {
    const Spot corner = spot_turned(footprint.hull->corners[k], footprint.heading);
    laid.corners[k] = {centre.x + corner.x, centre.y + corner.y};
  }
  return laid;
}

/// The corner for which `measure` is least.
template <class Measure>
Spot least_corner(const LaidHull& hull, const Measure& measure) {
  std::size_t best = 0;
  double least = measure(hull.corners[0]);
  for (std::size_t k = 1; k < hull.count; ++k) {
    if (const double value = measure(hull.corners[k]); value < least) {
      least = value;
      best = k;
    }
  }
  return hull.corners[best];
}

/// Keeps in `best` the shallowest way in which `other` leaves through a side of `own`. `sign` is 1
/// if `own` is a, and −1 if it is b.
void try_sides(const Footprint& footprint, const LaidHull& own, const LaidHull& other, double sign,
               Parting& best) {
  for (std::size_t k = 0; k < own.count; ++k) {
    const Spot corner = own.corners[k];
    const auto distance = [&](Spot spot) {
      return spot_dot(spot_difference(spot, corner), spot_difference(spot, corner));
    };
    const Spot normal =
        own.radius == 0 ? spot_turned(footprint.hull->normals[k], footprint.heading)
                        : spot_direction(spot_difference(least_corner(other, distance), corner));
    const Spot deepest = least_corner(other, [&](Spot spot) { return spot_dot(spot, normal); });
    const double depth =
        spot_dot(spot_difference(corner, deepest), normal) + own.radius + other.radius;
    if (depth < best.depth) {
      best = {{sign * normal.x, sign * normal.y}, depth, deepest};
    }
  }
}

bool shapes_overlap(const Footprint& a, const Footprint& b, Spot offset) {
  return overlaps(a.shape, {{0, 0}, a.angle}, b.shape, {{offset.x, offset.y}, b.angle});
}

double touching_gap(const Footprint& a, const Footprint& b) {
  return clearance * std::min(a.shape.radius(), b.shape.radius());
}

bool bounds_apart(const Footprint& a, const Footprint& b, Spot offset) {
  const double reach = a.shape.radius() + b.shape.radius() + touching_gap(a, b);
  return spot_dot(offset, offset) >= reach * reach;
}

}  // namespace

void Footprint::turn_to(double new_angle) {
  angle = new_angle;
  if (hull) {
    heading = {cosine(angle), sine(angle)};
  }
}

Footprint footprint_of(Shape shape) {
  if (shape.is_circle()) {
    return {std::move(shape)};
  }
  std::vector<Spot> points;
  for (const Vec2& vertex : shape.vertices()) {
    points.push_back({vertex.x(), vertex.y()});
  }
  Hull hull{convex_corners(points)};
  const std::size_t count = hull.corners.size();
  for (std::size_t k = 0; k < count && count <= most_hull_corners; ++k) {
    const Spot edge = spot_difference(hull.corners[(k + 1) % count], hull.corners[k]);
    hull.normals.push_back(spot_direction({edge.y, -edge.x}));
  }
  hull.exact = hull.normals.size() == points.size();
  return {std::move(shape), std::make_shared<const Hull>(std::move(hull))};
}

Extent extent_of(const Footprint& footprint) {
  if (!footprint.hull) {
    const double radius = footprint.shape.radius();
    return {{-radius, -radius}, {radius, radius}};
  }
  Extent extent;
  for (const Spot corner : footprint.hull->corners) {
    const Spot spot = spot_turned(corner, footprint.heading);
    extent.low = {std::min(extent.low.x, spot.x), std::min(extent.low.y, spot.y)};
    extent.high = {std::max(extent.high.x, spot.x), std::max(extent.high.y, spot.y)};
  }
  return extent;
}

std::optional<Parting> find_parting(const Footprint& a, const Footprint& b, Spot offset) {
  if (bounds_apart(a, b, offset)) {
    return std::nullopt;
  }
  if (!a.hull && !b.hull) {
    const Spot normal = spot_direction(offset);
    return Parting{normal, a.shape.radius() + b.shape.radius() - spot_dot(normal, offset), {}};
  }
  const LaidHull laid_a = laid_hull(a, {0, 0});
  const LaidHull laid_b = laid_hull(b, offset);
  Parting parting{.depth = std::numeric_limits<double>::infinity()};
  try_sides(a, laid_a, laid_b, 1, parting);
  if (parting.depth > -touching_gap(a, b)) {
    try_sides(b, laid_b, laid_a, -1, parting);
  }
  if (parting.depth <= -touching_gap(a, b)) {
    return std::nullopt;
  }
  if ((a.hull && !a.hull->exact) || (b.hull && !b.hull->exact)) {
    // Concave outlines may nest, and need not go all the way out of each other's hulls.
    if (!shapes_overlap(a, b, offset)) {
      return std::nullopt;
    }
    parting.depth = std::min(parting.depth, 0.1 * (a.shape.radius() + b.shape.radius()));
  }
  return parting;
}

bool footprints_overlap(const Footprint& a, const Footprint& b, Spot offset) {
  return !bounds_apart(a, b, offset) &&
         ((a.shape.is_circle() && b.shape.is_circle()) || shapes_overlap(a, b, offset));
}

bool covers_solid_tile(const Footprint& footprint, Spot centre, const TileMap& tiles) {
  const Extent extent = extent_of(footprint);
  const double width = tiles.tile_width;
  const double height = tiles.tile_height;
  // One cell beyond each edge of the map stands for all of the outside.
  const auto cell = [](double place, std::int64_t first, std::int64_t count) {
    return static_cast<std::int64_t>(std::clamp(std::floor(place), static_cast<double>(first - 1),
                                                static_cast<double>(first + count)));
  };
  const std::int64_t left =
      cell((centre.x + extent.low.x) / width, tiles.first_column, tiles.columns);
  const std::int64_t right =
      cell((centre.x + extent.high.x) / width, tiles.first_column, tiles.columns);
  const std::int64_t top = cell((centre.y + extent.low.y) / height, tiles.first_row, tiles.rows);
  const std::int64_t bottom =
      cell((centre.y + extent.high.y) / height, tiles.first_row, tiles.rows);
  if (tiles.solid_outside &&
      (left < tiles.first_column || right == tiles.first_column + tiles.columns ||
       top < tiles.first_row || bottom == tiles.first_row + tiles.rows)) {
    return true;
  }
  std::optional<Shape> tile;
  for (std::int64_t row = top; row <= bottom; ++row) {
    for (std::int64_t column = left; column <= right; ++column) {
      if (!tiles.solid(column, row)) {
        continue;
      }
      if (!tile) {
        tile = Shape::box(width, height);
      }
      const Pose pose{{(static_cast<double>(column) + 0.5) * width - centre.x,
                       (static_cast<double>(row) + 0.5) * height - centre.y}};
      if (overlaps(footprint.shape, {{0, 0}, footprint.angle}, *tile, pose)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace invar2d::harness
