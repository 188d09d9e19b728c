#pragma once

#include <span>

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// Once the replay has applied them. A kinematic body that leaves contacts no solution shows by
/// impulses beyond any load. The crushable bodies that bear them are listed as `crushing`, and then
/// this returns true. If there are none, no body may be shot out, and while they sink on, their
/// pairs are listed as `squeezed`.
bool note_jam(Inquiry& inquiry, std::span<const Impulse> impulses);

/// After the step. Mending the overlaps of a squeeze must not carry a body out of it sideways.
void check_squeezed(Inquiry& inquiry);

/// Whether a crushable body is pinched on the way from a kinematic one to something that faces it.
/// If friction locks such a wedge, no impulses obey Coulomb's law, and some friction must give way.
bool corners_a_crushable_body(const Inquiry& inquiry, std::span<const Impulse> impulses);

}  // namespace invar2d::detail::laws
