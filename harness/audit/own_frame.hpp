#pragma once

#include <span>

#include "audit/balance.hpp"

// Angular momentum about the bodies' own centre of mass, in the frame that falls with it. Uniform
// gravity has no moment there, and on a torus the nearest images lie together.

namespace invar2d::harness {

/// Replaces the angular momentum of `imbalance`. With `may_touch`, the engine's contacts may err
/// by a share of what they exchanged; a family that split is held to rounding.
void take_own_frame(std::span<const Track> tracks, const Surroundings& surroundings,
                    const TraceColumns& columns, bool may_touch, Imbalance& imbalance);

}  // namespace invar2d::harness
