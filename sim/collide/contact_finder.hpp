#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collide/narrow_phase.hpp"
#include "math/tasks.hpp"

namespace invar2d::detail {

/// Runs the exact test on the candidates of a step.
class ContactFinder {
 public:
  /// Replaces `contacts`, in the order of `keys`. The pairs of `resting` stay in contact across a
  /// small gap.
  void find(const Scene& scene, std::span<const std::uint64_t> keys,
            std::span<const WarmStart> resting, const Tasks& tasks, Counters& counters,
            std::vector<Contact>& contacts);

  /// Drops the pairs that have come apart.
  void untangle(const Scene& scene, std::vector<std::uint64_t>& entangled);

  /// Whether a pair overlaps by more than that share of its thickness, as it stands.
  bool overlap(const Scene& scene, std::uint64_t key, double depth_share);

 private:
  struct alignas(64) Worker {
    NarrowPhase narrow;
    std::vector<Contact> contacts;
    std::uint64_t checks = 0;
  };

  void turn_polygons(const Bodies& bodies, std::span<const std::uint64_t> keys);
  void collide(const Scene& scene, std::span<const std::uint64_t> keys,
               std::span<const WarmStart> resting, bool simd, Worker& worker,
               std::vector<Contact>& contacts) const;

  /// The last angle that was asked for, and its rotation.
  struct Turn {
    double angle = 0;
    Rotation rotation;
  };
  std::vector<Turn> turns_;
  std::vector<Worker> workers_{1};
};

}  // namespace invar2d::detail
