#include "collide/scene.hpp"

#include <algorithm>

#include "collide/regions.hpp"

namespace invar2d::detail {

bool ignores(const Catalog& catalog, std::uint32_t a, std::uint32_t b) {
  const auto passes = [](const Traits& body, const Traits& other) {
    return std::find(body.ignore_keys.begin(), body.ignore_keys.end(), other.group_key) !=
           body.ignore_keys.end();
  };
  return passes(catalog.traits(a), catalog.traits(b)) ||
         passes(catalog.traits(b), catalog.traits(a));
}

bool is_exempt(const Scene& scene, std::uint32_t a, std::uint32_t b) {
  const bool particular = scene.census.ignoring > 0 && (scene.bodies.has(a, flag::particular) ||
                                                        scene.bodies.has(b, flag::particular));
  return (particular && ignores(scene.catalog, a, b)) || scene.joint_graph.links(a, b) ||
         std::binary_search(scene.entangled.begin(), scene.entangled.end(), pair_key(a, b));
}

Region bounds_of(const Scene& scene, std::uint32_t body) {
  const Bodies& bodies = scene.bodies;
  const V2 centre = bodies.position(body);
  if (!bodies.has(body, flag::polygon) || bodies.has(body, flag::moves) ||
      bodies.uses(body, feature::sensor_parts)) {
    return grown({centre, centre}, bodies.radius[body]);
  }
  const Rotation rotation = rotation_of(bodies.angle[body]);
  Region arms;
  const Convex& hull = hull_of(*scene.catalog.polygon(body));
  for (const Convex::Corner& corner : hull.corners) {
    const V2 arm = rotate(rotation, corner.point);
    arms = united(arms, {arm, arm});
  }
  return grown({centre + arms.low, centre + arms.high}, hull.skin);
}

double pair_thickness(const Scene& scene, std::uint32_t a, std::uint16_t part_a, std::uint32_t b,
                      std::uint16_t part_b) {
  const auto of = [&](std::uint32_t body, std::uint16_t part) {
    return ShapeAccess::thickness(shape_of_part(scene.catalog, body, part));
  };
  if (!scene.bodies.has(b, flag::moves)) {
    return of(a, part_a);
  }
  return scene.bodies.has(a, flag::moves) ? std::min(of(a, part_a), of(b, part_b)) : of(b, part_b);
}

}  // namespace invar2d::detail
