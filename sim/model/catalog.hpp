#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "geometry/shape_access.hpp"
#include "math/prefetch.hpp"
#include "model/bodies.hpp"
#include "model/name_index.hpp"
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
  NameIndex names;

  /// Takes the place of what the slot held, or is the next one. `entries` changes in no other way
  /// but for user data.
  void put(std::uint32_t body, CatalogEntry entry) {
    entries.resize(std::max<std::size_t>(entries.size(), body + 1));
    shortcuts_.resize(entries.size());
    if (body >= first_body_slot && entry.name != entries[body].name) {
      names.remove(body, entries[body].name);
      names.add(body, entry.name);
    }
    shortcuts_[body] = {entry.traits.get(), ShapeAccess::polygon(entry.shape)};
    entries[body] = std::move(entry);
  }

  [[nodiscard]] const Traits& traits(std::uint32_t body) const { return *shortcuts_[body].traits; }
  /// Null for a disc.
  [[nodiscard]] const Polygon* polygon(std::uint32_t body) const {
    return shortcuts_[body].polygon;
  }
  [[gnu::always_inline]] void prefetch(std::uint32_t body) const {
    prefetch_line(&shortcuts_[body]);
  }

 private:
  /// What contacts ask for, in a fifth of the cache that the entries would take.
  struct Shortcut {
    const Traits* traits = nullptr;
    const Polygon* polygon = nullptr;
  };
  std::vector<Shortcut> shortcuts_;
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
