#pragma once

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// Of a point of the body, at most.
inline double top_speed(const Bodies& bodies, std::uint32_t body, const Motion& motion) {
  return length(motion.velocity) + std::abs(motion.spin) * bodies.radius[body];
}

/// Between steps a body must be as the last step or the user left it.
void check_untouched(Inquiry& inquiry, std::uint32_t body);

/// Holds a body to its finished track. Returns the motion that it should have.
Motion check_track(Inquiry& inquiry, const Track& track);

/// A correction may mend what a step has left open, and so is no longer than the body and its way.
void check_correction(Inquiry& inquiry, const Track& track);

/// Holds a spring's, a damper's or the attraction's impulse to the declared force.
void check_force(Inquiry& inquiry, const Impulse& impulse);

/// Every sleeper stands still, on things that stand still and carry it.
void check_sleepers(Inquiry& inquiry, std::vector<V2>& scratch);

}  // namespace invar2d::detail::laws
