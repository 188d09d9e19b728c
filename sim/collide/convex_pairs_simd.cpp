#include <algorithm>
#include <array>
#include <limits>

#include "collide/convex_pairs.hpp"
#include "math/lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collide/convex_pairs_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "math/lane_v2-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A polygon in each lane. One with fewer corners than `size` repeats its last. A `known_size`
/// other than 0 lets the loops unroll.
template <class Tag, std::size_t known_size>
struct LanePolygon {
  using Vector = hn::Vec<Tag>;
  using Point = LaneV2<Vector>;
  static constexpr std::size_t width = MaxLanes(Tag());

  struct Corner {
    Point point;
    Point normal;
  };
  /// An edge, and how far another polygon is in front of it.
  struct Axis {
    Vector gap;
    Vector edge;
  };

  [[nodiscard]] HWY_INLINE std::size_t size() const {
    return known_size != 0 ? known_size : most_corners;
  }
  [[nodiscard]] HWY_INLINE Corner at(std::size_t k) const {
    return {{Load(Tag(), values[k][0]), Load(Tag(), values[k][1])},
            {Load(Tag(), values[k][2]), Load(Tag(), values[k][3])}};
  }
  HWY_INLINE void set(std::size_t k, const Corner& corner) {
    Store(corner.point.x, Tag(), values[k][0]);
    Store(corner.point.y, Tag(), values[k][1]);
    Store(corner.normal.x, Tag(), values[k][2]);
    Store(corner.normal.y, Tag(), values[k][3]);
  }

  static HWY_INLINE Corner either(hn::Mask<Tag> mask, const Corner& yes, const Corner& no) {
    return {choose(mask, yes.point, no.point), choose(mask, yes.normal, no.normal)};
  }
  /// The corner that each lane names.
  [[nodiscard]] HWY_INLINE Corner pick(Vector index) const {
    Corner picked = at(0);
    Vector number = Zero(Tag());
    HWY_UNROLL(4)
    for (std::size_t k = 1, end = size(); k < end; ++k) {
      number += Set(Tag(), 1);
      picked = either(index == number, at(k), picked);
    }
    return picked;
  }

  [[nodiscard]] HWY_INLINE Vector after(Vector index) const {
    const Vector next = index + Set(Tag(), 1);
    return IfThenZeroElse(next == Load(Tag(), count), next);
  }
  [[nodiscard]] HWY_INLINE Vector before(Vector index) const {
    return IfThenElse(index == Zero(Tag()), Load(Tag(), count), index) - Set(Tag(), 1);
  }

  /// Takes `corners(lane)`, each as `placed` gives it.
  template <class Corners, class Placed>
  HWY_INLINE void load(const Corners& corners, const Placed& placed) {
    std::array<const Convex::Corner*, width> first{};
    std::array<std::size_t, width> last{};
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < width; ++lane) {
      first[lane] = corners(lane).data();
      last[lane] = corners(lane).size() - 1;
    }
    if (std::ranges::all_of(first, [&](const Convex::Corner* each) { return each == first[0]; })) {
      Store(Set(Tag(), static_cast<int>(last[0] + 1)), Tag(), count);
      HWY_UNROLL(4)
      for (std::size_t k = 0, end = size(); k < end; ++k) {
        const auto& [point, normal] = first[0][std::min(k, last[0])];
        set(k, placed(Corner{{Set(Tag(), point.x), Set(Tag(), point.y)},
                             {Set(Tag(), normal.x), Set(Tag(), normal.y)}}));
      }
      return;
    }
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < width; ++lane) {
      count[lane] = static_cast<int>(last[lane] + 1);
    }
    HWY_UNROLL(4)
    for (std::size_t k = 0, end = size(); k < end; ++k) {
      const auto corner = [&](std::size_t lane) { return first[lane] + std::min(k, last[lane]); };
      set(k, placed(Corner{
                 gather_points(Tag(), [&](std::size_t lane) { return &corner(lane)->point.x; }),
                 gather_points(Tag(), [&](std::size_t lane) { return &corner(lane)->normal.x; })}));
    }
  }

  HWY_INLINE void swap_where(hn::Mask<Tag> mask, LanePolygon& other) {
    HWY_UNROLL(4)
    for (std::size_t k = 0, end = size(); k < end; ++k) {
      const Corner mine = at(k);
      const Corner theirs = other.at(k);
      set(k, either(mask, theirs, mine));
      other.set(k, either(mask, mine, theirs));
    }
    const Vector mine = Load(Tag(), count);
    Store(IfThenElse(mask, Load(Tag(), other.count), mine), Tag(), count);
    Store(IfThenElse(mask, mine, Load(Tag(), other.count)), Tag(), other.count);
  }

  [[nodiscard]] HWY_INLINE Axis widest_axis(const LanePolygon& other) const {
    Axis widest{Set(Tag(), std::numeric_limits<double>::lowest()), Zero(Tag())};
    Vector number = Zero(Tag());
    HWY_UNROLL(4)
    for (std::size_t edge = 0, edges = size(); edge < edges; ++edge, number += Set(Tag(), 1)) {
      const Corner corner = at(edge);
      Vector least = dot(corner.normal, other.at(0).point);
      HWY_UNROLL(4)
      for (std::size_t k = 1, end = size(); k < end; ++k) {
        least = Min(least, dot(corner.normal, other.at(k).point));
      }
      const Vector gap = least - dot(corner.normal, corner.point);
      const auto wider = gap > widest.gap;
      widest = {IfThenElse(wider, gap, widest.gap), IfThenElse(wider, number, widest.edge)};
    }
    return widest;
  }

  [[nodiscard]] HWY_INLINE Vector deepest_corner(Point normal) const {
    Vector least = dot(normal, at(0).point);
    Vector deepest = Zero(Tag());
    Vector number = Zero(Tag());
    HWY_UNROLL(4)
    for (std::size_t k = 1, end = size(); k < end; ++k) {
      number += Set(Tag(), 1);
      const Vector height = dot(normal, at(k).point);
      deepest = IfThenElse(height < least, number, deepest);
      least = Min(least, height);
    }
    return deepest;
  }

  alignas(64) double values[few_corners][4][width];
  alignas(64) double count[width];
  std::size_t most_corners;
};

