#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace invar2d::detail {

/// Nested dissection: cuts each large net of a graph in two along a thin separator, and then each
/// half. Gives each node a stage: 0 if it lies on no cut, and more for an earlier cut. Eliminating
/// by stages keeps the halves apart, which minimum degree alone does ever less well as a net grows.
void dissect(std::span<const std::vector<std::uint32_t>> neighbours,
             std::vector<std::uint8_t>& stages);

}  // namespace invar2d::detail
