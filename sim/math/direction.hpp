#pragma once

#include <algorithm>

#include "math/v2.hpp"

namespace invar2d::detail {

inline bool is_finite(V2 a) { return std::isfinite(a.x) && std::isfinite(a.y); }

/// The unit vector along `a`, which may be of any finite length but zero.
inline V2 unit(V2 a) {
  const double squared = dot(a, a);
  if (squared > 1e-280 && squared < 1e280) {
    return a / std::sqrt(squared);
  }
  const V2 tame = a / std::max(std::abs(a.x), std::abs(a.y));
  return tame / length(tame);
}

}  // namespace invar2d::detail
