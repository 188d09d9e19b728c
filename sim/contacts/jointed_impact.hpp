#pragma once

#include "contacts/face.hpp"
#include "joints/mechanisms.hpp"

namespace invar2d::detail {

/// An impact in which at least one body is part of a mechanism, and answers with all of it. Applies
/// and books all but the energies of the result. Nothing happens at an approach of `noise` or less.
ImpactResult strike_jointed(Context& context, Mechanisms& mechanisms, const Contact& contact,
                            const Face& face, const Triple& speed, double gravity_time,
                            Surface surface, double noise);

}  // namespace invar2d::detail
