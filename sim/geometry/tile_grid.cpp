#include "geometry/tile_grid.hpp"

#include "geometry/casts.hpp"

namespace invar2d::detail {

// Of a solid outside only the first ring can be touched; the rest has inner edges alone. On a torus
// it also meets the map across the seams.
TileAxis::TileAxis(double cell_size, CellSpan of_map, bool solid_outside, double period)
    : cell_size_(cell_size), period_(period), edged_{of_map.first - 1, of_map.last + 1} {
  if (period == 0) {
    return;
  }
  const double rounding = slack_at({period, period}, 0);
  const std::int64_t last = lowest_cell_at(period - rounding);
  cells_per_lap_ = last + 1;
  if (start_of(last + 1) > period + rounding) {
    cut_cell_ = last;
  }
  edged_ = solid_outside ? CellSpan{0, last}
                         : CellSpan{std::clamp<std::int64_t>(edged_.first, 0, last),
                                    std::clamp<std::int64_t>(edged_.last, 0, last)};
}

TileGrid::TileGrid(const TileMap& tiles, V2 period)
    : map(&tiles),
      x(tiles.tile_width, {tiles.first_column, tiles.first_column + tiles.columns - 1},
        tiles.solid_outside, period.x),
      y(tiles.tile_height, {tiles.first_row, tiles.first_row + tiles.rows - 1}, tiles.solid_outside,
        period.y) {}

}  // namespace invar2d::detail
