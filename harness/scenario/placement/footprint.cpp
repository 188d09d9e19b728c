#include "scenario/placement/footprint.hpp"

#include <algorithm>
#include <cmath>
#include <invar2d/queries.hpp>

#include "geometry/separation.hpp"
#include "geometry/shape_access.hpp"

// The one file of the harness that reads the core's own headers: members are parted by the same
// routines that will find their contacts.

namespace invar2d::harness {
namespace {

/// Closer than this share of the smaller radius counts as touching, so that nothing starts so.
constexpr double clearance = 1e-3;

detail::PlacedShape placed_footprint(const Footprint& footprint, Spot centre) {
  return {detail::ShapeAccess::polygon(footprint.shape),
          footprint.shape.radius(),
          {{centre.x, centre.y}, {footprint.heading.x, footprint.heading.y}}};
}

bool shapes_overlap(const Footprint& a, const Footprint& b, Spot offset) {
  return overlaps(a.shape, {{0, 0}, a.angle}, b.shape, {{offset.x, offset.y}, b.angle});
}

double touching_gap(const Footprint& a, const Footprint& b) {
  return clearance * std::min(a.shape.radius(), b.shape.radius());
}

bool bounds_apart(const Footprint& a, const Footprint& b, Spot offset) {
  const double reach = a.shape.radius() + b.shape.radius() + touching_gap(a, b);
  return offset.x * offset.x + offset.y * offset.y >= reach * reach;
}

}  // namespace

void Footprint::turn_to(double new_angle) {
  angle = new_angle;
  if (!shape.is_circle()) {
    heading = {cosine(angle), sine(angle)};
  }
}

Extent extent_of(const Footprint& footprint) {
  const auto [low, high] = extent_of(placed_footprint(footprint, {}).hull());
  return {{low.x, low.y}, {high.x, high.y}};
}

std::optional<Parting> find_parting(const Footprint& a, const Footprint& b, Spot offset) {
  if (bounds_apart(a, b, offset)) {
    return std::nullopt;
  }
  const detail::PlacedShape shape_a = placed_footprint(a, {});
  const detail::PlacedShape shape_b = placed_footprint(b, offset);
  const detail::Separation way = separation(shape_a.hull(), shape_b.hull(), touching_gap(a, b));
  if (way.gap >= touching_gap(a, b)) {
    return std::nullopt;
  }
  Parting parting{{way.normal.x, way.normal.y}, -way.gap, {way.point.x, way.point.y}};
  if (shape_a.collider_count() > 1 || shape_b.collider_count() > 1) {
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
      const std::uint16_t kind = tiles.kind(column, row);
      if (kind > 0 && tiles.kinds[kind - 1].shape) {
        const Shape& shape = *tiles.kinds[kind - 1].shape;
        const Vec2 corner(static_cast<double>(column) * width - centre.x,
                          static_cast<double>(row) * height - centre.y);
        if (overlaps(footprint.shape, {{0, 0}, footprint.angle}, shape,
                     {corner + shape.centroid()})) {
          return true;
        }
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
