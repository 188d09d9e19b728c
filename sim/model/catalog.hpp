#pragma once

#include <cstdint>
#include <invar2d/body.hpp>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/shape_access.hpp"

namespace invar2d::detail {

/// The keys of a `BodyDef` that never change. Bodies made alike share one.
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

struct CatalogEntry {
  std::string name;
  Shape shape;
  std::shared_ptr<const Traits> traits;  ///< null in a free slot
};

/// The cold state, an entry for each of `Bodies::count` slots. Snapshots share it with the world,
/// which copies it before a change.
struct Catalog {
  std::vector<CatalogEntry> entries;

  [[nodiscard]] const Traits& traits(std::uint32_t body) const { return *entries[body].traits; }
  /// Null for a disc.
  [[nodiscard]] const Polygon* polygon(std::uint32_t body) const {
    return ShapeAccess::polygon(entries[body].shape);
  }
};

/// Groups are compared by this hash of their name.
std::uint64_t group_key(std::string_view group);

/// Fills in the derived fields.
void seal(Traits& traits);

/// The hash of all that the physics reads from an entry.
std::uint64_t signature_of(const CatalogEntry& entry);

}  // namespace invar2d::detail