template <class Vector>
struct LaneManifold {
  LaneV2<Vector> normal;
  LaneV2<Vector> first;
  LaneV2<Vector> second;  ///< the same as the first, if there is one point
  Vector first_depth;
  Vector second_depth;
  Vector count;
};

/// As `ManifoldFinder::clip`, with the normal pointing out of `reference`.
template <class Tag, std::size_t known_size, class Vector = hn::Vec<Tag>>
HWY_INLINE LaneManifold<Vector> clip(const LanePolygon<Tag, known_size>& reference,
                                     const LanePolygon<Tag, known_size>& other, Vector edge,
                                     Vector gap, Vector margin) {
  using Point = LaneV2<Vector>;
  const Vector zero = Zero(Tag());
  const Vector one = Set(Tag(), 1);
  const auto base = reference.pick(edge);
  const Point along = perp(base.normal);
  const Vector width = dot(along, reference.pick(reference.after(edge)).point - base.point);

  const Vector index = other.deepest_corner(base.normal);
  const auto deepest = other.pick(index);
  const auto before = other.pick(other.before(index));
  const auto faces_before = dot(base.normal, before.normal) < dot(base.normal, deepest.normal);
  const auto measured = [&](Point point) HWY_ATTR {
    return Point{dot(along, point - base.point), dot(base.normal, point - base.point)};
  };
  const Point corner = measured(deepest.point);
  const Point neighbour =
      measured(choose(faces_before, before.point, other.pick(other.after(index)).point));
  const Point high = choose(faces_before, neighbour, corner);
  const Point low = choose(faces_before, corner, neighbour);

  const auto from_zero = [&](Vector x) HWY_ATTR { return IfThenZeroElse(x < zero, x); };
  const auto to_width = [&](Vector x) HWY_ATTR { return IfThenElse(width < x, width, x); };
  const auto spans = And(low.x < high.x, And(low.x <= width, high.x >= zero));
  const Vector slope = (high.y - low.y) / IfThenElse(spans, high.x - low.x, one);
  const Point from{from_zero(low.x), low.y + slope * (from_zero(low.x) - low.x)};
  const Point to{to_width(high.x), high.y + slope * (to_width(high.x) - high.x)};
  const auto has_from = And(spans, from.y <= margin);
  const auto has_to = And(spans, to.y <= margin);
  const auto has_corner = And(gap < zero, corner.y <= margin);
  const Point first =
      choose(has_from, from, choose(has_to, to, Point{to_width(from_zero(corner.x)), corner.y}));
  const Point second = choose(has_to, to, first);

  const auto midway = [&](Point measure) HWY_ATTR {
    return base.point + measure.x * along + (Set(Tag(), 0.5) * measure.y) * base.normal;
  };
  const Vector count = IfThenElseZero(Or(Or(has_from, has_to), has_corner), one) +
                       IfThenElseZero(And(has_from, has_to), one);
  return {base.normal, midway(first), midway(second), Neg(first.y), Neg(second.y), count};
}

