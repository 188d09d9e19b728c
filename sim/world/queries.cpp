#include <algorithm>
#include <invar2d/queries.hpp>

#include "geometry/shape_queries.hpp"
#include "math/convert.hpp"
#include "math/float_mode.hpp"
#include "world/query_scene.hpp"

namespace invar2d {
namespace {

/// One axis of a query box, about its point nearest to zero. A box that is endless on one side
/// thus keeps its other side exact.
struct QueryExtent {
  double origin = 0;
  double low = 0;
  double high = 0;
};

QueryExtent query_extent(const WorldDef& world, int axis, double low, double high) {
  if (!(low <= high)) {
    throw Error("a query box's low corner must not lie beyond its high corner");
  }
  if (world.boundary == Boundary::wrap && high - low > 2 * world.size[axis]) {
    return {0, -world.size[axis], world.size[axis]};
  }
  low = std::clamp(low, -1e100, 1e100);
  high = std::clamp(high, -1e100, 1e100);
  const double origin = std::clamp(0.0, low, high);
  return {origin, low - origin, high - origin};
}

}  // namespace

std::optional<CastHit> cast_ray(const World& world, const Vec2& from, const Vec2& to,
                                const QueryFilter& filter) {
  const detail::FloatMode mode;
  return first_hit(world, detail::ray_probe(from, to), filter, detail::StartInside::hits);
}

std::optional<CastHit> cast_shape(const World& world, const Shape& shape, const Pose& from,
                                  const Vec2& to, const QueryFilter& filter) {
  const detail::FloatMode mode;
  return first_hit(world, detail::shape_probe(shape, from, to), filter, detail::StartInside::hits);
}

std::vector<BodyId> overlap_point(const World& world, const Vec2& point,
                                  const QueryFilter& filter) {
  const detail::FloatMode mode;
  return all_overlapped(world, detail::ray_probe(point, point), filter);
}

std::vector<BodyId> overlap_box(const World& world, const Rect& box, const QueryFilter& filter) {
  const detail::FloatMode mode;
  QueryExtent x = query_extent(world.def(), 0, box.low.x(), box.high.x());
  QueryExtent y = query_extent(world.def(), 1, box.low.y(), box.high.y());
  const detail::V2 origin{x.origin, y.origin};
  const double narrow = std::min(x.high - x.low, y.high - y.low);
  const double wide = std::max(x.high - x.low, y.high - y.low);
  if (wide == 0) {
    return overlap_point(world, box.low, filter);
  }
  // A box without width has no inside, so it takes in what it touches.
  for (QueryExtent* extent : {&x, &y}) {
    if (narrow == 0 && extent->low == extent->high) {
      extent->high = 16 * slack_at(origin, wide);
      extent->low = -extent->high;
    }
  }
  detail::Polygon polygon;
  polygon.outline = {{x.low, y.low}, {x.high, y.low}, {x.high, y.high}, {x.low, y.high}};
  polygon.radius = reach_from({}, polygon.outline);
  polygon.cores.push_back({{{polygon.outline[0], {0, -1}},
                            {polygon.outline[1], {1, 0}},
                            {polygon.outline[2], {0, 1}},
                            {polygon.outline[3], {-1, 0}}},
                           {},
                           polygon.radius});
  return all_overlapped(
      world, detail::Probe{{&polygon, polygon.radius, {origin, {}}}, {}, slack_at(origin, 0)},
      filter);
}

std::vector<BodyId> overlap_shape(const World& world, const Shape& shape, const Pose& pose,
                                  const QueryFilter& filter) {
  const detail::FloatMode mode;
  return all_overlapped(world, detail::shape_probe(shape, pose, pose.position), filter);
}

Vec2 offset_between(const World& world, const Vec2& from, const Vec2& to) {
  const detail::FloatMode mode;
  const detail::V2 offset = detail::plain(to) - detail::plain(from);
  const WorldDef& def = world.def();
  if (def.boundary != Boundary::wrap) {
    return exported(offset);
  }
  return {std::remainder(offset.x, def.size.x()), std::remainder(offset.y, def.size.y())};
}

}  // namespace invar2d
