#pragma once

#include "joints/joint_kind.hpp"

namespace invar2d::detail {

/// −k·(d − length)·time
Exchange spring_impulse(const Joint& spring, const Bodies& bodies, double time);

/// ½ k (d − length)²
double spring_energy(const Joint& spring, const Bodies& bodies);

}  // namespace invar2d::detail
