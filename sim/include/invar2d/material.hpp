#pragma once

#include <optional>

namespace invar2d {

/// What a body sets for itself; the world's defaults fill the rest. If both bodies of a contact set
/// a value, it is the geometric mean of the frictions, and otherwise the larger.
struct Material {
  std::optional<double> density;
  std::optional<double> restitution;  ///< above 1, a bumper
  std::optional<double> friction;
  /// Where there is friction, a torque of up to this × normal force × radius acts against the
  /// rolling of a round shape.
  std::optional<double> rolling_resistance;

  bool operator==(const Material&) const = default;
};

}  // namespace invar2d
