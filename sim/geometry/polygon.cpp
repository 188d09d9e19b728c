#include "geometry/polygon.hpp"

#include <algorithm>
#include <invar2d/error.hpp>
#include <span>

#include "geometry/mesh.hpp"
#include "geometry/outline.hpp"
#include "geometry/separation.hpp"
#include "math/direction.hpp"

namespace invar2d::detail {
namespace {

/// Whether b lies on the way from a to c, give or take `flatness`.
bool is_flat(V2 a, V2 b, V2 c, double flatness) {
  const V2 chord = c - a;
  const double bulge = cross(b - a, chord);
  return dot(b - a, chord) >= 0 && dot(c - b, chord) >= 0 &&
         bulge * bulge <= flatness * flatness * dot(chord, chord);
}

bool is_dent(V2 a, V2 b, V2 c, double flatness) {
  return orientation(a, b, c) <= 0 && !is_flat(a, b, c, flatness);
}

/// How many corners of a ring pass a test of three points in a row.
template <typename Test>
std::size_t count_corners(std::span<const V2> ring, Test test) {
  std::size_t count = 0;
  V2 a = ring[ring.size() - 2];
  V2 b = ring.back();
  for (const V2 c : ring) {
    count += test(a, b, c) ? 1 : 0;
    a = b;
    b = c;
  }
  return count;
}

/// Andrew's monotone chains, without the corners that are flat.
std::vector<V2> hull_points(std::span<const V2> ring, double flatness) {
  std::vector<V2> sorted(ring.begin(), ring.end());
  std::sort(sorted.begin(), sorted.end(), comes_before);
  std::vector<V2> hull;
  hull.reserve(sorted.size() + 1);
  for (int chain = 0; chain < 2; ++chain) {
    const std::size_t start = hull.size();
    for (const V2 point : sorted) {
      while (hull.size() >= start + 2 &&
             orientation(hull[hull.size() - 2], hull.back(), point) <= 0) {
        hull.pop_back();
      }
      hull.push_back(point);
    }
    hull.pop_back();
    std::reverse(sorted.begin(), sorted.end());
  }
  std::size_t kept = 0;
  for (std::size_t k = 0; k < hull.size(); ++k) {
    const V2 before = kept == 0 ? hull.back() : hull[kept - 1];
    const V2 after = k + 1 == hull.size() ? hull.front() : hull[k + 1];
    if (kept + hull.size() - k <= 3 || !is_flat(before, hull[k], after, flatness)) {
      hull[kept++] = hull[k];
    }
  }
  hull.resize(kept);
  return hull;
}

/// The convex hull of a simple ring.
Convex convex_around(std::span<const V2> ring, double flatness) {
  std::vector<V2> hull;
  const auto is_needless = [&](V2 a, V2 b, V2 c) {
    return orientation(a, b, c) <= 0 || is_flat(a, b, c, flatness);
  };
  if (ring.size() > 3 && count_corners(ring, is_needless) > 0) {
    hull = hull_points(ring, flatness);
    ring = hull;
  }
  Convex convex;
  convex.corners.reserve(ring.size());
  V2 low = ring.front();
  V2 high = low;
  for (std::size_t k = 0; k < ring.size(); ++k) {
    const V2 point = ring[k];
    convex.corners.push_back({point, unit(-perp(ring[k + 1 == ring.size() ? 0 : k + 1] - point))});
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  convex.centre = 0.5 * (low + high);
  convex.radius = reach_from(convex.centre, ring);
  return convex;
}

/// Hertel and Mehlhorn: removes each diagonal that no dent needs, the longest first, as that
/// leaves the fattest parts.
std::vector<Convex> merge_into_parts(Mesh& mesh, double flatness) {
  std::vector<std::pair<double, Mesh::Index>> diagonals;
  diagonals.reserve(mesh.outline_size);
  for (Mesh::Index edge = mesh.outline_size; edge < mesh.edges.size(); edge += 2) {
    const V2 span = mesh.to(edge) - mesh.from(edge);
    diagonals.emplace_back(-dot(span, span), edge);
  }
  std::sort(diagonals.begin(), diagonals.end());

  const auto holds_a_dent = [&](Mesh::Index edge) {
    return is_dent(mesh.from(mesh.previous(edge)), mesh.from(edge),
                   mesh.to(mesh.next(mesh.twin(edge))), flatness);
  };
  std::vector<bool> done(mesh.edges.size());
  std::size_t faces = diagonals.size() + 1;
  for (const auto& diagonal : diagonals) {
    const Mesh::Index edge = diagonal.second;
    const Mesh::Index twin = mesh.twin(edge);
    if (!holds_a_dent(edge) && !holds_a_dent(twin)) {
      mesh.link(mesh.previous(edge), mesh.next(twin));
      mesh.link(mesh.previous(twin), mesh.next(edge));
      done[edge] = true;
      done[twin] = true;
      --faces;
    }
  }

  std::vector<Convex> parts;
  parts.reserve(faces);
  std::vector<V2> ring;
  ring.reserve(mesh.outline_size);
  for (Mesh::Index first = 0; first < mesh.edges.size(); ++first) {
    ring.clear();
    for (Mesh::Index edge = first; !done[edge]; edge = mesh.next(edge)) {
      done[edge] = true;
      ring.push_back(mesh.from(edge));
    }
    if (!ring.empty()) {
      parts.push_back(convex_around(ring, flatness));
    }
  }
  return parts;
}

/// Parts come in the order of the outline, so consecutive ones are mostly near each other.
void add_groups(Polygon& polygon, std::uint32_t first, std::uint32_t count) {
  const auto parts = std::span(polygon.cores).subspan(first, count);
  V2 low = parts.front().centre;
  V2 high = low;
  for (const Convex& part : parts) {
    low = {std::min(low.x, part.centre.x), std::min(low.y, part.centre.y)};
    high = {std::max(high.x, part.centre.x), std::max(high.y, part.centre.y)};
  }
  CoreGroup group{0.5 * (low + high), 0, first, count};
  for (const Convex& part : parts) {
    group.radius = std::max(group.radius, length(part.centre - group.centre) + part.radius);
  }
  const std::size_t index = polygon.groups.size();
  polygon.groups.push_back(group);
  if (count > CoreGroup::small) {
    add_groups(polygon, first, count / 2);
    add_groups(polygon, first + count / 2, count - count / 2);
  }
  polygon.groups[index].next = static_cast<std::uint32_t>(polygon.groups.size());
}

double perimeter_of(std::span<const V2> ring) {
  double perimeter = 0;
  V2 previous = ring.back();
  for (const V2 point : ring) {
    perimeter += length(point - previous);
    previous = point;
  }
  return perimeter;
}

void add_parts(Polygon& polygon) {
  // Half the width of a long strip, and half the radius of a round shape.
  const double mean_depth = polygon.area / perimeter_of(polygon.outline);
  // Points that were collinear before rounding must not cost a part or give a normal.
  const double flatness = std::min(0x1p-40 * polygon.radius, 0x1p-10 * mean_depth);
  Convex hull = convex_around(polygon.outline, flatness);
  const auto dented = [&](V2 a, V2 b, V2 c) { return is_dent(a, b, c, flatness); };
  if (count_corners(polygon.outline, dented) == 0) {
    double nearest = polygon.radius;
    for (const Convex::Corner& corner : hull.corners) {
      nearest = std::min(nearest, dot(corner.point, corner.normal));
    }
    // The bound holds for every convex shape, and saves a sliver from rounding.
    polygon.half_thickness = std::max(nearest, 0.5 * mean_depth);
    polygon.cores.push_back(std::move(hull));
    return;
  }
  Mesh mesh = triangulate(polygon.outline);
  // A barb that a cut left must not make the whole body count as a hair.
  polygon.half_thickness = std::max(0.5 * narrowest_limb(mesh, 2 * mean_depth), mean_depth / 16);
  polygon.cores = merge_into_parts(mesh, flatness);
  polygon.hull = std::move(hull);
  group_cores(polygon);
}

Convex wrap_of(std::span<const Convex> cores) {
  std::vector<V2> points;
  double skin = 0;
  for (const Convex& core : cores) {
    skin = std::max(skin, core.skin);
    for (const Convex::Corner& corner : core.corners) {
      points.push_back(corner.point);
    }
  }
  points = points.size() < 3 || points.size() > 4 * few_corners ? std::vector<V2>{}
                                                                : hull_points(points, 0);
  if (points.size() < 3 || points.size() > few_corners) {
    return {};
  }
  Convex wrap = convex_around(points, 0);
  wrap.skin = skin;
  return wrap;
}

bool core_contains(const Convex& core, V2 point) {
  if (core.skin > 0) {
    return distance_to_core(core.corners, point) <= core.skin;
  }
  double widest = core.is_line() ? endless : 0;
  for (const Convex::Corner& corner : core.corners) {
    widest = std::max(widest, dot(corner.normal, point - corner.point));
  }
  return widest <= 0;
}

}  // namespace

void group_cores(Polygon& polygon) {
  polygon.hollow = polygon.cores.empty() ? 0 : endless;
  for (const Convex& core : polygon.cores) {
    polygon.hollow = std::min(polygon.hollow, distance_to_core(core.corners, {}) - core.skin);
  }
  if (polygon.cores.size() > CoreGroup::small) {
    add_groups(polygon, 0, static_cast<std::uint32_t>(polygon.cores.size()));
  } else if (polygon.cores.size() > 1) {
    polygon.wrap = wrap_of(polygon.cores);
  }
}

double reach_from(V2 centre, std::span<const V2> points) {
  double farthest = 0;
  for (const V2 point : points) {
    farthest = std::max(farthest, dot(point - centre, point - centre));
  }
  return std::sqrt(farthest);
}

double longest_lever(const Polygon& polygon) {
  double longest = 0;
  for (const Convex& part : polygon.cores) {
    V2 previous_normal = part.corners.back().normal;
    for (const auto& [point, normal] : part.corners) {
      longest = std::max(
          {longest, std::abs(cross(point, normal)), std::abs(cross(point, previous_normal))});
      // Between the corner's two normals, one may stand at right angles to its arm.
      if (part.corners.size() == 1 || dot(point, normal) * dot(point, previous_normal) < 0) {
        longest = std::max(longest, length(point));
      }
      previous_normal = normal;
    }
  }
  for (const Polygon& sensor : polygon.sensors) {
    longest = std::max(longest, longest_lever(sensor));
  }
  return longest;
}

bool polygon_contains(const Polygon& polygon, V2 point) {
  if (polygon.is_sharp()) {
    return place_in(polygon.outline, point) != Place::outside;
  }
  bool inside = false;
  const auto try_core = [&](std::size_t index) {
    inside = inside || core_contains(polygon.cores[index], point);
  };
  if (!polygon.groups.empty() && polygon.area > 0) {
    for_each_collider_near({&polygon, polygon.radius}, {point, 0}, 0, try_core);
  }
  for (std::size_t index = 0; polygon.groups.empty() && index < polygon.cores.size(); ++index) {
    try_core(index);
  }
  return inside;
}

std::shared_ptr<const Polygon> try_polygon(std::vector<V2> outline, V2 centroid) {
  if (outline.size() < 3 || !is_finite(centroid)) {
    return nullptr;
  }
  const Moments moments = moments_of(outline);
  const double radius = reach_from({}, outline);
  if (!(moments.area > 0 && moments.second > 0) || !(radius > 1e-70 && radius < 1e70) ||
      find_flaw(outline)) {
    return nullptr;
  }
  auto polygon = std::make_shared<Polygon>();
  polygon->outline = std::move(outline);
  polygon->centroid = centroid;
  polygon->area = moments.area;
  polygon->second_moment = moments.second;
  polygon->radius = radius;
  add_parts(*polygon);
  return polygon;
}

std::shared_ptr<const Polygon> try_polygon_around_centroid(std::vector<V2> ring) {
  const V2 centroid = move_to_centroid(ring);
  drop_repeats(ring);
  return try_polygon(std::move(ring), centroid);
}

std::shared_ptr<const Polygon> polygon_from_centred(std::vector<V2> outline, V2 centroid) {
  auto polygon = try_polygon(std::move(outline), centroid);
  if (!polygon) {
    throw Error("the outline is not a simple polygon that turns +x toward +y");
  }
  return polygon;
}

}  // namespace invar2d::detail
