#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "collide/regions.hpp"
#include "collide/scene.hpp"
#include "collide/warm_starts.hpp"

// Across how wide a gap a pair has a contact.

namespace invar2d::detail {

/// The share of its thickness within which a pair counts as touching. With no branch, as no
/// predictor can tell.
inline double touching_margin(bool rested, double load) {
  constexpr std::array shares{touch_share, slop_share, speculative_share};
  return shares[static_cast<std::size_t>(rested) << (load > 0 ? 1U : 0U)];
}

inline double touching_margin(std::span<const WarmStart> own) {
  return touching_margin(!own.empty(), load_of(own));
}

/// Whether bounds meet within `dt`. This implies that every broad phase finds the pair.
inline bool bounds_meet(const Scene& scene, std::uint32_t a, std::uint32_t b, double dt) {
  const Bodies& bodies = scene.bodies;
  const V2 place = bodies.position(a);
  const Region path = path_bounds(place, place + dt * bodies.velocity(a), bodies.radius[a]);
  if (b < first_body_slot) {
    return b == tiles_slot || reaches_a_wall(scene.setup, path);
  }
  V2 offset = bodies.position(b) - place;
  offset += nearest_shift(scene.setup, offset);
  const V2 way = dt * (bodies.velocity(b) - bodies.velocity(a));
  const double closing = -dot(offset, way);
  const V2 nearest = closing > 0 ? offset + std::min(closing / dot(way, way), 1.0) * way : offset;
  const double reach = bodies.radius[a] + bodies.radius[b];
  return dot(nearest, nearest) <= reach * reach &&
         (bodies.has(b, flag::moves) || regions_overlap(scene.setup, path, bounds_of(scene, b)));
}

/// Whether a pair's contacts look a step ahead: within a crowd, and for what lands on one without
/// a bounce. A visitor that bounces is swept, and so meets the crowd at its true time. But in a
/// throng a slight bounce is not worth the body that it drives into the next.
inline bool is_crowd_pair(const Bodies& bodies, std::uint32_t a, std::uint32_t b, Surface surface) {
  const bool crowded_a = bodies.is(a, status::crowded);
  const bool crowded_b = bodies.is_dynamic(b) ? bodies.is(b, status::crowded) : crowded_a;
  constexpr double slight_restitution = 0.25;
  const bool at_throng = bodies.is(a, status::thronged) || bodies.is(b, status::thronged);
  return surface.restitution <= (at_throng ? slight_restitution : 0) ? crowded_a || crowded_b
                                                                     : crowded_a && crowded_b;
}

/// In a throng on the move, the solve may send any body into a neighbour that it was not heading
/// for.
inline double jostling_margin(bool are_thronged, V2 velocity_a, double thickness, double dt) {
  return are_thronged ? std::min(jostling_share * thickness, dt * terms_of(velocity_a)) : 0;
}

[[gnu::always_inline]] inline double jostling_margin(const Bodies& bodies, std::uint32_t a,
                                                     std::uint32_t b, double thickness, double dt) {
  return jostling_margin(bodies.both_are(a, b, status::thronged), bodies.velocity(a), thickness,
                         dt);
}

/// The width within which a lossy pair gets contacts. `recall` then sifts them.
[[gnu::always_inline]] inline double speculative_margin(const Scene& scene, std::uint32_t a,
                                                        std::uint32_t b, Surface surface,
                                                        double thickness, double dt) {
  const Bodies& bodies = scene.bodies;
  const double least = speculative_share * thickness;
  if (!is_crowd_pair(bodies, a, b, surface)) {
    return least;
  }
  const double travel = dt * relative_speed(bodies, a, b);
  const double most = crowd_travel(bodies, a, b);
  // Such a pair is swept. To brake one limb ahead of that would set it spinning.
  if (travel > most && bodies.is(a, status::thronged) && is_jointed(scene, a, b)) {
    return least;
  }
  return std::max(std::max(least, jostling_margin(bodies, a, b, thickness, dt)),
                  std::min(travel, most));
}

/// Whether a contact of a lossy pair is near, or may close in the time `dt`.
[[gnu::always_inline]] inline bool may_close(const Scene& scene, const Contact& contact,
                                             double dt) {
  const Bodies& bodies = scene.bodies;
  const double gap = -contact.depth();
  return !(gap > speculative_share * contact.thickness) ||
         ((gap < jostling_margin(bodies, contact.a, contact.b, contact.thickness, dt) ||
           closes_within(contact, bodies.motion(contact.a), bodies.motion(contact.b), dt)) &&
          bounds_meet(scene, contact.a, contact.b, dt));
}

}  // namespace invar2d::detail
