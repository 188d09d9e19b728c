#pragma once

#include <cstdint>
#include <vector>

namespace invar2d {

/// A grid of solid and empty cells. Cell (c, r) spans [c·w, (c+1)·w] × [r·h, (r+1)·h].
struct TileMap {
  double tile_width = 1;
  double tile_height = 1;
  std::int64_t first_column = 0;  ///< c and r of the first of `cells`
  std::int64_t first_row = 0;
  std::int64_t columns = 0;
  std::int64_t rows = 0;
  std::vector<bool> cells;     ///< row by row; true is solid
  bool solid_outside = false;  ///< what all other cells are

  [[nodiscard]] bool solid(std::int64_t column, std::int64_t row) const {
    const std::int64_t across = column - first_column;
    const std::int64_t down = row - first_row;
    if (across < 0 || across >= columns || down < 0 || down >= rows) {
      return solid_outside;
    }
    return cells[static_cast<std::size_t>(down * columns + across)];
  }
};

}  // namespace invar2d
