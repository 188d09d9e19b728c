#include "geometry/tile_grid.hpp"

#include "geometry/casts.hpp"
#include "geometry/compound.hpp"
#include "geometry/shape_access.hpp"
#include "math/convert.hpp"
#include "math/require.hpp"

namespace invar2d::detail {
namespace {

void check_piece(const Shape& shape, V2 centroid, V2 size) {
  const Polygon* polygon = ShapeAccess::polygon(shape);
  require(polygon != nullptr && (polygon->is_sharp() || polygon->kind == ShapeKind::chain),
          "a tile's shape must be a polygon, and not rounded, or a chain, or made of those");
  for (const V2 corner : polygon->outline) {
    const V2 off_centre = corner + centroid - 0.5 * size;
    require(std::max(std::abs(off_centre.x) / size.x, std::abs(off_centre.y) / size.y) < 0.5 + 1e-9,
            "a tile's shape must lie within its cell");
  }
}

TileGrid::Kind checked_kind(const TileKind& kind, V2 size) {
  check_material(kind.material);
  const V2 side = plain(kind.one_way);
  require_finite(side, "a tile's one_way");
  if (!kind.shape && side == V2{}) {
    return {nullptr, {}, kind.material};
  }
  const Shape shape = kind.shape
                          ? *kind.shape
                          : Shape::polygon({{0, 0}, {size.x, 0}, {size.x, size.y}, {0, size.y}});
  const Polygon* polygon = ShapeAccess::polygon(shape);
  if (shape.kind() != ShapeKind::compound) {
    check_piece(shape, plain(shape.centroid()), size);
  }
  for (const Part& part : shape.parts()) {
    const Material& own = part.material;
    require(part.angle == 0 && !part.sensor && part.name.empty() && !own.restitution &&
                !own.friction && !own.rolling_resistance,
            "a part of a tile's shape cannot be turned or a sensor, or have a name or a material");
    check_piece(part.shape, polygon->centroid + position_of(part), size);
  }
  return {std::make_shared<const Polygon>(*polygon), side == V2{} ? side : unit(side),
          kind.material};
}

}  // namespace

// Of a solid outside only the first ring can be touched; the rest has inner edges alone. On a torus
// it also meets the map across the seams.
TileAxis::TileAxis(double cell_size, CellSpan of_map, bool solid_outside, double period)
    : cell_size_(cell_size), period_(period), edged_{of_map.first - 1, of_map.last + 1} {
  if (period == 0) {
    return;
  }
  const double rounding = slack_at({period, period}, 0);
  const std::int64_t last = lowest_cell_at(period - rounding);
  cells_per_lap_ = last + 1;
  if (start_of(last + 1) > period + rounding) {
    cut_cell_ = last;
  }
  edged_ = solid_outside ? CellSpan{0, last}
                         : CellSpan{std::clamp<std::int64_t>(edged_.first, 0, last),
                                    std::clamp<std::int64_t>(edged_.last, 0, last)};
}

TileGrid::TileGrid(const TileMap& tiles, V2 period)
    : map(&tiles),
      x(tiles.tile_width, {tiles.first_column, tiles.first_column + tiles.columns - 1},
        tiles.solid_outside, period.x),
      y(tiles.tile_height, {tiles.first_row, tiles.first_row + tiles.rows - 1}, tiles.solid_outside,
        period.y) {
  require(tiles.cell_kinds.empty() || tiles.cell_kinds.size() == tiles.cells.size(),
          "a tile map needs a kind for each of its cells, or none");
  for (const TileKind& each : tiles.kinds) {
    kinds.push_back(checked_kind(each, {tiles.tile_width, tiles.tile_height}));
  }
  for (std::int64_t cell = 0; cell < std::ssize(tiles.cell_kinds); ++cell) {
    const std::uint16_t own = tiles.cell_kinds[static_cast<std::size_t>(cell)];
    require(own < kinds.size(), "a cell of the tile map names a kind that it lacks");
    require(!kinds[own].polygon || !(x.is_cut(tiles.first_column + cell % tiles.columns) ||
                                     y.is_cut(tiles.first_row + cell / tiles.columns)),
            "a seam of the torus cuts a tile that has a shape or is one-way; make the world's size "
            "a whole number of tiles");
  }
}

}  // namespace invar2d::detail
