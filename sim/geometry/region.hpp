#pragma once

#include "math/v2.hpp"

namespace invar2d::detail {

/// A rectangle along the axes.
struct Region {
  V2 low;
  V2 high;
};

}  // namespace invar2d::detail
