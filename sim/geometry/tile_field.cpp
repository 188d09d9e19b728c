#include "geometry/tile_field.hpp"

#include <algorithm>

namespace invar2d::detail {
namespace {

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

template <typename Visit>
bool TileField::visit_edges(const Region& region, Visit visit) const {
  const CellSpan columns = grid_.x.edged_within(region.low.x, region.high.x);
  const CellSpan rows = grid_.y.edged_within(region.low.y, region.high.y);
  for (std::int64_t row = rows.first; row <= rows.last && columns.first <= columns.last; ++row) {
    for (std::int64_t column = columns.first; column <= columns.last; ++column) {
      if (!grid_.full(column, row)) {
        continue;
      }
      const V2 low{grid_.x.start_of(column), grid_.y.start_of(row)};
      const V2 high{grid_.x.end_of(column), grid_.y.end_of(row)};
      if ((!grid_.full(column, row - 1) && visit(low, V2{high.x, low.y})) ||
          (!grid_.full(column + 1, row) && visit(V2{high.x, low.y}, high)) ||
          (!grid_.full(column, row + 1) && visit(high, V2{low.x, high.y})) ||
          (!grid_.full(column - 1, row) && visit(V2{low.x, high.y}, low))) {
        return true;
      }
    }
  }
  return false;
}

template <typename Visit>
bool TileField::visit_shapes(const Region& region, Visit visit) const {
  if (grid_.kinds.size() == 1) {
    return false;
  }
  const CellSpan columns = grid_.x.edged_within(region.low.x, region.high.x);
  const CellSpan rows = grid_.y.edged_within(region.low.y, region.high.y);
  for (std::int64_t row = rows.first; row <= rows.last && columns.first <= columns.last; ++row) {
    for (std::int64_t column = columns.first; column <= columns.last; ++column) {
      const TileGrid::Kind& kind = grid_.kinds[grid_.kind(column, row)];
      if (kind.polygon && grid_.solid(column, row) &&
          visit(solid_of(*kind.polygon, {grid_.place(column, row, *kind.polygon), {}}),
                kind.one_way)) {
        return true;
      }
    }
  }
  return false;
}

bool TileField::contains(V2 point) const {
  if (grid_.x.is_beyond_a_seam(point.x) || grid_.y.is_beyond_a_seam(point.y)) {
    return false;
  }
  const std::int64_t left = grid_.x.lowest_cell_at(point.x);
  const std::int64_t right = grid_.x.cell_at(point.x);
  const std::int64_t above = grid_.y.lowest_cell_at(point.y);
  const std::int64_t below = grid_.y.cell_at(point.y);
  return grid_.full(left, above) || grid_.full(right, above) || grid_.full(left, below) ||
         grid_.full(right, below) ||
         visit_shapes({point, point}, [&](const Solid& solid, V2 /*one_way*/) {
           return solid_contains(solid, point);
         });
}

bool TileField::overlaps(const Probe& probe) const {
  if (probe.is_point() && grid_.kinds.size() > 1 &&
      is_surrounded(probe.frame.origin,
                    probe.slack + slack_at({grid_.x.cell_size(), grid_.y.cell_size()}, 0),
                    [&](V2 point) { return contains(point); })) {
    return true;
  }
  if (visit_shapes(region_of(probe), [&](const Solid& solid, V2 /*one_way*/) {
        return probe_overlaps(probe, solid);
      })) {
    return true;
  }
  if (visit_edges(region_of(probe), [&](V2 a, V2 b) { return probe_meets_edge(probe, a, b); })) {
    return !probe.is_point();
  }
  for (std::size_t k = 0; k < probe.collider_count(); ++k) {
    if (contains(inner_point(probe, k))) {
      return true;
    }
  }
  return false;
}

// Goes along the path in strides of one tile, or of the probe's size if that is more.
std::optional<ProbeHit> TileField::sweep(const Probe& probe, bool heeds_one_way) const {
  const Region start = region_of(probe);
  const TileAxis& x = grid_.x;
  const TileAxis& y = grid_.y;
  NearMap passage;
  passage.narrow(probe.motion.x, x.start_of(x.edged().first - 1) - start.high.x,
                 x.start_of(x.edged().last + 2) - start.low.x);
  passage.narrow(probe.motion.y, y.start_of(y.edged().first - 1) - start.high.y,
                 y.start_of(y.edged().last + 2) - start.low.y);
  if (passage.first > passage.last) {
    return std::nullopt;
  }
  const double duration = passage.last - passage.first;
  const V2 way = duration * probe.motion;
  const V2 size = start.high - start.low;
  const double strides = std::ceil(std::max({1.0, std::abs(way.x) / std::max(x.cell_size(), size.x),
                                             std::abs(way.y) / std::max(y.cell_size(), size.y)}));

  std::optional<ProbeHit> first;
  double begin = passage.first;
  for (std::int64_t stride = 1; static_cast<double>(stride) <= strides; ++stride) {
    const double end = passage.first + duration * (static_cast<double>(stride) / strides);
    const Region region = swept(start, begin * probe.motion, end * probe.motion);
    visit_edges(region, [&](V2 a, V2 b) {
      keep_earlier(first, sweep_probe(probe, a, b));
      return false;
    });
    visit_shapes(region, [&](Solid solid, V2 one_way) {
      solid.one_way = heeds_one_way ? one_way : V2{};
      keep_earlier(first, sweep_probe(probe, solid));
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
