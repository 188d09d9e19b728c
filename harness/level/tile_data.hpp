#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "level/level.hpp"

namespace invar2d::harness::levels {

/// Takes the tiles of a block, row by row, and hands them on in runs. It fails at `origin` unless
/// it gets exactly the block's tiles, and never unpacks much more than those.
class TileWriter {
 public:
  TileWriter(const CellBlock& block, Origin origin, const RunVisitor& visit);

  void add_tile(std::uint32_t tile);
  /// Numbers with commas between them.
  void add_list(std::string_view text);
  /// Four bytes a tile, packed by `compression` unless that is empty.
  void add_base64(std::string text, std::string_view compression);
  void finish();

 private:
  void add_bytes(std::string_view bytes);
  void end_run();

  CellBlock block_;
  Origin origin_;
  const RunVisitor& visit_;
  TileRun run_;
  std::int64_t seen_ = 0;
  std::string pending_;
};

}  // namespace invar2d::harness::levels
