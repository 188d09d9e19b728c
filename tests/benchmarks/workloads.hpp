#pragma once

#include <cstddef>
#include <cstdint>
#include <invar2d/shape.hpp>
#include <string>
#include <vector>

// The scenes that every engine runs, from the same first state. All have density 1, no damping
// and no sleeping.

namespace invar2d::benchmarks {

inline constexpr double time_step = 1.0 / 60;

struct Motion {
  Vec2 position{0, 0};
  Vec2 velocity{0, 0};
  double spin = 0;
};

struct Body {
  Shape shape;
  Motion motion;
  double angle = 0;
};

struct Scene {
  Vec2 size{0, 0};
  bool walled = true;
  double gravity = 0;  ///< toward −y
  double restitution = 1;
  double friction = 0;
  std::vector<Body> bodies;
};

struct Workload {
  enum class Kind : std::uint8_t { gas, rocks, small_world, pile, pyramid };

  std::string name;
  Kind kind = Kind::gas;
  std::size_t count = 0;  ///< of bodies; of the base, for a pyramid
  int untimed_steps = 0;
  int timed_steps = 0;
  int repeats = 3;  ///< each from the first state; the quickest counts
  bool for_peers = true;
};

[[nodiscard]] const std::vector<Workload>& workloads();
[[nodiscard]] Scene make_scene(const Workload& workload);

/// For engines whose walls are bodies: four fixed boxes around the scene, if it is walled.
[[nodiscard]] std::vector<Body> wall_bodies(const Scene& scene);

}  // namespace invar2d::benchmarks
