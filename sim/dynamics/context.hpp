#pragma once

#include <span>
#include <vector>

#include "collide/contact.hpp"
#include "collide/scene.hpp"
#include "ledger/body_books.hpp"
#include "ledger/books.hpp"
#include "math/tasks.hpp"
#include "model/joints.hpp"

namespace invar2d::detail {

/// Stiff springs and loaded joints cut a step into at most this many.
inline constexpr double most_substeps = 64;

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
  Books& books;
  BodyLedger* body_ledger = nullptr;       ///< null unless each body keeps books
  std::vector<Bounce>* bounces = nullptr;  ///< null unless someone listens
  const Tasks& tasks;
  Counters& counters;
  double dt = 0;
  /// Of each body, from springs and attraction. Empty in a world that has neither.
  std::span<const Motion> accelerations;

  [[nodiscard]] V2 gravity_on(std::uint32_t body) const {
    return bodies.is_dynamic(body) ? scene.setup.gravity : V2{};
  }
  [[nodiscard]] Motion acceleration_of(std::uint32_t body) const {
    return accelerations.empty() ? Motion{} : accelerations[body];
  }
  /// What all forces add to a body's motion in a step.
  [[nodiscard]] Motion gain_of(std::uint32_t body) const {
    const Motion own = acceleration_of(body);
    return {dt * (gravity_on(body) + own.velocity), dt * own.spin};
  }
  /// The fastest approach that the forces could build up in two steps: 2·dt·(|g| + |a₁| + |a₂|).
  /// A slower one is rest, and not an impact.
  [[nodiscard]] double rest_speed(std::uint32_t a, std::uint32_t b) const {
    double pull = scene.setup.gravity_strength;
    if (!accelerations.empty()) {
      for (const std::uint32_t body : {a, b}) {
        pull += length(accelerations[body].velocity) +
                std::abs(accelerations[body].spin) * bodies.lever[body];
      }
    }
    return 2 * dt * pull;
  }
};

}  // namespace invar2d::detail
