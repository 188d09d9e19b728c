#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "report/html/frame_store.hpp"
#include "report/html/series.hpp"
#include "report/html/stage.hpp"

// Frame stores and series as Base64, in the form that report/web/frame_store.js reads.

namespace invar2d::harness {

/// The step and value of each point, as doubles.
[[nodiscard]] std::string series_text(const Series& series);

/// The radius, outlines and marks of a kind of tile.
[[nodiscard]] std::string tile_look_text(const ShapedTiles& kind);

/// Thins the frame stores, all alike, until their texts take at most `budget` bytes together.
[[nodiscard]] std::vector<std::string> fitted_frame_texts(std::span<FrameStore> stores,
                                                          std::size_t budget);

}  // namespace invar2d::harness
