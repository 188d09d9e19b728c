#pragma once

#include <map>
#include <memory>
#include <string>

#include "level/tiled_node.hpp"

namespace invar2d::harness::levels {

/// The tilesets and templates of one map, each read once and when it is first needed.
class TiledLibrary {
 public:
  TiledLibrary(TiledNode::Pointer map, std::shared_ptr<Findings> findings);

  [[nodiscard]] const Tile* tile(std::uint32_t id) { return tile_in(map_, id); }
  [[nodiscard]] Object object(const TiledNode& node);
  /// Two attributes that place something; each is `fallback` if left out.
  [[nodiscard]] Vec2 pixels(const TiledNode& node, const char* x, const char* y,
                            const Vec2& fallback = {0, 0}) const;

 private:
  struct Tileset {
    Tile plain;  ///< what all its tiles have
    std::map<std::uint32_t, Tile> tiles;
  };
  struct TilesetLink {
    TiledNode::Pointer node;
    std::shared_ptr<const Tileset> tileset;
  };
  /// A map or a template, whose ids count through its own list of tilesets.
  struct Owner {
    TiledNode::Pointer root;
    std::optional<std::map<std::uint32_t, TilesetLink>> tilesets;
  };
  struct Template {
    Owner owner;
    TiledNode::Pointer object;
    DrawnShape shape;
    Properties properties;
  };

  const Tile* tile_in(Owner& owner, std::uint32_t id);
  std::shared_ptr<const Tileset> linked_tileset(const TiledNode& link);
  /// Warns of a tileset that cannot be read, or throws.
  void do_without(const InputError& error, bool is_missing);
  Tileset read_tileset(const TiledNode& node);
  void read_tile(const TiledNode& node, Tile& tile);
  /// Null if the object has none.
  Template* template_of(const TiledNode& object);
  TiledNode::Pointer read_named_file(const TiledNode& node, const char* attribute,
                                     const char* type);
  DrawnShape read_shape(const TiledNode& node, DrawnShape shape);
  [[nodiscard]] double as_saved(double value, const TiledNode& node, const char* attribute) const;

  Owner map_;
  std::shared_ptr<Findings> findings_;
  bool is_tileds_own_;
  // By the true path of their files.
  std::map<std::string, std::shared_ptr<const Tileset>> tilesets_;
  std::map<std::string, Template> templates_;
};

}  // namespace invar2d::harness::levels
