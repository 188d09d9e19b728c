#pragma once

#include "world/engine.hpp"

namespace invar2d::detail {

/// Throws `Error` unless the state is sound, and all that is kept up to date beside it is what
/// would be worked out from it anew. Debug builds call it after each step.
void validate(const Engine& engine);

}  // namespace invar2d::detail
