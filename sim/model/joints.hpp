#pragma once

#include <array>
#include <cstdint>
#include <invar2d/joint.hpp>

#include "math/trigonometry.hpp"
#include "model/bodies.hpp"

namespace invar2d::detail {

namespace jolt {
inline constexpr std::uint8_t plastic = 1;    ///< an operation, or a stop at a limit
inline constexpr std::uint8_t numerical = 2;  ///< an impact, which leaves an error of O(dt)
}  // namespace jolt

/// No joint constrains more coordinates, with its limits, its motor and its damper.
inline constexpr std::size_t most_joint_rows = 6;

/// Stiff springs and loaded joints cut a step into at most this many.
inline constexpr double most_substeps = 4096;

/// A slot for a joint. Anchors are in their body's own coordinates.
struct alignas(64) Joint {
  std::uint32_t generation = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint8_t kind = 0;  ///< a `JointType`
  std::uint8_t alive = 0;
  std::uint8_t limited = 0;
  std::uint8_t motorised = 0;  ///< or, for a target, its force has a bound
  std::uint8_t collides = 0;
  /// Why the velocities of its bodies may not fit it: bits of `jolt`.
  std::uint8_t jolted = 0;
  // What each step reads comes first, in few lines of the cache.
  double motor_speed = 0;
  double strength = 0;  ///< the most torque or force of its motor, or force of a target
  double substeps = 0;  ///< the most that its mechanism has needed of late
  double tension = 0;   ///< the size of the force that its rows add up to
  /// All that it gave a in the last step that a was awake. The second is about a's anchor.
  V2 impulse;
  double angular_impulse = 0;
  std::array<double, most_joint_rows> forces{};  ///< of its rows, in the last substep
  std::uint64_t birth = 0;                       ///< orders joints as `Bodies::birth` does bodies
  V2 anchor_a;
  V2 anchor_b;
  V2 shift;          ///< from b to the image of b that the joint holds
  V2 axis;           ///< in b's coordinates
  double angle = 0;  ///< of a relative to b, at the start
  double span = 0;   ///< of the anchors, at the start
  double length = 0;
  double stiffness = 0;
  double damping = 0;
  double low = 0;
  double high = 0;
  double break_force = 0;  ///< 0 for none
  double break_torque = 0;
  std::array<double, most_joint_rows> stretches{};  ///< how far its rows have given, in a loop

  [[nodiscard]] JointType type() const { return static_cast<JointType>(kind); }
  /// Whether it stores energy.
  [[nodiscard]] bool has_spring() const {
    return alive != 0 &&
           (type() == JointType::spring || (stiffness > 0 && type() != JointType::target));
  }
  [[nodiscard]] bool can_break() const { return break_force > 0 || break_torque > 0; }
  [[nodiscard]] bool is_rigid() const {
    return alive != 0 && type() != JointType::spring && type() != JointType::target;
  }
  [[nodiscard]] std::uint32_t other_than(std::uint32_t body) const { return body == a ? b : a; }
};

/// A joint's anchors, in world directions.
struct Anchors {
  V2 arm_a;  ///< from each centroid
  V2 arm_b;
  V2 gap;  ///< from a's anchor to b's
};

inline Anchors anchors_of(const Joint& joint, const Frame& a, const Frame& b) {
  const V2 arm_a = rotate(a.rotation, joint.anchor_a);
  const V2 arm_b = rotate(b.rotation, joint.anchor_b);
  return {arm_a, arm_b, ((b.origin - a.origin) + joint.shift) + (arm_b - arm_a)};
}

/// A joint does nothing while neither of its bodies is dynamic.
inline bool is_idle(const Joint& joint, const Bodies& bodies) {
  return !bodies.is_dynamic(joint.a) && !bodies.is_dynamic(joint.b);
}

inline Frame frame_of(const Bodies& bodies, std::uint32_t body) {
  return {bodies.position(body), rotation_of(bodies.angle[body])};
}

inline Anchors anchors_of(const Joint& joint, const Bodies& bodies) {
  return anchors_of(joint, frame_of(bodies, joint.a), frame_of(bodies, joint.b));
}

}  // namespace invar2d::detail
