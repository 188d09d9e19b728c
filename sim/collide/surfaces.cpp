#include "collide/surfaces.hpp"

#include <algorithm>

#include "collide/curvature.hpp"
#include "math/convert.hpp"
#include "math/trigonometry.hpp"

namespace invar2d::detail {
namespace {

/// A value that only one body sets is the pair's. If both set it, `mix` decides.
template <class Mix>
double mixed(std::optional<double> a, std::optional<double> b, double otherwise, const Mix& mix) {
  return a && b ? mix(*a, *b) : a.value_or(b.value_or(otherwise));
}

double larger(double p, double q) { return std::max(p, q); }

/// Backwards, so that the first entry that sets a value has the last word.
template <class Visit>
void for_each_pair_rule(const Scene& scene, std::uint32_t a, std::uint32_t b, const Visit& visit) {
  for (auto rule = scene.setup.pairs.rbegin(); rule != scene.setup.pairs.rend(); ++rule) {
    if (std::minmax(rule->first_group, rule->second_group) ==
        std::minmax(scene.catalog.traits(a).group_key, scene.catalog.traits(b).group_key)) {
      visit(*rule);
    }
  }
}

Surface surface_between(const Scene& scene, std::uint32_t a, const Material& of_a, std::uint32_t b,
                        const Material& of_b) {
  const Surface usual = scene.setup.surface;
  Surface surface{mixed(of_a.restitution, of_b.restitution, usual.restitution, larger),
                  mixed(of_a.friction, of_b.friction, usual.friction,
                        [](double p, double q) { return p == q ? p : std::sqrt(p * q); })};
  for_each_pair_rule(scene, a, b, [&](const PairRule& rule) {
    surface = {rule.restitution.value_or(surface.restitution),
               rule.friction.value_or(surface.friction)};
  });
  return surface;
}

/// That of a part, or of a kind of tile, over the body's.
Material material_at(const Scene& scene, std::uint32_t body, std::uint16_t part) {
  const Material& own = scene.catalog.traits(body).material;
  if (part == 0) {
    return own;
  }
  return overlaid(own, body == tiles_slot ? scene.setup.tiles->kinds[part].material
                                          : scene.catalog.polygon(body)->parts[part - 1].material);
}

}  // namespace

Surface surface_of(const Scene& scene, const Contact& contact) {
  const auto [a, b] = std::pair{contact.a, contact.b};
  if (contact.part_a == 0 && contact.part_b == 0) {
    return surface_between(scene, a, scene.catalog.traits(a).material, b,
                           scene.catalog.traits(b).material);
  }
  return surface_between(scene, a, material_at(scene, a, contact.part_a), b,
                         material_at(scene, b, contact.part_b));
}

Surface usual_surface(const Scene& scene, std::uint32_t a, std::uint32_t b) {
  constexpr Surface some_loss{0.5, 0};
  const Surface surface = surface_between(scene, a, scene.catalog.traits(a).material, b,
                                          scene.catalog.traits(b).material);
  return surface.lossless() && scene.bodies.either_uses(a, b, feature::part_materials) ? some_loss
                                                                                       : surface;
}

double find_rolling_lever(const Scene& scene, const Contact& contact) {
  double resistance = mixed(material_at(scene, contact.a, contact.part_a).rolling_resistance,
                            material_at(scene, contact.b, contact.part_b).rolling_resistance,
                            scene.setup.def.rolling_resistance, larger);
  for_each_pair_rule(scene, contact.a, contact.b, [&](const PairRule& rule) {
    resistance = rule.rolling_resistance.value_or(resistance);
  });
  return resistance > 0 && (scene.bodies.turns(contact.a) || scene.bodies.turns(contact.b))
             ? resistance * rolling_radius(scene, contact)
             : 0;
}

double find_belt_speed(const Scene& scene, const Contact& contact) {
  const auto belt = [&](std::uint32_t body) {
    return rotate(rotation_of(scene.bodies.angle[body]),
                  plain(scene.catalog.traits(body).surface_velocity));
  };
  return cross(contact.normal, belt(contact.b) - belt(contact.a));
}

}  // namespace invar2d::detail
