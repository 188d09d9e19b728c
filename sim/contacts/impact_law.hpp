#pragma once

#include <algorithm>

#include "model/setup.hpp"

// One impact, in three coordinates: along the normal at one end of the face of contact, along the
// face, and a turn.

namespace invar2d::detail {

/// Relative speeds, or impulses.
struct Triple {
  double normal = 0;
  double tangent = 0;
  double turn = 0;
};

/// The symmetric matrix K: an impulse J changes the relative speeds by K·J.
struct Mobility {
  double normal = 0;
  double tangent = 0;
  double turn = 0;
  double normal_tangent = 0;
  double normal_turn = 0;
  double tangent_turn = 0;
};

struct ImpactResult {
  Triple impulse;
  double place = 0;     ///< of the centre of pressure along the face
  double approach = 0;  ///< the speed there; not above zero if there was no impact
  double normal_energy = 0;
  double friction_energy = 0;  ///< never positive
};

/// The frictionless impact at one point: J = (1 + e)·u/K, with the energy −½ (1 − e²)·u²/K.
inline ImpactResult smooth_impact(double mobility, double approach, double restitution) {
  const double stop = approach / mobility;
  return {{(1 + restitution) * stop, 0, 0},
          0,
          approach,
          -0.5 * (1 - restitution * restitution) * stop * approach,
          0};
}

/// How many quick impacts show that lossy bodies are collapsing. A light body between a heavy one
/// and a wall needs many to turn it round, and N of them leave about e^(1.2·N) of the energy. This
/// leaves a hundredth.
inline double impacts_to_collapse(Surface surface) {
  return 4 / std::clamp(1 - surface.restitution, 0x1p-10, 0.5);
}

/// The impact of a face of length `span`, which may be zero.
ImpactResult solve_impact(const Mobility& mobility, const Triple& speed, double span,
                          Surface surface);

}  // namespace invar2d::detail
