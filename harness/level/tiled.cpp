#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/quoting.hpp"
#include "io/text.hpp"
#include "level/choice.hpp"
#include "level/readers.hpp"
#include "level/tiled_library.hpp"

namespace invar2d::harness::levels {
namespace {

using Node = TiledNode::Pointer;

/// Calls `visit(node, block)` for a finite map's whole layer, or for each chunk of an infinite
/// one's.
template <class Visit>
void for_each_block(const TiledNode& map, const TiledNode& layer, const Visit& visit) {
  const auto visit_one = [&](const TiledNode& node, const TiledNode& fallback) {
    const auto index = [&](const char* name) {
      return node.attribute(name) ? node.whole(name, -farthest_cell, farthest_cell) : 0;
    };
    const auto side = [&](const char* name) {
      return (node.attribute(name) ? node : fallback).whole(name, 0, max_tiles);
    };
    visit(node, CellBlock{index("x"), index("y"), side("width"), side("height")});
  };
  if (layer.has_mark("chunks")) {
    layer.for_each(TiledNode::List::chunks, [&](const Node& chunk) { visit_one(*chunk, *chunk); });
  } else {
    visit_one(layer, map);
  }
}

CellBlock extent_of_layer(const TiledNode& map, const TiledNode& layer) {
  CellBlock extent;
  double tiles = 0;
  for_each_block(map, layer, [&](const TiledNode& /*node*/, const CellBlock& block) {
    extent.cover(block);
    tiles += static_cast<double>(block.columns) * static_cast<double>(block.rows);
  });
  extent.check_size(layer.origin(nullptr));
  if (tiles > max_tiles) {
    layer.origin(nullptr).fail(fmt::format("has chunks of more than {} tiles", max_tiles));
  }
  return extent;
}

class TiledLayers {
 public:
  TiledLayers(const Node& map, Level& level)
      : map_(map), library_(std::make_shared<TiledLibrary>(map, level.findings)), level_(level) {
    level.tile = [library = library_](std::uint32_t id) { return library->tile(id); };
  }

  /// A layer takes on its group's path and offset, and what that says of being solid.
  void collect(const TiledNode& owner, const Layer& group, int depth) {
    constexpr int deepest = 30;
    constexpr std::size_t most_layers = 100'000;
    constexpr std::size_t longest_path = 4096;
    owner.for_each(TiledNode::List::layers, [&](const Node& node) {
      const std::string name = node->text("name");
      Layer layer{.name = name,
                  .path = depth > 0 ? group.path + "/" + name : name,
                  .type = node->type(),
                  .offset = group.offset + library_->pixels(*node, "offsetx", "offsety"),
                  .properties = node->properties(),
                  .origin = node->origin(nullptr)};
      if (depth > deepest || level_.layers.size() == most_layers ||
          group.path.size() > longest_path) {
        layer.origin.fail(
            fmt::format("is beyond the limits of {} layers, {} groups within each other "
                        "and {} bytes of their names",
                        most_layers, deepest, longest_path));
      }
      if (const auto says =
              std::find_if(group.properties.begin(), group.properties.end(),
                           [](const auto& each) { return tells_solidity(each.first); });
          says != group.properties.end()) {
        layer.properties.insert(*says);
      }
      add_content(node, layer);
      level_.layers.push_back(layer);
      collect(*node, layer, depth + 1);
    });
  }

 private:
  void add_content(const Node& node, Layer& layer) const {
    if (layer.type == "tilelayer") {
      layer.extent = [map = map_, node] { return extent_of_layer(*map, *node); };
      layer.read_tiles = [map = map_, node](const RunVisitor& visit) {
        for_each_block(*map, *node, [&](const TiledNode& holder, const CellBlock& block) {
          holder.read_tiles(*node, block, visit);
        });
      };
    } else if (layer.type == "objectgroup") {
      layer.read_objects = [library = library_, node](const ObjectVisitor& visit) {
        node->for_each(TiledNode::List::objects,
                       [&](const Node& object) { visit(library->object(*object)); });
      };
    }
  }

  Node map_;
  std::shared_ptr<TiledLibrary> library_;
  Level& level_;
};

}  // namespace

Level read_tiled(std::string text, const std::string& file) {
  Level level{.format = is_xml(text) ? Level::Format::tiled_xml : Level::Format::tiled_json,
              .file = file};
  const Node map = parse_tiled(std::move(text), file);
  level.origin = map->origin(nullptr);
  level.findings->files.push_back(file);
  const std::string type = map->type();
  if (type == "tileset" || type == "template" || type == "world") {
    throw InputError({file}, fmt::format("is a {} of Tiled; name a map", type));
  }
  if (level.format == Level::Format::tiled_xml && type != "map") {
    level.origin.fail("is no map of Tiled");
  }
  if (const std::optional<std::string> orientation = map->attribute("orientation");
      orientation && !same_ignoring_case(trimmed(*orientation), "orthogonal")) {
    map->origin("orientation")
        .fail("is " + in_quotes(*orientation) + ", but only orthogonal maps can be used");
  }
  TiledLayers(map, level).collect(*map, {}, 0);
  for (Layer& layer : level.layers) {
    layer.cell_size = {map->positive("tilewidth"), map->positive("tileheight")};
  }
  return level;
}

}  // namespace invar2d::harness::levels
