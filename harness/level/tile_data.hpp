#pragma once

#include <cstdint>
#include <invar2d/tile_map.hpp>

#include "io/document.hpp"

namespace invar2d::harness {

/// A rectangle of tiles: a finite map's whole layer, or one chunk of an infinite map's.
struct TileBlock {
  Value data;
  std::int64_t column = 0;
  std::int64_t row = 0;
  std::int64_t width = 0;
  std::int64_t height = 0;
};

/// Marks the block's solid tiles in `map`, which must have room for it. The data is a list, or
/// base64 that is packed by `compression`. Fails unless it holds exactly the block's tiles, and
/// never unpacks much more than those.
void read_tile_data(const TileBlock& block, const Value& compression, TileMap& map);

}  // namespace invar2d::harness
