#pragma once

#include <invar2d/body.hpp>
#include <vector>

#include "level/choice.hpp"

namespace invar2d::harness::levels {

/// A body for each object of the chosen layers that has an extent. A pixel is `scale` long.
[[nodiscard]] std::vector<BodyDef> object_bodies(const Level& level, const Choice& choice,
                                                 double scale);

/// Whether an object's body heeds a property of this name.
[[nodiscard]] bool is_body_property(std::string_view name);

}  // namespace invar2d::harness::levels
