#include "scenario/placement/place_grid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace invar2d::harness {
namespace {

constexpr std::uint32_t no_footprint = UINT32_MAX;
/// Wider than the gap within which footprints count as touching.
constexpr double search_margin = 1.01;

}  // namespace

std::optional<Spot> torus_of(const WorldDef& world) {
  return world.boundary == Boundary::wrap ? std::optional(Spot{world.size.x(), world.size.y()})
                                          : std::nullopt;
}

double wrapped_coordinate(double coordinate, double size) {
  if (coordinate >= 0 && coordinate < size) {
    return coordinate;
  }
  const double rest = std::fmod(coordinate, size);
  return rest >= 0 ? rest : rest + size < size ? rest + size : 0;
}

PlaceGrid::PlaceGrid(std::span<const Footprint> footprints, std::optional<Spot> torus)
    : footprints_(footprints), torus_(torus), next_(footprints.size()) {
  double largest = 0;
  for (const Footprint& footprint : footprints) {
    largest = std::max(largest, footprint.shape.radius());
  }
  std::vector<std::size_t> counts;
  level_of_.reserve(footprints.size());
  for (const Footprint& footprint : footprints) {
    const double radius = footprint.shape.radius();
    const auto level = static_cast<std::size_t>(std::min(std::ilogb(largest / radius), 64));
    if (level >= levels_.size()) {
      levels_.resize(level + 1);
      counts.resize(level + 1);
    }
    levels_[level].radius = std::max(levels_[level].radius, radius);
    ++counts[level];
    level_of_.push_back(static_cast<std::uint16_t>(level));
  }
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    const std::size_t size = counts[level] == 0 ? 0 : std::bit_ceil(2 * counts[level]);
    levels_[level].heads.assign(size, no_footprint);
    levels_[level].row_stride =
        static_cast<std::uint64_t>(std::sqrt(static_cast<double>(size))) | 1U;
  }
}

std::int64_t PlaceGrid::Level::cell(double coordinate) const {
  return static_cast<std::int64_t>(
      std::clamp(std::floor(coordinate / (4 * search_margin * radius)), -0x1p60, 0x1p60));
}

std::size_t PlaceGrid::Level::bucket(std::int64_t column, std::int64_t row) const {
  return (static_cast<std::uint64_t>(column) + static_cast<std::uint64_t>(row) * row_stride) &
         (heads.size() - 1);
}

Spot PlaceGrid::wrapped(Spot point) const {
  return torus_
             ? Spot{wrapped_coordinate(point.x, torus_->x), wrapped_coordinate(point.y, torus_->y)}
             : point;
}

void PlaceGrid::clear() {
  for (Level& level : levels_) {
    std::fill(level.heads.begin(), level.heads.end(), no_footprint);
  }
}

void PlaceGrid::add(std::uint32_t index) {
  Level& level = levels_[level_of_[index]];
  const Spot centre = wrapped(footprints_[index].centre);
  std::uint32_t& head = level.heads[level.bucket(level.cell(centre.x), level.cell(centre.y))];
  next_[index] = head;
  head = index;
}

void PlaceGrid::search(const Level& level, Spot point, double radius,
                       std::vector<Near>& found) const {
  const auto search_bucket = [&](std::size_t bucket) {
    for (std::uint32_t index = level.heads[bucket]; index != no_footprint; index = next_[index]) {
      const Spot centre = wrapped(footprints_[index].centre);
      const Spot offset{centre.x - point.x, centre.y - point.y};
      const double reach = search_margin * (radius + footprints_[index].shape.radius());
      if (offset.x * offset.x + offset.y * offset.y < reach * reach) {
        found.push_back({index, offset});
      }
    }
  };
  const double reach = search_margin * (radius + level.radius);
  const std::int64_t left = level.cell(point.x - reach);
  const std::int64_t right = level.cell(point.x + reach);
  const std::int64_t top = level.cell(point.y - reach);
  const std::int64_t bottom = level.cell(point.y + reach);
  // Over so many cells, some would share a bucket.
  if (static_cast<std::uint64_t>(right - left) >= level.row_stride ||
      static_cast<std::uint64_t>(bottom - top) >= level.heads.size() / level.row_stride) {
    for (std::size_t bucket = 0; bucket < level.heads.size(); ++bucket) {
      search_bucket(bucket);
    }
    return;
  }
  for (std::int64_t row = top; row <= bottom; ++row) {
    for (std::int64_t column = left; column <= right; ++column) {
      search_bucket(level.bucket(column, row));
    }
  }
}

void PlaceGrid::find(Spot point, double radius, std::vector<Near>& found) const {
  found.clear();
  point = wrapped(point);
  for (const Level& level : levels_) {
    if (level.heads.empty()) {
      continue;
    }
    const double reach = search_margin * (radius + level.radius);
    const Spot size = torus_.value_or(Spot{});
    const auto images_below = [&](double at, double side) { return torus_ && at + reach > side; };
    const auto images_above = [&](double at) { return torus_ && at < reach; };
    for (int down = images_below(point.y, size.y) ? -1 : 0; down <= (images_above(point.y) ? 1 : 0);
         ++down) {
      for (int across = images_below(point.x, size.x) ? -1 : 0;
           across <= (images_above(point.x) ? 1 : 0); ++across) {
        search(level, {point.x + across * size.x, point.y + down * size.y}, radius, found);
      }
    }
  }
}

}  // namespace invar2d::harness
