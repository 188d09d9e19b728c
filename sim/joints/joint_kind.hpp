#pragma once

#include <array>
#include <cstdint>

#include "model/joints.hpp"
#include "solver/rows.hpp"

// What a type of joint is. Each type has a file of its own, which defines one `JointKind`.

namespace invar2d::detail {

/// A joint as its bodies stand.
struct JointPose {
  Anchors anchors;
  V2 axis;           ///< in world directions
  double angle = 0;  ///< of a relative to b, from the start
};

JointPose pose_of(const Joint& joint, const Bodies& bodies);
/// What its motor and its damper put on a, if neither body can turn. No row carries that, as it
/// moves nothing; but the joint bears it.
double torque_against_locks(const Joint& joint, const Bodies& bodies);

/// The coordinates that a joint constrains. Their number and roles do not depend on the pose.
struct JointRows {
  struct Coordinate {
    RowRole role = RowRole::hold;
    Jacobian jacobian;
    double error = 0;
  };
  std::array<Coordinate, most_joint_rows> rows;
  std::uint8_t count = 0;

  void add(const Coordinate& row) { rows[count++] = row; }
  /// The anchors are one point.
  void add_pivot(const Anchors& anchors);
  /// The joint's limits on a coordinate, if it has any.
  void add_limits(const Joint& joint, const Coordinate& coordinate);
  /// The same for its motor and its damper.
  void add_motor(const Joint& joint, const Coordinate& coordinate);
  void add_damper(const Joint& joint, const Coordinate& coordinate);
};

/// The gap between the anchors along `direction`. Both impulses act at the one point that lies
/// `share` of the way from a's anchor to b's, so a joint that is slightly open adds no torque.
JointRows::Coordinate gap_along(const Anchors& anchors, V2 direction, double share);
/// The distance between the anchors, less `length`.
JointRows::Coordinate stretch_of(const Anchors& anchors, double length);
JointRows::Coordinate turn_of(const JointPose& pose);
/// (a − b)·axis. The axis turns with b, so both bodies are pushed at the anchor of a.
JointRows::Coordinate travel_of(const JointPose& pose);

/// The coordinate that a motor drives.
enum class Drive : std::uint8_t { none, turn, travel };

struct JointKind {
  const char* name = "";  ///< with its article, for messages
  JointRows (*rows)(const Joint& joint, const JointPose& pose) = nullptr;
  /// The coordinate that its stiffness pulls toward zero. Null if it takes none, or sees to its
  /// own.
  JointRows::Coordinate (*sprung)(const Joint& joint, const JointPose& pose) = nullptr;
  Drive motor = Drive::none;
  bool two_anchors = false;  ///< otherwise they start at one point
  bool takes_length = false;
  bool takes_limits = false;
  bool is_rod = false;  ///< it holds its anchors a length apart, at least while it is under tension
  bool slides = false;  ///< its anchors may part, along an axis that turns with b
};

extern const JointKind distance_joint;
extern const JointKind spring_joint;
extern const JointKind hinge_joint;
extern const JointKind slider_joint;
extern const JointKind weld_joint;
extern const JointKind rope_joint;
extern const JointKind wheel_joint;
extern const JointKind target_joint;

inline const JointKind& kind_of(JointType type) {
  static constexpr std::array kinds{&distance_joint, &spring_joint, &hinge_joint, &slider_joint,
                                    &weld_joint,     &rope_joint,   &wheel_joint, &target_joint};
  return *kinds[static_cast<std::size_t>(type)];
}

}  // namespace invar2d::detail
