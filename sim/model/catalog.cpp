#include "model/catalog.hpp"

#include <array>

#include "math/hashing.hpp"

namespace invar2d::detail {
namespace {

std::uint64_t hash_shape(const Shape& shape, std::uint64_t seed) {
  if (const Polygon* polygon = ShapeAccess::polygon(shape)) {
    return hash_bytes(polygon->outline.data(), polygon->outline.size() * sizeof(V2), seed);
  }
  const double radius = shape.radius();
  return hash_bytes(&radius, sizeof radius, seed);
}

}  // namespace

std::uint64_t group_key(std::string_view group) {
  return hash_bytes(group.data(), group.size(), 0);
}

void seal(Traits& traits) {
  traits.group_key = group_key(traits.group);
  traits.ignore_keys.clear();
  for (const std::string& group : traits.ignore) {
    traits.ignore_keys.push_back(group_key(group));
  }
  constexpr double unset = -1;
  const SplitRule& rule = traits.split;
  const std::array numbers{traits.material.density.value_or(unset),
                           traits.material.restitution.value_or(unset),
                           traits.material.friction.value_or(unset),
                           traits.latent_mass.value_or(unset),
                           traits.damping,
                           traits.spin_damping,
                           static_cast<double>(rule.mode),
                           rule.separation,
                           rule.generations ? *rule.generations : unset,
                           rule.scale,
                           rule.spin_factor,
                           rule.lossy ? 1.0 : 0.0,
                           rule.min_scale,
                           rule.max_scale,
                           rule.min_kick,
                           rule.max_kick};
  std::uint64_t hash = hash_bytes(numbers.data(), sizeof numbers, traits.group_key);
  for (const std::uint64_t key : traits.ignore_keys) {
    hash = hash_bytes(&key, sizeof key, hash);
  }
  for (const Shape& shape : rule.child_shapes) {
    hash = hash_shape(shape, hash);
  }
  traits.signature = hash;
}

std::uint64_t signature_of(const CatalogEntry& entry) {
  return hash_shape(entry.shape, entry.traits->signature);
}

}  // namespace invar2d::detail
