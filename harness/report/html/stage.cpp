#include "report/html/stage.hpp"

#include <algorithm>
#include <cmath>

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

bool block_is_solid(const TileMap& map, std::int64_t column, std::int64_t row, std::int64_t block) {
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

}  // namespace

void Area::cover(const Vec2& point, double radius) {
  const double x = point.x();
  const double y = point.y();
  if (std::abs(x) + std::abs(y) + radius < farthest_drawn) {
    *this = {std::min(left, x - radius), std::min(low, y - radius), std::max(right, x + radius),
             std::max(high, y + radius)};
  }
}

Stage stage_of(const Scenario& scenario, std::size_t most_tile_runs) {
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
    stage.tiles = tile_runs(map, 1, most_tile_runs);
    while (stage.tiles.size() > most_tile_runs) {
      stage.tile_block *= 2;
      stage.tiles = tile_runs(map, stage.tile_block, most_tile_runs);
    }
  }
  return stage;
}

Area view_of(const Stage& stage, std::span<const Frame* const> frames) {
  if (stage.size.x() > 0) {
    return {0, 0, stage.size.x(), stage.size.y()};
  }
  Area view = stage.map;
  for (const Frame* frame : frames) {
    for (const Sighting& body : frame->bodies) {
      const Actor& actor = *body.actor;
      // A long floor is far thinner than its circle. One look at it is enough.
      if (actor.shape && (frame == frames.front() || frame == frames.back())) {
        for (const Vec2& vertex : actor.shape->vertices()) {
          view.cover(body.position() + rotated(vertex, body.angle()));
        }
      } else if (actor.type != BodyType::fixed || !actor.shape) {
        view.cover(body.position(), actor.radius);
      }
    }
    for (const SeenJoint& joint : frame->joints) {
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
