#pragma once

#include <algorithm>
#include <cstdint>
#include <invar2d/body.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace invar2d::detail {

/// The keys of a `BodyDef` that no step changes. Bodies made alike share one. Each has a row in
/// trait_table.hpp.
struct Traits {
  Material material;
  /// The given mass of a body that is not dynamic, which its fragments share out.
  std::optional<double> latent_mass;
  double damping = 0;
  double spin_damping = 0;
  std::string group;
  std::vector<std::string> ignore;
  SplitRule split;
  bool fixed_rotation = false;
  std::optional<double> inertia;
  Vec2 one_way{0, 0};
  Vec2 surface_velocity{0, 0};

  // `seal` works these out from the rest.
  std::uint64_t group_key = 0;
  std::vector<std::uint64_t> ignore_keys;
  std::uint64_t signature = 0;
};

inline bool ignores_its_group(const Traits& traits) {
  return std::ranges::find(traits.ignore_keys, traits.group_key) != traits.ignore_keys.end();
}

/// Groups are compared by this hash of their name.
std::uint64_t group_key(std::string_view group);
std::uint64_t hash_shape(const Shape& shape, std::uint64_t seed);

/// `under`, with the values that `over` sets in place of its own.
inline Material overlaid(const Material& under, const Material& over) {
  const auto pick = [&](std::optional<double> Material::*value) {
    return over.*value ? over.*value : under.*value;
  };
  return {pick(&Material::density), pick(&Material::restitution), pick(&Material::friction),
          pick(&Material::rolling_resistance)};
}

/// Fills in the derived fields.
void seal(Traits& traits);

/// Sealed.
Traits traits_from(const BodyDef& def);
void copy_traits(const Traits& traits, BodyDef& def);

/// Throws `Error`, which names the first key that is out of its bounds.
void check_traits(const BodyDef& def);
bool in_bounds(const Traits& traits);

}  // namespace invar2d::detail
