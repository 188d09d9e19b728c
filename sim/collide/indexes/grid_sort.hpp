#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collide/indexes/kernels.hpp"

namespace invar2d::detail::indexes {

/// Sorts boxes into the cells of a grid, keeping their order within a cell. A long list is first
/// dealt into bands of cells, so that each band is sorted within the cache, and by any thread.
class GridSorter {
 public:
  /// Fills all of `grid` from its frame. Returns how many pairs of boxes share a cell.
  std::uint64_t sort(std::span<const Box> boxes, const Kernels& kernels, const Tasks& tasks,
                     Grid& grid);

  struct Entry {
    Box box;
    std::uint32_t id = 0;
    std::uint32_t cell = 0;
  };

 private:
  void deal(std::span<const Box> boxes, const Kernels& kernels, const Tasks& tasks,
            const GridFrame& frame);

  std::vector<std::uint32_t> cells_;  ///< of each box, in the caller's order
  std::vector<Entry> dealt_;
  std::vector<std::uint32_t> cursors_;  ///< into `dealt_`, for each chunk and band
  std::vector<std::uint32_t> band_starts_;
  std::vector<std::uint64_t> sharing_;  ///< of each band
};

}  // namespace invar2d::detail::indexes
