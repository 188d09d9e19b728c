#pragma once

#include <array>
#include <cstdint>

#include "dynamics/booking.hpp"
#include "model/joints.hpp"

// Every rigid joint is made of a few rows, each of which holds one coordinate.

namespace invar2d::detail {

enum class RowRole : std::uint8_t {
  hold,   ///< keeps its error at zero
  limit,  ///< keeps its error from going below zero
  motor,
};

/// The axle's rate is the rate of change of the error.
struct JointRow {
  RowRole role = RowRole::hold;
  Jacobian axle;
  double error = 0;
};

struct JointRows {
  std::array<JointRow, 5> rows;
  std::size_t count = 0;
};

struct LinkPose {
  V2 position;
  double angle = 0;
  Rotation rotation;
};

/// Their number and roles depend on the joint alone, and not on the poses.
JointRows rows_of(const Joint& joint, const LinkPose& a, const LinkPose& b);

}  // namespace invar2d::detail
