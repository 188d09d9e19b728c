#pragma once

#include <cstddef>

namespace invar2d::detail {

/// Puts the pivot's row, which now gives the column's unknown, into every other row of a tableau.
struct EliminationJob {
  double* tableau = nullptr;
  std::size_t height = 0;
  std::size_t width = 0;  ///< a multiple of `group_lanes`
  std::size_t row = 0;
  std::size_t column = 0;
};

void eliminate_column(EliminationJob& job, bool simd);

}  // namespace invar2d::detail
