#pragma once

#include "world/engine.hpp"

namespace invar2d::test {

/// To make the engine differ from what was declared, as a fault in it would.
inline detail::Engine& inside(World& world) {
  return const_cast<detail::Engine&>(  // NOLINT(*-const-cast)
      detail::WorldAccess::engine(world));
}

}  // namespace invar2d::test
