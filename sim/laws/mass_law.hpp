#pragma once

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// Holds a body's centroid, inertia and sizes to its outline.
void check_mass(Inquiry& inquiry, std::uint32_t body);

/// Holds a new body to its definition.
void check_declared_mass(Inquiry& inquiry, std::uint32_t body, const BodyDef& def);

}  // namespace invar2d::detail::laws
