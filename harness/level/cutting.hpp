#pragma once

#include <cstdint>
#include <functional>

#include "level/strokes.hpp"

namespace invar2d::harness::levels {

/// Bounds the work that a level's shapes may cost, counted in points.
class Effort {
 public:
  /// Throws `Error` beyond the limit.
  void spend(double points);

 private:
  double spent_ = 0;
};

/// Strokes that the core can take, for one that may cross or touch itself. As in Tiled, what is
/// enclosed twice is empty.
[[nodiscard]] Drawing simple_pieces(const Stroke& stroke, Effort& effort);

using PieceVisitor = std::function<void(std::int64_t column, std::int64_t row, Stroke piece)>;

/// Gives each cell of a grid its pieces of a stroke, in units of a cell from its own corner.
void cut_into_cells(const Stroke& stroke, const Vec2& cell_size, Effort& effort,
                    const PieceVisitor& visit);

/// Whether rectangles among the pieces of a cell leave nothing of it open.
[[nodiscard]] bool fills_cell(const Drawing& pieces);

}  // namespace invar2d::harness::levels
