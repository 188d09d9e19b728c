#include "geometry/chain.hpp"

#include <algorithm>

#include "geometry/outline.hpp"
#include "geometry/separation.hpp"
#include "math/require.hpp"

namespace invar2d::detail {

V2 centre_line(std::vector<V2>& points, bool loop) {
  double total = 0;
  V2 moment;
  for (std::size_t k = 0; k + (loop ? 0 : 1) < points.size(); ++k) {
    const V2 from = points[k] - points.front();
    const V2 to = points[(k + 1) % points.size()] - points.front();
    total += length(to - from);
    moment += 0.5 * length(to - from) * (from + to);
  }
  const V2 centroid = total > 0 ? points.front() + moment / total : V2{};
  for (V2& point : points) {
    point -= centroid;
  }
  points.erase(std::unique(points.begin(), points.end()), points.end());
  if (loop && points.size() > 1 && points.front() == points.back()) {
    points.pop_back();
  }
  return centroid;
}

std::shared_ptr<const Polygon> make_chain(std::vector<V2> points, bool loop, V2 centroid) {
  require(points.size() >= 2, "a segment or a chain needs at least 2 different points");
  require(!loop || points.size() >= 3, "a loop needs at least 3 different points");
  if (points.size() > max_polygon_vertices) {
    throw Error("the chain has too many points: " + std::to_string(points.size()) +
                ", and the limit is " + std::to_string(max_polygon_vertices));
  }
  Polygon chain{ShapeKind::chain, std::move(points), 0, loop, {}, 0, centroid};
  const std::vector<V2>& line = chain.outline;
  for (std::size_t k = 0; k + (loop ? 0 : 1) < line.size(); ++k) {
    const V2 from = line[k];
    const V2 to = line[(k + 1) % line.size()];
    const double half = 0.5 * length(to - from);
    require(half > 1e-70 && half < 1e70 && is_finite(centroid),
            "each link of a chain must be from 1e-60 to 1e60 long");
    const std::array<Convex::Corner, 2> core = segment_core(from, to);
    chain.cores.push_back({{core.begin(), core.end()}, 0.5 * (from + to), half});
  }
  bound_cores(chain);
  chain.half_thickness = chain.radius;
  return std::make_shared<const Polygon>(std::move(chain));
}

double length_of_lines(const Polygon& polygon) {
  double total = 0;
  for (const Convex& core : polygon.cores) {
    total += core.is_line() ? length(core.corners[1].point - core.corners[0].point) : 0;
  }
  return total;
}

void bound_cores(Polygon& polygon) {
  V2 low{endless, endless};
  V2 high = -low;
  for (const Convex& core : polygon.cores) {
    polygon.has_lines = polygon.has_lines || core.is_line();
    for (const auto& [point, normal] : core.corners) {
      low = {std::min(low.x, point.x - core.skin), std::min(low.y, point.y - core.skin)};
      high = {std::max(high.x, point.x + core.skin), std::max(high.y, point.y + core.skin)};
      polygon.radius = std::max(polygon.radius, length(point) + core.skin);
    }
  }
  if (polygon.cores.size() > 1) {
    polygon.hull = {
        {{low, {0, -1}}, {{high.x, low.y}, {1, 0}}, {high, {0, 1}}, {{low.x, high.y}, {-1, 0}}},
        0.5 * (low + high),
        0.5 * length(high - low)};
  }
  group_cores(polygon);
}

}  // namespace invar2d::detail
