#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "io/text.hpp"
#include "io/text_file.hpp"
#include "level/tiled.hpp"
#include "scenario/format.hpp"
#include "scenario/parts.hpp"

namespace invar2d::harness {
namespace {

constexpr double default_tile_size = 32;

/// Copies the row only if it has escapes, so that a map beyond the limit costs no more memory.
std::int64_t row_length(const Value& row) {
  const std::string_view written = row.source();
  if (row.kind() == Value::Kind::text && written.find('\\') == std::string_view::npos) {
    return std::count_if(written.begin(), written.end(), starts_character) - 2;
  }
  const std::string text = row.text();
  return std::count_if(text.begin(), text.end(), starts_character);
}

void read_rows(const Value& rows, TileMap& map, std::vector<std::string>& warnings) {
  for (const Value row : rows.items()) {
    map.columns = std::max(map.columns, row_length(row));
    ++map.rows;
  }
  allocate_cells(map, rows);
  std::size_t first = 0;
  bool warned = false;
  for (const Value row : rows.items()) {
    std::size_t cell = first;
    for (const char c : row.text()) {
      if (c == '#' || (c >= '1' && c <= '9')) {
        map.cells[cell] = true;
      } else if (c != '.' && c != ' ' && c != '0' && !warned) {
        warned = true;
        warnings.push_back(warning_at(
            row, fmt::format("has a mark in column {} that is neither # nor a dot; all such marks "
                             "count as empty",
                             cell - first)));
      }
      cell += starts_character(c) ? 1 : 0;
    }
    first += static_cast<std::size_t>(map.columns);
  }
}

void read_runs(const ObjectFields& fields, TileMap& map) {
  const Value runs = fields["runs"];
  const std::string text = runs.text();
  const char* const end = text.data() + text.size();
  bool solid = false;
  for (const char* at = text.data(); at != end; solid = !solid) {
    std::uint64_t length = 0;
    const auto [stop, error] = std::from_chars(at, end, length);
    if (error != std::errc()) {
      runs.fail("must be whole numbers with one space between them");
    }
    if (length > max_tiles - map.cells.size()) {
      runs.fail(fmt::format("has more than the limit of {} tiles", max_tiles));
    }
    map.cells.resize(map.cells.size() + length, solid);
    at = stop != end && *stop == ' ' ? stop + 1 : stop;
  }
  map.columns = static_cast<std::int64_t>(fields.source().at("columns").whole());
  map.rows = static_cast<std::int64_t>(map.cells.size()) / map.columns;
  if (map.rows * map.columns != static_cast<std::int64_t>(map.cells.size())) {
    runs.fail(fmt::format("has {} tiles, which is no whole number of rows", map.cells.size()));
  }
}

TileMap load_tiled(const ObjectFields& fields, Scenario& scenario) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::path(scenario.document->file()).parent_path();
  std::string name = fields.text("tiled");
  std::error_code error;
  if (!fs::exists(folder / name, error)) {
    std::replace(name.begin(), name.end(), '\\', '/');  // as written on Windows
  }
  const std::string path = (folder / name).string();
  if (!fs::is_regular_file(path, error)) {
    fields["tiled"].fail(": there is no file " + path);
  }
  std::string text = read_text(path);
  if (trimmed(text).starts_with('<')) {
    throw InputError({path}, "is XML; in Tiled, save or export the map as JSON (.tmj or .json)");
  }
  scenario.files.push_back(path);
  const Document map(std::move(text), path);
  return read_tiled_map(map.root(), fields["layer"], scenario.warnings);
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

}  // namespace

void read_tile_map(const ObjectFields& top, Scenario& scenario) {
  const ObjectFields fields(top["tilemap"]);
  if (fields.members().empty()) {
    return;
  }
  const Member& form = fields.one_of({"rows", "tiled", "runs"});
  if (form.key != "runs") {
    fields.refuse({"columns"}, "goes only with \"runs\"");
  }
  TileMap map{default_tile_size, default_tile_size};
  if (form.key == "tiled") {
    fields.refuse({"first_cell"}, "does not go with \"tiled\"");
    map = load_tiled(fields, scenario);
  } else {
    fields.refuse({"layer"}, "goes only with \"tiled\"");
    form.key == "rows" ? read_rows(form.value, map, scenario.warnings) : read_runs(fields, map);
  }
  if (const std::vector<Value> cell = fields.items("first_cell"); !cell.empty()) {
    map.first_column = read_cell_index(cell[0]);
    map.first_row = read_cell_index(cell[1]);
  }
  if (const Value size = fields["tile_size"]) {
    const bool square = size.kind() != Value::Kind::list;
    map.tile_width = square ? size.number() : read_vector(size).x();
    map.tile_height = square ? size.number() : read_vector(size).y();
  }
  map.solid_outside = fields.word("outside") == "solid";
  scenario.solid_tiles =
      static_cast<std::uint64_t>(std::count(map.cells.begin(), map.cells.end(), true));
  scenario.world.tiles = std::make_shared<const TileMap>(std::move(map));
}

Json tile_map_json(const TileMap& map) {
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
  if (map.solid_outside) {
    json["outside"] = "solid";
  }
  return json;
}

}  // namespace invar2d::harness
