#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "io/quoting.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"
#include "level/tiled.hpp"
#include "scenario/body_plan.hpp"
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

/// Each mark's place among the map's kinds, from 1.
using Legend = std::map<std::string, std::uint16_t, std::less<>>;

TileKind read_tile_kind(const ObjectFields& fields, const TileMap& map, const Scenario& scenario) {
  TileKind kind{.one_way = fields.vector("one_way").value_or(Vec2(0, 0)),
                .material = read_material(fields["material"], scenario)};
  if (fields["one_way"] && kind.one_way.isZero(0)) {
    fields["one_way"].fail("must be a direction, not [0, 0]");
  }
  ObjectFields(fields["material"])
      .refuse({"density"}, "has no meaning for a tile, which never moves");
  std::vector<Vec2> points;
  for (const Value point : fields.items("polygon")) {
    const Vec2 share = read_vector(point);
    points.emplace_back(share.x() * map.tile_width, share.y() * map.tile_height);
  }
  if (!points.empty()) {
    kind.shape = located(fields["polygon"], [&] { return Shape::polygon(points); });
  }
  return kind;
}

Legend read_legend(const Value& value, TileMap& map, const Scenario& scenario) {
  constexpr std::size_t most_marks = 1000;
  Legend legend;
  for (const Member& entry : value.members()) {
    if (std::count_if(entry.key.begin(), entry.key.end(), starts_character) != 1) {
      entry.key_source.fail("has the key " + in_quotes(entry.key) +
                            ", but a mark is one character");
    }
    if (legend.size() == most_marks) {
      value.fail(fmt::format("has more than {} marks", most_marks));
    }
    if (entry.value.kind() != Value::Kind::null) {
      map.kinds.push_back(read_tile_kind(ObjectFields(entry.value), map, scenario));
      legend[entry.key] = static_cast<std::uint16_t>(map.kinds.size());
    }
  }
  return legend;
}

/// `text` starts with it.
std::string_view first_character(std::string_view text) {
  return {text.begin(), std::find_if(text.begin() + 1, text.end(), starts_character)};
}

void read_rows(const ObjectFields& fields, TileMap& map, Scenario& scenario) {
  const Value rows = fields["rows"];
  const Legend legend = fields["legend"] ? read_legend(fields["legend"], map, scenario) : Legend();
  for (const Value row : rows.items()) {
    map.columns = std::max(map.columns, row_length(row));
    ++map.rows;
  }
  allocate_cells(map, rows);
  map.cell_kinds.resize(legend.empty() ? 0 : map.cells.size());
  std::size_t first = 0;
  bool warned = false;
  for (const Value row : rows.items()) {
    std::size_t cell = first;
    const std::string text = row.text();
    for (std::string_view rest = text; !rest.empty(); ++cell) {
      const std::string_view mark = first_character(rest);
      rest.remove_prefix(mark.size());
      const char c = mark[0];
      const bool is_empty = c == '.' || c == ' ' || c == '0';
      if (const auto kind = legend.find(mark); kind != legend.end()) {
        map.cells[cell] = true;
        map.cell_kinds[cell] = kind->second;
      } else if (c == '#' || (c >= '1' && c <= '9')) {
        map.cells[cell] = true;
      } else if (!is_empty && fields["legend"]) {
        row.fail(fmt::format("has the mark {} in column {}, which is not in the \"legend\"",
                             in_quotes(mark), cell - first));
      } else if (!is_empty && !warned) {
        warned = true;
        scenario.warnings.push_back(warning_at(
            row, fmt::format("has a mark in column {} that is neither # nor a dot; all such marks "
                             "count as empty",
                             cell - first)));
      }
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
  if (form.key != "rows") {
    fields.refuse({"legend"}, "goes only with \"rows\"");
  }
  TileMap map{default_tile_size, default_tile_size};
  if (form.key == "tiled") {
    fields.refuse({"first_cell"}, "does not go with \"tiled\"");
    map = load_tiled(fields, scenario);
  } else {
    fields.refuse({"layer"}, "goes only with \"tiled\"");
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
  if (form.key == "rows") {
    read_rows(fields, map, scenario);
  } else if (form.key == "runs") {
    read_runs(fields, map);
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
