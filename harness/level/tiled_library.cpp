#include "level/tiled_library.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <invar2d/shape.hpp>
#include <utility>

#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"
#include "level/choice.hpp"
#include "level/readers.hpp"
#include "platform/paths.hpp"

namespace invar2d::harness::levels {
namespace {

using Form = DrawnShape::Form;

std::string true_path(const TiledNode& node, const char* attribute) {
  const std::string path = path_beside(node.file(), node.text(attribute));
  std::error_code error;
  const std::filesystem::path found = std::filesystem::canonical(as_path(path), error);
  return error ? path : found.string();
}

std::string class_of(const TiledNode& node) {
  return node.attribute("type").value_or(node.text("class"));
}

Properties checked_properties(const TiledNode& node) {
  Properties properties = node.properties();
  if (properties.size() > TiledNode::most_properties) {
    node.origin(nullptr).fail(
        fmt::format("has more than {} properties", TiledNode::most_properties));
  }
  return properties;
}

Vec2 anchor_of(const std::string& alignment) {
  if (alignment.empty() || alignment == "unspecified") {
    return {0, 1};
  }
  return {alignment.ends_with("left")    ? 0
          : alignment.ends_with("right") ? 1
                                         : 0.5,
          alignment.starts_with("top")      ? 0
          : alignment.starts_with("bottom") ? 1
                                            : 0.5};
}

}  // namespace

TiledLibrary::TiledLibrary(TiledNode::Pointer map, std::shared_ptr<Findings> findings)
    : map_{std::move(map)},
      findings_(std::move(findings)),
      is_tileds_own_(map_.root->attribute("tiledversion").has_value()) {}

/// Tiled keeps six digits in XML and all of them in JSON, and both must give one level. It rounds a
/// tie away from zero.
double TiledLibrary::as_saved(double value, const TiledNode& node, const char* attribute) const {
  constexpr double farthest = 1e12;
  if (std::abs(value) > farthest) {
    node.origin(attribute).fail(fmt::format("is beyond the limit of ±{}", farthest));
  }
  return !is_tileds_own_ || value == 0
             ? value
             : parse_number(fmt::format("{:.6g}", std::nextafter(value, 2 * value)))
                   .value_or(value);
}

Vec2 TiledLibrary::pixels(const TiledNode& node, const char* x, const char* y,
                          const Vec2& fallback) const {
  return {as_saved(node.number(x).value_or(fallback.x()), node, x),
          as_saved(node.number(y).value_or(fallback.y()), node, y)};
}

TiledNode::Pointer TiledLibrary::read_named_file(const TiledNode& node, const char* attribute,
                                                 const char* type) {
  const std::string path = path_beside(node.file(), node.text(attribute));
  if (!is_plain_file(path)) {
    node.origin(attribute).fail(": there is no file " + in_quotes(path));
  }
  findings_->files.push_back(path);
  TiledNode::Pointer root = parse_tiled(read_text(path), path);
  if (!root->type().empty() && root->type() != type) {
    node.origin(attribute).fail(fmt::format("names {}, which is no {}", in_quotes(path), type));
  }
  return root;
}

/// `shape` has what the node does not say.
DrawnShape TiledLibrary::read_shape(const TiledNode& node, DrawnShape shape) {
  static constexpr std::array<std::pair<const char*, Form>, 6> marks{{{"ellipse", Form::ellipse},
                                                                      {"capsule", Form::capsule},
                                                                      {"polygon", Form::polygon},
                                                                      {"polyline", Form::polyline},
                                                                      {"point", Form::nothing},
                                                                      {"text", Form::nothing}}};
  shape.place = pixels(node, "x", "y");
  shape.size = pixels(node, "width", "height", shape.size);
  shape.degrees = as_saved(node.number("rotation").value_or(shape.degrees), node, "rotation");
  for (const auto& [mark, form] : marks) {
    if (!node.has_mark(mark)) {
      continue;
    }
    shape.form = form;
    shape.points =
        form == Form::polygon || form == Form::polyline ? node.points(mark) : std::vector<Vec2>();
    if (shape.points.size() > max_polygon_vertices) {
      node.origin(nullptr).fail(
          fmt::format("has more than the limit of {} points", max_polygon_vertices));
    }
    for (Vec2& point : shape.points) {
      point = {as_saved(point.x(), node, mark), as_saved(point.y(), node, mark)};
    }
  }
  return shape;
}

TiledLibrary::Template* TiledLibrary::template_of(const TiledNode& object) {
  if (object.text("template").empty()) {
    return nullptr;
  }
  const std::string key = true_path(object, "template");
  if (const auto known = templates_.find(key); known != templates_.end()) {
    return &known->second;
  }
  const TiledNode::Pointer root = read_named_file(object, "template", "template");
  const TiledNode::Pointer own = root->child("object");
  if (!own) {
    root->origin(nullptr).fail("has no object");
  }
  if (!own->text("template").empty()) {
    own->origin("template")
        .fail(true_path(*own, "template") == key
                  ? "makes the template refer to itself"
                  : "makes a template refer to another, which Tiled never does");
  }
  return &(templates_[key] = {{root}, own, read_shape(*own, {}), checked_properties(*own)});
}

void TiledLibrary::read_tile(const TiledNode& node, Tile& tile) {
  if (const TiledNode::Pointer image = node.child("image")) {
    tile.size = pixels(*image, "width", "height", tile.size);
  }
  tile.size = pixels(node, "width", "height", pixels(node, "imagewidth", "imageheight", tile.size));
  tile.class_name += class_of(node);
  tile.properties.merge(checked_properties(node));
  for (const auto& property : tile.properties) {
    findings_->tile_properties.insert(property.first);
  }
  if (const TiledNode::Pointer shapes = node.child("objectgroup")) {
    std::size_t points = 0;
    shapes->for_each(TiledNode::List::objects, [&](const TiledNode::Pointer& drawn) {
      const Template* base = template_of(*drawn);
      tile.shapes.push_back(read_shape(*drawn, base != nullptr ? base->shape : DrawnShape()));
      points += std::max<std::size_t>(tile.shapes.back().points.size(), 4);
      if (points > max_polygon_vertices) {
        shapes->origin(nullptr).fail(
            fmt::format("has more than the limit of {} points", max_polygon_vertices));
      }
      for (const auto& property : drawn->properties()) {
        tile.unused_words.insert(property.first);
      }
      if (const std::string name = class_of(*drawn); !tells_solidity(name)) {
        tile.unused_words.insert(name);
      }
    });
  }
}

TiledLibrary::Tileset TiledLibrary::read_tileset(const TiledNode& node) {
  constexpr std::size_t most_words = 4;
  const TiledNode::Pointer offset = node.child("tileoffset");
  Tileset tileset{{.size = pixels(node, "tilewidth", "tileheight"),
                   .offset = offset ? pixels(*offset, "x", "y") : Vec2(0, 0),
                   .anchor = anchor_of(node.text("objectalignment")),
                   .fits_cell = node.text("tilerendersize") == "grid",
                   .keeps_aspect = node.text("fillmode") == "preserve-aspect-fit"}};
  for (const auto& property : node.properties()) {
    if (bears_on_collisions(property.first) && tileset.plain.unused_words.size() < most_words) {
      tileset.plain.unused_words.insert(property.first);
    }
  }
  node.for_each(TiledNode::List::tiles, [&](const TiledNode::Pointer& tile) {
    const auto id = static_cast<std::uint32_t>(tile->whole("id", 0, tile_id_bits));
    read_tile(*tile, tileset.tiles.try_emplace(id, tileset.plain).first->second);
  });
  return tileset;
}

void TiledLibrary::do_without(const InputError& error, bool is_missing) {
  if (!is_missing && !findings_->forgives_tilesets) {
    throw InputError(error.place(), error.cause());
  }
  findings_->lacks_tileset = true;
  findings_->warnings.push_back(fmt::format(
      "{}; without that tileset, its tiles count as full, and have no properties", error.what()));
}

std::shared_ptr<const TiledLibrary::Tileset> TiledLibrary::linked_tileset(const TiledNode& link) {
  const bool is_embedded = link.text("source").empty();
  std::shared_ptr<const Tileset> embedded;
  std::shared_ptr<const Tileset>& tileset =
      is_embedded ? embedded : tilesets_[true_path(link, "source")];
  if (tileset) {
    return tileset;
  }
  try {
    const TiledNode::Pointer root =
        is_embedded ? nullptr : read_named_file(link, "source", "tileset");
    if (root && !root->text("source").empty()) {
      root->origin("source").fail("makes a tileset refer to itself or to another");
    }
    tileset = std::make_shared<const Tileset>(read_tileset(root ? *root : link));
  } catch (const InputError& error) {
    do_without(error, !is_embedded && !is_plain_file(true_path(link, "source")));
    tileset = std::make_shared<const Tileset>();
  }
  return tileset;
}

const Tile* TiledLibrary::tile_in(Owner& owner, std::uint32_t id) {
  if (!owner.tilesets) {
    std::map<std::uint32_t, TilesetLink>& links = owner.tilesets.emplace();
    const auto add = [&](const TiledNode::Pointer& link) {
      const auto first = link->attribute("firstgid") ? link->whole("firstgid", 0, tile_id_bits) : 1;
      links[static_cast<std::uint32_t>(first)].node = link;
    };
    try {
      if (const TiledNode::Pointer only =
              &owner != &map_ ? owner.root->child("tileset") : nullptr) {
        add(only);
      } else {
        owner.root->for_each(TiledNode::List::tilesets, add);
      }
    } catch (const InputError& error) {
      do_without(error, false);
    }
  }
  auto link = owner.tilesets->upper_bound(id);
  if (link == owner.tilesets->begin()) {
    return nullptr;
  }
  --link;
  std::shared_ptr<const Tileset>& tileset = link->second.tileset;
  if (!tileset) {
    tileset = linked_tileset(*link->second.node);
  }
  const auto own = tileset->tiles.find(id - link->first);
  return own != tileset->tiles.end() ? &own->second : &tileset->plain;
}

Object TiledLibrary::object(const TiledNode& node) {
  static const Tile unknown;
  Template* const base = template_of(node);
  Object object{
      .id = node.attribute("id") ? static_cast<std::uint64_t>(node.whole("id", 0, UINT32_MAX)) : 0,
      .shape = read_shape(node, base != nullptr ? base->shape : DrawnShape()),
      .properties = checked_properties(node),
      .class_name = class_of(node),
      .origin = node.origin(nullptr)};
  const auto inherit = [&](const Properties& properties, const std::string& class_name) {
    object.properties.insert(properties.begin(), properties.end());
    object.class_name = object.class_name.empty() ? class_name : object.class_name;
  };
  if (base != nullptr) {
    inherit(base->properties, class_of(*base->object));
  }
  const bool is_own = base == nullptr || node.attribute("gid");
  const TiledNode& holder = is_own ? node : *base->object;
  const auto placed =
      static_cast<std::uint32_t>(holder.attribute("gid") ? holder.whole("gid", 0, UINT32_MAX) : 0);
  if ((placed & tile_id_bits) != 0) {
    const Tile* tile = tile_in(is_own ? map_ : base->owner, placed & tile_id_bits);
    object.tile = tile != nullptr ? tile : &unknown;
    object.flips = placed & ~tile_id_bits;
    inherit(object.tile->properties, object.tile->class_name);
    for (const int axis : {0, 1}) {
      double& side = object.shape.size[axis];
      side = side != 0 ? side : object.tile->size[axis];
    }
  }
  return object;
}

}  // namespace invar2d::harness::levels
