#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <invar2d/tile_map.hpp>
#include <optional>
#include <vector>

#include "geometry/polygon.hpp"
#include "math/v2.hpp"

// Where the cells of a tile map lie, for the step and for queries alike. On a torus only the cells
// within the world exist, and those on both sides of a seam are neighbours.

namespace invar2d::detail {

/// Rows or columns, both ends included.
struct CellSpan {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

/// The columns of a tile map, or its rows.
class TileAxis {
 public:
  /// No map has a cell as far from 0 as this.
  static constexpr double farthest_cell = 1e15;

  /// `period` is the size of a torus, or 0.
  TileAxis(double cell_size, CellSpan of_map, bool solid_outside, double period);

  [[nodiscard]] double cell_size() const { return cell_size_; }
  [[nodiscard]] double start_of(std::int64_t cell) const {
    return static_cast<double>(cell) * cell_size_;
  }
  [[nodiscard]] double end_of(std::int64_t cell) const {
    return is_cut(cell) ? period_ : start_of(cell + 1);
  }
  [[nodiscard]] double width_of(std::int64_t cell) const {
    return is_cut(cell) ? period_ - start_of(cell) : cell_size_;
  }
  [[nodiscard]] double middle_of(std::int64_t cell) const {
    return is_cut(cell) ? 0.5 * (start_of(cell) + period_)
                        : (static_cast<double>(cell) + 0.5) * cell_size_;
  }

  /// The cell that holds a coordinate, for any double. Its rounded borders decide, not the
  /// quotient.
  [[nodiscard]] std::int64_t cell_at(double place) const {
    const double quotient = std::floor(place / cell_size_);
    const auto cell = static_cast<std::int64_t>(
        quotient > -farthest_cell ? std::min(quotient, farthest_cell) : -farthest_cell);
    return cell - (place < start_of(cell) ? 1 : 0) + (place >= start_of(cell + 1) ? 1 : 0);
  }
  /// The one before it, if the coordinate is on their border.
  [[nodiscard]] std::int64_t lowest_cell_at(double place) const {
    const std::int64_t cell = cell_at(place);
    return place == start_of(cell) ? cell - 1 : cell;
  }

  /// At least the cells that can have an edge between solid and empty.
  [[nodiscard]] CellSpan edged() const { return edged_; }
  /// Those of them that touch [low, high].
  [[nodiscard]] CellSpan edged_within(double low, double high) const {
    return {std::max(edged_.first, lowest_cell_at(low)), std::min(edged_.last, cell_at(high))};
  }

  [[nodiscard]] bool is_beyond_a_seam(double place) const {
    return period_ != 0 && (place < 0 || place > period_);
  }
  /// The cell of the map that stands for one beyond a seam.
  [[nodiscard]] std::int64_t wrapped(std::int64_t cell) const {
    if (cells_per_lap_ == 0) {
      return cell;
    }
    const std::int64_t rest = cell % cells_per_lap_;
    return rest < 0 ? rest + cells_per_lap_ : rest;
  }

  /// By a seam.
  [[nodiscard]] bool is_cut(std::int64_t cell) const { return cell == cut_cell_; }

 private:
  double cell_size_;
  double period_;
  CellSpan edged_;
  std::int64_t cells_per_lap_ = 0;
  std::optional<std::int64_t> cut_cell_;  ///< the one that a seam cuts short
};

struct TileGrid {
  /// A `TileKind`, as the step and the queries read it.
  struct Kind {
    /// Null for one that fills its cell and stops all, so that its neighbours' edges are internal.
    std::shared_ptr<const Polygon> polygon;
    V2 one_way;  ///< a unit vector, or zero
    Material material;
  };

  /// `period` is the size of a torus, or zero. Throws `Error` for a bad kind of tile.
  TileGrid(const TileMap& tiles, V2 period);

  [[nodiscard]] bool solid(std::int64_t column, std::int64_t row) const {
    return map->solid(x.wrapped(column), y.wrapped(row));
  }

  [[nodiscard]] std::uint16_t kind(std::int64_t column, std::int64_t row) const {
    return map->kind(x.wrapped(column), y.wrapped(row));
  }
  /// Solid, and with no polygon of its own.
  [[nodiscard]] bool full(std::int64_t column, std::int64_t row) const {
    return solid(column, row) && (kinds.size() == 1 || !kinds[kind(column, row)].polygon);
  }
  /// Where the centroid of a tile's own polygon is.
  [[nodiscard]] V2 place(std::int64_t column, std::int64_t row, const Polygon& polygon) const {
    return V2{x.start_of(column), y.start_of(row)} + polygon.centroid;
  }

  const TileMap* map;
  TileAxis x;
  TileAxis y;
  std::vector<Kind> kinds{1};  ///< the first is the plain one
};

}  // namespace invar2d::detail
