#pragma once

#include <optional>

#include "geometry/probe.hpp"
#include "geometry/tile_grid.hpp"

namespace invar2d::detail {

/// A tile map as one solid. Every question costs only the tiles that it comes near.
class TileField {
 public:
  /// On a torus, the caller moves the probe into each copy of the world.
  explicit TileField(const TileGrid& grid) : grid_(grid) {}

  /// These three mean the same as for a `Solid`.
  [[nodiscard]] bool contains(V2 point) const;
  [[nodiscard]] bool overlaps(const Probe& probe) const;
  [[nodiscard]] std::optional<ProbeHit> sweep(const Probe& probe, bool heeds_one_way = false) const;

 private:
  /// Calls `visit(a, b)` for each edge of a full tile that no full one covers, until it returns
  /// true.
  template <typename Visit>
  bool visit_edges(const Region& region, Visit visit) const;
  /// The same with `visit(solid, one_way)`, for each tile that has a polygon of its own.
  template <typename Visit>
  bool visit_shapes(const Region& region, Visit visit) const;

  TileGrid grid_;
};

}  // namespace invar2d::detail