/// Stores a manifold about a's centroid, as `add_contact` does.
template <class Tag, class Vector>
HWY_INLINE void store_manifold(Tag tag, const LaneManifold<Vector>& manifold, LaneV2<Vector> offset,
                               ConvexPairs& job, std::size_t first) {
  const LaneV2<Vector> normal = manifold.normal;
  const auto rising = cross(manifold.second - manifold.first, normal) >= Zero(tag);
  const auto store_point = [&](ConvexPairs::Points& to, LaneV2<Vector> arm, Vector depth) HWY_ATTR {
    const Vector lever = cross(arm, normal);
    const Vector reach = dot(arm, normal);
    Store(lever, tag, &to.lever_a[first]);
    Store(lever - cross(offset, normal), tag, &to.lever_b[first]);
    Store(reach, tag, &to.reach_a[first]);
    Store(reach - dot(offset, normal), tag, &to.reach_b[first]);
    Store(depth, tag, &to.depth[first]);
  };
  store_point(job.points[0], choose(rising, manifold.first, manifold.second),
              IfThenElse(rising, manifold.first_depth, manifold.second_depth));
  store_point(job.points[1], choose(rising, manifold.second, manifold.first),
              IfThenElse(rising, manifold.second_depth, manifold.first_depth));
  Store(normal.x, tag, &job.normal_x[first]);
  Store(normal.y, tag, &job.normal_y[first]);
  Store(manifold.count, tag, &job.counts[first]);
}

/// As `ManifoldFinder::collide_faces`, in b's coordinates.
template <std::size_t known_size, class Tag, class Pairs>
HWY_INLINE void collide_lanes(Tag tag, std::size_t size, const Pairs& pairs, ConvexPairs& job,
                              std::size_t first) {
  using Corner = typename LanePolygon<Tag, known_size>::Corner;
  using Point = LaneV2<hn::Vec<Tag>>;
  LanePolygon<Tag, known_size> a;
  LanePolygon<Tag, known_size> b;
  a.most_corners = b.most_corners = size;
  const Point turn_a = gather_points(tag, [&](std::size_t lane) { return &pairs[lane]->turn_a.c; });
  const Point turn_b = gather_points(tag, [&](std::size_t lane) { return &pairs[lane]->turn_b.c; });
  const Point offset = gather_points(tag, [&](std::size_t lane) { return &pairs[lane]->offset.x; });
  const auto [margin, probe] =
      gather_points(tag, [&](std::size_t lane) { return &pairs[lane]->margin; });

  const Point turn = unrotate(turn_b, turn_a);
  const Point origin = unrotate(turn_b, Point{Zero(tag), Zero(tag)} - offset);
  a.load([&](std::size_t lane) { return pairs[lane]->a; },
         [&](const Corner& own) HWY_ATTR {
           return Corner{origin + rotate(turn, own.point), rotate(turn, own.normal)};
         });
  b.load([&](std::size_t lane) { return pairs[lane]->b; },
         [](const Corner& own) HWY_ATTR { return own; });
  const auto of_b = b.widest_axis(a);
  const auto of_a = a.widest_axis(b);
  const auto gap = Max(of_a.gap, of_b.gap);
  Store(gap, tag, &job.gaps[first]);
  if (AllTrue(tag, Or(gap > margin, probe == Zero(tag)))) {
    Store(Zero(tag), tag, &job.counts[first]);
    return;
  }
  const auto a_wins = of_a.gap > of_b.gap + Set(tag, flat_face_share) * probe;
  b.swap_where(a_wins, a);
  auto manifold = clip(b, a, IfThenElse(a_wins, of_a.edge, of_b.edge),
                       IfThenElse(a_wins, of_a.gap, of_b.gap), margin);
  manifold.count = IfThenElseZero(And(of_a.gap <= margin, of_b.gap <= margin), manifold.count);
  manifold.normal = rotate(turn_b, choose(a_wins, manifold.normal, -manifold.normal));
  manifold.first = offset + rotate(turn_b, manifold.first);
  manifold.second = offset + rotate(turn_b, manifold.second);
  store_manifold(tag, manifold, offset, job, first);
}

template <class Tag>
void collide_pairs(Tag tag, ConvexPairs& job) {
  constexpr std::size_t width = MaxLanes(Tag());
  for (std::size_t first = 0; first < job.size; first += width) {
    std::array<const ConvexPair*, width> pairs{};
    std::size_t size = 2;
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < width; ++lane) {
      pairs[lane] = &job.pairs[std::min(first + lane, job.size - 1)];
      size = std::max({size, pairs[lane]->a.size(), pairs[lane]->b.size()});
    }
    if (size == 2) {
      collide_lanes<2>(tag, size, pairs, job, first);
    } else if (size <= 4) {
      collide_lanes<4>(tag, size, pairs, job, first);
    } else {
      collide_lanes<0>(tag, size, pairs, job, first);
    }
  }
}

INVAR2D_KERNEL_OF(double, ConvexPairs::most_lanes, collide_pairs, ConvexPairs)

}  // namespace invar2d::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace invar2d::detail {

HWY_EXPORT(collide_pairs_wide);

void collide_convex_pairs(ConvexPairs& job, bool simd) {
  INVAR2D_DISPATCH(collide_pairs, simd, job);
}

}  // namespace invar2d::detail
#endif
