#pragma once

#include <string>

#include "workloads.hpp"

// Ten crowded scenes, with the sizes of those that Box2D 3 times itself on.

namespace invar2d::benchmarks {

[[nodiscard]] Scene crowd_named(const std::string& name);

/// Pyramids with a base of ten boxes, twenty to a shelf.
[[nodiscard]] Scene shelves_of_pyramids(int count);

}  // namespace invar2d::benchmarks
