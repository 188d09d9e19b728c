#pragma once

#include <invar2d/tile_map.hpp>
#include <set>
#include <vector>

#include "level/choice.hpp"
#include "level/strokes.hpp"

namespace invar2d::harness::levels {

inline constexpr std::size_t max_tile_kinds = 65'000;

/// What a tile map cannot give back of the tiles that it was made from.
struct TileDrawings {
  std::vector<Drawing> kinds;  ///< in units of a cell
  std::uint64_t placed = 0;    ///< the cells that have a solid tile, and not just its overhang
};

struct SolidGrid {
  TileMap map;  ///< without its `kinds`
  TileDrawings drawings;
  std::set<std::uint32_t> ids;  ///< in the chosen layers, solid or not
};

/// Lays the solid tiles of the chosen layers on one grid, which is the finest of theirs. A shape
/// that reaches beyond its cell is cut among the cells that it covers, and the grid grows for it
/// if `may_grow`.
[[nodiscard]] SolidGrid solid_grid_of(const Level& level, const Choice& choice, bool may_grow);

/// Throws `Error` if the core cannot take it.
[[nodiscard]] TileKind tile_kind_of(const Drawing& drawing, const Vec2& tile_size);

}  // namespace invar2d::harness::levels
