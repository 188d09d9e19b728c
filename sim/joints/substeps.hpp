#pragma once

#include "joints/mechanism.hpp"

namespace invar2d::detail {

/// Into how many parts a whole step must be cut, as things stand, for the mechanism's springs and
/// joints to stay stable and true. It is asked again before each substep. `company` is how many
/// other bodies would have to take them too.
int substeps_needed(Context& context, Mechanism& mechanism, std::size_t company = 0);

/// After a substep: if an impact in it set links turning far faster than it could follow, the count
/// that the step should have had. Else 0.
double substeps_missed(Context& context, Mechanism& mechanism, std::size_t company);

/// Once a step: lets the mechanism forget a little of what it has needed.
void relax_substeps(Context& context, const Mechanism& mechanism);

}  // namespace invar2d::detail
