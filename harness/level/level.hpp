#pragma once

#include <cstdint>
#include <functional>
#include <invar2d/math.hpp>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "io/document.hpp"

// A level as its editor drew it, in pixels with y down. Each format's reader fills this model.
// Cells, objects and tilesets are read when they are asked for, so what is not used cannot fail.

namespace invar2d::harness::levels {

inline constexpr std::uint64_t max_tiles = 100'000'000;
inline constexpr double farthest_cell = 0x1p31;

/// Where something stands in a level's files.
struct Origin {
  /// Takes a complaint as `Value::fail` does.
  std::function<InputError(std::string_view)> error;

  [[noreturn]] void fail(std::string_view complaint) const { throw error(complaint); }
  [[nodiscard]] std::string warning(std::string_view complaint) const {
    return error(complaint).what();
  }
};

/// It keeps `document`, which may be null, alive.
[[nodiscard]] Origin origin_of(const Value& value, std::shared_ptr<const Document> document = {});

/// Values as they are written. A member of a class is "class.member".
using Properties = std::map<std::string, std::string>;

/// By the exact name, or else in any letter case.
[[nodiscard]] const Properties::value_type* find_property(const Properties& properties,
                                                          std::string_view name);
/// Nothing unless it is true, false or a number.
[[nodiscard]] std::optional<bool> truth_of(std::string_view value);

struct DrawnShape {
  enum class Form : std::uint8_t { rectangle, ellipse, capsule, polygon, polyline, nothing };

  Form form = Form::rectangle;
  Vec2 place{0, 0};    ///< of its top left corner, or of its points' zero
  double degrees = 0;  ///< about `place`, turning +x toward +y
  Vec2 size{0, 0};
  std::vector<Vec2> points;
};

/// The top bits of a placed tile. The axes are swapped first.
namespace flip {
inline constexpr std::uint32_t horizontal = 1U << 31U;
inline constexpr std::uint32_t vertical = 1U << 30U;
inline constexpr std::uint32_t diagonal = 1U << 29U;
}  // namespace flip
inline constexpr std::uint32_t tile_id_bits = 0x0FFFFFFF;

/// What a tileset says of one of its tiles.
struct Tile {
  Vec2 size{0, 0};  ///< of its picture; zero if it is not known
  Vec2 offset{0, 0};
  Vec2 anchor{0, 1};  ///< the share of its size at which an object of it is placed
  bool fits_cell = false;
  bool keeps_aspect = false;
  std::vector<DrawnShape> shapes;
  Properties properties;
  /// The names of its shapes' properties and classes, and of its tileset's properties.
  std::set<std::string> unused_words;
  std::string class_name;
};

struct Object {
  std::uint64_t id = 0;
  DrawnShape shape;
  const Tile* tile = nullptr;  ///< if set, `shape` is its picture's rectangle, placed by its anchor
  std::uint32_t flips = 0;
  Properties properties;  ///< with those of its template and its tile
  std::string class_name;
  Origin origin;
};

struct CellBlock {
  std::int64_t column = 0;
  std::int64_t row = 0;
  std::int64_t columns = 0;
  std::int64_t rows = 0;

  /// Grows to hold the other too. An empty block holds nothing.
  void cover(const CellBlock& other);
  /// Fails at `origin` if it has more than `max_tiles`.
  void check_size(const Origin& origin) const;
};

/// Cells of one row that have the same tile, with its flips. Its id is never 0.
struct TileRun {
  std::int64_t column = 0;
  std::int64_t row = 0;
  std::int64_t length = 0;
  std::uint32_t tile = 0;
};
using RunVisitor = std::function<void(const TileRun&)>;
using ObjectVisitor = std::function<void(const Object&)>;

struct Layer {
  std::string name;
  std::string path;  ///< with the names of its groups
  std::string type;  ///< in its editor's word
  Vec2 cell_size{0, 0};
  Vec2 offset{0, 0};  ///< with those of its groups
  Properties properties;
  std::map<std::uint32_t, std::string> value_names;  ///< of an IntGrid
  Origin origin;
  // A layer of tiles has the first two, a layer of objects the last, and any other none.
  std::function<CellBlock()> extent;
  std::function<void(const RunVisitor&)> read_tiles;
  std::function<void(const ObjectVisitor&)> read_objects;
};

/// What has come to light while a level's files were read.
struct Findings {
  std::vector<std::string> files;
  std::vector<std::string> warnings;
  std::set<std::string> tile_properties;  ///< of all tiles in the tilesets that were read
  bool lacks_tileset = false;
  /// Whether a tileset that is damaged counts as one that is missing.
  bool forgives_tilesets = false;
};

struct Level {
  enum class Format : std::uint8_t { tiled_json, tiled_xml, ldtk, csv };

  Format format = Format::tiled_json;
  std::string file;
  Origin origin;
  std::vector<Layer> layers;
  /// Null for an id of no tileset. What it gives lasts as long as the level.
  std::function<const Tile*(std::uint32_t id)> tile = [](std::uint32_t) { return nullptr; };
  std::shared_ptr<Findings> findings = std::make_shared<Findings>();

  /// The number by which a user knows a tile. CSV counts from 0.
  [[nodiscard]] std::uint32_t value_of(std::uint32_t placed) const {
    return (placed & tile_id_bits) - (format == Format::csv ? 1 : 0);
  }
};

}  // namespace invar2d::harness::levels
