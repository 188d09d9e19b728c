#pragma once

#include <cstddef>
#include <cstdint>
#include <invar2d/settings.hpp>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "report/html/frame.hpp"

// What stands still behind the frames, and which part of the plane to show.

namespace invar2d::harness {

struct Scenario;

struct Area {
  double left = std::numeric_limits<double>::infinity();
  double low = left;
  double right = -left;
  double high = -left;

  [[nodiscard]] bool empty() const { return left > right; }
  [[nodiscard]] double width() const { return right - left; }
  [[nodiscard]] double height() const { return high - low; }
  [[nodiscard]] bool holds(const Area& other) const {
    return left <= other.left && low <= other.low && right >= other.right && high >= other.high;
  }
  /// Leaves out what is too far away to draw, and NaN.
  void cover(const Vec2& point, double radius = 0);
};

/// Around a body as it stands. Empty if it is nowhere.
[[nodiscard]] Area bounds_of(const Sighting& body);

/// The tiles of one kind that is not a plain block to the eye.
struct ShapedTiles {
  Shape shape;
  std::vector<SurfaceMark> marks;  ///< some if it is one-way
  std::vector<Vec2> places;        ///< of the centroid
  Vec2 offset{0, 0};               ///< of the centroid from the low corner of its cell
};

struct Stage {
  Boundary boundary = Boundary::open;
  Vec2 size{0, 0};      ///< of the walls, the torus or a game's screen; else zero
  bool y_down = false;  ///< as on a screen
  double dt = 0;        ///< 0 if it is not known
  Area map;             ///< of the tiles; empty if there are none
  bool solid_outside = false;
  std::vector<Area> tiles;  ///< the plain ones, joined along their rows
  std::vector<ShapedTiles> shaped_tiles;
  std::int64_t tile_block = 1;  ///< so many tiles across and down are drawn as one
  Vec2 tile_size{1, 1};
  bool is_cropped = false;  ///< `map` is a part of the tiles, and all that is to be shown
};

/// A page holds each shape once, and a picture for every tile that has it.
enum class Medium : std::uint8_t { page, picture };

/// Joins tiles into blocks until there are at most `most_tile_runs` areas. A shaped tile counts as
/// half of one on a page, and as one for every four corners in a picture. Blocks have no shapes.
[[nodiscard]] Stage stage_of(const Scenario& scenario, std::size_t most_tile_runs = 600'000,
                             Medium medium = Medium::page);
/// With the square of tiles around a point that has about so many areas at the most.
[[nodiscard]] Stage cropped_stage(const Scenario& scenario, std::size_t most_tile_runs,
                                  const Vec2& centre);

/// The walls, the torus or the game's screen; or else all that the frames show. Never empty.
[[nodiscard]] Area view_of(const Stage& stage, std::span<const Frame* const> frames);

}  // namespace invar2d::harness
