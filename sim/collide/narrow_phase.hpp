#pragma once

#include <cstdint>
#include <vector>

#include "collide/collider_pairs.hpp"
#include "collide/contact.hpp"
#include "collide/manifold.hpp"
#include "collide/scene.hpp"
#include "geometry/own_images.hpp"

namespace invar2d::detail {

/// Whether other fixed things may lie against a body, and hide some of its edges.
inline bool may_be_covered(const Scene& scene, std::uint32_t body) {
  return !scene.bodies.has(body, flag::moves) &&
         (scene.census.fixed_bodies > 1 || scene.setup.tiles);
}

inline bool is_wound(const Scene& scene, std::uint32_t body) {
  return scene.setup.wraps && may_meet_own_image(scene.bodies.radius[body], scene.setup.size);
}

/// The exact test of two bodies, or of a body and the walls or the tiles. Holds scratch space, so
/// each thread needs its own.
class NarrowPhase {
 public:
  /// Appends a contact for each two colliders that are nearer than `margin_share` of the pair's
  /// thickness.
  void collide(const Scene& scene, const Encounter& pair, double margin_share,
               std::vector<Contact>& contacts);

  /// The same for the parts of a pair that are sensors, which `collide` leaves out.
  void sense(const Scene& scene, Encounter pair, std::vector<Contact>& contacts);

  /// Whether the shapes share any area deeper than `depth`. Internal edges count.
  bool overlap(const Scene& scene, const Encounter& pair, double depth);

 private:
  void collide_colliders(const Scene& scene, const Encounter& pair, double margin, double thickness,
                         std::vector<Contact>& contacts);

  ManifoldFinder manifolds_;
  std::vector<std::uint32_t> found_;
};

}  // namespace invar2d::detail
