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
    const double along = dot(direction, corner.point - origin);
    extent = {std::min(extent.low, along), std::max(extent.high, along)};
  }
  return extent;
}

std::uint32_t deepest_corner(Corners corners, V2 normal) {
  std::uint32_t deepest = 0;
  double least = endless;
  for (std::uint32_t corner = 0; corner < corners.size(); ++corner) {
    const double height = dot(normal, corners[corner].point);
    deepest = height < least ? corner : deepest;
    least = std::min(least, height);
  }
  return deepest;
}

/// Calls `visit(edge, gap)` for each edge, with the gap to the deepest corner of `other`, until it
/// returns false.
template <class Visit>
bool for_each_gap(Corners edges, Corners other, const Visit& visit) {
  std::uint32_t deepest = other.size() > few_corners ? deepest_corner(other, edges[0].normal) : 0;
  for (std::uint32_t edge = 0; edge < edges.size(); ++edge) {
    const V2 normal = edges[edge].normal;
    double least = dot(normal, other[deepest].point);
    if (other.size() <= few_corners) {
      for (const Convex::Corner& corner : other.subspan(1)) {
        least = std::min(least, dot(normal, corner.point));
      }
    } else {
      // As the edges turn, the deepest corner moves on the same way round: one lap in all.
      for (std::size_t left = other.size();
           left > 0 && dot(normal, other[next_corner(other, deepest)].point) <= least; --left) {
        deepest = next_corner(other, deepest);
        least = dot(normal, other[deepest].point);
      }
    }
    if (!visit(edge, least - dot(normal, edges[edge].point))) {
      return false;
    }
  }
  return true;
}

/// The edge with the widest gap, or the first whose gap exceeds `margin`.
Axis widest_axis(Corners edges, Corners other, bool of_b, double margin) {
  double widest = -endless;
  std::uint32_t best = 0;
  for_each_gap(edges, other, [&](std::uint32_t edge, double gap) {
    best = gap > widest ? edge : best;
    widest = std::max(widest, gap);
    return gap <= margin;
  });
  return {widest, best, of_b};
}

bool nearly_inside(Corners corners, V2 point, double tolerance) {
  return std::all_of(corners.begin(), corners.end(), [&](const Convex::Corner& corner) {
    return dot(corner.normal, point - corner.point) <= tolerance;
  });
}

