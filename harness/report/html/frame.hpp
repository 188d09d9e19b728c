#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <invar2d/events.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "report/html/outline.hpp"
#include "report/html/role.hpp"
#include "report/html/surface_marks.hpp"

// One state of a world or a trace, as pages and pictures show it.

namespace invar2d::harness {

/// The number of colours that groups of bodies take in turn.
inline constexpr std::size_t tint_count = 5;

/// A body for as long as its role stays the same. The frames that show it share one.
struct Actor {
  std::uint64_t key = 0;  ///< tells its body from every other of the run; never 0
  std::string name;
  double radius = 0;           ///< 0 if it is not known
  std::optional<Shape> shape;  ///< none in a trace
  Role role;
  std::size_t tint = 0;
};

/// Without a shape, it is the disc of its radius.
[[nodiscard]] std::vector<Outline> outlines_of(const Actor& actor, const Pose& pose = {});
[[nodiscard]] std::vector<SurfaceMark> marks_of(const Actor& actor);

/// Of a body or a joint.
template <typename Handle>
[[nodiscard]] constexpr std::uint64_t key_of_handle(Handle handle) {
  return std::uint64_t{handle.generation} << 32U | handle.index;
}

struct Sighting {
  std::shared_ptr<const Actor> actor;
  /// x, y, angle, vx, vy, spin, mass and inertia.
  std::array<double, 8> state{};
  bool asleep = false;
  std::uint32_t island = 0;  ///< as `island_labels` gives it

  [[nodiscard]] Vec2 position() const { return {state[0], state[1]}; }
  [[nodiscard]] double angle() const { return state[2]; }
};

// These two name bodies by `Actor::key`, and the world by 0.

struct SeenContact {
  std::array<std::uint64_t, 2> bodies{};
  Vec2 point{0, 0};
  Vec2 normal{0, 0};
  std::array<PartIndex, 2> parts;
  bool sensor = false;
  Vec2 force{0, 0};  ///< on the second body
};

struct SeenJoint {
  std::uint64_t key = 0;
  std::string name;
  JointType type = JointType::distance;
  std::array<std::uint64_t, 2> bodies{};
  std::array<Vec2, 2> anchors;
  double length = 0;  ///< of a rope
  double force = 0;   ///< its size
};

/// A line that a game draws beside the bodies.
struct SeenFigure {
  std::vector<Vec2> points;
  bool closed = false;
};

struct Frame {
  std::uint64_t step = 0;        ///< the steps that have run
  std::uint64_t all_bodies = 0;  ///< shown or not
  std::vector<Sighting> bodies;
  std::vector<SeenContact> contacts;
  std::vector<SeenJoint> joints;
  std::vector<SeenFigure> figures;
  std::vector<Readout> game;
  bool lacks_overlays = false;  ///< it had too many contacts, joints or figures to keep all
};

}  // namespace invar2d::harness
