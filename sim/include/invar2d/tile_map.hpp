#pragma once

#include <cstdint>
#include <invar2d/shape.hpp>
#include <optional>
#include <vector>

namespace invar2d {

/// A tile that is more than a plain solid cell.
struct TileKind {
  /// A polygon or a chain within [0, w] × [0, h], from the cell's low corner; or a compound of such
  /// parts, which are not turned and have nothing else of their own. The whole cell if left out.
  std::optional<Shape> shape;
  Vec2 one_way{0, 0};  ///< as for a body
  Material material;
};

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
  std::vector<TileKind> kinds;
  /// Empty, or one for each of `cells`: its place among `kinds` from 1, or 0 for a plain one.
  std::vector<std::uint16_t> cell_kinds;

  [[nodiscard]] bool solid(std::int64_t column, std::int64_t row) const {
    const std::int64_t across = column - first_column;
    const std::int64_t down = row - first_row;
    if (across < 0 || across >= columns || down < 0 || down >= rows) {
      return solid_outside;
    }
    return cells[static_cast<std::size_t>(down * columns + across)];
  }

  /// As in `cell_kinds`; 0 outside the map.
  [[nodiscard]] std::uint16_t kind(std::int64_t column, std::int64_t row) const {
    const std::int64_t across = column - first_column;
    const std::int64_t down = row - first_row;
    const bool outside = across < 0 || across >= columns || down < 0 || down >= rows;
    return outside || cell_kinds.empty()
               ? std::uint16_t{0}
               : cell_kinds[static_cast<std::size_t>(down * columns + across)];
  }
};

}  // namespace invar2d
