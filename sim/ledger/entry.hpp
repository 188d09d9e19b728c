#pragma once

#include <cmath>
#include <invar2d/ledger.hpp>

#include "math/exact.hpp"
#include "model/bodies.hpp"

namespace invar2d::detail {

/// Amounts of the conserved quantities.
struct Entry {
  double mass = 0;
  V2 momentum;
  double angular_momentum = 0;
  double energy = 0;
};

inline Entry operator+(const Entry& a, const Entry& b) {
  return {a.mass + b.mass, a.momentum + b.momentum, a.angular_momentum + b.angular_momentum,
          a.energy + b.energy};
}
inline Entry operator-(const Entry& a) {
  return {-a.mass, -a.momentum, -a.angular_momentum, -a.energy};
}
inline Entry& operator+=(Entry& a, const Entry& b) { return a = a + b; }

/// A running sum of entries that loses nothing to rounding.
struct WideEntry {
  Wide mass;
  Wide momentum_x;
  Wide momentum_y;
  Wide angular_momentum;
  Wide energy;

  WideEntry& operator+=(const WideEntry& other) {
    mass += other.mass;
    momentum_x += other.momentum_x;
    momentum_y += other.momentum_y;
    angular_momentum += other.angular_momentum;
    energy += other.energy;
    return *this;
  }
  WideEntry& operator+=(const Entry& entry) {
    return *this += WideEntry{{entry.mass},
                              {entry.momentum.x},
                              {entry.momentum.y},
                              {entry.angular_momentum},
                              {entry.energy}};
  }
  [[nodiscard]] Entry rounded() const {
    return {mass.high, {momentum_x.high, momentum_y.high}, angular_momentum.high, energy.high};
  }
};

/// The magnitudes of the terms that went into something. Rounding errors are in proportion to it.
using Scale = Magnitudes;

/// Below this, sums lose bits to underflow, and a relative error means nothing.
inline constexpr double least_scale = 1e-280;

inline Scale operator+(const Scale& a, const Scale& b) {
  return {a.mass + b.mass, a.momentum + b.momentum, a.angular_momentum + b.angular_momentum,
          a.energy + b.energy};
}
inline Scale& operator+=(Scale& a, const Scale& b) { return a = a + b; }

/// The magnitudes of the terms of a·b and of a × b.
inline double dot_terms(V2 a, V2 b) { return std::abs(a.x * b.x) + std::abs(a.y * b.y); }
inline double cross_terms(V2 a, V2 b) { return std::abs(a.x * b.y) + std::abs(a.y * b.x); }

inline Scale terms_of(const Entry& entry) {
  return {std::abs(entry.mass), terms_of(entry.momentum), std::abs(entry.angular_momentum),
          std::abs(entry.energy)};
}

/// What a body holds: m, m v, m x × v + I ω, and the kinetic energy ½ m v² + ½ I ω².
inline Entry content_of(const Bodies& bodies, std::uint32_t body) {
  const Motion motion = bodies.motion(body);
  const V2 momentum = bodies.mass[body] * motion.velocity;
  const double spin_momentum = bodies.inertia[body] * motion.spin;
  return {bodies.mass[body], momentum, cross(bodies.position(body), momentum) + spin_momentum,
          0.5 * (dot(momentum, motion.velocity) + spin_momentum * motion.spin)};
}

/// The magnitudes of the terms of `content_of`, and of the potential energy −m g·x.
inline Scale content_terms(const Bodies& bodies, std::uint32_t body, V2 gravity) {
  const Entry content = content_of(bodies, body);
  return {std::abs(content.mass), terms_of(content.momentum),
          cross_terms(bodies.position(body), content.momentum) +
              std::abs(bodies.inertia[body] * bodies.spin[body]),
          std::abs(content.energy) + dot_terms(content.mass * bodies.gravity_scale[body] * gravity,
                                               bodies.position(body))};
}

}  // namespace invar2d::detail
