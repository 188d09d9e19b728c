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
[[nodiscard]] std::string series_text(std::span<const Series::Point> points);

// Tiles go as runs along the rows of the stage's cells, which are its tiles or its blocks.
[[nodiscard]] std::string plain_tiles_text(const Stage& stage);
/// The runs of a kind of tile, its place within a cell, and its radius, outlines and marks.
[[nodiscard]] std::string shaped_tiles_text(const Stage& stage, const ShapedTiles& kind);

/// Thins the frame stores, all alike, until their texts take at most `budget` bytes together.
[[nodiscard]] std::vector<std::string> fitted_frame_texts(std::span<FrameStore> stores,
                                                          std::size_t budget);

}  // namespace invar2d::harness
