#include "model/setup.hpp"

#include <utility>

#include "math/convert.hpp"
#include "math/require.hpp"
#include "model/catalog.hpp"

namespace invar2d::detail {
namespace {

void check_tile_map(const TileMap& tiles) {
  require_positive(tiles.tile_width, "a tile's width");
  require_positive(tiles.tile_height, "a tile's height");
  constexpr std::int64_t farthest = std::int64_t{1} << 31;
  require(tiles.columns >= 0 && tiles.rows >= 0 && tiles.columns < farthest &&
              tiles.rows < farthest &&
              tiles.cells.size() == static_cast<std::size_t>(tiles.columns * tiles.rows),
          "a tile map needs columns × rows cells");
  for (const std::int64_t first : {tiles.first_column, tiles.first_row}) {
    require(std::abs(static_cast<double>(first)) <= 0.1 * TileAxis::farthest_cell,
            "a tile map's first column and row must be within 1e14 of 0");
  }
}

void check_world(const WorldDef& def) {
  require_positive(def.dt, "dt");
  require_positive(def.size.x(), "the world's width");
  require_positive(def.size.y(), "the world's height");
  require_finite(plain(def.gravity), "gravity");
  require_positive(def.density, "density");
  require_not_negative(def.restitution, "restitution");
  require_not_negative(def.friction, "friction");
  require_not_negative(def.rolling_resistance, "rolling_resistance");
  if (def.attraction) {
    require(def.boundary != Boundary::wrap,
            "attraction has no meaning on a torus, where each body has endless images; use an open "
            "or a walled world");
    require_finite(def.attraction->constant, "the constant of attraction");
    require_not_negative(def.attraction->softening, "softening");
  }
  for (const PairMaterial& pair : def.pairs) {
    require(!pair.groups[0].empty() || !pair.groups[1].empty(), "a pair needs a group's name");
    check_material({{}, pair.restitution, pair.friction, pair.rolling_resistance});
  }
  if (def.tiles) {
    check_tile_map(*def.tiles);
  }
}

}  // namespace

Setup make_setup(WorldDef def) {
  check_world(def);
  Setup setup;
  setup.size = plain(def.size);
  setup.gravity = plain(def.gravity);
  setup.gravity_strength = length(setup.gravity);
  setup.walled = def.boundary == Boundary::walls;
  setup.wraps = def.boundary == Boundary::wrap;
  if (def.tiles) {
    setup.tiles.emplace(*def.tiles, setup.wraps ? setup.size : V2{});
  }
  setup.surface = {def.restitution, def.friction};
  for (const PairMaterial& pair : def.pairs) {
    setup.pairs.push_back({group_key(pair.groups[0]), group_key(pair.groups[1]), pair.restitution,
                           pair.friction, pair.rolling_resistance});
  }
  setup.def = std::move(def);
  return setup;
}

}  // namespace invar2d::detail
