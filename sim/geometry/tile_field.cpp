#include "geometry/tile_field.hpp"

#include <algorithm>

namespace invar2d::detail {
namespace {

double border_of(std::int64_t cell, double size) { return static_cast<double>(cell) * size; }

/// The cell that holds a coordinate. Its rounded borders decide, not the quotient.
std::int64_t cell_holding(double place, double size) {
  const auto cell =
      static_cast<std::int64_t>(std::clamp(std::floor(place / size), -0x1p61, 0x1p61));
  if (place < border_of(cell, size)) {
    return cell - 1;
  }
  return place < border_of(cell + 1, size) ? cell : cell + 1;
}

/// The one before it, if the coordinate is on their border.
std::int64_t lowest_cell_holding(double place, double size) {
  const std::int64_t cell = cell_holding(place, size);
  return place == border_of(cell, size) ? cell - 1 : cell;
}

/// The fractions of a motion during which the probe is near the map.
struct NearMap {
  double first = 0;
  double last = 1;

  /// Narrows it to where the way gone along one axis is from `least` to `most`.
  void narrow(double motion, double least, double most) {
    if (motion != 0) {
      first = std::max(first, std::min(least / motion, most / motion));
      last = std::min(last, std::max(least / motion, most / motion));
    } else if (least > 0 || most < 0) {
      last = -1;
    }
  }
};

}  // namespace

TileField::TileField(const TileMap& map, std::optional<V2> torus)
    : map_(map),
      torus_(torus),
      columns_{map.first_column - 1, map.first_column + map.columns},
      rows_{map.first_row - 1, map.first_row + map.rows} {
  if (torus) {
    columns_ = {0, lowest_cell_holding(torus->x - slack_at(*torus, 0), map.tile_width)};
    rows_ = {0, lowest_cell_holding(torus->y - slack_at(*torus, 0), map.tile_height)};
  }
}

bool TileField::is_solid(std::int64_t column, std::int64_t row) const {
  const auto wrapped = [](std::int64_t cell, Span span) {
    const std::int64_t rest = cell % (span.last + 1);
    return rest < 0 ? rest + span.last + 1 : rest;
  };
  return torus_ ? map_.solid(wrapped(column, columns_), wrapped(row, rows_))
                : map_.solid(column, row);
}

template <typename Visit>
bool TileField::visit_edges(const Region& region, Visit visit) const {
  const double width = map_.tile_width;
  const double height = map_.tile_height;
  const Span columns{std::max(columns_.first, lowest_cell_holding(region.low.x, width)),
                     std::min(columns_.last, cell_holding(region.high.x, width))};
  const Span rows{std::max(rows_.first, lowest_cell_holding(region.low.y, height)),
                  std::min(rows_.last, cell_holding(region.high.y, height))};
  for (std::int64_t row = rows.first; row <= rows.last && columns.first <= columns.last; ++row) {
    for (std::int64_t column = columns.first; column <= columns.last; ++column) {
      if (!is_solid(column, row)) {
        continue;
      }
      const V2 low{border_of(column, width), border_of(row, height)};
      V2 high{border_of(column + 1, width), border_of(row + 1, height)};
      if (torus_) {
        high = {std::min(high.x, torus_->x), std::min(high.y, torus_->y)};
      }
      if ((!is_solid(column, row - 1) && visit(low, V2{high.x, low.y})) ||
          (!is_solid(column + 1, row) && visit(V2{high.x, low.y}, high)) ||
          (!is_solid(column, row + 1) && visit(high, V2{low.x, high.y})) ||
          (!is_solid(column - 1, row) && visit(V2{low.x, high.y}, low))) {
        return true;
      }
    }
  }
  return false;
}

bool TileField::contains(V2 point) const {
  if (torus_ && (point.x < 0 || point.y < 0 || point.x > torus_->x || point.y > torus_->y)) {
    return false;
  }
  const std::int64_t left = lowest_cell_holding(point.x, map_.tile_width);
  const std::int64_t right = cell_holding(point.x, map_.tile_width);
  const std::int64_t above = lowest_cell_holding(point.y, map_.tile_height);
  const std::int64_t below = cell_holding(point.y, map_.tile_height);
  return is_solid(left, above) || is_solid(right, above) || is_solid(left, below) ||
         is_solid(right, below);
}

bool TileField::overlaps(const Probe& probe) const {
  if (visit_edges(region_of(probe), [&](V2 a, V2 b) { return probe_meets_edge(probe, a, b); })) {
    return !probe.is_point();
  }
  for (std::size_t k = 0; k < count_inner_points(probe); ++k) {
    if (contains(inner_point(probe, k))) {
      return true;
    }
  }
  return false;
}

// Goes along the path in strides of one tile, or of the probe's size if that is more.
std::optional<ProbeHit> TileField::sweep(const Probe& probe) const {
  const Region start = region_of(probe);
  const double width = map_.tile_width;
  const double height = map_.tile_height;
  NearMap passage;
  passage.narrow(probe.motion.x, border_of(columns_.first - 1, width) - start.high.x,
                 border_of(columns_.last + 2, width) - start.low.x);
  passage.narrow(probe.motion.y, border_of(rows_.first - 1, height) - start.high.y,
                 border_of(rows_.last + 2, height) - start.low.y);
  if (passage.first > passage.last) {
    return std::nullopt;
  }
  const double duration = passage.last - passage.first;
  const V2 way = duration * probe.motion;
  const V2 size = start.high - start.low;
  const double strides = std::ceil(std::max({1.0, std::abs(way.x) / std::max(width, size.x),
                                             std::abs(way.y) / std::max(height, size.y)}));

  std::optional<ProbeHit> first;
  double begin = passage.first;
  for (std::int64_t stride = 1; static_cast<double>(stride) <= strides; ++stride) {
    const double end = passage.first + duration * (static_cast<double>(stride) / strides);
    visit_edges(swept(start, begin * probe.motion, end * probe.motion), [&](V2 a, V2 b) {
      keep_earlier(first, sweep_probe(probe, a, b));
      return false;
    });
    if (first && first->fraction <= end) {
      break;
    }
    begin = end;
  }
  return first;
}

}  // namespace invar2d::detail
