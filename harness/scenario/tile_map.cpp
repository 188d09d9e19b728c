#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/quoting.hpp"
#include "io/text.hpp"
#include "level/solid_grid.hpp"
#include "scenario/body_plan.hpp"
#include "scenario/parts.hpp"
#include "scenario/read_level.hpp"
#include "scenario/tile_runs.hpp"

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
  levels::CellBlock{0, 0, map.columns, map.rows}.check_size(levels::origin_of(rows));
  map.cells.resize(static_cast<std::size_t>(map.columns * map.rows));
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

/// A column or a row, which may be negative.
std::int64_t read_cell_index(const Value& value) {
  const double index = value.number();
  if (index != std::floor(index) || std::abs(index) > levels::farthest_cell) {
    value.fail(fmt::format("must be a whole number of tiles, within ±{}", levels::farthest_cell));
  }
  return static_cast<std::int64_t>(index);
}

void refuse_foreign_keys(const ObjectFields& fields, const std::string& form) {
  if (form != "runs") {
    fields.refuse({"columns"}, "goes only with \"runs\"");
  }
  if (form != "rows") {
    fields.refuse({"legend"}, "goes only with \"rows\"");
  }
  if (form != "ldtk") {
    fields.refuse({"level"}, "goes only with \"ldtk\"");
  }
  if (form != "tiled") {
    fields.refuse({"objects"}, "goes only with \"tiled\"");
  }
  if (form == "tiled" || form == "ldtk") {
    fields.refuse({"first_cell", "shaped"}, "does not go with " + in_quotes(form));
  } else {
    fields.refuse({"layer", "solid"}, R"(goes only with "tiled" or "ldtk")");
  }
  if (fields["legend"]) {
    fields.refuse({"shaped"}, "does not go with \"legend\"");
  }
}

}  // namespace

void read_tile_map(const ObjectFields& top, Scenario& scenario) {
  const ObjectFields fields(top["tilemap"]);
  if (fields.members().empty()) {
    return;
  }
  const std::string form = fields.one_of({"rows", "tiled", "ldtk", "runs"}).key;
  refuse_foreign_keys(fields, form);
  std::optional<TileMap> found = form == "tiled" || form == "ldtk"
                                     ? read_level(fields, form, scenario)
                                     : TileMap{default_tile_size, default_tile_size};
  if (!found) {
    return;
  }
  TileMap& map = *found;
  if (const std::vector<Value> cell = fields.items("first_cell"); !cell.empty()) {
    map.first_column = read_cell_index(cell[0]);
    map.first_row = read_cell_index(cell[1]);
  }
  const Vec2 size = read_tile_size(fields, {map.tile_width, map.tile_height});
  map.tile_width = size.x();
  map.tile_height = size.y();
  if (form == "rows") {
    read_rows(fields, map, scenario);
  } else if (form == "runs") {
    read_runs(fields, map);
  }
  if (fields["shaped"]) {
    read_shaped(ObjectFields(fields["shaped"]), map, scenario);
  }
  map.solid_outside = fields.word("outside") == "solid";
  if (scenario.tile_drawings) {
    for (const levels::Drawing& drawing : scenario.tile_drawings->kinds) {
      map.kinds.push_back(located(fields.source(), [&] { return tile_kind_of(drawing, size); }));
    }
  }
  scenario.solid_tiles =
      scenario.tile_drawings
          ? scenario.tile_drawings->placed
          : static_cast<std::uint64_t>(std::count(map.cells.begin(), map.cells.end(), true));
  scenario.world.tiles = std::make_shared<const TileMap>(std::move(map));
}

}  // namespace invar2d::harness
