#pragma once

#include <invar2d/tile_map.hpp>
#include <string>
#include <vector>

#include "io/document.hpp"

namespace invar2d::harness {

inline constexpr std::uint64_t max_tiles = 100'000'000;

/// Whether the file is a map, tileset, template or world that Tiled saved as JSON. False if it
/// cannot be read.
[[nodiscard]] bool is_tiled_map(const std::string& path);
[[nodiscard]] bool is_tiled_document(const Value& root);

/// One tile layer of a Tiled map. `layer` holds its name, or a path such as "Group/Ground"; it may
/// be no value if the map has only one tile layer.
[[nodiscard]] TileMap read_tiled_map(const Value& map, const Value& layer,
                                     std::vector<std::string>& warnings);

/// Makes room for the map's columns and rows, all empty. Fails at `source` if they are too many.
void allocate_cells(TileMap& map, const Value& source);
/// A column or a row, which may be negative.
[[nodiscard]] std::int64_t read_cell_index(const Value& value);

}  // namespace invar2d::harness
