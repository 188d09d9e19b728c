#pragma once

#include <algorithm>
#include <vector>

#include "geometry/region.hpp"
#include "model/bodies.hpp"
#include "model/setup.hpp"

// Bounds in double precision. Unlike the broad phase's boxes, they may decide a result.

namespace invar2d::detail {

inline Region grown(const Region& region, double margin) {
  return {region.low - V2{margin, margin}, region.high + V2{margin, margin}};
}

inline Region united(const Region& a, const Region& b) {
  return {{std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y)},
          {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y)}};
}

/// Around a circle on its straight way.
inline Region path_bounds(V2 from, V2 to, double radius) {
  return grown(united({from, from}, {to, to}), radius);
}

inline bool encloses(const Region& outer, const Region& inner) {
  return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y && outer.high.x >= inner.high.x &&
         outer.high.y >= inner.high.y;
}

/// On a torus, at any image.
inline bool regions_overlap(const Setup& setup, const Region& a, const Region& b) {
  const V2 shift = nearest_shift(setup, 0.5 * ((b.low + b.high) - (a.low + a.high)));
  return a.low.x <= b.high.x + shift.x && b.low.x + shift.x <= a.high.x &&
         a.low.y <= b.high.y + shift.y && b.low.y + shift.y <= a.high.y;
}

inline bool reaches_a_wall(const Setup& setup, const Region& region) {
  return setup.walled && (region.low.x <= 0 || region.low.y <= 0 || region.high.x >= setup.size.x ||
                          region.high.y >= setup.size.y);
}

/// Appends the slots of the walls and the tiles, if a body within the region may touch them.
inline void add_surroundings_near(const Setup& setup, const Region& region,
                                  std::vector<std::uint32_t>& near) {
  if (reaches_a_wall(setup, region)) {
    near.push_back(walls_slot);
  }
  if (setup.tiles) {
    near.push_back(tiles_slot);
  }
}

}  // namespace invar2d::detail
