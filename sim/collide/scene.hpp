#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "collide/contact.hpp"
#include "geometry/region.hpp"
#include "model/bodies.hpp"
#include "model/catalog.hpp"
#include "model/census.hpp"
#include "model/joint_graph.hpp"
#include "model/setup.hpp"

namespace invar2d::detail {

class Neighbours;

/// What collision detection reads of a world.
struct Scene {
  const Setup& setup;
  const Bodies& bodies;
  const Catalog& catalog;
  const Census& census;
  const JointGraph& joint_graph;
  /// Sorted keys of the fragments that were born overlapping, and have not yet come apart.
  const std::vector<std::uint64_t>& entangled;
  const Neighbours& neighbours;
  std::span<const PairTouch> touches;  ///< of the last step
};

/// Whether either body passes through the other's group.
bool ignores(const Catalog& catalog, std::uint32_t a, std::uint32_t b);

/// Whether a pair passes through each other: by their groups, a joint, or being entangled.
bool is_exempt(const Scene& scene, std::uint32_t a, std::uint32_t b);

/// Whether a pair, in its order, may have contacts at all.
[[gnu::always_inline]] inline bool may_touch(const Scene& scene, std::uint32_t a, std::uint32_t b) {
  const auto either = static_cast<std::uint8_t>(scene.bodies.flags[a] | scene.bodies.flags[b]);
  const bool sensed = (either & flag::sensor) != 0 && (either & flag::moves) != 0;
  const bool plain =
      (either & flag::particular) == 0 && scene.joint_graph.empty() && scene.entangled.empty();
  const bool both_exist = (scene.bodies.flags[a] & scene.bodies.flags[b] & flag::alive) != 0;
  return both_exist && ((either & flag::dynamic) != 0 || sensed) &&
         (plain || !is_exempt(scene, a, b));
}

/// Whether the parts of a pair that are sensors may feel the other.
inline bool may_sense(const Scene& scene, std::uint32_t a, std::uint32_t b) {
  const Bodies& bodies = scene.bodies;
  return bodies.either_uses(a, b, feature::sensor_parts) && bodies.has(a, flag::alive) &&
         bodies.has(b, flag::alive) && (bodies.has(a, flag::moves) || bodies.has(b, flag::moves)) &&
         !is_exempt(scene, a, b);
}

/// Calls `visit(sensor_a, sensor_b)` for each two layers of a pair of which one or both are
/// sensors. Those count from 1, and 0 is all the rest of a body.
template <class Visit>
void for_each_sensing(const Scene& scene, std::uint32_t a, std::uint32_t b, const Visit& visit) {
  const auto sensors_of = [&](std::uint32_t body) {
    return scene.bodies.uses(body, feature::sensor_parts)
               ? scene.catalog.polygon(body)->sensors.size()
               : 0;
  };
  for (std::size_t of_a = 0; of_a <= sensors_of(a); ++of_a) {
    for (std::size_t of_b = of_a == 0 ? 1 : 0; of_b <= sensors_of(b); ++of_b) {
      visit(static_cast<std::uint16_t>(of_a), static_cast<std::uint16_t>(of_b));
    }
  }
}

/// Whether a rigid joint holds a dynamic body of the pair.
inline bool is_jointed(const Scene& scene, std::uint32_t a, std::uint32_t b) {
  const auto is_held = [&](std::uint32_t body) {
    return scene.joint_graph.holds(body) && scene.bodies.is_dynamic(body);
  };
  return !scene.joint_graph.empty() && (is_held(a) || is_held(b));
}

/// The most that their spins add to the speed at which two surfaces meet.
inline double turning_speed(const Bodies& bodies, std::uint32_t a, std::uint32_t b) {
  return std::abs(bodies.spin[a]) * bodies.lever[a] + std::abs(bodies.spin[b]) * bodies.lever[b];
}

/// No point of either surface advances on the other faster than this.
inline double relative_speed(const Bodies& bodies, std::uint32_t a, std::uint32_t b) {
  return length(bodies.velocity(b) - bodies.velocity(a)) + turning_speed(bodies, a, b);
}

/// Around a body as it stands: tight for a fixed polygon, else around its bounding circle.
Region bounds_of(const Scene& scene, std::uint32_t body);

/// The thickness of the thinner body of a pair, of those that move.
inline double pair_thickness(const Bodies& bodies, std::uint32_t a, std::uint32_t b) {
  if (!bodies.has(b, flag::moves)) {
    return bodies.thickness[a];
  }
  return bodies.has(a, flag::moves) ? std::min(bodies.thickness[a], bodies.thickness[b])
                                    : bodies.thickness[b];
}

/// The same for two parts of it.
double pair_thickness(const Scene& scene, std::uint32_t a, std::uint16_t part_a, std::uint32_t b,
                      std::uint16_t part_b);

}  // namespace invar2d::detail
