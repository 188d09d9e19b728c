#include "level/tiled.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/fields.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"
#include "level/tile_data.hpp"

namespace invar2d::harness {
namespace {

constexpr double farthest_cell = 0x1p31;

struct TiledLayer {
  Value source;
  std::string name;
  std::string path;  ///< with the names of its groups
  std::string type;
  double offset_x = 0;  ///< in pixels, with those of its groups
  double offset_y = 0;
};

void collect_layers(const ObjectFields& owner, const TiledLayer& group,
                    std::vector<TiledLayer>& layers) {
  for (const Value item : owner.items("layers")) {
    const ObjectFields fields(item);
    const std::string name = fields.text("name");
    const bool has_tiles = fields["data"] || fields["chunks"];
    const TiledLayer layer{item,
                           name,
                           group.source ? group.path + "/" + name : name,
                           has_tiles ? "tilelayer" : fields.word("type"),
                           group.offset_x + fields.number("offsetx").value_or(0),
                           group.offset_y + fields.number("offsety").value_or(0)};
    layers.push_back(layer);
    collect_layers(fields, layer, layers);
  }
}

/// The best matches win: by the whole path, then by the name, then in another letter case.
std::vector<TiledLayer> layers_called(const std::vector<TiledLayer>& layers,
                                      const std::string& wanted) {
  std::vector<TiledLayer> found;
  for (int way = 0; way < 3 && found.empty(); ++way) {
    std::copy_if(layers.begin(), layers.end(), std::back_inserter(found),
                 [&](const TiledLayer& layer) {
                   return way == 0   ? layer.path == wanted
                          : way == 1 ? layer.name == wanted
                                     : same_ignoring_case(trimmed(layer.name), trimmed(wanted)) ||
                                           same_ignoring_case(layer.path, wanted);
                 });
  }
  return found;
}

std::string layer_paths(const std::vector<TiledLayer>& layers) {
  std::string paths;
  for (std::size_t k = 0; k < layers.size() && k < 20; ++k) {
    paths += (k == 0 ? "" : ", ") + in_quotes(layers[k].path);
  }
  return paths;
}

TiledLayer choose_layer(const ObjectFields& map, const Value& choice) {
  std::vector<TiledLayer> all;
  collect_layers(map, {}, all);
  std::vector<TiledLayer> layers = all;
  std::erase_if(layers, [](const TiledLayer& layer) { return layer.type != "tilelayer"; });
  if (layers.empty()) {
    map.source().fail(": the map has no tile layer");
  }
  if (!choice) {
    if (layers.size() > 1) {
      map.source().fail(": the scenario's \"tilemap\" must choose a \"layer\" among " +
                        layer_paths(layers));
    }
    return layers[0];
  }
  const std::string wanted = choice.text();
  const std::vector<TiledLayer> found = layers_called(layers, wanted);
  if (found.size() > 1) {
    choice.fail(fmt::format("fits {} layers: {}; give a whole path, or rename one", found.size(),
                            layer_paths(found)));
  }
  if (found.empty()) {
    const std::vector<TiledLayer> others = layers_called(all, wanted);
    choice.fail(fmt::format("is {}, {}; the tile layers of {} are {}", in_quotes(wanted),
                            others.empty() ? "which the map does not have"
                                           : "a layer of type " + in_quotes(others[0].type),
                            map.source().place().file, layer_paths(layers)));
  }
  return found[0];
}

std::vector<TileBlock> read_blocks(const ObjectFields& map, const ObjectFields& layer) {
  const auto block_of = [](const ObjectFields& fields, const ObjectFields& fallback) {
    const auto side = [&](const char* key) {
      const Value value = fields[key] ? fields[key] : fallback.source().at(key);
      if (value.whole() > max_tiles) {
        value.fail(fmt::format("is beyond the limit of {} tiles", max_tiles));
      }
      return static_cast<std::int64_t>(value.whole());
    };
    return TileBlock{fields.source().at("data"), fields["x"] ? read_cell_index(fields["x"]) : 0,
                     fields["y"] ? read_cell_index(fields["y"]) : 0, side("width"), side("height")};
  };
  if (!layer["chunks"]) {
    return {block_of(layer, map)};
  }
  std::vector<TileBlock> blocks;
  for (const Value chunk : layer.items("chunks")) {
    const ObjectFields fields(chunk);
    blocks.push_back(block_of(fields, fields));
  }
  return blocks;
}

void fill_cells(const std::vector<TileBlock>& blocks, const ObjectFields& layer, TileMap& map) {
  if (blocks.empty()) {
    return;
  }
  map.first_column = blocks[0].column;
  map.first_row = blocks[0].row;
  for (const TileBlock& block : blocks) {
    map.first_column = std::min(map.first_column, block.column);
    map.first_row = std::min(map.first_row, block.row);
  }
  double tiles = 0;
  for (const TileBlock& block : blocks) {
    map.columns = std::max(map.columns, block.column + block.width - map.first_column);
    map.rows = std::max(map.rows, block.row + block.height - map.first_row);
    tiles += static_cast<double>(block.width) * static_cast<double>(block.height);
  }
  allocate_cells(map, layer.source());
  if (tiles > max_tiles) {
    layer.source().fail(fmt::format("has chunks of more than {} tiles", max_tiles));
  }
  for (const TileBlock& block : blocks) {
    read_tile_data(block, layer["compression"], map);
  }
}

double read_tile_side(const Value& value) {
  const double side = value.number();
  if (side <= 0) {
    value.fail("must be above 0");
  }
  return side;
}

}  // namespace

std::int64_t read_cell_index(const Value& value) {
  const double index = value.number();
  if (index != std::floor(index) || std::abs(index) > farthest_cell) {
    value.fail(fmt::format("must be a whole number of tiles, within ±{}", farthest_cell));
  }
  return static_cast<std::int64_t>(index);
}

void allocate_cells(TileMap& map, const Value& source) {
  if (static_cast<double>(map.columns) * static_cast<double>(map.rows) > max_tiles) {
    source.fail(
        fmt::format("spans {} by {} tiles; the limit is {}", map.columns, map.rows, max_tiles));
  }
  map.cells.assign(static_cast<std::size_t>(map.columns * map.rows), false);
}

bool is_tiled_document(const Value& root) {
  if (root.kind() != Value::Kind::object) {
    return false;
  }
  const ObjectFields fields(root);
  const Value type = fields["type"];
  const std::string kind = type && type.kind() == Value::Kind::text ? fields.word("type") : "";
  return fields["tiledversion"] || kind == "map" || kind == "tileset" ||
         (kind == "template" && fields["object"]) || (kind == "world" && fields["maps"]) ||
         (fields["tilewidth"] && fields["tileheight"]);
}

bool is_tiled_map(const std::string& path) {
  try {
    return is_tiled_document(Document(read_text(path), path).root());
  } catch (const InputError&) {
    return false;
  }
}

TileMap read_tiled_map(const Value& map, const Value& layer, std::vector<std::string>& warnings) {
  const ObjectFields fields(map);
  if (fields["orientation"] && fields.word("orientation") != "orthogonal") {
    fields["orientation"].fail("is " + in_quotes(fields.text("orientation")) +
                               ", but only orthogonal maps can be used");
  }
  const TiledLayer chosen = choose_layer(fields, layer);
  TileMap tiles{read_tile_side(map.at("tilewidth")), read_tile_side(map.at("tileheight"))};
  const ObjectFields layer_fields(chosen.source);
  fill_cells(read_blocks(fields, layer_fields), layer_fields, tiles);

  const double across = chosen.offset_x / tiles.tile_width;
  const double down = chosen.offset_y / tiles.tile_height;
  if (across == std::floor(across) && down == std::floor(down)) {
    if (std::abs(static_cast<double>(tiles.first_column) + across) > farthest_cell ||
        std::abs(static_cast<double>(tiles.first_row) + down) > farthest_cell) {
      chosen.source.fail(fmt::format("is offset to more than {} tiles away", farthest_cell));
    }
    tiles.first_column += static_cast<std::int64_t>(across);
    tiles.first_row += static_cast<std::int64_t>(down);
  } else {
    warnings.push_back(warning_at(
        chosen.source, fmt::format("is drawn offset by ({}, {}) pixels, which is no whole number "
                                   "of tiles; its tiles stay on the grid",
                                   chosen.offset_x, chosen.offset_y)));
  }
  return tiles;
}

}  // namespace invar2d::harness
