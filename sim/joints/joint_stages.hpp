#pragma once

#include <cstdint>
#include <vector>

#include "joints/mechanism.hpp"

// What a mechanism goes through in a step, in this order.

namespace invar2d::detail {

/// Into how many parts the step must be cut for its joints to stay stable and true.
int substeps_needed(Context& context, const Mechanism& mechanism);

/// At the start: takes out the velocity that the joints do not allow.
void catch_up(Context& context, Mechanism& mechanism);

/// In the middle, after the kicks: `aim`, then `Mechanism::solve`, perhaps in turn with the resting
/// contacts, then `settle_accounts`.
void aim(const Context& context, Mechanism& mechanism);
void settle_accounts(Context& context, const Mechanism& mechanism);

/// At the end: moves the bodies to close the gaps that straight flight has opened.
void close_gaps(Context& context, Mechanism& mechanism);

}  // namespace invar2d::detail
