#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "geometry/polygon.hpp"
#include "model/setup.hpp"

// The tile map as the step sees it. On a torus, the tiles within the world's bounds repeat.

namespace invar2d::detail {

/// The number of the cell that holds `coordinate`, for any double.
inline std::int64_t cell_at(double coordinate, double cell_size) {
  constexpr double farthest = 1e15;
  const double cell = std::floor(coordinate / cell_size);
  return static_cast<std::int64_t>(cell > -farthest ? std::min(cell, farthest) : -farthest);
}

inline bool tile_covers(const Setup& setup, V2 point) {
  const V2 place = point + nearest_shift(setup, point - 0.5 * setup.size);
  const TileMap& tiles = *setup.tiles;
  return tiles.solid(cell_at(place.x, tiles.tile_width), cell_at(place.y, tiles.tile_height));
}

/// The shortest straight way out of the solid tiles around a point, if there is one within reach.
struct WayOut {
  V2 direction;
  double distance = 0;
};

inline std::optional<WayOut> way_out_of_tiles(const Setup& setup, V2 point) {
  constexpr int most_tiles = 256;
  const V2 size{setup.tiles->tile_width, setup.tiles->tile_height};
  const V2 cell{std::floor(point.x / size.x), std::floor(point.y / size.y)};
  const V2 off_centre = point - V2{(cell.x + 0.5) * size.x, (cell.y + 0.5) * size.y};
  std::optional<WayOut> shortest;
  for (const V2 direction : {V2{0, -1}, V2{0, 1}, V2{-1, 0}, V2{1, 0}}) {
    const double stride = std::abs(dot(direction, size));
    int tiles = 1;
    while (tiles <= most_tiles && tile_covers(setup, point + tiles * stride * direction)) {
      ++tiles;
    }
    const double distance = (tiles - 0.5) * stride - dot(direction, off_centre);
    if (tiles <= most_tiles && (!shortest || distance < shortest->distance)) {
      shortest = WayOut{direction, distance};
    }
  }
  return shortest;
}

/// One tile about its centre.
inline Convex tile_outline(const TileMap& tiles) {
  const V2 half{0.5 * tiles.tile_width, 0.5 * tiles.tile_height};
  return {
      {{-half, {0, -1}}, {{half.x, -half.y}, {1, 0}}, {half, {0, 1}}, {{-half.x, half.y}, {-1, 0}}},
      {},
      length(half)};
}

/// Calls `visit(centre, id)` for each solid tile that reaches into [low, high].
template <class Visit>
void for_each_solid_tile(const Setup& setup, V2 low, V2 high, const Visit& visit) {
  const TileMap& tiles = *setup.tiles;
  const V2 size{tiles.tile_width, tiles.tile_height};
  for_each_image(setup, low - setup.size, high, [&](V2 shift) {
    V2 from = low - shift;
    V2 to = high - shift;
    if (setup.wraps) {
      from = {std::max(from.x, 0.0), std::max(from.y, 0.0)};
      to = {std::min(to.x, setup.size.x - 1e-9 * size.x),
            std::min(to.y, setup.size.y - 1e-9 * size.y)};
    }
    // Of a solid outside only the first ring can be touched; the rest has inner edges alone.
    const std::int64_t last_row = std::min(cell_at(to.y, size.y), tiles.first_row + tiles.rows);
    const std::int64_t first_column = std::max(cell_at(from.x, size.x), tiles.first_column - 1);
    const std::int64_t last_column =
        std::min(cell_at(to.x, size.x), tiles.first_column + tiles.columns);
    for (std::int64_t row = std::max(cell_at(from.y, size.y), tiles.first_row - 1); row <= last_row;
         ++row) {
      for (std::int64_t column = first_column; column <= last_column; ++column) {
        if (tiles.solid(column, row)) {
          const V2 centre{(static_cast<double>(column) + 0.5) * size.x,
                          (static_cast<double>(row) + 0.5) * size.y};
          visit(centre + shift,
                static_cast<std::uint64_t>(row) << 32U ^ static_cast<std::uint32_t>(column));
        }
      }
    }
  });
}

}  // namespace invar2d::detail
