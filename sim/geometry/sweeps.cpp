#include "geometry/sweeps.hpp"

#include <algorithm>
#include <limits>

#include "math/direction.hpp"

namespace invar2d::detail {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

V2 outward_normal(V2 a, V2 b) { return unit(-perp(b - a)); }

/// Not if the motion runs along the surface, to within rounding.
bool approaches(V2 motion, V2 normal, double slack) {
  return -dot(motion, normal) > std::min(slack, 0x1p-20 * length(motion));
}

/// The least of `direction` · corner.
double lowest_along(const Convex& convex, V2 direction) {
  double lowest = unbounded;
  for (const Convex::Corner& corner : convex.corners) {
    lowest = std::min(lowest, dot(direction, corner.point));
  }
  return lowest;
}

/// How far an edge is in front of one face of a convex polygon.
double gap_to_face(const Convex::Corner& face, V2 a, V2 b) {
  // Height before difference: a face of a vast box must not round a small edge away.
  return std::min(dot(face.normal, a), dot(face.normal, b)) - dot(face.normal, face.point);
}

/// The times at which two convex things overlap: when no axis has a gap.
struct OverlapTimes {
  V2 motion;
  double slack = 0;
  double touch = -unbounded;  ///< when the last gap closes
  double enter = -unbounded;  ///< when the depth passes the slack
  double leave = unbounded;
  V2 normal;  ///< of the last gap to close

  /// `axis` points to the moving one.
  void add(V2 axis, double gap) {
    const double closing = -dot(axis, motion);
    if (closing > 0) {
      touch = std::max(touch, gap / closing);
      if ((gap + slack) / closing > enter) {
        enter = (gap + slack) / closing;
        normal = axis;
      }
    } else if (closing < 0) {
      leave = std::min(leave, (gap + slack) / closing);
    } else if (gap + slack >= 0) {
      leave = -unbounded;
    }
  }
};

/// The middle of where a convex polygon, moved by `shift`, lies on an edge.
V2 middle_of_contact(const Convex& convex, V2 shift, V2 a, V2 b, double slack) {
  const V2 normal = outward_normal(a, b);
  const V2 along = perp(normal);
  const double lowest = lowest_along(convex, normal);
  double first = unbounded;
  double last = -unbounded;
  for (const Convex::Corner& corner : convex.corners) {
    if (dot(normal, corner.point) <= lowest + slack) {
      const double place = std::clamp(dot(along, corner.point + shift - a), 0.0, length(b - a));
      first = std::min(first, place);
      last = std::max(last, place);
    }
  }
  return a + 0.5 * (first + last) * along;
}

}  // namespace

double distance_to_edge(V2 a, V2 b) {
  if (dot(a, b - a) >= 0) {
    return length(a);
  }
  if (dot(b, b - a) <= 0) {
    return length(b);
  }
  return std::abs(dot(a, outward_normal(a, b)));
}

bool edge_enters_convex(const Convex& convex, V2 a, V2 b, double slack) {
  for (const Convex::Corner& face : convex.corners) {
    if (gap_to_face(face, a, b) >= -slack) {
      return false;
    }
  }
  const V2 normal = outward_normal(a, b);
  return lowest_along(convex, normal) - dot(normal, a) < -slack &&
         lowest_along(convex, -normal) + dot(normal, a) < -slack;
}

// From the distance by which the path misses the centre: the quadratic formula would lose a small
// disc that is far away.
std::optional<ProbeHit> sweep_disc_to_disc(double radius, V2 motion, V2 centre, double other_radius,
                                           double slack) {
  const V2 direction = unit(motion);
  const double reach = radius + other_radius;
  const double ahead = dot(direction, centre);
  const double aside = cross(direction, centre);
  if (ahead <= 0 || std::abs(aside) > (radius > 0 ? reach - slack : reach)) {
    return std::nullopt;
  }
  const double before = std::min(ahead, std::sqrt((reach - aside) * (reach + aside)));
  const double fraction = (ahead - before) / dot(direction, motion);
  if (fraction > 1) {
    return std::nullopt;
  }
  const V2 normal = unit(-before * direction - aside * perp(direction));
  return ProbeHit{fraction, centre + other_radius * normal, normal};
}

// Two edges judge their common vertex by the same product, so no ray slips between them.
std::optional<ProbeHit> sweep_point_to_edge(V2 motion, V2 a, V2 b, double slack) {
  if (cross(motion, a) < 0 || cross(motion, b) > 0) {
    return std::nullopt;
  }
  const V2 normal = outward_normal(a, b);
  const double gap = -dot(normal, a);
  const double closing = -dot(normal, motion);
  const bool touches = gap >= 0 || distance_to_edge(a, b) <= slack;
  const bool slides = gap <= slack && !approaches(motion, normal, slack);
  if (closing <= 0 || gap > closing || !touches || slides) {
    return std::nullopt;
  }
  const double fraction = std::max(0.0, gap / closing);
  return ProbeHit{fraction, fraction * motion, normal};
}

std::optional<ProbeHit> sweep_disc_to_edge(double radius, V2 motion, V2 a, V2 b, double slack) {
  const V2 normal = outward_normal(a, b);
  if (!approaches(motion, normal, slack)) {
    return std::nullopt;
  }
  const double height = -dot(normal, a);
  const double fraction = std::max(0.0, (height - radius) / -dot(normal, motion));
  if (fraction > 1 || height <= slack - radius) {
    return std::nullopt;
  }
  const V2 centre = fraction * motion;
  if (dot(centre - a, b - a) >= 0 && dot(centre - b, b - a) <= 0) {
    return ProbeHit{fraction, centre - dot(centre - a, normal) * normal, normal};
  }
  std::optional<ProbeHit> hit = sweep_disc_to_disc(radius, motion, a, 0, slack);
  keep_earlier(hit, sweep_disc_to_disc(radius, motion, b, 0, slack));
  return hit;
}

std::optional<ProbeHit> sweep_convex_to_edge(const Convex& convex, V2 motion, V2 a, V2 b,
                                             double slack) {
  const V2 normal = outward_normal(a, b);
  if (!approaches(motion, normal, slack)) {
    return std::nullopt;
  }
  const double gap = lowest_along(convex, normal) - dot(normal, a);
  OverlapTimes times{motion, slack};
  times.add(normal, gap);
  times.add(-normal, lowest_along(convex, -normal) + dot(normal, a));
  for (const Convex::Corner& face : convex.corners) {
    times.add(-face.normal, gap_to_face(face, a, b));
  }
  if (times.enter > times.leave || times.leave <= 0 || times.touch > 1) {
    return std::nullopt;
  }
  const double fraction = std::max(0.0, times.touch);
  // The edge's own normal wins a tie: its end may be no corner, but a seam.
  const double rounding = slack + slack_at(fraction * motion, 0);
  if (gap + fraction * dot(normal, motion) >= -rounding || times.normal == normal) {
    return ProbeHit{fraction, middle_of_contact(convex, fraction * motion, a, b, slack), normal};
  }
  return ProbeHit{fraction, dot(times.normal, a) >= dot(times.normal, b) ? a : b, times.normal};
}

}  // namespace invar2d::detail
