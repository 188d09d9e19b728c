#include "geometry/casts.hpp"

#include <algorithm>
#include <limits>

#include "geometry/separation.hpp"

namespace invar2d::detail {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

V2 outward_normal(V2 a, V2 b) { return unit(-perp(b - a)); }

/// Not if the motion runs along the surface, to within rounding.
bool approaches(V2 motion, V2 normal, double slack) {
  return -dot(motion, normal) > std::min(slack, 0x1p-20 * length(motion));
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

/// The middle of where a core, moved by `shift`, lies on an edge.
V2 middle_of_contact(Core core, V2 shift, V2 a, V2 b, double slack) {
  const V2 normal = outward_normal(a, b);
  const V2 along = perp(normal);
  const double lowest = project(core, normal).low;
  double first = unbounded;
  double last = -unbounded;
  for (const Convex::Corner& corner : core) {
    if (dot(normal, corner.point) <= lowest + slack) {
      const double place = std::clamp(dot(along, corner.point + shift - a), 0.0, length(b - a));
      first = std::min(first, place);
      last = std::max(last, place);
    }
  }
  return a + 0.5 * (first + last) * along;
}

// Two edges judge their common vertex by the same product, so no ray slips between them.
std::optional<ProbeHit> cast_point_to_edge(V2 motion, V2 a, V2 b, double slack) {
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

std::optional<ProbeHit> cast_disc_to_edge(double radius, V2 motion, V2 a, V2 b, double slack) {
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
  std::optional<ProbeHit> hit = cast_disc_to_disc(radius, motion, a, 0, slack);
  keep_earlier(hit, cast_disc_to_disc(radius, motion, b, 0, slack));
  return hit;
}

std::optional<ProbeHit> cast_core_to_edge(Core core, V2 motion, V2 a, V2 b, double slack) {
  const V2 normal = outward_normal(a, b);
  if (!approaches(motion, normal, slack)) {
    return std::nullopt;
  }
  const Projection heights = project(core, normal);
  const double gap = heights.low - dot(normal, a);
  OverlapTimes times{motion, slack};
  times.add(normal, gap);
  times.add(-normal, dot(normal, a) - heights.high);
  const std::array<Convex::Corner, 2> edge{{{a, normal}, {b, -normal}}};
  for_each_face_gap(core, edge, [&](std::uint32_t face, double face_gap) {
    times.add(-core[face].normal, face_gap);
    return true;
  });
  if (core.size() == 2) {
    // No face parts two segments that are on one line.
    const V2 along = perp(core[0].normal);
    const Projection own = project(core, along);
    const Projection other = project(edge, along);
    times.add(along, own.low - other.high);
    times.add(-along, other.low - own.high);
  }
  if (times.enter > times.leave || times.leave <= 0 || times.touch > 1) {
    return std::nullopt;
  }
  const double fraction = std::max(0.0, times.touch);
  // The edge's own normal wins a tie: its end may be no corner, but a seam.
  const double rounding = slack + slack_at(fraction * motion, 0);
  if (gap + fraction * dot(normal, motion) >= -rounding || times.normal == normal) {
    return ProbeHit{fraction, middle_of_contact(core, fraction * motion, a, b, slack), normal};
  }
  return ProbeHit{fraction, dot(times.normal, a) >= dot(times.normal, b) ? a : b, times.normal};
}

/// The first touch is between a corner of the core and the edge, or between an end of the edge and
/// a face of the core. Either is the cast of a disc.
std::optional<ProbeHit> cast_rounded_to_edge(Core core, double radius, V2 motion, V2 a, V2 b,
                                             double slack) {
  std::optional<ProbeHit> first;
  for (const Convex::Corner& corner : core) {
    if (auto hit = cast_disc_to_edge(radius, motion, a - corner.point, b - corner.point, slack)) {
      hit->point += corner.point;
      keep_earlier(first, hit);
    }
  }
  for (std::uint32_t face = 0; core.size() > 1 && face < core.size(); ++face) {
    for (const V2 end : {a, b}) {
      if (const auto hit = cast_disc_to_edge(radius, -motion, core[face].point - end,
                                             core[next_corner(core, face)].point - end, slack)) {
        keep_earlier(first, ProbeHit{hit->fraction, end, -hit->normal});
      }
    }
  }
  return first;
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

// From the distance by which the path misses the centre: the quadratic formula would lose a small
// disc that is far away.
std::optional<ProbeHit> cast_disc_to_disc(double radius, V2 motion, V2 centre, double other_radius,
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

std::optional<ProbeHit> cast_to_edge(Core core, double radius, V2 motion, V2 a, V2 b,
                                     double slack) {
  if (radius > 0) {
    return cast_rounded_to_edge(core, radius, motion, a, b, slack);
  }
  return core.size() == 1 ? cast_point_to_edge(motion, a, b, slack)
                          : cast_core_to_edge(core, motion, a, b, slack);
}

}  // namespace invar2d::detail
