#pragma once

#include "laws/solid.hpp"

namespace invar2d::detail::laws {

/// How far, in radians, a direction is from being a normal of a surface near a point.
struct NormalErrors {
  double face = 2;  ///< from that of a face, or of a round surface
  double fan = 2;   ///< from the fan between the faces at a corner
};

/// The surface is within `reach` of the point, and may have sunk in by `overhang` beside it.
NormalErrors normal_errors(const PlacedSolid& placed, V2 point, V2 direction, double reach,
                           double overhang);

}  // namespace invar2d::detail::laws
