#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "level/level.hpp"

namespace invar2d::harness::levels {

/// An element of Tiled's XML, or an object of its JSON, so that one reader serves both.
class TiledNode {
 public:
  using Pointer = std::shared_ptr<const TiledNode>;
  enum class List : std::uint8_t { layers, tilesets, tiles, objects, chunks };
  static constexpr std::size_t most_properties = 1000;

  TiledNode() = default;
  TiledNode(const TiledNode&) = delete;
  TiledNode& operator=(const TiledNode&) = delete;
  virtual ~TiledNode() = default;

  [[nodiscard]] virtual const std::string& file() const = 0;
  /// Of an attribute, or else of the node.
  [[nodiscard]] virtual Origin origin(const char* attribute) const = 0;
  /// In JSON's words: "map", "tileset", "tilelayer" and so on. Empty if it does not say.
  [[nodiscard]] virtual std::string type() const = 0;
  [[nodiscard]] virtual std::optional<std::string> attribute(const char* name) const = 0;
  /// Such as "ellipse" on an object, or "chunks" on a layer.
  [[nodiscard]] virtual bool has_mark(const char* name) const = 0;
  /// Null if there is none.
  [[nodiscard]] virtual Pointer child(const char* name) const = 0;
  virtual void for_each(List list, const std::function<void(const Pointer&)>& visit) const = 0;
  [[nodiscard]] virtual Properties properties() const = 0;
  /// Of a "polygon" or a "polyline".
  [[nodiscard]] virtual std::vector<Vec2> points(const char* name) const = 0;
  /// Of a layer, or of one of its chunks.
  virtual void read_tiles(const TiledNode& layer, const CellBlock& block,
                          const RunVisitor& visit) const = 0;

  [[nodiscard]] std::string text(const char* name) const { return attribute(name).value_or(""); }
  [[nodiscard]] std::optional<double> number(const char* name) const;
  /// These two fail if it is left out.
  [[nodiscard]] double positive(const char* name) const;
  [[nodiscard]] std::int64_t whole(const char* name, double least, double most) const;
};

[[nodiscard]] TiledNode::Pointer parse_tiled_xml(std::string text, const std::string& file);
[[nodiscard]] TiledNode::Pointer parse_tiled_json(std::string text, const std::string& file);
/// Either of those.
[[nodiscard]] TiledNode::Pointer parse_tiled(std::string text, const std::string& file);
[[nodiscard]] bool is_xml(std::string_view text);

}  // namespace invar2d::harness::levels
