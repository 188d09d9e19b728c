#pragma once

#include <algorithm>

#include "joints/joint_kind.hpp"

namespace invar2d::detail {

// The spring of any joint that has one. Its stretch s is a length or an angle.

/// −k·s·time
Exchange spring_impulse(const Joint& spring, const Bodies& bodies, double time);

/// ½ k s²
double spring_energy(const Joint& spring, const Bodies& bodies);

/// A damper gives J = −c·h·(θ·u_end + (1 − θ)·u_start), with the `grip` c·h. With θ = ½ that is of
/// second order, but reverses the rate of a light body. This is the least θ that does not.
inline double damper_blend(double grip, double inverse_mass) {
  return std::max(0.5, 1 - 1 / (grip * inverse_mass));
}

}  // namespace invar2d::detail
