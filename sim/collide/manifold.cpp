#include "collide/manifold.hpp"

#include <algorithm>
#include <tuple>

#include "collide/contact.hpp"

namespace invar2d::detail {
namespace {

bool nearly_inside(Core core, V2 point, double tolerance) {
  return std::all_of(core.begin(), core.end(), [&](const Convex::Corner& corner) {
    return dot(corner.normal, point - corner.point) <= tolerance;
  });
}

/// With no branch that depends on a gap, so that the loops are all that there is to predict.
template <std::size_t corners>
FaceGap widest_of_few(Core faces, const Convex::Corner* other) {
  FaceGap widest;
  for (std::uint32_t face = 0; face < faces.size(); ++face) {
    const auto& [start, normal] = faces[face];
    double least = dot(normal, other[0].point);
#pragma GCC unroll 4
    for (std::size_t k = 1; k < corners; ++k) {
      least = std::min(least, dot(normal, other[k].point));
    }
    const double gap = least - dot(normal, start);
    widest.face += (face - widest.face) * static_cast<std::uint32_t>(gap > widest.gap);
    widest.gap = std::max(widest.gap, gap);
  }
  return widest;
}

/// As `widest_face`.
FaceGap widest_of_faces(Core faces, Core other, double limit) {
  switch (other.size()) {
    case 2:
      return widest_of_few<2>(faces, other.data());
    case 3:
      return widest_of_few<3>(faces, other.data());
    case 4:
      return widest_of_few<4>(faces, other.data());
    default:
      return widest_face(faces, other, limit);
  }
}

void place(Manifold& manifold, const Frame& frame) {
  manifold.normal = rotate(frame.rotation, manifold.normal);
  for (int k = 0; k < manifold.count; ++k) {
    manifold.points[k] = to_world(frame, manifold.points[k]);
  }
}

/// The normal is from the disc to the other, which has faces. The point lies on the disc.
Manifold disc_on_faces(const Collider& disc, const Collider& other, const EdgeFilter& filter,
                       double margin, double probe) {
  const double radii = disc.radius + other.radius;
  const V2 origin = to_world(disc.frame, disc.core[0].point);
  const V2 centre = to_local(other.frame, origin);
  Separation way = separation_to_point(other.core, centre);
  if (way.gap - radii > margin) {
    return {};
  }
  const auto hidden = [&](V2 normal) {
    const double middle = dot(perp(normal), centre);
    return filter.hides(other, normal, {middle - disc.radius, middle + disc.radius}, middle, probe);
  };
  if (hidden(way.normal)) {
    // A centre outside this core is its neighbour's to push. One inside takes an exposed way out.
    if (way.gap > 0) {
      return {};
    }
    way.gap = -endless;
    for (const auto& [start, normal] : other.core) {
      const double gap = dot(normal, centre - start);
      if (gap > way.gap && !hidden(normal)) {
        way = {gap, normal};
      }
    }
    if (way.gap == -endless) {
      return {};
    }
  }
  const V2 normal = -rotate(other.frame.rotation, way.normal);
  return {normal, 1, {origin + disc.radius * normal}, {radii - way.gap}};
}

/// One point, midway between the two surfaces.
Manifold nearest_point_of(const Collider& a, const Collider& b, const Separation& way,
                          double margin) {
  const double out_of_core = way.face_of_b ? a.radius + 0.5 * way.gap : -(b.radius + 0.5 * way.gap);
  return {
      way.normal, way.gap <= margin ? 1 : 0, {way.point + out_of_core * way.normal}, {-way.gap}};
}

}  // namespace

bool clearly_apart(Core a, Rotation turn_a, Core b, Rotation turn_b, V2 offset, double margin) {
  const auto reach = [](Core core, V2 direction) {
    double farthest = -endless;
    for (const Convex::Corner& corner : core) {
      farthest = std::max(farthest, dot(direction, corner.point));
    }
    return farthest;
  };
  const double reaches = reach(a, unrotate(turn_a, offset)) + reach(b, unrotate(turn_b, -offset));
  return dot(offset, offset) - reaches > 2 * margin * (std::abs(offset.x) + std::abs(offset.y));
}

Manifold collide_half_plane(const Collider& collider, V2 normal, double offset, double margin,
                            double probe) {
  const Core core = collider.core;
  const double room = (offset - dot(normal, collider.frame.origin)) - collider.radius;
  const V2 inward = unrotate(collider.frame.rotation, normal);
  const std::uint32_t lowest = deepest_corner(core, -inward);
  const double deepest = dot(inward, core[lowest].point) - room;
  if (!(deepest >= -margin)) {
    return {};
  }
  // The corners at the two ends of the stretch that touches carry the body. Across a gap, that is
  // the face that looks at the plane: a wide margin holds the corners of the far side too.
  const std::uint32_t incident = incident_face(core, lowest, -inward);
  const double level = std::min(deepest, 0.0) - probe;
  Manifold manifold{normal};
  Projection stretch;
  for (std::uint32_t k = 0; k < core.size(); ++k) {
    const Convex::Corner& corner = core[k];
    const double depth = dot(inward, corner.point) - room;
    if (depth < -margin || (depth < level && k != incident && k != next_corner(core, incident))) {
      continue;
    }
    const double lever = cross(corner.point, inward);
    if (lever < stretch.low) {
      stretch.low = lever;
      manifold.points[0] = corner.point;
      manifold.depths[0] = depth;
    }
    if (lever > stretch.high) {
      stretch.high = lever;
      manifold.points[1] = corner.point;
      manifold.depths[1] = depth;
    }
    manifold.count = stretch.low < stretch.high ? 2 : 1;
  }
  // A corner between the two may lie deeper than both.
  const double beyond = deepest - std::max(manifold.depths[0], manifold.depths[1]);
  manifold.depths = {manifold.depths[0] + beyond, manifold.depths[1] + beyond};
  for (int k = 0; k < manifold.count; ++k) {
    manifold.points[k] = to_world(collider.frame, manifold.points[k]) + collider.radius * normal;
  }
  return manifold;
}

/// Two colliders that both have faces. Their manifold is found in b's coordinates.
struct ManifoldFinder::Pair {
  const Collider& a;
  const Collider& b;
  const EdgeFilters& filters;
  double margin = 0;
  double probe = 0;

