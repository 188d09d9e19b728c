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

enum class JointType : std::uint8_t { distance, spring, hinge, slider, weld };

/// The range of a's angle (hinge) or travel along the axis (slider) relative to b, counted from
/// where they are when the joint is made.
struct JointLimits {
  double low = 0;
  double high = 0;
};

/// Drives the spin of a relative to b toward `speed`, with at most `max_torque`.
struct Motor {
  double speed = 0;
  double max_torque = 0;
};

/// Points and the axis are in world coordinates, as the bodies stand when the joint is made.
/// Jointed bodies do not collide with each other. At least one must be dynamic. Anchors, limits, a
/// motor or a spring's numbers are refused for a type that has no use for them.
struct JointDef {
  JointType type = JointType::distance;
  BodyId a;
  std::optional<BodyId> b;  ///< the world if left out

  /// Distance and spring. Each defaults to its body's centroid; the world has none. A distance
  /// joint keeps the distance that they have at first.
  std::optional<Vec2> anchor_a;
  std::optional<Vec2> anchor_b;
  /// Hinge, slider and weld. Defaults to a's centroid.
  std::optional<Vec2> anchor;

  Vec2 axis{1, 0};                    ///< slider
  std::optional<JointLimits> limits;  ///< hinge and slider
  std::optional<Motor> motor;         ///< hinge

  double stiffness = 0;          ///< spring: force per length
  std::optional<double> length;  ///< spring: its rest length; the anchors' distance if left out
  double damping = 0;            ///< spring: force per speed
};

/// Where a joint is now.
struct JointState {
  JointType type = JointType::distance;
  BodyId a;
  std::optional<BodyId> b;
  Vec2 anchor_a{0, 0};
  Vec2 anchor_b{0, 0};  ///< on a torus, the image that the joint holds
};

}  // namespace invar2d
