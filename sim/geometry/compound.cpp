#include "geometry/compound.hpp"

#include <algorithm>

#include "geometry/chain.hpp"
#include "geometry/separation.hpp"
#include "geometry/shape_access.hpp"
#include "math/exact.hpp"
#include "math/require.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail {
namespace {

void check_parts(const std::vector<Part>& parts, double density) {
  require_positive(density, "density");
  std::size_t corners = 0;
  for (const Part& part : parts) {
    require(part.shape.kind() != ShapeKind::compound, "a part cannot have parts of its own");
    const V2 position = position_of(part);
    require(std::abs(position.x) <= 1e60 && std::abs(position.y) <= 1e60,
            "a part's position must be finite, and within 1e60 of zero");
    require_finite(part.angle, "a part's angle");
    check_material(part.material);
    const Polygon* polygon = ShapeAccess::polygon(part.shape);
    corners += polygon != nullptr ? polygon->outline.size() : 1;
  }
  if (corners > max_polygon_vertices) {
    throw Error("the parts have too many vertices and discs: " + std::to_string(corners) +
                ", and the limit is " + std::to_string(max_polygon_vertices));
  }
  require(!std::ranges::all_of(parts, &Part::sensor),
          "a compound needs a part that is not a sensor; a whole body can be a sensor too");
}

/// Where nothing has an area, lines count by their lengths.
V2 centre_of_parts(const std::vector<Part>& parts, double density) {
  const bool has_mass =
      std::ranges::any_of(parts, [&](const Part& part) { return mass_of(part, density) > 0; });
  Wide total;
  Wide x;
  Wide y;
  for (const Part& part : parts) {
    const double weight = has_mass || part.sensor
                              ? mass_of(part, density)
                              : length_of_lines(*ShapeAccess::polygon(part.shape));
    total += Wide{weight};
    x += exact_product(weight, position_of(part).x);
    y += exact_product(weight, position_of(part).y);
  }
  return {(x / total).high, (y / total).high};
}

/// Returns the centre of mass that it has moved to the origin. The second pass takes out the
/// rounding of parts that lay far away.
V2 centre_parts(std::vector<Part>& parts, double density) {
  V2 moved;
  for (int pass = 0; pass < 2; ++pass) {
    const V2 centre = centre_of_parts(parts, density);
    for (Part& part : parts) {
      part.position = exported(position_of(part) - centre);
    }
    moved += centre;
  }
  return moved;
}

void add_cores(const Part& part, std::uint16_t number, std::vector<Convex>& cores) {
  const Frame frame{position_of(part), rotation_of(part.angle)};
  const Polygon* polygon = ShapeAccess::polygon(part.shape);
  if (polygon == nullptr) {
    const double radius = part.shape.radius();
    cores.push_back({{{frame.origin, {}}}, frame.origin, radius, radius, number});
    return;
  }
  for (Convex core : polygon->cores) {
    for (Convex::Corner& corner : core.corners) {
      corner = placed_corner(frame, corner);
    }
    core.centre = to_world(frame, core.centre);
    core.part = number;
    cores.push_back(std::move(core));
  }
}

}  // namespace

double mass_of(const Shape& shape, double density) {
  if (shape.kind() != ShapeKind::compound) {
    return density * shape.area();
  }
  Wide mass;
  for (const Part& part : shape.parts()) {
    mass += Wide{mass_of(part, density)};
  }
  return mass.high;
}

std::shared_ptr<const Polygon> make_compound(std::vector<Part> parts, double density, V2 centroid) {
  check_parts(parts, density);
  require_finite(centroid, "a compound's centroid");
  Polygon whole{ShapeKind::compound, {}, 0, false, std::move(parts), density, centroid};
  whole.half_thickness = endless;
  Wide mass;
  Wide inertia;
  std::uint16_t number = 0;
  for (const Part& part : whole.parts) {
    ++number;
    if (part.sensor) {
      Polygon& sensor = whole.sensors.emplace_back(Polygon{ShapeKind::compound});
      add_cores(part, number, sensor.cores);
      bound_cores(sensor);
      whole.radius = std::max(whole.radius, sensor.radius);
      continue;
    }
    add_cores(part, number, whole.cores);
    whole.half_thickness = std::min(whole.half_thickness, ShapeAccess::thickness(part.shape));
    if (const double own = mass_of(part, density); own > 0) {
      const V2 arm = position_of(part);
      whole.area += part.shape.area();
      mass += Wide{own};
      inertia += Wide{own * (part.shape.second_moment() / part.shape.area() + dot(arm, arm))};
    }
  }
  whole.second_moment = whole.area > 0 ? whole.area * (inertia / mass).high : 0;
  require_finite(whole.second_moment, "the mass and the inertia of the parts");
  bound_cores(whole);
  return std::make_shared<const Polygon>(std::move(whole));
}

std::shared_ptr<const Polygon> compound_around_centroid(std::vector<Part> parts, double density) {
  check_parts(parts, density);
  const V2 centroid = centre_parts(parts, density);
  return make_compound(std::move(parts), density, centroid);
}

Shape weighed_at(const Shape& shape, double density) {
  const auto has_own = [](const Part& part) { return mass_of(part, 0) > 0; };
  const Polygon* polygon = ShapeAccess::polygon(shape);
  if (std::ranges::none_of(shape.parts(), has_own) || polygon->density == density) {
    return shape;
  }
  std::vector<Part> parts = polygon->parts;
  const V2 shift = centre_parts(parts, density);
  return ShapeAccess::wrap(make_compound(std::move(parts), density, polygon->centroid + shift));
}

}  // namespace invar2d::detail