void place(Manifold& manifold, const Frame& frame) {
  manifold.normal = rotate(frame.rotation, manifold.normal);
  for (int k = 0; k < manifold.count; ++k) {
    manifold.points[k] = to_world(frame, manifold.points[k]);
  }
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

bool clearly_apart(const Convex& a, Rotation turn_a, const Convex& b, Rotation turn_b, V2 offset,
                   double margin) {
  const auto reach = [](const Convex& convex, V2 direction) {
    double farthest = -endless;
    for (const Convex::Corner& corner : convex.corners) {
      farthest = std::max(farthest, dot(direction, corner.point));
    }
    return farthest;
  };
  const double reaches = reach(a, unrotate(turn_a, offset)) + reach(b, unrotate(turn_b, -offset));
  return dot(offset, offset) - reaches > 2 * margin * (std::abs(offset.x) + std::abs(offset.y));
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
  place(manifold, piece.frame);
  manifold.normal = normal;
  return manifold;
}

void PieceCollider::bring_into_b(const ConvexPiece& a, const ConvexPiece& b) {
  const V2 turn = unrotate(b.frame.rotation, {a.frame.rotation.c, a.frame.rotation.s});
  const Frame frame{to_local(b.frame, a.frame.origin), {turn.x, turn.y}};
  const Corners own = a.convex->corners;
  corners_.resize(own.size());
  for (std::size_t k = 0; k < own.size(); ++k) {
    corners_[k].point = to_world(frame, own[k].point);
    corners_[k].normal = rotate(frame.rotation, own[k].normal);
  }
  a_in_b_ = frame;
}

/// Cuts the other polygon's facing edge to the width of the axis's edge.
void PieceCollider::clip(const Axis& axis, const Convex& b, double margin) {
  const Corners reference = axis.of_b ? Corners(b.corners) : Corners(corners_);
  const Corners other = axis.of_b ? Corners(corners_) : Corners(b.corners);
  const V2 start = reference[axis.edge].point;
  const V2 normal = reference[axis.edge].normal;
  const V2 along = perp(normal);
  const double width = dot(along, reference[next_corner(reference, axis.edge)].point - start);

  const std::uint32_t deepest = deepest_corner(other, normal);
  const auto before = static_cast<std::uint32_t>((deepest == 0 ? other.size() : deepest) - 1);
  const std::uint32_t facing =
      dot(normal, other[before].normal) < dot(normal, other[deepest].normal) ? before : deepest;
  // The facing edge runs against the reference edge. Each end is (distance along, height above).
  const auto measured = [&](V2 point) {
    return V2{dot(along, point - start), dot(normal, point - start)};
  };
  const V2 high = measured(other[facing].point);
  const V2 low = measured(other[next_corner(other, facing)].point);

  int count = 0;
  const auto add = [&](double distance, double height) {
    if (height <= margin) {
      manifold_.points[count] = start + distance * along + 0.5 * height * normal;
      manifold_.depths[count++] = -height;
    }
  };
  if (low.x < high.x && low.x <= width && high.x >= 0) {
    const double slope = (high.y - low.y) / (high.x - low.x);
    const double from = std::max(low.x, 0.0);
    const double to = std::min(high.x, width);
    add(from, low.y + slope * (from - low.x));
    add(to, high.y + slope * (to - high.x));
  }
  if (count == 0 && axis.gap < 0) {
    const V2 corner = measured(other[deepest].point);
    add(std::clamp(corner.x, 0.0, width), corner.y);
  }
  manifold_.count = count;
  manifold_.normal = (axis.of_b ? -1 : 1) * normal;
}

bool PieceCollider::hidden(const ConvexPiece& a, const ConvexPiece& b, double probe) const {
  const V2 normal = manifold_.normal;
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
void PieceCollider::next_exposed(const ConvexPiece& a, const ConvexPiece& b, double least_gap,
                                 double margin, double probe) {
  constexpr std::size_t most_tries = 8;
  axes_.clear();
  for (const bool of_b : {true, false}) {
    for_each_gap(of_b ? b.convex->corners : corners_, of_b ? corners_ : b.convex->corners,
                 [&](std::uint32_t edge, double gap) {
                   axes_.push_back({gap, edge, of_b});
                   return true;
                 });
  }
  const auto last = axes_.begin() + std::min(most_tries, axes_.size());
  std::partial_sort(axes_.begin(), last, axes_.end(), [](const Axis& p, const Axis& q) {
    return std::tie(q.gap, q.of_b, p.edge) < std::tie(p.gap, p.of_b, q.edge);
  });
  for (auto axis = axes_.begin(); axis != last; ++axis) {
    clip(*axis, *b.convex, margin);
    if (manifold_.count == 0 || hidden(a, b, probe)) {
      continue;
    }
    const int deepest = manifold_.count == 2 && manifold_.depths[1] > manifold_.depths[0] ? 1 : 0;
    const V2 point = manifold_.points[deepest];
    if (manifold_.depths[deepest] <= 4 * probe - 2 * least_gap ||
        (nearly_inside(corners_, point, probe) && nearly_inside(b.convex->corners, point, probe))) {
      return;
    }
    break;
  }
  manifold_.count = 0;
}

/// convex_pairs_simd.cpp does the same in lanes, for polygons without a cover.
void PieceCollider::collide_polygons(const ConvexPiece& a, const ConvexPiece& b, double margin,
                                     double probe) {
  manifold_.count = 0;
  // A wide margin is for pairs that rest, which that test would rarely settle.
  if (margin < probe && clearly_apart(*a.convex, a.frame.rotation, *b.convex, b.frame.rotation,
                                      b.frame.origin - a.frame.origin, margin)) {
    return;
  }
  bring_into_b(a, b);
  const Axis of_b = widest_axis(b.convex->corners, corners_, true, margin);
  if (!(of_b.gap <= margin)) {
    return;
  }
  const Axis of_a = widest_axis(corners_, b.convex->corners, false, margin);
  if (!(of_a.gap <= margin)) {
    return;
  }
  const Axis& axis = of_a.gap > of_b.gap + flat_face_share * probe ? of_a : of_b;
  clip(axis, *b.convex, margin);
  if (manifold_.count > 0 && (a.cover.exists() || b.cover.exists()) && hidden(a, b, probe)) {
    next_exposed(a, b, axis.gap, margin, probe);
  }
  place(manifold_, b.frame);
}

const Manifold& PieceCollider::collide(const ConvexPiece& a, const ConvexPiece& b, double margin,
                                       double probe) {
  if (a.convex != nullptr && b.convex != nullptr) {
    collide_polygons(a, b, margin, probe);
  } else if (b.convex != nullptr) {
    manifold_ = disc_on_polygon(a, b, margin, probe);
  } else {
    manifold_ = disc_on_polygon(b, a, margin, probe);
    manifold_.normal = -manifold_.normal;
  }
  return manifold_;
}

Clearance PieceCollider::clearance(const ConvexPiece& a, const ConvexPiece& b) {
  if (a.convex == nullptr && b.convex == nullptr) {
    return disc_clearance(b.frame.origin - a.frame.origin, a.radius + b.radius);
  }
  if (a.convex == nullptr || b.convex == nullptr) {
    const ConvexPiece& disc = a.convex == nullptr ? a : b;
    const ConvexPiece& polygon = a.convex == nullptr ? b : a;
    const Clearance way =
        clearance_to_point(polygon.convex->corners, to_local(polygon.frame, disc.frame.origin));
    const V2 to_disc = rotate(polygon.frame.rotation, way.normal);
    return {way.gap - disc.radius, a.convex == nullptr ? -to_disc : to_disc};
  }
  bring_into_b(a, b);
  const Axis of_b = widest_axis(b.convex->corners, corners_, true, endless);
  const Axis of_a = widest_axis(corners_, b.convex->corners, false, endless);
  return {std::max(of_a.gap, of_b.gap),
          rotate(b.frame.rotation, of_a.gap > of_b.gap ? corners_[of_a.edge].normal
                                                       : -b.convex->corners[of_b.edge].normal)};
}

}  // namespace invar2d::detail
