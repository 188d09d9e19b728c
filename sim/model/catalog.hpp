#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "geometry/shape_access.hpp"
#include "model/traits.hpp"

namespace invar2d::detail {

struct CatalogEntry {
  std::string name;
  Shape shape;
  std::shared_ptr<const Traits> traits;  ///< null in a free slot
  std::uint64_t user_data = 0;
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

/// Parts count from 1; 0 is the whole body.
inline const Shape& shape_of_part(const Catalog& catalog, std::uint32_t body, std::uint16_t part) {
  return part == 0 ? catalog.entries[body].shape : catalog.polygon(body)->parts[part - 1].shape;
}

/// The hash of all that the physics reads from an entry.
inline std::uint64_t signature_of(const CatalogEntry& entry) {
  return hash_shape(entry.shape, entry.traits->signature);
}

}  // namespace invar2d::detail
