#pragma once

#include "joints/joint_kind.hpp"

namespace invar2d::detail {

/// The rate at which a rope's anchors must come together in the middle of a substep of length
/// `time`, if straight flight is to bring them to the same distance again by the next.
double rope_chord_speed(const Joint& rope, const Bodies& bodies, double time);

}  // namespace invar2d::detail
