#pragma once

#include "audit/body_memory.hpp"
#include "audit/groups.hpp"

// The laws of motion and tunnelling for a log of states.
// docs/trace-laws.md says what each measures.

namespace invar2d::harness {

/// The worst body of a law.
struct Breach {
  double value = 0;
  Track track;
  double distance = 0;  ///< the value as a length

  void keep_worse(const Breach& other) {
    if (!(other.value <= value)) {
      *this = other;
    }
  }
};

/// How much farther a body moved than the group's speeds allow, in its radii.
[[nodiscard]] Breach excess_travel(const Group& group, const Surroundings& surroundings,
                                   BodyMemories& memories);
/// The same for how far a fragment is from its parent, in the parent's radii.
[[nodiscard]] Breach excess_scatter(const BodySet& family, const Group& group,
                                    const Surroundings& surroundings);
/// The gap between a body and the world [0, W] × [0, H], in its radii.
[[nodiscard]] Breach gap_to_world(std::span<const Track> tracks, V2 size, BodyMemories& memories);

}  // namespace invar2d::harness
