#pragma once

#include <cstdint>
#include <invar2d/tile_map.hpp>
#include <optional>

#include "geometry/probe.hpp"

namespace invar2d::detail {

/// A tile map as one solid. Every question costs only the tiles that it comes near.
class TileField {
 public:
  /// With the size of a `torus`, only the tiles inside that world exist, and those on both sides
  /// of a seam are neighbours. The caller moves the probe into each copy of the world.
  TileField(const TileMap& map, std::optional<V2> torus);

  /// These three mean the same as for a `Solid`.
  [[nodiscard]] bool contains(V2 point) const;
  [[nodiscard]] bool overlaps(const Probe& probe) const;
  [[nodiscard]] std::optional<ProbeHit> sweep(const Probe& probe) const;

 private:
  /// Rows or columns, both ends included.
  struct Span {
    std::int64_t first = 0;
    std::int64_t last = 0;
  };

  [[nodiscard]] bool is_solid(std::int64_t column, std::int64_t row) const;
  /// Calls `visit(a, b)` for each edge between a solid and an empty tile, until it returns true.
  template <typename Visit>
  bool visit_edges(const Region& region, Visit visit) const;

  const TileMap& map_;
  std::optional<V2> torus_;
  // The tiles that can have such an edge.
  Span columns_;
  Span rows_;
};

}  // namespace invar2d::detail
