#pragma once

#include <cstdint>
#include <vector>

#include "model/bodies.hpp"
#include "model/joints.hpp"
#include "model/setup.hpp"

namespace invar2d::detail {

/// What a world contains, so that a feature that it does not use costs it nothing. Taken again
/// whenever a body or a joint comes or goes.
struct Census {
  std::uint32_t bodies = 0;
  std::uint32_t dynamic_bodies = 0;
  std::uint32_t fixed_bodies = 0;
  bool polygons = false;
  double thinnest = 0;  ///< of all bodies and the tiles
  std::vector<std::uint32_t> damped;
  std::vector<std::uint32_t> springs;
  std::vector<std::uint64_t> jointed;  ///< sorted keys of the pairs that a joint links
};

void take_census(const Setup& setup, const Bodies& bodies, const std::vector<Joint>& joints,
                 Census& census);

}  // namespace invar2d::detail
