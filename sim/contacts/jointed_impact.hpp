#pragma once

#include "contacts/assembly.hpp"
#include "contacts/face.hpp"

namespace invar2d::detail {

struct JointedBlow {
  const Contact& contact;
  const Face& face;
  Triple speed;
  double lag = 0;
  double noise = 0;  ///< nothing happens at this approach or less
  double belt = 0;   ///< what conveyors have added to `speed`
};

/// An impact in which at least one body is part of a mechanism, and answers with all of it. Applies
/// and books all but the energies of the result.
ImpactResult strike_jointed(Context& context, const Mechanisms& mechanisms, Assembly& assembly,
                            const JointedBlow& blow);

}  // namespace invar2d::detail
