#pragma once

#include <array>
#include <span>

#include "collide/indexes/kernels.hpp"

namespace invar2d::detail::indexes {

/// No frame for `count` boxes has a `misfit_cell` as high as this.
std::size_t cell_limit(std::size_t count);

/// Chooses cells that fit most of the boxes: a few that are far larger than the rest, or far from
/// them, are left out. Any frame gives the right pairs, and a good one gives them quickly.
GridFrame plan_grid(std::span<const Box> boxes, const std::array<Spread, 2>& spreads);

}  // namespace invar2d::detail::indexes