  [[nodiscard]] double radii() const { return a.radius + b.radius; }
};

/// Cuts the other core's incident face to the width of the axis's face.
void ManifoldFinder::clip(const Pair& pair, const Axis& axis) {
  const Core reference = axis.of_b ? pair.b.core : corners_;
  const Core other = axis.of_b ? corners_ : pair.b.core;
  const V2 start = reference[axis.face].point;
  const V2 normal = reference[axis.face].normal;
  const V2 along = perp(normal);
  const double width = dot(along, reference[next_corner(reference, axis.face)].point - start);

  const std::uint32_t deepest = deepest_corner(other, normal);
  const std::uint32_t incident = incident_face(other, deepest, normal);
  // The incident face runs against the reference face. Each end is (distance along, height above).
  const auto measured = [&](V2 point) {
    return V2{dot(along, point - start), dot(normal, point - start)};
  };
  const V2 high = measured(other[incident].point);
  const V2 low = measured(other[next_corner(other, incident)].point);

  // The surfaces are at the heights r_reference and height − r_other, and the point midway.
  const double skew = axis.of_b ? pair.a.radius - pair.b.radius : pair.b.radius - pair.a.radius;
  int count = 0;
  const auto add = [&](double distance, double height) {
    const double gap = height - pair.radii();
    if (gap <= pair.margin) {
      manifold_.points[count] = start + distance * along + 0.5 * (height - skew) * normal;
      manifold_.depths[count++] = -gap;
    }
  };
  if (low.x < high.x && low.x <= width && high.x >= 0) {
    const double slope = (high.y - low.y) / (high.x - low.x);
    const double from = std::max(low.x, 0.0);
    const double to = std::min(high.x, width);
    add(from, low.y + slope * (from - low.x));
    add(to, high.y + slope * (to - high.x));
  }
  // A segment that stands on end spans nothing of the face, so its tip always counts.
  if (count == 0 && (axis.gap < 0 || other.size() == 2)) {
    const V2 corner = measured(other[deepest].point);
    if (axis.gap < 0 || (corner.x >= 0 && corner.x <= width)) {
      add(std::clamp(corner.x, 0.0, width), corner.y);
    }
  }
  manifold_.count = count;
  manifold_.normal = (axis.of_b ? -1 : 1) * normal;
}

bool ManifoldFinder::hidden(const Pair& pair) const {
  const V2 normal = manifold_.normal;
  const auto span_of = [](Core core, double radius, V2 direction, V2 origin) {
    const Projection span = project(core, direction, origin);
    return Projection{span.low - radius, span.high + radius};
  };
  const auto& [of_a, of_b] = pair.filters;
  const V2 deepest =
      manifold_.points[manifold_.count == 2 && manifold_.depths[1] > manifold_.depths[0] ? 1 : 0];
  const V2 normal_in_a = unrotate(a_in_b_.rotation, normal);
  return (of_b.may_hide(pair.b, -normal, pair.probe) &&
          of_b.hides(pair.b, -normal, span_of(corners_, pair.a.radius, perp(-normal), {}),
                     dot(perp(-normal), deepest), pair.probe)) ||
         (of_a.may_hide(pair.a, normal_in_a, pair.probe) &&
          of_a.hides(pair.a, normal_in_a,
                     span_of(pair.b.core, pair.b.radius, perp(normal), a_in_b_.origin),
                     dot(perp(normal), deepest - a_in_b_.origin), pair.probe));
}

void ManifoldFinder::note_hidden() {
  hidden_depth_ =
      std::max({hidden_depth_, manifold_.depths[0], manifold_.depths[manifold_.count - 1]});
  manifold_.count = 0;
}

/// The shortest way out leads through an internal edge. The next one that is open counts if it is
/// about as short, if its points are still apart, or if it leads through both colliders for no more
/// than the pair's thickness. Else it leads out of the far side, or along two faces that touch.
void ManifoldFinder::next_exposed(const Pair& pair, double least_gap) {
  constexpr std::size_t most_tries = 8;
  axes_.clear();
  for (const bool of_b : {true, false}) {
    for_each_face_gap(of_b ? pair.b.core : corners_, of_b ? corners_ : pair.b.core,
                      [&](std::uint32_t face, double gap) {
                        axes_.push_back({gap, face, of_b});
                        return true;
                      });
  }
  const auto last = axes_.begin() + std::min(most_tries, axes_.size());
  std::partial_sort(axes_.begin(), last, axes_.end(), [](const Axis& p, const Axis& q) {
    return std::tie(q.gap, q.of_b, p.face) < std::tie(p.gap, p.of_b, q.face);
  });
  const double most_depth = 4 * pair.probe + 2 * std::max(pair.radii() - least_gap, 0.0);
  const auto in_both = [&](V2 point, double room = 0) {
    return nearly_inside(corners_, point, pair.a.radius + pair.probe + room) &&
           nearly_inside(pair.b.core, point, pair.b.radius + pair.probe + room);
  };
  // A line has no inside for the way to lead through.
  const bool has_line = (corners_.size() == 2 && pair.a.radius == 0) ||
                        (pair.b.core.size() == 2 && pair.b.radius == 0);
  for (auto axis = axes_.begin(); axis != last; ++axis) {
    clip(pair, *axis);
    if (manifold_.count == 0 || hidden(pair)) {
      continue;
    }
    const int deepest = manifold_.count == 2 && manifold_.depths[1] > manifold_.depths[0] ? 1 : 0;
    const V2 point = manifold_.points[deepest];
    const double depth = manifold_.depths[deepest];
    // The line of a face may graze a corner that lies far beyond its end.
    if (depth <= most_depth && !in_both(point, std::abs(depth))) {
      continue;
    }
    const V2 half_depth = 0.5 * depth * manifold_.normal;
    if (depth <= most_depth || (depth <= pair.probe / slop_share && (has_line || in_both(point)) &&
                                (in_both(point + half_depth) || in_both(point - half_depth)))) {
      return;
    }
    break;
  }
  manifold_.count = 0;
}

/// For two corners, about which the surfaces are round.
void ManifoldFinder::take_nearest_points(const Pair& pair, const Separation& way) {
  manifold_ = nearest_point_of(pair.a, pair.b, way, pair.margin);
  if (manifold_.count > 0 && hidden(pair)) {
    note_hidden();
  }
}

/// convex_pairs_simd.cpp does the same in lanes, for polygons without a radius or a filter.
void ManifoldFinder::collide_faces(const Pair& pair) {
  const Collider& a = pair.a;
  const Collider& b = pair.b;
  const double limit = pair.margin + pair.radii();
  manifold_.count = 0;
  // A wide margin is for pairs that rest, which that test would rarely settle.
  if (pair.margin < pair.probe && clearly_apart(a.core, a.frame.rotation, b.core, b.frame.rotation,
                                                b.frame.origin - a.frame.origin, limit)) {
    return;
  }
  a_in_b_ = seen_from(b.frame, a.frame);
  corners_.resize(a.core.size());
  std::transform(
      a.core.begin(), a.core.end(), corners_.begin(),
      [frame = a_in_b_](const Convex::Corner& own) { return placed_corner(frame, own); });
  const FaceGap of_b = widest_of_faces(b.core, corners_, limit);
  if (!(of_b.gap <= limit)) {
    return;
  }
  const FaceGap of_a = widest_of_faces(corners_, b.core, limit);
  if (!(of_a.gap <= limit)) {
    return;
  }
  const bool rounded = pair.radii() > 0 || (a.core.size() == 2 && b.core.size() == 2);
  const Separation way =
      rounded ? separation_of_cores(corners_, of_a, b.core, of_b, pair.radii()) : Separation{};
  const double flat = flat_face_share * pair.probe;
  const Axis axis = of_a.gap > of_b.gap + flat ? Axis{of_a.gap, of_a.face, false}
                                               : Axis{of_b.gap, of_b.face, true};
  // Cores that are farther apart than any face shows meet corner to corner.
  bool by_corners = rounded && way.gap + pair.radii() > std::max(of_a.gap, of_b.gap) + flat;
  if (!by_corners) {
    clip(pair, axis);
    // So does a corner that lies just beyond the end of the face, and was clipped away.
    const auto reaches = [&](double depth) { return depth > -way.gap - 4 * flat; };
    by_corners =
        pair.radii() > 0 && axis.gap > 0 &&
        std::none_of(manifold_.depths.begin(), manifold_.depths.begin() + manifold_.count, reaches);
  }
  if (by_corners) {
    take_nearest_points(pair, way);
  } else if (manifold_.count > 0 && hidden(pair)) {
    note_hidden();
    // Only a crowd looks so far ahead, and the line or part that hides this one has a contact too.
    if ((b.core.size() > 2 && (a.part == 0 || b.part == 0)) ||
        axis.gap - pair.radii() <= pair.probe * (speculative_share / slop_share)) {
      next_exposed(pair, axis.gap);
    }
  }
  place(manifold_, b.frame);
}

const Manifold& ManifoldFinder::collide(const Collider& a, const Collider& b,
                                        const EdgeFilters& filters, double margin, double probe) {
  if (a.has_faces() && b.has_faces()) {
    collide_faces({a, b, filters, margin, probe});
  } else if (b.has_faces()) {
    manifold_ = disc_on_faces(a, b, filters.b, margin, probe);
  } else if (a.has_faces()) {
    manifold_ = disc_on_faces(b, a, filters.a, margin, probe);
    manifold_.normal = -manifold_.normal;
  } else {
    manifold_ = nearest_point_of(a, b, separation(a, b), margin);
  }
  // The disc of a compound may lie flush in another part.
  const auto hides_disc = [&](const EdgeFilter& filter, const Collider& own, V2 normal) {
    return own.part != 0 && !own.has_faces() &&
           filter.hides(own, unrotate(own.frame.rotation, normal), {}, 0, probe);
  };
  if (manifold_.count > 0 &&
      (hides_disc(filters.a, a, manifold_.normal) || hides_disc(filters.b, b, -manifold_.normal))) {
    note_hidden();
  }
  return manifold_;
}

}  // namespace invar2d::detail
