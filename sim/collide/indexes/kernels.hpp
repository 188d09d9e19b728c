#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "collide/box_index.hpp"

namespace invar2d::detail::indexes {

/// The widest vector that a kernel uses, in boxes.
inline constexpr std::size_t most_lanes = 8;

/// Boxes in the order that an index gave them, a column for each coordinate.
struct Columns {
  std::vector<float> low_x;
  std::vector<float> low_y;
  std::vector<float> high_x;
  std::vector<float> high_y;
  std::vector<std::uint32_t> id;  ///< the box's place in the caller's list
  std::uint32_t size = 0;

  /// Pads the columns, so that a whole vector can be loaded from any place up to `count`.
  void resize(std::size_t count) {
    size = static_cast<std::uint32_t>(count);
    if (id.size() < count + most_lanes) {
      for (std::vector<float>* column : {&low_x, &low_y, &high_x, &high_y}) {
        column->resize(count + most_lanes);
      }
      id.resize(count + most_lanes);
    }
  }

  void set(std::size_t place, const Box& box, std::size_t box_id) {
    low_x[place] = box.low_x;
    low_y[place] = box.low_y;
    high_x[place] = box.high_x;
    high_y[place] = box.high_y;
    id[place] = static_cast<std::uint32_t>(box_id);
  }

  [[nodiscard]] Box box(std::size_t place) const {
    return {low_x[place], low_y[place], high_x[place], high_y[place]};
  }
};

/// The places [begin, end) of some columns.
struct Run {
  std::uint32_t begin;
  std::uint32_t end;
};

/// Asks for the box at `place` to be compared with a run.
struct Probe {
  std::uint32_t place;
  Run run;
};

/// Along one axis: where some boxes begin, and how long the longest is.
struct Spread {
  float first = 0;
  float last = 0;
  float longest = 0;
};

/// One axis of a grid.
struct GridAxis {
  float origin = 0;
  float cells_per_unit = 1;
  std::int32_t cells = 1;

  /// −1 or `cells` outside the grid. However it rounds, it never falls as `x` grows, and the grid
  /// relies on nothing else.
  [[nodiscard]] std::int32_t cell(float x) const {
    const float exact = (x - origin) * cells_per_unit;
    return static_cast<std::int32_t>(std::min(static_cast<float>(cells), std::max(-1.0F, exact)));
  }
};

/// Cells are numbered row by row. A box belongs to the cell of its low corner, and fits if it ends
/// at most `reach` columns and one row further on.
struct GridFrame {
  static constexpr std::int32_t reach = 2;
  /// With fewer, the cells ahead of a box and those above it would not be distinct.
  static constexpr std::int32_t fewest_columns = 2 * reach + 1;

  GridAxis x{0, 1, fewest_columns};
  GridAxis y;

  /// Where boxes that do not fit are put: beyond the reach of the last cell.
  [[nodiscard]] std::uint32_t misfit_cell() const { return x.cells * (y.cells + 1) + reach; }
};

/// Boxes sorted by cell.
struct Grid {
  GridFrame frame;
  Columns columns;
  std::vector<std::uint32_t> cell;   ///< of each place
  std::vector<std::uint32_t> start;  ///< the first place of each cell
};

/// The inner loops of all indexes, for one instruction set. Searches append to their last argument
/// and return the number of boxes compared.
struct Kernels {
  /// Along x and y. Needs at least one box.
  std::array<Spread, 2> (*measure)(std::span<const Box> boxes);
  /// Writes the cell of each box.
  void (*locate)(std::span<const Box> boxes, const GridFrame& frame, std::uint32_t* cells);
  /// Compares each box of `places` with those ahead of it in its row, and in the row above.
  std::uint64_t (*pair_cells)(const Grid& grid, Run places, std::vector<IndexPair>& pairs);
  std::uint64_t (*pair_probes)(const Columns& columns, std::span<const Probe> probes,
                               std::vector<IndexPair>& pairs);
  std::uint64_t (*collect)(const Columns& columns, const Box& box, std::span<const Run> runs,
                           std::vector<std::uint32_t>& found);
};

/// The best that this CPU runs, or else those that take one box at a time.
const Kernels& kernels_for(bool simd);

}  // namespace invar2d::detail::indexes
