#pragma once

#include <compare>
#include <cstdint>
#include <invar2d/body.hpp>
#include <optional>

namespace invar2d {

/// A handle, like `BodyId`. A joint goes when either of its bodies is removed or split.
struct JointId {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  auto operator<=>(const JointId&) const = default;
};

enum class JointType : std::uint8_t { distance, spring, hinge, slider, weld, rope, wheel, target };

/// The range of a's angle (hinge) or travel along the axis (slider, wheel) relative to b, counted
/// from where they are when the joint is made.
struct JointLimits {
  double low = 0;
  double high = 0;
};

/// Drives the spin of a relative to b toward `speed`, with at most `max_torque`. That of a slider
/// drives its travel, with at most `max_force`.
struct Motor {
  double speed = 0;
  double max_torque = 0;
  double max_force = 0;
};

/// Points and the axis are in world coordinates, as the bodies stand when the joint is made. At
/// least one body must be dynamic. A member is refused for a type that has no use for it.
struct JointDef {
  JointType type = JointType::distance;
  BodyId a;
  std::optional<BodyId> b;  ///< the world if left out, as it is for a target

  /// Distance, spring and rope. Each defaults to its body's centroid; the world has none. A
  /// distance joint keeps the distance that they have at first.
  std::optional<Vec2> anchor_a;
  std::optional<Vec2> anchor_b;
  /// The other types. Defaults to a's centroid.
  std::optional<Vec2> anchor;

  Vec2 axis{1, 0};                    ///< slider and wheel; it turns with b
  std::optional<JointLimits> limits;  ///< hinge, slider and wheel
  std::optional<Motor> motor;         ///< the same

  /// Spring and target. A hinge, a slider or a wheel is sprung about where it starts.
  double stiffness = 0;
  /// A spring's rest length, or the most that a rope's anchors can part. Their distance if left
  /// out.
  std::optional<double> length;
  double damping = 0;  ///< beside a stiffness: force per speed, or torque per spin

  std::optional<Vec2> target;       ///< target: where it pulls `anchor`; there, if left out
  std::optional<double> max_force;  ///< target

  /// It goes, with a `JointBreak`, at the start of a step in which it would carry more.
  std::optional<double> break_force;
  std::optional<double> break_torque;
  bool collide = false;         ///< its two bodies still collide
  std::uint64_t user_data = 0;  ///< yours; snapshots keep it, and the hash leaves it out
};

/// For `World::change`. What is left out keeps its value.
struct JointChange {
  std::optional<double> speed;       ///< of a motor
  std::optional<double> max_torque;  ///< of a hinge's or a wheel's motor
  std::optional<double> max_force;   ///< of a slider's motor, or of a target
  std::optional<Vec2> target;
};

/// Where a joint is now, and what it carries.
struct JointState {
  JointType type = JointType::distance;
  BodyId a;
  std::optional<BodyId> b;
  Vec2 anchor_a{0, 0};
  Vec2 anchor_b{0, 0};  ///< on a torus, the image that the joint holds

  /// On a, as means over the last step that it was awake. The torque is about a's anchor.
  Vec2 force{0, 0};
  double torque = 0;
  /// Of a relative to b, from the start. Without an axis, the travel is how much farther apart the
  /// anchors are.
  double angle = 0;
  double travel = 0;
  double length = 0;  ///< of a distance joint, a spring at rest, or a taut rope
};

}  // namespace invar2d
