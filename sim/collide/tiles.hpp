#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>

#include "geometry/polygon.hpp"
#include "model/setup.hpp"

// The tile map as the step sees it.

namespace invar2d::detail {

inline bool full_tile_covers(const Setup& setup, V2 point) {
  const V2 place = point + nearest_shift(setup, point - 0.5 * setup.size);
  const TileGrid& tiles = *setup.tiles;
  return tiles.full(tiles.x.cell_at(place.x), tiles.y.cell_at(place.y));
}

/// A one-way tile covers only the `band` under its stopping side, as bodies pass through the rest.
inline bool tile_covers(const Setup& setup, V2 point, double band) {
  const V2 place = point + nearest_shift(setup, point - 0.5 * setup.size);
  const TileGrid& tiles = *setup.tiles;
  const std::int64_t column = tiles.x.cell_at(place.x);
  const std::int64_t row = tiles.y.cell_at(place.y);
  if (!tiles.solid(column, row)) {
    return false;
  }
  const TileGrid::Kind& kind = tiles.kinds[tiles.kind(column, row)];
  if (!kind.polygon) {
    return true;
  }
  const V2 own = place - tiles.place(column, row, *kind.polygon);
  return polygon_contains(*kind.polygon, own) &&
         (kind.one_way == V2{} || !polygon_contains(*kind.polygon, own + band * kind.one_way));
}

/// The shortest straight way out of the solid tiles around a point, if there is one within reach.
struct WayOut {
  V2 direction;
  double distance = 0;
};

inline std::optional<WayOut> way_out_of_tiles(const Setup& setup, V2 point) {
  constexpr int most_tiles = 256;
  const V2 size{setup.tiles->x.cell_size(), setup.tiles->y.cell_size()};
  const V2 cell{std::floor(point.x / size.x), std::floor(point.y / size.y)};
  const V2 off_centre = point - V2{(cell.x + 0.5) * size.x, (cell.y + 0.5) * size.y};
  std::optional<WayOut> shortest;
  for (const V2 direction : {V2{0, -1}, V2{0, 1}, V2{-1, 0}, V2{1, 0}}) {
    const double stride = std::abs(dot(direction, size));
    int tiles = 1;
    while (tiles <= most_tiles && full_tile_covers(setup, point + tiles * stride * direction)) {
      ++tiles;
    }
    const double distance = (tiles - 0.5) * stride - dot(direction, off_centre);
    if (tiles <= most_tiles && (!shortest || distance < shortest->distance)) {
      shortest = WayOut{direction, distance};
    }
  }
  return shortest;
}

/// The core of a tile of that size, about its centre.
inline std::array<Convex::Corner, 4> tile_core(V2 size) {
  const V2 half = 0.5 * size;
  return {{{-half, {0, -1}},
           {{half.x, -half.y}, {1, 0}},
           {half, {0, 1}},
           {{-half.x, half.y}, {-1, 0}}}};
}

struct Tile {
  V2 centre;  ///< of its cell, or the centroid of its polygon
  V2 size;
  std::uint64_t id = 0;
  std::uint16_t kind = 0;
  const Polygon* polygon = nullptr;  ///< null if it is full
};

/// Calls `visit(tile, shift)` for each solid tile that can have an outer edge, and
/// whose image at that shift reaches into [low, high]. Returns how many cells it looked at.
template <class Visit>
std::size_t for_each_solid_tile(const Setup& setup, V2 low, V2 high, const Visit& visit) {
  const TileGrid& tiles = *setup.tiles;
  std::size_t cells = 0;
  for_each_image(setup, low - setup.size, high, [&](V2 shift) {
    const CellSpan columns = tiles.x.edged_within(low.x - shift.x, high.x - shift.x);
    const CellSpan rows = tiles.y.edged_within(low.y - shift.y, high.y - shift.y);
    for (std::int64_t row = rows.first; row <= rows.last; ++row) {
      for (std::int64_t column = columns.first; column <= columns.last; ++column, ++cells) {
        if (tiles.map->solid(column, row)) {
          const std::uint16_t kind = tiles.map->kind(column, row);
          const Polygon* polygon = tiles.kinds[kind].polygon.get();
          const V2 centre = polygon != nullptr
                                ? tiles.place(column, row, *polygon)
                                : V2{tiles.x.middle_of(column), tiles.y.middle_of(row)};
          visit(Tile{centre,
                     {tiles.x.width_of(column), tiles.y.width_of(row)},
                     static_cast<std::uint64_t>(row) << 32U ^ static_cast<std::uint32_t>(column),
                     kind,
                     polygon},
                shift);
        }
      }
    }
  });
  return cells;
}

}  // namespace invar2d::detail
