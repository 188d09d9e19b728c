#include "report/html/stage.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "scenario/scenario.hpp"

namespace invar2d::harness {
namespace {

constexpr double farthest_drawn = 1e150;

Area tile_area(const TileMap& map, std::int64_t column, std::int64_t row, std::int64_t end_column,
               std::int64_t end_row) {
  const auto x = [&](std::int64_t at) {
    return static_cast<double>(map.first_column + std::min(at, map.columns)) * map.tile_width;
  };
  const auto y = [&](std::int64_t at) {
    return static_cast<double>(map.first_row + std::min(at, map.rows)) * map.tile_height;
  };
  return {x(column), y(row), x(end_column), y(end_row)};
}

bool is_shaped_tile(const TileMap& map, std::int64_t column, std::int64_t row) {
  const std::size_t kind = map.kind(map.first_column + column, map.first_row + row);
  return kind > 0 && (map.kinds[kind - 1].shape || map.kinds[kind - 1].one_way != Vec2(0, 0));
}

/// A block of one tile has to be plain.
bool block_is_solid(const TileMap& map, std::int64_t column, std::int64_t row, std::int64_t block) {
  if (block == 1 && is_shaped_tile(map, column, row)) {
    return false;
  }
  for (std::int64_t down = row; down < std::min(row + block, map.rows); ++down) {
    for (std::int64_t across = column; across < std::min(column + block, map.columns); ++across) {
      if (map.solid(map.first_column + across, map.first_row + down)) {
        return true;
      }
    }
  }
  return false;
}

/// Gives up once there are more than `most`.
std::vector<Area> tile_runs(const TileMap& map, std::int64_t block, std::size_t most) {
  std::vector<Area> runs;
  for (std::int64_t row = 0; row < map.rows && runs.size() <= most; row += block) {
    for (std::int64_t column = 0; column < map.columns && runs.size() <= most; column += block) {
      const std::int64_t first = column;
      while (column < map.columns && block_is_solid(map, column, row, block)) {
        column += block;
      }
      if (column > first) {
        runs.push_back(tile_area(map, first, row, column, row + block));
      }
    }
  }
  return runs;
}

/// Adds them to the stage, and returns what they count as. Gives up once that is over `most`.
std::size_t add_shaped_tiles(const TileMap& map, std::size_t most, Medium medium, Stage& stage) {
  std::vector<double> costs;
  for (const TileKind& kind : map.kinds) {
    const Shape shape = kind.shape.value_or(Shape::box(map.tile_width, map.tile_height));
    stage.shaped_tiles.push_back({shape, surface_marks(shape, kind.one_way, {0, 0}, 1)});
    stage.shaped_tiles.back().offset =
        kind.shape ? shape.centroid() : Vec2(map.tile_width / 2, map.tile_height / 2);
    std::size_t quads = 0;
    for (const Outline& outline : outlines_of(shape)) {
      quads += (outline.points.size() + 3) / 4;
    }
    costs.push_back(medium == Medium::picture ? static_cast<double>(quads) : 0.5);
  }
  double cost = 0;
  for (std::int64_t row = 0; row < map.rows && !map.cell_kinds.empty(); ++row) {
    for (std::int64_t column = 0; column < map.columns && cost <= static_cast<double>(most);
         ++column) {
      if (is_shaped_tile(map, column, row) &&
          map.solid(map.first_column + column, map.first_row + row)) {
        const std::size_t kind = map.kind(map.first_column + column, map.first_row + row) - 1U;
        const Area cell = tile_area(map, column, row, column, row);
        ShapedTiles& tiles = stage.shaped_tiles[kind];
        tiles.places.emplace_back(Vec2(cell.left, cell.low) + tiles.offset);
        cost += costs[kind];
      }
    }
  }
  std::erase_if(stage.shaped_tiles, [](const ShapedTiles& kind) { return kind.places.empty(); });
  return static_cast<std::size_t>(std::ceil(cost));
}

TileMap square_of(const TileMap& map, std::int64_t side, const Vec2& centre) {
  TileMap part{.tile_width = map.tile_width,
               .tile_height = map.tile_height,
               .columns = std::min(side, map.columns),
               .rows = std::min(side, map.rows),
               .kinds = map.kinds};
  const auto first = [&](double at, std::int64_t own_first, std::int64_t room) {
    return static_cast<std::int64_t>(std::clamp(at - static_cast<double>(side) / 2,
                                                static_cast<double>(own_first),
                                                static_cast<double>(own_first + room)));
  };
  part.first_column =
      first(centre.x() / map.tile_width, map.first_column, map.columns - part.columns);
  part.first_row = first(centre.y() / map.tile_height, map.first_row, map.rows - part.rows);
  for (std::int64_t row = part.first_row; row < part.first_row + part.rows; ++row) {
    for (std::int64_t column = part.first_column; column < part.first_column + part.columns;
         ++column) {
      part.cells.push_back(map.solid(column, row));
      part.cell_kinds.push_back(map.kind(column, row));
    }
  }
  return part;
}

}  // namespace

void Area::cover(const Vec2& point, double radius) {
  const double x = point.x();
  const double y = point.y();
  if (std::abs(x) + std::abs(y) + radius < farthest_drawn) {
    *this = {std::min(left, x - radius), std::min(low, y - radius), std::max(right, x + radius),
             std::max(high, y + radius)};
  }
}

Area bounds_of(const Sighting& body) {
  Area bounds;
  for (const Outline& outline : outlines_of(*body.actor, {body.position(), body.angle()})) {
    for (const Vec2& point : outline.points) {
      bounds.cover(point, outline.rounding);
    }
  }
  return bounds;
}

Stage stage_of(const Scenario& scenario, std::size_t most_tile_runs, Medium medium) {
  const WorldDef& world = scenario.world;
  const bool has_screen = scenario.game && !world.tiles && world.size != WorldDef().size;
  const double gravity = world.gravity.y();
  Stage stage{.boundary = world.boundary,
              .size = world.boundary != Boundary::open || has_screen ? world.size : Vec2(0, 0),
              // Things fall down the page. Without gravity, games and maps are laid out as screens.
              .y_down = gravity > 0 || (gravity == 0 && (scenario.game || world.tiles)),
              .dt = world.dt};
  if (world.tiles) {
    const TileMap& map = *world.tiles;
    stage.map = tile_area(map, 0, 0, map.columns, map.rows);
    stage.solid_outside = map.solid_outside;
    stage.tile_size = {map.tile_width, map.tile_height};
    stage.tiles = tile_runs(map, 1, most_tile_runs);
    for (std::size_t shaped = add_shaped_tiles(map, most_tile_runs, medium, stage);
         stage.tiles.size() + shaped > most_tile_runs; shaped = 0) {
      stage.shaped_tiles.clear();
      stage.tile_block *= 2;
      stage.tiles = tile_runs(map, stage.tile_block, most_tile_runs);
    }
  }
  return stage;
}

Stage cropped_stage(const Scenario& scenario, std::size_t most_tile_runs, const Vec2& centre) {
  Scenario cropped{.world = scenario.world, .game = scenario.game};
  for (auto side = static_cast<std::int64_t>(std::sqrt(static_cast<double>(most_tile_runs)));;
       side /= 2) {
    cropped.world.tiles =
        std::make_shared<const TileMap>(square_of(*scenario.world.tiles, side, centre));
    Stage stage = stage_of(cropped, most_tile_runs, Medium::picture);
    stage.is_cropped = true;
    if (stage.tile_block == 1 || side < 8) {
      return stage;
    }
  }
}

Area view_of(const Stage& stage, std::span<const Frame* const> frames) {
  if (stage.is_cropped) {
    return stage.map;
  }
  if (stage.size.x() > 0) {
    return {0, 0, stage.size.x(), stage.size.y()};
  }
  Area view = stage.map;
  std::unordered_map<const Actor*, std::array<double, 3>> covered_poses;
  for (const Frame* frame : frames) {
    for (const Sighting& body : frame->bodies) {
      Area circle;
      circle.cover(body.position(), body.actor->radius);
      // A long floor is far thinner than its circle, but takes longer to measure.
      const std::array pose{body.state[0], body.state[1], body.state[2]};
      if (circle.empty() || view.holds(circle)) {
        continue;
      }
      const auto [covered, is_new] = covered_poses.try_emplace(body.actor.get(), pose);
      if (is_new || std::exchange(covered->second, pose) != pose) {
        const Area bounds = bounds_of(body);
        view.cover({bounds.left, bounds.low});
        view.cover({bounds.right, bounds.high});
      }
    }
    for (const SeenJoint& joint : frame->joints) {
      view.cover(joint.anchors[0]);
      view.cover(joint.anchors[1]);
    }
  }
  if (view.empty()) {
    return {-1, -1, 1, 1};
  }
  // Points on a line, or a single one, have no extent of their own.
  const double extent = std::max(view.width(), view.height());
  const double least =
      extent > 0 ? extent / 50 : 1 + 1e-6 * (std::abs(view.left) + std::abs(view.low));
  view.cover({(view.left + view.right) / 2, (view.low + view.high) / 2}, least);
  return view;
}

}  // namespace invar2d::harness
