#pragma once

#include <span>

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// Once the replay has applied them. A kinematic body that leaves contacts no solution shows by
/// impulses beyond any load. The crushable bodies that bear them are listed as `crushing`, and then
/// this returns true. If there are none, their pairs are listed as `squeezed`, and no body
/// may be shot out.
bool note_jam(Inquiry& inquiry, std::span<const Impulse> impulses);

/// After the step. Mending the overlaps of a squeeze must not carry a body out of it sideways.
void check_squeezed(Inquiry& inquiry);

}  // namespace invar2d::detail::laws
