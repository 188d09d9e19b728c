#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/fields.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"
#include "level/readers.hpp"
#include "level/tile_data.hpp"

namespace invar2d::harness::levels {
namespace {

using SharedDocument = std::shared_ptr<const Document>;

struct ListedLevel {
  std::string name;
  std::string path;  ///< with its world's name, if the project has worlds
  Value source;
};

SharedDocument parse_ldtk(std::string text, const std::string& file) {
  const bool is_tileds = format_of_text(text).has_value();
  SharedDocument document =
      is_tileds ? nullptr : std::make_shared<const Document>(std::move(text), file);
  if (is_tileds || format_of_document(document->root()) == Level::Format::tiled_json) {
    throw InputError({file}, R"(is a file of Tiled; name it with "tiled" in place of "ldtk")");
  }
  return document;
}

std::vector<ListedLevel> list_levels(const Value& root) {
  const ObjectFields project(root);
  if (project["layerinstances"]) {
    return {{project.text("identifier"), project.text("identifier"), root}};
  }
  std::vector<ListedLevel> levels;
  const auto add = [&](const ObjectFields& world, const std::string& prefix) {
    for (const Value level : world.items("levels")) {
      const std::string name = level.at("identifier").text();
      levels.push_back({name, prefix + name, level});
    }
  };
  add(project, "");
  for (const Value item : project.items("worlds")) {
    const ObjectFields world(item);
    add(world, world.text("identifier") + "/");
  }
  if (levels.empty()) {
    root.fail(": the project has no level");
  }
  return levels;
}

std::vector<std::string> paths_of(const std::vector<ListedLevel>& levels) {
  std::vector<std::string> paths(levels.size());
  std::transform(levels.begin(), levels.end(), paths.begin(),
                 [](const ListedLevel& level) { return level.path; });
  return paths;
}

Value choose_level(const Value& root, const Value& choice) {
  const std::vector<ListedLevel> all = list_levels(root);
  const std::string wanted = choice ? choice.text() : "";
  std::vector<ListedLevel> found = all;
  std::erase_if(found, [&](const ListedLevel& level) {
    return choice && !same_ignoring_case(level.name, wanted) &&
           !same_ignoring_case(level.path, wanted);
  });
  if (found.size() > 1 && !choice) {
    root.fail(R"(: the scenario's "tilemap" must choose a "level")" +
              suggestion("", paths_of(all)));
  }
  if (found.size() != 1) {
    choice.fail(fmt::format(
        "is {}, which {} of {} has as its name{}", in_quotes(wanted),
        found.empty() ? "no level" : "more than one level", root.place().file,
        suggestion(found.empty() ? wanted : "", paths_of(found.empty() ? all : found))));
  }
  return found[0].source;
}

/// Before version 0.8, LDtk listed the cells that are not empty, with values from 0.
void read_listed_cells(const Value& cells, const CellBlock& block, const RunVisitor& visit) {
  for (const Value cell : cells.items()) {
    const auto index = static_cast<std::int64_t>(cell.at("coordId").whole(max_tiles));
    if (index >= block.columns * block.rows) {
      cell.fail("lies outside its layer");
    }
    visit({index % block.columns, index / block.columns, 1,
           static_cast<std::uint32_t>(cell.at("v").whole(tile_id_bits - 1)) + 1});
  }
}

void add_int_grid(const ObjectFields& fields, const SharedDocument& document, Layer& layer) {
  const Value source = fields.source();
  const double side = source.at("__gridSize").number();
  if (side <= 0) {
    source.at("__gridSize").fail("must be above 0");
  }
  layer.cell_size = {side, side};
  layer.offset = {fields.number("__pxtotaloffsetx").value_or(0),
                  fields.number("__pxtotaloffsety").value_or(0)};
  layer.extent = [source, document] {
    const CellBlock block{0, 0, static_cast<std::int64_t>(source.at("__cWid").whole(max_tiles)),
                          static_cast<std::int64_t>(source.at("__cHei").whole(max_tiles))};
    block.check_size(origin_of(source));
    return block;
  };
  layer.read_tiles = [source, extent = layer.extent](const RunVisitor& visit) {
    if (!source.find("intGridCsv") && source.find("intGrid")) {
      return read_listed_cells(source.find("intGrid"), extent(), visit);
    }
    const Value values = source.at("intGridCsv");
    TileWriter tiles(extent(), origin_of(values), visit);
    for (const Value value : values.items()) {
      tiles.add_tile(static_cast<std::uint32_t>(value.whole(tile_id_bits)));
    }
    tiles.finish();
  };
}

std::map<std::string, std::map<std::uint32_t, std::string>> value_names_by_layer(
    const Value& root) {
  std::map<std::string, std::map<std::uint32_t, std::string>> names;
  for (const Value item : ObjectFields(root.find("defs")).items("layers")) {
    const ObjectFields layer(item);
    for (const Value value : layer.items("intgridvalues")) {
      if (const ObjectFields fields(value); fields["value"]) {
        names[layer.text("identifier")]
             [static_cast<std::uint32_t>(fields["value"].whole(tile_id_bits))] =
                 fields.text("identifier");
      }
    }
  }
  return names;
}

}  // namespace

std::vector<std::string> ldtk_level_names(std::string text, const std::string& file) {
  return paths_of(list_levels(parse_ldtk(std::move(text), file)->root()));
}

Level read_ldtk(std::string text, const std::string& file, const Value& choice) {
  const SharedDocument project = parse_ldtk(std::move(text), file);
  Level level{.format = Level::Format::ldtk, .file = file};
  level.findings->files.push_back(file);
  SharedDocument document = project;
  Value source = choose_level(project->root(), choice);
  if (const Value name = source.find("externalRelPath"); name && !source.find("layerInstances")) {
    const std::string path = path_beside(file, name.text());
    if (!is_plain_file(path)) {
      name.fail(": there is no file " + in_quotes(path));
    }
    level.findings->files.push_back(path);
    document = std::make_shared<const Document>(read_text(path), path);
    source = document->root();
  }
  level.origin = origin_of(source, document);
  auto value_names = value_names_by_layer(project->root());
  for (const Value item : source.at("layerInstances").items()) {
    const ObjectFields fields(item);
    const std::string name = fields.text("__identifier");
    Layer& layer = level.layers.emplace_back(Layer{.name = name,
                                                   .path = name,
                                                   .type = fields.text("__type"),
                                                   .value_names = std::move(value_names[name]),
                                                   .origin = origin_of(item, document)});
    if (layer.type == "IntGrid") {
      add_int_grid(fields, document, layer);
    }
  }
  return level;
}

}  // namespace invar2d::harness::levels
