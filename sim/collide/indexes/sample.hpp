#pragma once

#include <cstdint>
#include <span>

#include "collide/box_index.hpp"

namespace invar2d::detail::indexes {

/// The k-th of a fixed sample of the boxes. Steps of the golden ratio cover the list evenly, and
/// do not fall in with the rows of a lattice as a fixed stride would.
inline const Box& sample_box(std::span<const Box> boxes, std::uint32_t k) {
  const std::uint32_t turn = (k + 1) * 0x9E3779B9U;
  return boxes[(std::uint64_t{turn} * boxes.size()) >> 32U];
}

// In double precision, where no difference of floats overflows.
inline double width(const Box& box) { return double{box.high_x} - box.low_x; }
inline double height(const Box& box) { return double{box.high_y} - box.low_y; }

}  // namespace invar2d::detail::indexes
