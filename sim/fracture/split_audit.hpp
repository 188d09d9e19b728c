#pragma once

#include "fracture/split_plan.hpp"

namespace invar2d::detail {

/// Fills in `errors` and `unbooked`, from the bodies and the booking alone. `parting_impulse`,
/// which drove the fragments apart, only adds its size to the scale of the errors.
void audit_split(const Piece& parent, V2 gravity, V2 parting_impulse, SplitPlan& plan);

/// The relative error of ΣIω, which `halves` keeps.
double spin_momentum_error(const Piece& parent, const std::vector<Piece>& fragments);

}  // namespace invar2d::detail
