#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "scenario/placement/footprint.hpp"

namespace invar2d::harness {

/// Finds the footprints near a point while they are being added one by one, which the core's broad
/// phases do not allow. A hashed grid for each class of size.
class PlaceGrid {
 public:
  struct Near {
    std::uint32_t index = 0;
    Spot offset;  ///< from the point asked about; on a torus, to the image that is near
  };

  /// `footprints` must outlive the grid, and keep their radii. None is in the grid yet.
  PlaceGrid(std::span<const Footprint> footprints, std::optional<Spot> torus);

  void clear();
  /// Where the footprint is now. It stays filed there until `clear`.
  void add(std::uint32_t index);
  /// Replaces `found` with all whose bounding discs may come within `radius` of `point`.
  void find(Spot point, double radius, std::vector<Near>& found) const;

 private:
  struct Level {
    double radius = 0;  ///< the largest
    std::vector<std::uint32_t> heads;
    std::uint64_t row_stride = 1;

    [[nodiscard]] std::int64_t cell(double coordinate) const;
    [[nodiscard]] std::size_t bucket(std::int64_t column, std::int64_t row) const;
  };

  [[nodiscard]] Spot wrapped(Spot point) const;
  void search(const Level& level, Spot point, double radius, std::vector<Near>& found) const;

  std::span<const Footprint> footprints_;
  std::optional<Spot> torus_;
  std::vector<Level> levels_;
  std::vector<std::uint16_t> level_of_;
  std::vector<std::uint32_t> next_;
};

/// The size of the world, if it is a torus.
[[nodiscard]] std::optional<Spot> torus_of(const WorldDef& world);
/// `coordinate` brought into [0, size).
[[nodiscard]] double wrapped_coordinate(double coordinate, double size);

}  // namespace invar2d::harness
