#pragma once

#include <array>
#include <cstdint>

namespace invar2d::detail {

/// A row of a 3×3 block. A fourth value, of zero, lets it fill a vector register.
using BlockRow = std::array<double, 4>;
struct alignas(sizeof(BlockRow)) PaddedBlock : std::array<BlockRow, 3> {};

/// Takes some factored columns, one after the other, out of those to their right:
/// A_ij ← A_ij − L_i·(L_j·D)ᵀ, for each two rows i ≥ j of the last. Each has the next as its first
/// row, and then that one's rows, so a block is loaded once for all of them.
struct BlockUpdateJob {
  static constexpr std::uint32_t most_columns = 12;

  std::uint32_t first_column = 0;
  std::uint32_t end_column = 0;
  bool next_only = false;                 ///< for the first j alone
  const std::uint32_t* starts = nullptr;  ///< of each column among `rows` and `blocks`
  const std::uint32_t* rows = nullptr;
  const PaddedBlock* transposed = nullptr;  ///< (L_j·D)ᵀ, for each block of those columns
  PaddedBlock* diagonal = nullptr;
  PaddedBlock* blocks = nullptr;
};

void update_blocks(BlockUpdateJob& job, bool simd);

}  // namespace invar2d::detail
