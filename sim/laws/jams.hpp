#pragma once

#include <span>

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// Once the replay has applied them. A kinematic body that leaves contacts no solution shows by
/// impulses beyond any load. Their pairs are listed as `squeezed`; or, if a crushable body is in
/// one, as `crushing`, and then this returns true.
bool note_jam(Inquiry& inquiry, std::span<const Impulse> impulses);

}  // namespace invar2d::detail::laws
