#include "geometry/rounding.hpp"

#include <numbers>

#include "geometry/collider.hpp"
#include "math/require.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail {
namespace {

/// ∫ dA, ∫ x dA and ∫ |x|² dA.
struct AreaMoments {
  double area = 0;
  V2 first;
  double second = 0;
};

/// The turn from one unit normal to the next, which is from 0 to π. The error e of a guess becomes
/// e − sin e in each round.
double turn_between(V2 from, V2 to) {
  constexpr int rounds = 6;
  const V2 seen{dot(from, to), std::abs(cross(from, to))};
  double angle = 0.5 * std::numbers::pi * (1 - seen.x);
  for (int round = 0; round < rounds; ++round) {
    const Rotation guess = rotation_of(angle);
    angle += cross({guess.c, guess.s}, seen);
  }
  return angle;
}

/// A skin is a rectangle on each face and a sector of a disc on each corner.
AreaMoments moments_of_skin(Core core, double skin) {
  AreaMoments sum;
  for (std::uint32_t k = 0; k < core.size(); ++k) {
    const auto& [start, normal] = core[k];
    const auto& [end, next_normal] = core[next_corner(core, k)];

    const double width = length(end - start);
    const V2 middle = 0.5 * (start + end) + 0.5 * skin * normal;
    sum.area += width * skin;
    sum.first += width * skin * middle;
    sum.second += width * skin * (dot(middle, middle) + (width * width + skin * skin) / 12);

    const double sector = 0.5 * turn_between(normal, next_normal) * skin * skin;
    const V2 about_corner = (skin * skin * skin / 3) * perp(normal - next_normal);
    sum.area += sector;
    sum.first += sector * end + about_corner;
    sum.second += sector * (dot(end, end) + 0.5 * skin * skin) + 2 * dot(end, about_corner);
  }
  return sum;
}

std::shared_ptr<const Polygon> with_skin(Polygon polygon, double skin) {
  Convex& core = polygon.cores.front();
  const AreaMoments moments = moments_of_skin(core.corners, skin);
  polygon.skin = core.skin = skin;
  core.radius += skin;
  polygon.area += moments.area;
  polygon.second_moment += moments.second;
  polygon.radius += skin;
  // The centroid of a sliver's skin may lie beside the sliver.
  double nearest = polygon.half_thickness;
  for (const auto& [point, normal] : core.corners) {
    nearest = std::min(nearest, dot(point, normal));
  }
  polygon.half_thickness = nearest + skin;
  return std::make_shared<const Polygon>(std::move(polygon));
}

}  // namespace

std::shared_ptr<const Polygon> make_capsule(double half_length, double radius) {
  Polygon line{ShapeKind::capsule, {{-half_length, 0}, {half_length, 0}}};
  const std::array<Convex::Corner, 2> core = segment_core(line.outline[0], line.outline[1]);
  line.cores.push_back({{core.begin(), core.end()}, {}, half_length});
  line.radius = half_length;
  return with_skin(std::move(line), radius);
}

std::shared_ptr<const Polygon> make_rounded(const Polygon& sharp, double radius) {
  require(sharp.cores.size() == 1, "only a convex polygon can be rounded");
  return with_skin(sharp, radius);
}

std::shared_ptr<const Polygon> round_about_centroid(const Polygon& sharp, double radius) {
  const Convex& core = sharp.cores.front();
  const AreaMoments skin = moments_of_skin(core.corners, radius);
  const V2 shift = skin.first / (sharp.area + skin.area);
  std::vector<V2> outline;
  outline.reserve(core.corners.size());
  for (const Convex::Corner& corner : core.corners) {
    outline.push_back(corner.point - shift);
  }
  return make_rounded(*polygon_from_centred(std::move(outline), sharp.centroid + shift), radius);
}

}  // namespace invar2d::detail
