#pragma once

#include "laws/inquiry.hpp"

namespace invar2d::detail::laws {

/// A kinematic body stops for nothing, so no motion may be right. If one bears on the bodies of a
/// finding, this names it, with what it crushes and what against.
void find_presser(Inquiry& inquiry, Finding& finding);

}  // namespace invar2d::detail::laws
