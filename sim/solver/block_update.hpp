#pragma once

#include <array>
#include <cstdint>

namespace invar2d::detail {

/// A row of a 3×3 block. A fourth value, of zero, lets it fill a vector register.
using BlockRow = std::array<double, 4>;
struct alignas(sizeof(BlockRow)) PaddedBlock : std::array<BlockRow, 3> {};

/// Takes one factored column out of those to its right: A_ij ← A_ij − L_i·(L_j·D)ᵀ, for each two of
/// its rows i ≥ j.
struct BlockUpdateJob {
  std::uint32_t column = 0;
  const std::uint32_t* starts = nullptr;  ///< of each column among `rows` and `blocks`
  const std::uint32_t* rows = nullptr;
  const PaddedBlock* transposed = nullptr;  ///< (L_j·D)ᵀ, for each of the column's rows
  PaddedBlock* diagonal = nullptr;
  PaddedBlock* blocks = nullptr;
};

void update_blocks(BlockUpdateJob& job, bool simd);

}  // namespace invar2d::detail
