#pragma once

#include <cstdint>
#include <invar2d/body.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace invar2d::detail {

/// The keys of a `BodyDef` that never change. Bodies made alike share one. Each has a row in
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

  // `seal` works these out from the rest.
  std::uint64_t group_key = 0;
  std::vector<std::uint64_t> ignore_keys;
  std::uint64_t signature = 0;
};

/// Groups are compared by this hash of their name.
std::uint64_t group_key(std::string_view group);
std::uint64_t hash_shape(const Shape& shape, std::uint64_t seed);

/// Fills in the derived fields.
void seal(Traits& traits);

/// Sealed.
Traits traits_from(const BodyDef& def);
void copy_traits(const Traits& traits, BodyDef& def);

/// Throws `Error`, which names the first key that is out of its bounds.
void check_traits(const BodyDef& def);
bool in_bounds(const Traits& traits);

}  // namespace invar2d::detail
