#include "collide/manifold.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <tuple>

namespace invar2d::detail {
namespace {

using Corners = std::span<const Convex::Corner>;
using Axis = PieceCollider::Axis;

constexpr double endless = std::numeric_limits<double>::max();

std::uint32_t next_corner(Corners corners, std::uint32_t corner) {
  return corner + 1 == corners.size() ? 0 : corner + 1;
}

struct Extent {
  double low = endless;
  double high = -endless;
};

Extent extent_along(Corners corners, V2 direction, V2 origin) {
  Extent extent;
  for (const Convex::Corner& corner : corners) {
    const double place = dot(direction, corner.point - origin);
    extent = {std::min(extent.low, place), std::max(extent.high, place)};
  }
  return extent;
}

/// Writes the axis of each edge of `edges`. As the edges turn, the deepest corner of `other` moves
/// on the same way round, so one lap of each polygon is enough.
bool walk_axes(Corners edges, Corners other, bool of_b, double margin, Axis* axes) {
  std::uint32_t deepest = 0;
  for (std::uint32_t corner = 1; corner < other.size(); ++corner) {
    if (dot(edges[0].normal, other[corner].point - other[deepest].point) < 0) {
      deepest = corner;
    }
  }
  for (std::uint32_t edge = 0; edge < edges.size(); ++edge) {
    const auto& [start, normal] = edges[edge];
    double gap = dot(normal, other[deepest].point - start);
    for (std::size_t left = other.size(); left > 0; --left) {
      const std::uint32_t next = next_corner(other, deepest);
      const double next_gap = dot(normal, other[next].point - start);
      if (next_gap > gap) {
        break;
      }
      gap = next_gap;
      deepest = next;
    }
    if (gap > margin) {
      return false;
    }
    axes[edge] = {gap, edge, deepest, of_b};
  }
  return true;
}

const Axis& widest(std::span<const Axis> axes) {
  return *std::max_element(axes.begin(), axes.end(),
                           [](const Axis& p, const Axis& q) { return p.gap < q.gap; });
}

bool nearly_inside(Corners corners, V2 point, double tolerance) {
  return std::all_of(corners.begin(), corners.end(), [&](const Convex::Corner& corner) {
    return dot(corner.normal, point - corner.point) <= tolerance;
  });
}

Manifold placed(Manifold manifold, const Frame& frame) {
  manifold.normal = rotate(frame.rotation, manifold.normal);
  for (int k = 0; k < manifold.count; ++k) {
    manifold.points[k] = to_world(frame, manifold.points[k]);
  }
  return manifold;
}

/// From a polygon to a point in its coordinates; inside it, by the way out through the nearest
/// edge.
Clearance clearance_to_point(Corners corners, V2 point) {
  Clearance best{-endless, {}};
  std::uint32_t edge = 0;
  for (std::uint32_t k = 0; k < corners.size(); ++k) {
    const double gap = dot(corners[k].normal, point - corners[k].point);
    if (gap > best.gap) {
      best = {gap, corners[k].normal};
      edge = k;
    }
  }
  if (best.gap > 0) {
    const V2 from_start = point - corners[edge].point;
    const V2 from_end = point - corners[next_corner(corners, edge)].point;
    const bool before = dot(perp(best.normal), from_start) < 0;
    if (before || dot(perp(best.normal), from_end) > 0) {
      const V2 away = before ? from_start : from_end;
      const double distance = length(away);
      return {distance, away / distance};
    }
  }
  return best;
}

/// The normal is from the disc to the polygon, and the point lies on the disc.
Manifold disc_on_polygon(const ConvexPiece& disc, const ConvexPiece& polygon, double margin,
                         double probe) {
  const Corners corners = polygon.convex->corners;
  const V2 centre = to_local(polygon.frame, disc.frame.origin);
  Clearance way = clearance_to_point(corners, centre);
  if (way.gap - disc.radius > margin) {
    return {};
  }
  const auto hidden = [&](V2 normal) {
    const double middle = dot(perp(normal), centre);
    return is_hidden(*polygon.convex, polygon.cover, normal, middle - disc.radius,
                     middle + disc.radius, probe);
  };
  if (hidden(way.normal)) {
    // A centre outside this part is its neighbour's to push. One inside takes an exposed way out.
    if (way.gap > 0) {
      return {};
    }
    way.gap = -endless;
    for (const auto& [start, normal] : corners) {
      const double gap = dot(normal, centre - start);
      if (gap > way.gap && !hidden(normal)) {
        way = {gap, normal};
      }
    }
    if (way.gap == -endless) {
      return {};
    }
  }
  const V2 normal = -rotate(polygon.frame.rotation, way.normal);
  return {normal, 1, {disc.frame.origin + disc.radius * normal}, {disc.radius - way.gap}};
}

}  // namespace

Manifold collide_discs(V2 centre_a, double radius_a, V2 centre_b, double radius_b, double margin) {
  const V2 offset = centre_b - centre_a;
  const double distance = length(offset);
  const double depth = radius_a + radius_b - distance;
  if (!(depth >= -margin)) {
    return {};
  }
  // Discs at one point have no line of centres; any fixed direction parts them.
  const V2 normal = distance > 1e-100 * radius_a ? offset / distance : V2{1, 0};
  return {normal, 1, {centre_a + (radius_a - 0.5 * depth) * normal}, {depth}};
}

Manifold collide_half_plane(const ConvexPiece& piece, V2 normal, double offset, double margin) {
  const double room = offset - dot(normal, piece.frame.origin);
  if (piece.convex == nullptr) {
    const double depth = piece.radius - room;
    return {
        normal, depth >= -margin ? 1 : 0, {piece.frame.origin + piece.radius * normal}, {depth}};
  }
  // The corners at the two ends of the stretch that touches carry the body.
  const V2 inward = unrotate(piece.frame.rotation, normal);
  Manifold manifold{inward};
  Extent stretch;
  double deepest = -endless;
  for (const Convex::Corner& corner : piece.convex->corners) {
    const double depth = dot(inward, corner.point) - room;
    if (depth < -margin) {
      continue;
    }
    deepest = std::max(deepest, depth);
    const double place = cross(corner.point, inward);
    if (place < stretch.low) {
      stretch.low = place;
      manifold.points[0] = corner.point;
      manifold.depths[0] = depth;
    }
    if (place > stretch.high) {
      stretch.high = place;
      manifold.points[1] = corner.point;
      manifold.depths[1] = depth;
    }
    manifold.count = stretch.low < stretch.high ? 2 : 1;
  }
  // A corner between the two may lie deeper than both.
  const double beyond = deepest - std::max(manifold.depths[0], manifold.depths[1]);
  manifold.depths = {manifold.depths[0] + beyond, manifold.depths[1] + beyond};
  manifold = placed(manifold, piece.frame);
  manifold.normal = normal;
  return manifold;
}

bool PieceCollider::find_axes(const ConvexPiece& a, const ConvexPiece& b, double margin) {
  const V2 turn = unrotate(b.frame.rotation, {a.frame.rotation.c, a.frame.rotation.s});
  a_in_b_ = {to_local(b.frame, a.frame.origin), {turn.x, turn.y}};
  const Corners of_a = a.convex->corners;
  const Corners of_b = b.convex->corners;
  corners_.resize(of_a.size());
  for (std::size_t k = 0; k < of_a.size(); ++k) {
    corners_[k] = {to_world(a_in_b_, of_a[k].point), rotate(a_in_b_.rotation, of_a[k].normal)};
  }
  axes_.resize(of_a.size() + of_b.size());
  return walk_axes(of_b, corners_, true, margin, axes_.data()) &&
         walk_axes(corners_, of_b, false, margin, &axes_[of_b.size()]);
}

/// Cuts the other polygon's facing edge to the width of the axis's edge.
Manifold PieceCollider::clip(const Axis& axis, const Convex& b, double margin) const {
  const Corners reference = axis.of_b ? Corners(b.corners) : Corners(corners_);
  const Corners other = axis.of_b ? Corners(corners_) : Corners(b.corners);
  const auto& [start, normal] = reference[axis.edge];
  const V2 along = perp(normal);
  const double width = dot(along, reference[next_corner(reference, axis.edge)].point - start);

  const auto before =
      static_cast<std::uint32_t>((axis.corner == 0 ? other.size() : axis.corner) - 1);
  const std::uint32_t facing =
      dot(normal, other[before].normal) < dot(normal, other[axis.corner].normal) ? before
                                                                                 : axis.corner;
  // The facing edge runs against the reference edge. Each end is (place along, height above).
  const auto measured = [&, origin = start, up = normal](V2 point) {
    return V2{dot(along, point - origin), dot(up, point - origin)};
  };
  const V2 high = measured(other[facing].point);
  const V2 low = measured(other[next_corner(other, facing)].point);

  Manifold manifold{axis.of_b ? -normal : normal};
  const auto add = [&, origin = start, up = normal](V2 end) {
    if (end.y <= margin) {
      manifold.points[manifold.count] = origin + end.x * along + 0.5 * end.y * up;
      manifold.depths[manifold.count++] = -end.y;
    }
  };
  if (low.x < high.x && low.x <= width && high.x >= 0) {
    const auto at = [&](double place) {
      return V2{place, low.y + (high.y - low.y) * ((place - low.x) / (high.x - low.x))};
    };
    add(low.x < 0 ? at(0) : low);
    add(high.x > width ? at(width) : high);
  }
  if (manifold.count == 0 && axis.gap < 0) {
    const V2 corner = measured(other[axis.corner].point);
    add({std::clamp(corner.x, 0.0, width), corner.y});
  }
  return manifold;
}

bool PieceCollider::hidden(V2 normal, const ConvexPiece& a, const ConvexPiece& b,
                           double probe) const {
  if (b.cover.exists()) {
    const Extent span = extent_along(corners_, perp(-normal), {});
    if (is_hidden(*b.convex, b.cover, -normal, span.low, span.high, probe)) {
      return true;
    }
  }
  if (!a.cover.exists()) {
    return false;
  }
  const Extent span = extent_along(b.convex->corners, perp(normal), a_in_b_.origin);
  return is_hidden(*a.convex, a.cover, unrotate(a_in_b_.rotation, normal), span.low, span.high,
                   probe);
}

/// The shortest way out leads through an inner edge. The next one that is open counts if it is
/// about as short, or if its points really lie in both parts; else it leads out of the far side.
Manifold PieceCollider::next_exposed(const ConvexPiece& a, const ConvexPiece& b, double least_gap,
                                     double margin, double probe) {
  constexpr std::size_t most_tries = 8;
  const auto last = axes_.begin() + std::min(most_tries, axes_.size());
  std::partial_sort(axes_.begin(), last, axes_.end(), [](const Axis& p, const Axis& q) {
    return std::tie(q.gap, q.of_b, p.edge) < std::tie(p.gap, p.of_b, q.edge);
  });
  for (auto axis = axes_.begin(); axis != last; ++axis) {
    const Manifold manifold = clip(*axis, *b.convex, margin);
    if (manifold.count == 0 || hidden(manifold.normal, a, b, probe)) {
      continue;
    }
    const int deepest = manifold.count == 2 && manifold.depths[1] > manifold.depths[0] ? 1 : 0;
    const V2 point = manifold.points[deepest];
    const bool real =
        manifold.depths[deepest] <= 4 * probe - 2 * least_gap ||
        (nearly_inside(corners_, point, probe) && nearly_inside(b.convex->corners, point, probe));
    return real ? manifold : Manifold{};
  }
  return {};
}

Manifold PieceCollider::collide_polygons(const ConvexPiece& a, const ConvexPiece& b, double margin,
                                         double probe) {
  if (!find_axes(a, b, margin)) {
    return {};
  }
  const std::size_t edges_of_b = b.convex->corners.size();
  const Axis& of_b = widest(std::span(axes_).first(edges_of_b));
  const Axis& of_a = widest(std::span(axes_).subspan(edges_of_b));
  // Between two flat faces b's wins, so that the normal does not flicker from step to step.
  const Axis& axis = of_a.gap > of_b.gap + 0.05 * probe ? of_a : of_b;
  Manifold manifold = clip(axis, *b.convex, margin);
  if (manifold.count > 0 && hidden(manifold.normal, a, b, probe)) {
    manifold = next_exposed(a, b, axis.gap, margin, probe);
  }
  return placed(manifold, b.frame);
}

Manifold PieceCollider::collide(const ConvexPiece& a, const ConvexPiece& b, double margin,
                                double probe) {
  if (a.convex == nullptr) {
    return b.convex == nullptr
               ? collide_discs(a.frame.origin, a.radius, b.frame.origin, b.radius, margin)
               : disc_on_polygon(a, b, margin, probe);
  }
  if (b.convex != nullptr) {
    return collide_polygons(a, b, margin, probe);
  }
  Manifold manifold = disc_on_polygon(b, a, margin, probe);
  manifold.normal = -manifold.normal;
  return manifold;
}

Clearance PieceCollider::clearance(const ConvexPiece& a, const ConvexPiece& b) {
  if (a.convex == nullptr && b.convex == nullptr) {
    const Manifold manifold =
        collide_discs(a.frame.origin, a.radius, b.frame.origin, b.radius, endless);
    return {-manifold.depths[0], manifold.normal};
  }
  if (a.convex == nullptr || b.convex == nullptr) {
    const ConvexPiece& disc = a.convex == nullptr ? a : b;
    const ConvexPiece& polygon = a.convex == nullptr ? b : a;
    const Clearance way =
        clearance_to_point(polygon.convex->corners, to_local(polygon.frame, disc.frame.origin));
    const V2 to_disc = rotate(polygon.frame.rotation, way.normal);
    return {way.gap - disc.radius, a.convex == nullptr ? -to_disc : to_disc};
  }
  find_axes(a, b, std::numeric_limits<double>::infinity());
  const Axis& axis = widest(axes_);
  return {axis.gap, rotate(b.frame.rotation, axis.of_b ? -b.convex->corners[axis.edge].normal
                                                       : corners_[axis.edge].normal)};
}

}  // namespace invar2d::detail
