#pragma once

#include <span>

#include "level/cutting.hpp"

namespace invar2d::harness::levels {

/// Closes the gaps and levels the steps that a hand leaves between the shapes of tiles. Each
/// drawing is a tile's, from the corner of its cell. Points move by half a pixel at the most, and
/// by no more than a sixteenth of a cell.
void weld(std::span<Drawing> tiles, const Vec2& cell_size, Effort& effort);

}  // namespace invar2d::harness::levels
