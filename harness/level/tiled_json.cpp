#include <array>
#include <utility>

#include "io/fields.hpp"
#include "io/text.hpp"
#include "level/readers.hpp"
#include "level/tile_data.hpp"
#include "level/tiled_node.hpp"

namespace invar2d::harness::levels {
namespace {

std::string written_text(const Value& value) {
  return value.kind() == Value::Kind::text ? value.text() : std::string(value.source());
}

/// With the members of a class, one deep.
void add_json_property(const std::string& name, const Value& value, Properties& properties) {
  const bool is_class = value && value.kind() == Value::Kind::object;
  properties[name] = value && !is_class ? written_text(value) : "";
  for (const Member& member : is_class ? value.members() : std::vector<Member>()) {
    properties[name + "." + member.key] = written_text(member.value);
  }
}

class JsonNode final : public TiledNode {
 public:
  /// Before Tiled 1.2, a tile's id was its key, and its properties stood apart.
  struct KeyedTile {
    std::string id;
    Value properties;
  };

  JsonNode(std::shared_ptr<const Document> document, const Value& value, KeyedTile keyed = {})
      : document_(std::move(document)), fields_(value), keyed_(std::move(keyed)) {}

  [[nodiscard]] const std::string& file() const override { return document_->file(); }

  [[nodiscard]] Origin origin(const char* attribute) const override {
    const Value own = attribute != nullptr ? fields_[attribute] : Value();
    return origin_of(own                 ? own
                     : keyed_.properties ? keyed_.properties
                                         : fields_.source(),
                     document_);
  }

  [[nodiscard]] std::string type() const override {
    return fields_["data"] || fields_["chunks"] ? "tilelayer" : lower_case(trimmed(text("type")));
  }

  [[nodiscard]] std::optional<std::string> attribute(const char* name) const override {
    if (!keyed_.id.empty() && std::string_view(name) == "id") {
      return keyed_.id;
    }
    const Value value = fields_[name];
    return value ? std::optional(written_text(value)) : std::nullopt;
  }

  [[nodiscard]] bool has_mark(const char* name) const override {
    const Value value = fields_[name];
    return value && (value.kind() != Value::Kind::boolean || value.boolean());
  }

  [[nodiscard]] Pointer child(const char* name) const override {
    const Value value = fields_[name];
    return value && value.kind() == Value::Kind::object
               ? std::make_shared<JsonNode>(document_, value)
               : nullptr;
  }

  void for_each(List list, const std::function<void(const Pointer&)>& visit) const override {
    static constexpr std::array keys{"layers", "tilesets", "tiles", "objects", "chunks"};
    const Value items = fields_[keys[static_cast<std::size_t>(list)]];
    if (list == List::tiles && items && items.kind() == Value::Kind::object) {
      for (const Member& tile : items.members()) {
        visit(std::make_shared<JsonNode>(document_, tile.value, KeyedTile{tile.key}));
      }
    } else if (items) {
      for (const Value item : items.items()) {
        visit(std::make_shared<JsonNode>(document_, item));
      }
    }
    if (const Value apart = fields_["tileproperties"]; list == List::tiles && apart) {
      for (const Member& tile : apart.members()) {
        visit(std::make_shared<JsonNode>(document_, Value(), KeyedTile{tile.key, tile.value}));
      }
    }
  }

  [[nodiscard]] Properties properties() const override {
    Properties properties;
    const Value all = keyed_.properties ? keyed_.properties : fields_["properties"];
    if (all && all.kind() == Value::Kind::object) {
      for (const Member& member : all.members()) {
        add_json_property(member.key, member.value, properties);
      }
    } else if (all && all.kind() == Value::Kind::list) {
      for (const Value item : all.items()) {
        if (const Value name = item.kind() == Value::Kind::object ? item.find("name") : Value()) {
          add_json_property(written_text(name), item.find("value"), properties);
        }
      }
    }
    return properties;
  }

  [[nodiscard]] std::vector<Vec2> points(const char* name) const override {
    std::vector<Vec2> points;
    for (const Value point : fields_.items(name)) {
      points.emplace_back(point.at("x").number(), point.at("y").number());
    }
    return points;
  }

  void read_tiles(const TiledNode& layer, const CellBlock& block,
                  const RunVisitor& visit) const override {
    const Value data = fields_["data"] ? fields_["data"] : fields_.source().at("data");
    TileWriter tiles(block, origin_of(data), visit);
    if (data.kind() == Value::Kind::text) {
      tiles.add_base64(data.text(), layer.text("compression"));
    } else {
      for (const Value tile : data.items()) {
        tiles.add_tile(static_cast<std::uint32_t>(tile.whole(UINT32_MAX)));
      }
    }
    tiles.finish();
  }

 private:
  std::shared_ptr<const Document> document_;
  ObjectFields fields_;
  KeyedTile keyed_;
};

}  // namespace

TiledNode::Pointer parse_tiled_json(std::string text, const std::string& file) {
  const auto document = std::make_shared<const Document>(std::move(text), file);
  if (const Value root = document->root(); root.kind() == Value::Kind::object &&
                                           !root.find("layers") &&
                                           format_of_document(root) == Level::Format::ldtk) {
    throw InputError({file}, R"(is a file of LDtk; name it with "ldtk" in place of "tiled")");
  }
  return std::make_shared<JsonNode>(document, document->root());
}

}  // namespace invar2d::harness::levels
