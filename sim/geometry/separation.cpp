#include "geometry/separation.hpp"

namespace invar2d::detail {
namespace {

V2 nearest_on_segment(V2 start, V2 end, V2 point) {
  const V2 span = end - start;
  const double share = dot(point - start, span) / dot(span, span);
  if (!(share > 0)) {
    return start;
  }
  return share < 1 ? start + share * span : end;
}

/// From the face that runs from `start` to `end`, and has the widest gap, to a core in the same
/// coordinates. `flat` says that neither core has an area.
Separation separation_from_face(const Convex::Corner& start, V2 end, double gap, Core other,
                                bool flat) {
  const std::uint32_t deepest = deepest_corner(other, start.normal);
  const Separation by_face{gap, start.normal, other[deepest].point};
  const V2 along = perp(start.normal);
  const double width = dot(along, end - start.point);
  const double place = dot(along, by_face.point - start.point);
  if (place >= 0 && place <= width) {
    return by_face;
  }
  const std::uint32_t incident = incident_face(other, deepest, start.normal);
  const V2 first = other[incident].point;
  const V2 last = other[next_corner(other, incident)].point;
  // Lengths under this have no direction to speak of.
  const double noise = 0x1p-40 * (width + length(last - first));
  // Segments on one line have no face between them, however far apart they are.
  if (gap < (flat ? -noise : 0)) {
    return by_face;
  }
  V2 way;
  V2 point;
  double least = endless;
  const auto keep_nearer = [&](V2 from, V2 to) {
    if (dot(to - from, to - from) < least) {
      way = to - from;
      point = to;
      least = dot(way, way);
    }
  };
  keep_nearer(nearest_on_segment(start.point, end, first), first);
  keep_nearer(nearest_on_segment(start.point, end, last), last);
  keep_nearer(start.point, nearest_on_segment(first, last, start.point));
  keep_nearer(end, nearest_on_segment(first, last, end));
  const double distance = std::sqrt(least);
  return distance > std::max(gap, 0.0) + 2 * noise ? Separation{distance, way / distance, point}
                                                   : Separation{gap, start.normal, point};
}

/// Turns a way out of the core that has the face, found in `frame`, into the result.
Separation between_surfaces(const Separation& way, const Frame& frame, bool face_of_b,
                            double radii) {
  const V2 normal = rotate(frame.rotation, way.normal);
  return {way.gap - radii, face_of_b ? -normal : normal, to_world(frame, way.point), face_of_b};
}

}  // namespace

Separation separation_to_point(Core core, V2 point) {
  Separation best{-endless, {}, point};
  std::uint32_t face = 0;
  for (std::uint32_t k = 0; k < core.size(); ++k) {
    const double gap = dot(core[k].normal, point - core[k].point);
    if (gap > best.gap) {
      best.gap = gap;
      best.normal = core[k].normal;
      face = k;
    }
  }
  // A segment has no inside.
  if (best.gap > 0 || core.size() == 2) {
    const V2 from_start = point - core[face].point;
    const V2 from_end = point - core[next_corner(core, face)].point;
    const bool before = dot(perp(best.normal), from_start) < 0;
    if (before || dot(perp(best.normal), from_end) > 0) {
      const V2 away = before ? from_start : from_end;
      best.gap = length(away);
      best.normal = away / best.gap;
    }
  }
  return best;
}

Separation separation_of_cores(Core a, const FaceGap& of_a, Core b, const FaceGap& of_b,
                               double radii) {
  const bool by_b = !(of_a.gap > of_b.gap);
  const Core own = by_b ? b : a;
  const FaceGap& widest = by_b ? of_b : of_a;
  const Separation way =
      separation_from_face(own[widest.face], own[next_corner(own, widest.face)].point, widest.gap,
                           by_b ? a : b, a.size() == 2 && b.size() == 2);
  return {way.gap - radii, by_b ? -way.normal : way.normal, way.point, by_b};
}

bool cores_are_within(Core a, Core b, double limit) {
  if (a.size() == 1) {
    return separation_to_point(b, a[0].point).gap < limit;
  }
  // The faces settle any depth, and bound any gap from below.
  return widest_face(a, b, limit).gap < limit && widest_face(b, a, limit).gap < limit &&
         ((limit <= 0 && a.size() + b.size() > 4) ||
          separation({a, 0, {}}, {b, 0, {}}).gap < limit);
}

Separation separation(const Collider& a, const Collider& b, double limit) {
  const double radii = a.radius + b.radius;
  if (!a.has_faces() || !b.has_faces()) {
    const Collider& round = a.has_faces() ? b : a;
    const Collider& other = a.has_faces() ? a : b;
    const V2 centre = to_world(round.frame, round.core[0].point);
    if (other.has_faces()) {
      return between_surfaces(separation_to_point(other.core, to_local(other.frame, centre)),
                              other.frame, !a.has_faces(), radii);
    }
    const Separation way = disc_separation(to_world(b.frame, b.core[0].point) - centre, radii);
    return {way.gap, way.normal, centre, true};
  }
  // Each core's faces are taken into the other's coordinates, one at a time.
  const auto widest_of = [&](const Collider& own, const Frame& in_other, const Collider& other) {
    return widest_face(own.core, other.core, limit + radii, [&](const Convex::Corner& corner) {
      return placed_corner(in_other, corner);
    });
  };
  const auto from_face = [&](const Collider& own, const Frame& in_other, const Collider& other,
                             const FaceGap& widest, bool of_b) {
    const Convex::Corner start = placed_corner(in_other, own.core[widest.face]);
    const Separation way =
        widest.gap > limit + radii
            ? Separation{widest.gap, start.normal}
            : separation_from_face(
                  start, to_world(in_other, own.core[next_corner(own.core, widest.face)].point),
                  widest.gap, other.core, a.core.size() == 2 && b.core.size() == 2);
    return between_surfaces(way, other.frame, of_b, radii);
  };
  const Frame b_in_a = seen_from(a.frame, b.frame);
  const FaceGap of_b = widest_of(b, b_in_a, a);
  if (of_b.gap <= limit + radii) {
    const Frame a_in_b = seen_from(b.frame, a.frame);
    const FaceGap of_a = widest_of(a, a_in_b, b);
    if (of_a.gap > of_b.gap) {
      return from_face(a, a_in_b, b, of_a, false);
    }
  }
  return from_face(b, b_in_a, a, of_b, true);
}

}  // namespace invar2d::detail
