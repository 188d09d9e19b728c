#pragma once

#include "world/engine.hpp"

namespace invar2d::detail {

/// From the step's touches, marks the crushable bodies that are being crushed, and tells of each
/// once. The engine does this and not the laws, as a game's rules may depend on it.
void find_crushes(Engine& engine);

}  // namespace invar2d::detail
