#pragma once

#include <limits>

#include "collide/collider_pairs.hpp"

// How long a pair can go on moving, as judged from one instant. Conservative advancement is a row
// of such looks.

namespace invar2d::detail {

struct MovingShape {
  PlacedShape shape;
  Motion motion;     ///< a disc's spin is 0
  double lever = 0;  ///< spin × lever bounds how fast its surface advances
};

struct LookLimits {
  double horizon = 0;      ///< no time beyond this is of interest
  double reach = 0;        ///< of bodies with several colliders, only pairs within this are tried
  double stride = 0;       ///< how much deeper the pair may be at the next look
  double thickness = 0;    ///< the pair's
  double least_speed = 0;  ///< a slower approach is no impact; `any_touch` if every touch counts
  std::size_t most_work = 0;  ///< a look that would take more vouches for no time at all

  static constexpr double any_touch = -std::numeric_limits<double>::infinity();
};

struct Outlook {
  /// Before this, the pair is apart or approaches slowly. 0 if it may have an impact now.
  double quiet_time = 0;
  double safe_time = 0;   ///< before this, it sinks in by less than the stride
  bool touching = false;  ///< some colliders that are not quiet up to the horizon touch now
  std::size_t collider_pairs = 0;  ///< that were within reach
  std::size_t work = 0;            ///< in corners, circles and cells
};

/// `a` and `b` stand for the pair's bodies, placed about a's centroid. `b` is at rest, and its
/// shape is not read, if it is the walls or the tiles.
Outlook look_ahead(const Setup& setup, const Encounter& pair, const MovingShape& a,
                   const MovingShape& b, const LookLimits& limits);

}  // namespace invar2d::detail
