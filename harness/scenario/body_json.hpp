#pragma once

#include <invar2d/body.hpp>

#include "io/json.hpp"

namespace invar2d::harness {

/// The shape as a scenario writes it, about its centroid.
[[nodiscard]] Json shape_json(const Shape& shape);
/// The body as a scenario lists it, without the keys that have their defaults. Any child shapes
/// are taken to be the scenario's own.
[[nodiscard]] Json body_json(BodyDef def);

}  // namespace invar2d::harness
