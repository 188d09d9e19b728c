#pragma once

#include <span>
#include <vector>

#include "collide/contact.hpp"
#include "collide/scene.hpp"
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
    return {total.force / bodies.mass[body], total.torque / bodies.inertia[body]};
  }
  /// From all forces.
  [[nodiscard]] Motion acceleration_of(std::uint32_t body) const {
    const Motion gravity{gravity_on(body), 0};
    return accelerations.empty() ? gravity : gravity + accelerations[body];
  }
  /// What they add to a body's motion in the substep.
  [[nodiscard]] Motion gain_of(std::uint32_t body) const { return dt * acceleration_of(body); }

  /// An approach under this speed is rest, and not an impact: the forces could have built it up in
  /// two steps, 2·dt·(|g| + |a₁| + |a₂|). Springs and attraction count for two substeps only, as a
  /// stiff spring reverses within a step.
  [[nodiscard, gnu::always_inline]] double restitution_threshold(std::uint32_t a,
                                                                 std::uint32_t b) const {
    double speed = 0;
    if (const double gravity = scene.setup.gravity_strength; gravity != 0) {
      const auto scale = [&](std::uint32_t body) {
        return bodies.is_dynamic(body) ? std::abs(bodies.gravity_scale[body]) : 0;
      };
      speed = scene.setup.def.dt * gravity * std::max(scale(a), scale(b));
    }
    return 2 *
           (accelerations.empty() ? speed : speed + (speed_from_forces(a) + speed_from_forces(b)));
  }
  [[nodiscard, gnu::noinline]] double speed_from_forces(std::uint32_t body) const {
    const auto size = [&](const Motion& acceleration) {
      return length(acceleration.velocity) + std::abs(acceleration.spin) * bodies.lever[body];
    };
    const Motion applied = applied_acceleration(body);
    return scene.setup.def.dt * size(applied) + dt * size(accelerations[body] - applied);
  }
  /// The same for a contact. A body that another carries round has no impacts with it.
  [[nodiscard, gnu::always_inline]] double restitution_threshold(const Contact& contact) const {
    const bool flat = ((bodies.flags[contact.a] | bodies.flags[contact.b]) & flag::polygon) != 0;
    const double closing = flat ? std::max(-gap_curvature(bodies, contact), 0.0) : 0;
    return restitution_threshold(contact.a, contact.b) + 2 * dt * closing;
  }
};

}  // namespace invar2d::detail
