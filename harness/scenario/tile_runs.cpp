#include "scenario/tile_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <utility>

#include "level/solid_grid.hpp"
#include "scenario/format.hpp"

namespace invar2d::harness {
namespace {

template <class Visit>
void for_each_whole(const Value& runs, const Visit& visit) {
  const std::string text = runs.text();
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    std::uint64_t number = 0;
    const auto [stop, error] = std::from_chars(at, end, number);
    if (error != std::errc()) {
      runs.fail("must be whole numbers with one space between them");
    }
    visit(number);
    at = stop != end && *stop == ' ' ? stop + 1 : stop;
  }
}

std::string runs_text(const TileMap& map) {
  std::string text;
  std::uint64_t length = 0;
  bool solid = false;
  for (const bool cell : map.cells) {
    if (cell != solid) {
      text += std::to_string(length) + ' ';
      length = 0;
      solid = cell;
    }
    ++length;
  }
  return text + std::to_string(length);
}

Json shaped_json(const TileMap& map, const levels::TileDrawings& drawings) {
  Json kinds = Json::array();
  for (const levels::Drawing& drawing : drawings.kinds) {
    Json kind = Json::object();
    for (const levels::Stroke& stroke : drawing) {
      Json points = Json::array();
      for (const Vec2& point : stroke.points) {
        points.push_back(Json::array({plain_number(point.x()), plain_number(point.y())}));
      }
      kind[stroke.is_line ? "lines" : "polygons"].push_back(std::move(points));
    }
    kinds.push_back(std::move(kind));
  }
  std::string runs;
  const std::vector<std::uint16_t>& cells = map.cell_kinds;
  for (auto start = cells.begin(); start != cells.end();) {
    const auto end =
        std::find_if(start, cells.end(), [&](std::uint16_t kind) { return kind != *start; });
    runs += fmt::format("{}{} {}", runs.empty() ? "" : " ", end - start, *start);
    start = end;
  }
  return {{"kinds", std::move(kinds)}, {"runs", std::move(runs)}, {"placed", drawings.placed}};
}

}  // namespace

void read_runs(const ObjectFields& fields, TileMap& map) {
  const Value runs = fields["runs"];
  bool solid = false;
  for_each_whole(runs, [&](std::uint64_t length) {
    if (length > levels::max_tiles - map.cells.size()) {
      runs.fail(fmt::format("has more than the limit of {} tiles", levels::max_tiles));
    }
    map.cells.resize(map.cells.size() + length, std::exchange(solid, !solid));
  });
  map.columns = static_cast<std::int64_t>(fields.source().at("columns").whole());
  map.rows = static_cast<std::int64_t>(map.cells.size()) / map.columns;
  if (map.rows * map.columns != static_cast<std::int64_t>(map.cells.size())) {
    runs.fail(fmt::format("has {} tiles, which is no whole number of rows", map.cells.size()));
  }
}

void read_shaped(const ObjectFields& shaped, TileMap& map, Scenario& scenario) {
  levels::TileDrawings drawings{.placed = shaped["placed"].whole()};
  for (const Value item : shaped.items("kinds")) {
    const ObjectFields kind(item);
    levels::Drawing& drawing = drawings.kinds.emplace_back();
    for (const bool is_line : {false, true}) {
      for (const Value points : kind.items(is_line ? "lines" : "polygons")) {
        drawing.push_back({.is_line = is_line});
        for (const Value point : points.items()) {
          drawing.back().points.push_back(read_vector(point));
        }
      }
    }
  }
  const Value runs = shaped["runs"];
  std::optional<std::uint64_t> length;
  for_each_whole(runs, [&](std::uint64_t number) {
    if (number > (length ? drawings.kinds.size() : map.cells.size() - map.cell_kinds.size())) {
      runs.fail(length ? "names a kind that is not among the \"kinds\""
                       : "has more cells than the map");
    }
    if (length) {
      map.cell_kinds.resize(map.cell_kinds.size() + *length, static_cast<std::uint16_t>(number));
    }
    length = length ? std::nullopt : std::optional(number);
  });
  if (length || (!drawings.kinds.empty() && map.cell_kinds.size() != map.cells.size())) {
    runs.fail("has fewer cells than the map");
  }
  map.cell_kinds.resize(drawings.kinds.empty() ? 0 : map.cell_kinds.size());
  scenario.tile_drawings = std::make_shared<const levels::TileDrawings>(std::move(drawings));
}

Json tile_map_json(const Scenario& scenario) {
  const TileMap& map = *scenario.world.tiles;
  constexpr std::size_t most_cells_drawn = 10'000;
  Json json = Json::object();
  json["tile_size"] =
      map.tile_width == map.tile_height
          ? plain_number(map.tile_width)
          : Json::array({plain_number(map.tile_width), plain_number(map.tile_height)});
  if (map.first_column != 0 || map.first_row != 0) {
    json["first_cell"] = Json::array({map.first_column, map.first_row});
  }
  if (map.cells.size() > most_cells_drawn) {
    json["columns"] = map.columns;
    json["runs"] = runs_text(map);
  } else {
    json["rows"] = Json::array();
    for (std::int64_t row = 0; row < map.rows && !map.cells.empty(); ++row) {
      std::string marks;
      for (std::int64_t column = 0; column < map.columns; ++column) {
        marks += map.solid(map.first_column + column, map.first_row + row) ? '#' : '.';
      }
      json["rows"].push_back(marks);
    }
  }
  if (const auto& drawings = scenario.tile_drawings;
      drawings && (!drawings->kinds.empty() ||
                   std::cmp_not_equal(drawings->placed,
                                      std::count(map.cells.begin(), map.cells.end(), true)))) {
    json["shaped"] = shaped_json(map, *drawings);
  }
  if (map.solid_outside) {
    json["outside"] = "solid";
  }
  return json;
}

}  // namespace invar2d::harness
