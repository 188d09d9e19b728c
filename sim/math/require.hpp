#pragma once

#include <cmath>
#include <invar2d/error.hpp>
#include <invar2d/material.hpp>
#include <optional>
#include <string>

#include "math/direction.hpp"
#include "math/v2.hpp"

// Checks of a caller's arguments. Each throws `Error`, which names the argument.

namespace invar2d::detail {

inline void require(bool holds, const char* what, const char* problem = "") {
  if (!holds) {
    throw Error(std::string(what) + problem);
  }
}

inline void require_finite(double value, const char* what) {
  require(std::isfinite(value), what, " must be finite");
}

inline void require_finite(V2 value, const char* what) {
  require_finite(value.x, what);
  require_finite(value.y, what);
}

inline void require_direction(V2 value, const char* what) {
  require(is_finite(value) && value != V2{}, what, " must be finite, and not zero");
}

inline void require_positive(std::optional<double> value, const char* what) {
  require(!value || (std::isfinite(*value) && *value > 0), what, " must be finite and above 0");
}

inline void require_not_negative(std::optional<double> value, const char* what) {
  require(!value || (std::isfinite(*value) && *value >= 0), what, " must be finite and 0 or more");
}

inline void check_material(const Material& material) {
  require_positive(material.density, "density");
  require_not_negative(material.restitution, "restitution");
  require_not_negative(material.friction, "friction");
  require_not_negative(material.rolling_resistance, "rolling_resistance");
}

}  // namespace invar2d::detail
