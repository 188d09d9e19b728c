#pragma once

#include <cstdint>

#include "model/bodies.hpp"

namespace invar2d::detail {

/// A row of the constraint Jacobian: two bodies push each other along `direction`, with these
/// levers about their centroids. A couple has no direction, and equal levers.
struct Jacobian {
  V2 direction;
  double lever_a = 0;
  double lever_b = 0;

  [[nodiscard]] Jacobian reversed() const { return {-direction, -lever_a, -lever_b}; }

  /// The speed of b relative to a along it.
  [[nodiscard]] double rate(const Motion& a, const Motion& b) const {
    return dot(direction, b.velocity - a.velocity) + (lever_b * b.spin - lever_a * a.spin);
  }
};

/// The inverse effective mass: how much a unit impulse changes the rate, for two free bodies.
inline double mobility_along(const Bodies& bodies, std::uint32_t a, std::uint32_t b,
                             const Jacobian& axle) {
  return (bodies.inverse_mass(a) + bodies.inverse_mass(b)) +
         (bodies.inverse_inertia(a) * axle.lever_a * axle.lever_a +
          bodies.inverse_inertia(b) * axle.lever_b * axle.lever_b);
}

/// Equal and opposite impulses at one point.
struct Exchange {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  V2 shift;             ///< from b to the image of b that takes the impulse
  V2 impulse;           ///< on b
  double torque_a = 0;  ///< each about its own centroid
  double torque_b = 0;

  void add(const Jacobian& axle, double amount) {
    impulse += amount * axle.direction;
    torque_a -= amount * axle.lever_a;
    torque_b += amount * axle.lever_b;
  }

  /// Its work on two bodies that move so.
  [[nodiscard]] double work(const Motion& of_a, const Motion& of_b) const {
    return dot(impulse, of_b.velocity - of_a.velocity) +
           (torque_a * of_a.spin + torque_b * of_b.spin);
  }
};

}  // namespace invar2d::detail
