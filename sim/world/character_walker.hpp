#pragma once

#include <invar2d/queries.hpp>
#include <optional>
#include <vector>

#include "collide/scene.hpp"
#include "geometry/probe.hpp"
#include "geometry/separation.hpp"

// A character on trial moves. Nothing here changes the world.

namespace invar2d::detail {

/// The world as collision detection sees it, between steps.
Scene scene_between_steps(const World& world);

/// The velocity of a body's matter at a point; on a torus, at the point's nearest image.
V2 velocity_at(const Scene& scene, std::uint32_t body, V2 point);

struct Stop : ProbeHit {
  BodyId body;
};

/// A body that can move, where the character expects it to be.
struct Obstacle {
  BodyId body;
  Solid solid;
  bool dynamic = false;
  bool heeded = true;
  bool driven = false;  ///< it moves in the coming step, whatever the character does
  bool rams = false;    ///< it is dynamic, and a kinematic body drives it
  V2 shift;             ///< in that step
  V2 pushed;            ///< by the character
  bool in_row = false;  ///< that the character pushes
};

/// A body on its way through the things that stop it.
class Walker {
 public:
  /// At first it sees only the walls, the tiles and the fixed bodies.
  Walker(const World& world, BodyId body);

  /// Adds the moving bodies that it may meet in the coming step, if it goes so far by itself.
  void look_around(double way);

  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] BodyId body() const { return body_; }
  [[nodiscard]] double thickness() const { return scene_.bodies.thickness[body_.index]; }
  /// Its bounding box, from its position.
  [[nodiscard]] Region extent() const { return extent_of(probe_.hull()); }
  /// Wider than rounding alone, so that boxes placed by decimal numbers still make one floor.
  [[nodiscard]] double slack() const { return slack_from(position()); }

  [[nodiscard]] V2 position() const { return probe_.frame.origin; }
  void place(V2 position) { probe_.frame.origin = position; }
  /// Oldest first.
  [[nodiscard]] std::vector<Obstacle>& obstacles() { return obstacles_; }

  /// Goes as far as it can.
  std::optional<Stop> walk(V2 motion);
  [[nodiscard]] std::optional<Stop> sweep(V2 motion) const { return sweep(position(), motion); }
  [[nodiscard]] std::optional<Stop> sweep(V2 from, V2 motion) const;
  /// Against that obstacle alone.
  [[nodiscard]] std::optional<ProbeHit> sweep(V2 from, V2 motion, const Solid& solid) const;
  [[nodiscard]] std::optional<Stop> ray(V2 from, V2 motion) const;
  /// From the solid to the character, where they are nearest or deepest; an endless gap if that is
  /// over `reach`.
  [[nodiscard]] Separation separation_from(const Solid& solid, double reach = 0) const;

  /// Whether a dynamic body that it does not push may touch it, in a step that takes it so far.
  [[nodiscard]] bool is_among_loose_bodies(double way) const;

 private:
  [[nodiscard]] double slack_from(V2 position) const;
  [[nodiscard]] Probe probe_from(V2 from, V2 motion) const;
  [[nodiscard]] std::optional<Stop> first_stop(const Probe& probe) const;

  const World& world_;
  Scene scene_;
  BodyId body_;
  Shape shape_;
  Probe probe_;
  QueryFilter fixed_;
  std::vector<Obstacle> obstacles_;
};

}  // namespace invar2d::detail
