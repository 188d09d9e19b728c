#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <invar2d/joint.hpp>
#include <limits>
#include <optional>
#include <string>
#include <vector>

// The scenes that every engine runs, from the same first state. None has damping.

namespace invar2d::benchmarks {

inline constexpr double time_step = 1.0 / 60;

struct Motion {
  Vec2 position{0, 0};
  Vec2 velocity{0, 0};
  double spin = 0;
  double angle = 0;
};

struct Body {
  Shape shape;
  Motion motion;
  BodyType type = BodyType::dynamic;
  Material material;
  int family = 0;  ///< those of one family, but for 0, pass through each other
  /// Neither falls along the list of bodies, but for those that stay for ever.
  int arrives = 0;
  int leaves = std::numeric_limits<int>::max();
};

/// It arrives with its body `a`, and hinges are listed in that order.
struct Hinge {
  std::size_t a = 0;
  std::optional<std::size_t> b;
  Vec2 anchor{0, 0};
  std::optional<JointLimits> limits;
  std::optional<Motor> motor;
};

struct Scene {
  Vec2 size{0, 0};
  bool walled = true;
  double gravity = 0;  ///< toward −y
  double restitution = 1;
  double friction = 0;
  std::vector<Body> bodies;
  std::vector<Hinge> hinges;
  /// The velocity that the last body is given before each step.
  std::function<Vec2(int step)> drive;
  bool crowded = false;  ///< one of Box2D 3's own, which it runs with its default settings
  bool sleep = false;
};

struct Workload {
  enum class Kind : std::uint8_t { gas, rocks, small_world, pile, pyramid, crowd, sleepers };

  std::string name;
  Kind kind = Kind::gas;
  std::size_t count = 0;  ///< of bodies; of the base, for a pyramid; of the sleepers
  int untimed_steps = 0;
  int timed_steps = 0;
  int repeats = 3;        ///< each from the first state; the quickest counts
  bool for_peers = true;  ///< all of them; Box2D 3 runs the crowds too
};

[[nodiscard]] const std::vector<Workload>& workloads();
[[nodiscard]] Scene make_scene(const Workload& workload);

[[nodiscard]] BodyDef definition_of(const Body& body);

/// For engines whose walls are bodies: four fixed boxes around the scene, if it is walled.
[[nodiscard]] std::vector<Body> wall_bodies(const Scene& scene);

}  // namespace invar2d::benchmarks
