#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "model/bodies.hpp"
#include "model/catalog.hpp"
#include "model/census.hpp"
#include "model/setup.hpp"

namespace invar2d::detail {

class Neighbours;

/// What collision detection reads of a world.
struct Scene {
  const Setup& setup;
  const Bodies& bodies;
  const Catalog& catalog;
  const Census& census;
  /// Sorted keys of the fragments that were born overlapping, and have not yet come apart.
  const std::vector<std::uint64_t>& entangled;
  const Neighbours& neighbours;
};

/// Whether either body passes through the other's group.
bool ignores(const Catalog& catalog, std::uint32_t a, std::uint32_t b);

/// Whether a pair passes through each other: by their groups, a joint, or being entangled.
bool is_exempt(const Scene& scene, std::uint32_t a, std::uint32_t b);

/// Whether a pair, in its order, may have contacts at all.
inline bool may_touch(const Scene& scene, std::uint32_t a, std::uint32_t b) {
  const auto either = static_cast<std::uint8_t>(scene.bodies.flags[a] | scene.bodies.flags[b]);
  const bool sensed = (either & flag::sensor) != 0 && (either & flag::moves) != 0;
  const bool plain =
      (either & flag::particular) == 0 && scene.census.jointed.empty() && scene.entangled.empty();
  return ((either & flag::dynamic) != 0 || sensed) && (plain || !is_exempt(scene, a, b));
}

Surface surface_of(const Scene& scene, std::uint32_t a, std::uint32_t b);

/// The thickness of the thinner body of a pair, of those that move.
inline double pair_thickness(const Bodies& bodies, std::uint32_t a, std::uint32_t b) {
  if (!bodies.has(b, flag::moves)) {
    return bodies.thickness[a];
  }
  return bodies.has(a, flag::moves) ? std::min(bodies.thickness[a], bodies.thickness[b])
                                    : bodies.thickness[b];
}

}  // namespace invar2d::detail
