#pragma once

#include "world/engine.hpp"

namespace invar2d::detail {

/// Replaces the tables of touches and warm starts with those of this step, and tells what began and
/// ended. The entries of sleeping islands stay as they were.
void close_contacts(Engine& engine, const Scene& scene);

}  // namespace invar2d::detail
