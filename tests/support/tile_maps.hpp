#pragma once

#include <invar2d/tile_map.hpp>
#include <memory>
#include <string>
#include <vector>

namespace invar2d::test {

/// Square tiles, solid where a row has '#'.
inline std::shared_ptr<const TileMap> tile_map(const std::vector<std::string>& rows, double size,
                                               bool solid_outside = false) {
  auto map = std::make_shared<TileMap>();
  map->tile_width = size;
  map->tile_height = size;
  map->columns = static_cast<std::int64_t>(rows.front().size());
  map->rows = static_cast<std::int64_t>(rows.size());
  map->solid_outside = solid_outside;
  for (const std::string& row : rows) {
    for (const char cell : row) {
      map->cells.push_back(cell == '#');
    }
  }
  return map;
}

}  // namespace invar2d::test
