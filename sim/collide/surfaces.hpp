#pragma once

#include "collide/contact.hpp"
#include "collide/scene.hpp"

// What the materials of a pair come to.

namespace invar2d::detail {

Surface surface_of(const Scene& scene, const Contact& contact);

Surface usual_surface(const Scene& scene, std::uint32_t a, std::uint32_t b);

/// That of a pair. If its parts have materials of their own, it does not count as lossless.
inline Surface pair_surface(const Scene& scene, std::uint32_t a, std::uint32_t b) {
  return ((scene.bodies.flags[a] | scene.bodies.flags[b]) & flag::particular) == 0
             ? scene.setup.surface
             : usual_surface(scene, a, b);
}

inline bool is_lossless(const Scene& scene, std::uint32_t a, std::uint32_t b) {
  return scene.census.elastic > 0 && pair_surface(scene, a, b).lossless();
}

double find_rolling_lever(const Scene& scene, const Contact& contact);

/// The most torque against rolling, for each unit of normal force.
inline double rolling_lever(const Scene& scene, const Contact& contact) {
  return scene.census.rolling > 0 && contact.surface.friction > 0
             ? find_rolling_lever(scene, contact)
             : 0;
}

double find_belt_speed(const Scene& scene, const Contact& contact);

/// What conveyors add to the slip of b over a, along perp(normal).
inline double belt_speed(const Scene& scene, const Contact& contact) {
  return scene.census.conveyors > 0 &&
                 scene.bodies.either_uses(contact.a, contact.b, feature::conveyor)
             ? find_belt_speed(scene, contact)
             : 0;
}

}  // namespace invar2d::detail
