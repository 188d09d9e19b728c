#pragma once

#include <invar2d/tile_map.hpp>
#include <string>

#include "io/document.hpp"

namespace invar2d::harness {

/// Whether the file is a map or a tileset that Tiled saved as JSON. False if it cannot be read.
[[nodiscard]] bool is_tiled_map(const std::string& path);

/// One tile layer of a Tiled map. `layer` holds its name, or a path such as "Group/Ground"; it may
/// be no value if the map has only one tile layer.
[[nodiscard]] TileMap read_tiled_map(const Value& map, const Value& layer);

}  // namespace invar2d::harness
