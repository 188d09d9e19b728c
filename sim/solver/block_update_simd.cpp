#include "math/lanes.hpp"
#include "math/prefetch.hpp"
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
  const std::uint32_t* const ends = job.starts + job.first_column + 1;
  const std::uint32_t columns = job.end_column - job.first_column;
  const std::uint32_t origin = job.starts[job.first_column];
  const std::uint32_t first = job.starts[job.end_column - 1];
  const std::uint32_t end = job.starts[job.end_column];
  // Rows are counted from the ends of the columns.
  const auto subtract = [&](PaddedBlock& to, std::uint32_t i, std::uint32_t j) HWY_ATTR {
    for (std::size_t lane = 0; lane < 3; lane += Lanes(tag)) {
      auto first_row = LoadU(tag, &to[0][lane]);
      auto second_row = LoadU(tag, &to[1][lane]);
      auto third_row = LoadU(tag, &to[2][lane]);
      for (std::uint32_t column = 0; column < columns; ++column) {
        const PaddedBlock& left = blocks[ends[column] - i];
        const PaddedBlock& right = job.transposed[ends[column] - j - origin];
        const auto top = LoadU(tag, &right[0][lane]);
        const auto middle = LoadU(tag, &right[1][lane]);
        const auto bottom = LoadU(tag, &right[2][lane]);
        const auto product = [&](const BlockRow& row) HWY_ATTR {
          return (Set(tag, row[0]) * top + Set(tag, row[1]) * middle) + Set(tag, row[2]) * bottom;
        };
        first_row -= product(left[0]);
        second_row -= product(left[1]);
        third_row -= product(left[2]);
      }
      StoreU(first_row, tag, &to[0][lane]);
      StoreU(second_row, tag, &to[1][lane]);
      StoreU(third_row, tag, &to[2][lane]);
    }
  };
  for (std::uint32_t k = first; k < (job.next_only ? first + 1 : end); ++k) {
    PaddedBlock* to = &job.diagonal[rows[k]];
    std::uint32_t target = job.starts[rows[k]];
    for (std::uint32_t below = k;;) {
      subtract(*to, end - below, end - k);
      if (++below == end) {
        break;
      }
      while (rows[target] != rows[below]) {
        ++target;
      }
      to = &blocks[target++];
      prefetch_ahead(*to);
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
