#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "collide/collider_pairs.hpp"
#include "collide/contact.hpp"
#include "collide/convex_pairs.hpp"
#include "collide/manifold.hpp"
#include "collide/scene.hpp"

namespace invar2d::detail {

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

  /// As `collide`, for many pairs, between `start` and `finish`. Simple polygons wait for others to
  /// share a vector with, so `contacts` is not to be read or changed meanwhile.
  void collide_soon(const Scene& scene, const Encounter& pair, double margin_share,
                    std::vector<Contact>& contacts);
  void start(bool simd);
  void finish(std::vector<Contact>& contacts);

  /// Whether the shapes share any area deeper than `depth`. Internal edges count.
  bool overlap(const Scene& scene, const Encounter& pair, double depth);

 private:
  void collide_colliders(const Scene& scene, const Encounter& pair, double margin, double thickness,
                         std::vector<Contact>& contacts);
  void collide_waiting(std::vector<Contact>& contacts);

  ManifoldFinder manifolds_;
  std::vector<std::uint32_t> found_;

  std::array<ConvexPair, 32> waiting_;
  std::size_t waiting_count_ = 0;
  bool some_apart_ = false;  ///< pairs that waited have left contacts without a point
  bool simd_ = true;
};

}  // namespace invar2d::detail
