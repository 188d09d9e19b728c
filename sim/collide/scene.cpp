#include "collide/scene.hpp"

#include <algorithm>

#include "collide/regions.hpp"

namespace invar2d::detail {
namespace {

/// A value that only one body sets is the pair's. If both set it, `mix` decides.
template <class Mix>
double mixed(std::optional<double> a, std::optional<double> b, double otherwise, const Mix& mix) {
  return a && b ? mix(*a, *b) : a.value_or(b.value_or(otherwise));
}

}  // namespace

bool ignores(const Catalog& catalog, std::uint32_t a, std::uint32_t b) {
  const auto passes = [](const Traits& body, const Traits& other) {
    return std::find(body.ignore_keys.begin(), body.ignore_keys.end(), other.group_key) !=
           body.ignore_keys.end();
  };
  return passes(catalog.traits(a), catalog.traits(b)) ||
         passes(catalog.traits(b), catalog.traits(a));
}

bool is_exempt(const Scene& scene, std::uint32_t a, std::uint32_t b) {
  const bool particular =
      scene.bodies.has(a, flag::particular) || scene.bodies.has(b, flag::particular);
  return (particular && ignores(scene.catalog, a, b)) || scene.joint_graph.links(a, b) ||
         std::binary_search(scene.entangled.begin(), scene.entangled.end(), pair_key(a, b));
}

Region bounds_of(const Scene& scene, std::uint32_t body) {
  const Bodies& bodies = scene.bodies;
  const V2 centre = bodies.position(body);
  if (!bodies.has(body, flag::polygon) || bodies.has(body, flag::moves)) {
    return grown({centre, centre}, bodies.radius[body]);
  }
  const Rotation rotation = rotation_of(bodies.angle[body]);
  Region arms;
  for (const Convex::Corner& corner : hull_of(*scene.catalog.polygon(body)).corners) {
    const V2 arm = rotate(rotation, corner.point);
    arms = united(arms, {arm, arm});
  }
  return {centre + arms.low, centre + arms.high};
}

Surface surface_of(const Scene& scene, std::uint32_t a, std::uint32_t b) {
  const Surface usual = scene.setup.surface;
  const Traits& first = scene.catalog.traits(a);
  const Traits& second = scene.catalog.traits(b);
  Surface surface{mixed(first.material.restitution, second.material.restitution, usual.restitution,
                        [](double p, double q) { return std::max(p, q); }),
                  mixed(first.material.friction, second.material.friction, usual.friction,
                        [](double p, double q) { return std::sqrt(p * q); })};
  // Backwards, so that the first entry that sets a value has the last word.
  for (auto rule = scene.setup.pairs.rbegin(); rule != scene.setup.pairs.rend(); ++rule) {
    if (std::minmax(rule->first_group, rule->second_group) ==
        std::minmax(first.group_key, second.group_key)) {
      surface = {rule->restitution.value_or(surface.restitution),
                 rule->friction.value_or(surface.friction)};
    }
  }
  return surface;
}

}  // namespace invar2d::detail
