#include "math/lanes.hpp"
#include "solver/block_update.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/block_update_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::HWY_NAMESPACE {

/// Each lane holds a column of a block, so no sum crosses lanes.
template <class Tag>
void update(Tag tag, BlockUpdateJob& job) {
  const std::uint32_t* const rows = job.rows;
  PaddedBlock* const blocks = job.blocks;
  const std::uint32_t first = job.starts[job.column];
  const std::uint32_t end = job.starts[job.column + 1];
  for (std::uint32_t k = first; k < end; ++k) {
    for (std::size_t lane = 0; lane < 3; lane += Lanes(tag)) {
      const PaddedBlock& right = job.transposed[k - first];
      const auto top = LoadU(tag, &right[0][lane]);
      const auto middle = LoadU(tag, &right[1][lane]);
      const auto bottom = LoadU(tag, &right[2][lane]);
      const auto subtract = [&](PaddedBlock& to, const PaddedBlock& left) HWY_ATTR {
#pragma GCC unroll 3
        for (std::size_t row = 0; row < 3; ++row) {
          const auto product = (Set(tag, left[row][0]) * top + Set(tag, left[row][1]) * middle) +
                               Set(tag, left[row][2]) * bottom;
          StoreU(LoadU(tag, &to[row][lane]) - product, tag, &to[row][lane]);
        }
      };
      subtract(job.diagonal[rows[k]], blocks[k]);
      std::uint32_t target = job.starts[rows[k]];
      for (std::uint32_t below = k + 1; below < end; ++below, ++target) {
        while (rows[target] != rows[below]) {
          ++target;
        }
        subtract(blocks[target], blocks[below]);
      }
    }
  }
}

INVAR2D_KERNEL(update, BlockUpdateJob)

}  // namespace invar2d::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace invar2d::detail {

HWY_EXPORT(update_wide);

void update_blocks(BlockUpdateJob& job, bool simd) { INVAR2D_DISPATCH(update, simd, job); }

}  // namespace invar2d::detail
#endif
