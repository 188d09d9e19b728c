#pragma once

#include <span>
#include <vector>

#include "collide/contact.hpp"
#include "collide/curvature.hpp"
#include "collide/scene.hpp"
#include "dynamics/witness.hpp"
#include "ledger/body_books.hpp"
#include "ledger/books.hpp"
#include "math/tasks.hpp"
#include "model/applied_forces.hpp"
#include "model/joints.hpp"

namespace invar2d::detail {

struct Bounce {
  PairTouch touch;
  double impulse = 0;
  double speed = 0;
};

/// What the stages of a step, and the operations between steps, work on.
struct Context {
  Scene scene;
  Bodies& bodies;
  std::vector<Joint>& joints;
  const std::vector<AppliedForce>& forces;
  Books& books;
  BodyLedger* body_ledger = nullptr;       ///< null unless each body keeps books
  std::vector<Bounce>* bounces = nullptr;  ///< null unless someone listens
  const Tasks& tasks;
  Counters& counters;
  double dt = 0;  ///< of the substep
  /// Of each body, from all forces but uniform gravity. Empty in a world that has none.
  std::span<const Motion> accelerations;
  bool drifting = false;
  Witness* witness = nullptr;  ///< null unless the laws are checked

  void tell(const Impulse& impulse) const {
    if (witness != nullptr) {
      witness->impulses.push_back(impulse);
    }
  }
  [[nodiscard]] bool tells_idle_drives() const {
    return witness != nullptr && !witness->takes_sums;
  }
  /// All that was told since the last call acted together.
  void conclude(Occasion occasion, double lag = 0) const {
    if (witness != nullptr) {
      witness->hear(occasion, lag);
    }
  }

  [[nodiscard]] V2 gravity_on(std::uint32_t body) const {
    return scene.setup.gravity_strength != 0 && bodies.is_dynamic(body)
               ? bodies.gravity_scale[body] * scene.setup.gravity
               : V2{};
  }
  /// The part of `accelerations` that the user's force and torque give.
  [[nodiscard]] Motion applied_acceleration(std::uint32_t body) const {
    const AppliedForce* applied = find_force(bodies, forces, body);
    if (applied == nullptr || !bodies.is_dynamic(body)) {
      return {};
    }
    const Wrench total = applied->total();
    return {total.force / bodies.mass[body],
            bodies.turns(body) ? total.torque / bodies.inertia[body] : 0};
  }
  /// From all forces.
  [[nodiscard]] Motion acceleration_of(std::uint32_t body) const {
    const Motion gravity{gravity_on(body), 0};
    return accelerations.empty() ? gravity : gravity + accelerations[body];
  }
  /// What they add to a body's motion in the substep.
  [[nodiscard]] Motion gain_of(std::uint32_t body) const { return dt * acceleration_of(body); }

  /// An approach under this speed is rest, and not an impact: the forces could have built it up in
  /// two steps, 2·dt·(|g| + |a₁·n| + |a₂·n|). Springs and attraction count in full, but for two
  /// substeps only, as a stiff spring reverses within a step.
  [[nodiscard, gnu::always_inline]] double resting_speed(const Contact& contact) const {
    double speed = 0;
    if (const double gravity = scene.setup.gravity_strength; gravity != 0) {
      const auto scale = [&](std::uint32_t body) {
        return bodies.is_dynamic(body) ? std::abs(bodies.gravity_scale[body]) : 0;
      };
      speed = scene.setup.def.dt * gravity * std::max(scale(contact.a), scale(contact.b));
    }
    return 2 * (accelerations.empty() ? speed
                                      : speed + (speed_from_forces(contact.a, contact.normal) +
                                                 speed_from_forces(contact.b, contact.normal)));
  }
  [[nodiscard, gnu::noinline]] double speed_from_forces(std::uint32_t body, V2 normal) const {
    const Motion applied = applied_acceleration(body);
    const Motion other = accelerations[body] - applied;
    const double lever = bodies.lever[body];
    return scene.setup.def.dt *
               (std::abs(dot(applied.velocity, normal)) + std::abs(applied.spin) * lever) +
           dt * (length(other.velocity) + std::abs(other.spin) * lever);
  }
  /// A body that another carries round has no impacts with it either.
  [[nodiscard, gnu::always_inline]] double restitution_threshold(const Contact& contact) const {
    const bool flat = ((bodies.flags[contact.a] | bodies.flags[contact.b]) & flag::polygon) != 0;
    const double closing = flat ? std::max(-gap_curvature(scene, contact), 0.0) : 0;
    return resting_speed(contact) + 2 * dt * closing;
  }
};

}  // namespace invar2d::detail
