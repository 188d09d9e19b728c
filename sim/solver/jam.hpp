#pragma once

#include <span>

#include "solver/rows.hpp"

namespace invar2d::detail {

/// A kinematic body can make rows contradict each other. Their impulses then have no physical size:
/// they grow for as long as the solver tries, far beyond what stopping all the bodies would take.
/// Or the solver finds a way out, in a wedge of faces that only rounding or an earlier jam has
/// tilted, and shoots a body along it.
bool is_jammed(const Bodies& bodies, const RowSystem& system, std::span<const Contact> contacts);

void remember_jam(Bodies& bodies, const RowSystem& system);
/// Once its bodies are clear of each other again.
void forget_past_jam(Bodies& bodies, const RowSystem& system, std::span<const Contact> contacts);

/// A body that a jam makes faster than this is shot.
double shot_speed(const RowSystem& system);

}  // namespace invar2d::detail
