#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collide/convex_pairs.hpp"
#include "collide/narrow_phase.hpp"
#include "collide/warm_starts.hpp"
#include "math/tasks.hpp"

namespace invar2d::detail {

/// Runs the exact test on the candidates of a step.
class ContactFinder {
 public:
  struct Request {
    std::span<const std::uint64_t> keys;
    /// A pair that rested stays in touch across a small gap.
    std::span<const WarmStart> warm_starts;
    double dt = 0;  ///< how far the contacts of a crowd look ahead
  };

  /// Replaces `contacts`, in the order of the keys.
  void find(const Scene& scene, const Request& request, const Tasks& tasks, Counters& counters,
            std::vector<Contact>& contacts);

  /// The whole state was replaced.
  void forget() { std::fill(placed_.begin(), placed_.end(), Placed{}); }

  /// Whether a pair, as it stands, is as near as one that rests.
  bool lie_together(const Scene& scene, std::uint64_t key);

  /// Whether a pair overlaps by more than that share of its thickness, as it stands.
  bool overlap(const Scene& scene, std::uint64_t key, double depth_share);

 private:
  struct alignas(64) Worker {
    ConvexPairs waiting;
    NarrowPhase narrow;
    std::vector<Contact> contacts;
    std::size_t first = 0;  ///< the place of those among all
    std::uint64_t checks = 0;
  };
  class Search;

  /// What the pairs of a polygon ask of it, gathered once.
  struct alignas(64) Placed {
    Rotation rotation;
    Core core;  ///< empty unless its pairs can go into vector lanes
    V2 position;
    V2 velocity;
    double turning = 0;  ///< what its spin adds to the speed of its surface
    double thickness = 0;
    bool is_convex = false;
    bool is_plain = false;  ///< the lanes can find its contacts, and not only rule them out
    /// Plain, loose, in a crowd, and of the world's own material, which is lossy.
    bool is_ordinary = false;
    bool is_thronged = false;
    double skin = 0;
    std::uint64_t tenant = 0;  ///< the birth of the polygon that it is of, from 1
    double angle = 0;          ///< of `rotation`
  };

  void place(const Scene& scene, std::span<std::uint32_t> listed);
  void place_polygons(const Scene& scene, std::span<const std::uint64_t> keys, const Tasks& tasks);

  std::vector<Placed> placed_;
  std::vector<std::uint8_t> is_listed_;
  std::vector<std::uint32_t> listed_;
  std::vector<Worker> workers_{1};
};

/// Calls `visit` with each image of b that comes within `margin` of a's bounding circle.
template <class Visit>
void for_each_near_image(const Scene& scene, Encounter& pair, double margin, const Visit& visit) {
  if (!scene.setup.wraps || pair.b < first_body_slot) {
    visit();
    return;
  }
  const V2 offset = pair.frame_b.origin - pair.frame_a.origin;
  const double reach =
      (1 + slop_share) * (scene.bodies.radius[pair.a] + scene.bodies.radius[pair.b]) + margin;
  if (2 * reach < std::min(scene.setup.size.x, scene.setup.size.y)) {
    pair.shift = nearest_shift(scene.setup, offset);
    visit();
    return;
  }
  for_each_image(scene.setup, V2{-reach, -reach} - offset, V2{reach, reach} - offset,
                 [&](V2 shift) {
                   pair.shift = shift;
                   visit();
                 });
}

}  // namespace invar2d::detail
