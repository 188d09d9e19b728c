#pragma once

#include "audit/body_memory.hpp"
#include "audit/groups.hpp"

// The law of energy for a log of states. docs/trace-laws.md says what it measures.

namespace invar2d::harness {

/// What m g·Δx has over the work by the mean velocities, which misleads across a bounce.
[[nodiscard]] double work_of_gravity_at_bounces(const Group& group,
                                                const Surroundings& surroundings);

/// The energy that a group gained from nothing, over what was at stake. `excess` is that of its
/// books.
[[nodiscard]] double energy_gain(const Group& group, double excess,
                                 const Surroundings& surroundings, BodyMemories& memories);

}  // namespace invar2d::harness
