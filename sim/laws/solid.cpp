#include "laws/solid.hpp"

#include <invar2d/tile_map.hpp>

namespace invar2d::detail::laws {
namespace {

/// The columns of the tiles, or their rows, as a torus repeats and cuts them.
struct TileRuler {
  double width = 0;
  double period = 0;  ///< 0 off a torus

  struct Cell {
    std::int64_t index = 0;
    double start = 0;
    double end = 0;
  };

  [[nodiscard]] Cell at(double place) const {
    constexpr double farthest = 1e15;
    const double lap = period != 0 ? period * std::floor(place / period) : 0;
    const double index = std::floor((place - lap) / width);
    const double end = (index + 1) * width;
    return {static_cast<std::int64_t>(index > -farthest ? std::min(index, farthest) : -farthest),
            lap + index * width, lap + (period != 0 ? std::min(end, period) : end)};
  }
  [[nodiscard]] Cell before(const Cell& cell) const { return at(cell.start - 1e-6 * width); }
  [[nodiscard]] Cell after(const Cell& cell) const { return at(cell.end + 1e-6 * width); }

  /// Off a torus, only the cells of the map and those beside it can have an edge.
  template <class Visit>
  void for_each(double low, double high, std::int64_t first, std::int64_t count,
                const Visit& visit) const {
    constexpr int most_cells = 4096;
    if (period == 0) {
      low = std::max(low, (static_cast<double>(first) - 0.5) * width);
      high = std::min(high, (static_cast<double>(first + count) + 0.5) * width);
    }
    Cell cell = at(low);
    for (int done = 0; low <= high && cell.start <= high && done < most_cells; ++done) {
      visit(cell);
      cell = after(cell);
    }
  }
};

std::array<TileRuler, 2> rulers_of(const WorldDef& def) {
  const bool wraps = def.boundary == Boundary::wrap;
  return {{{def.tiles->tile_width, wraps ? def.size.x() : 0},
           {def.tiles->tile_height, wraps ? def.size.y() : 0}}};
}

V2 outward_of(V2 p, V2 q) { return perp(p - q) / length(p - q); }

/// Calls `visit(piece, centroid)` for a tile's shape, or for each of its parts.
template <class Visit>
void for_each_piece(const Polygon& shape, V2 cell_corner, const Visit& visit) {
  const V2 centroid = cell_corner + shape.centroid;
  if (shape.parts.empty()) {
    visit(shape, centroid);
  }
  for (const Part& part : shape.parts) {
    const Vec2 offset = part.position.value_or(part.shape.centroid());
    visit(*ShapeAccess::polygon(part.shape), centroid + V2{offset.x(), offset.y()});
  }
}

/// A line is a rectangle as thin as a hair, so that a path enters it before it leaves.
void for_each_edge_of(const Polygon& piece, V2 centroid, const std::function<void(V2, V2)>& visit) {
  const bool is_line = piece.kind == ShapeKind::chain;
  const std::vector<V2>& points = piece.outline;
  for (std::size_t k = is_line && !piece.loop ? 1 : 0; k < points.size(); ++k) {
    const V2 from = k == 0 ? points.back() : points[k - 1];
    const V2 p = centroid + from;
    const V2 q = centroid + points[k];
    if (!is_line) {
      visit(p, q);
      continue;
    }
    const V2 hair = (1e-9 * piece.radius + 1e-12 * length(centroid)) * outward_of(from, points[k]);
    visit(p + hair, q + hair);
    visit(q + hair, q - hair);
    visit(q - hair, p - hair);
    visit(p - hair, p + hair);
  }
}

/// The greatest depth in `solid` of an edge, which is given in its frame.
double edge_depth(V2 p, V2 q, const Solid& solid, double reach, std::vector<Crossing>& scratch) {
  const auto depth_at = [&](double share) {
    const V2 point = p + share * (q - p);
    return solid.contains(point) ? -solid.nearest(point, reach).distance : 0;
  };
  solid.find_crossings(p, q, scratch);
  double depth = depth_at(0);
  if (depth == 0 && scratch.empty()) {
    return 0;
  }
  double last = 0;
  for (const Crossing& crossing : scratch) {
    depth = std::max(depth, depth_at(0.5 * (last + crossing.share)));
    last = crossing.share;
  }
  return std::max(depth, depth_at(0.5 * (last + 1)));
}

/// How deep the parts of one that are near the other lie in it.
double one_sided_depth(const PlacedSolid& one, const PlacedSolid& other, const Box& near,
                       double reach, std::vector<Crossing>& scratch) {
  const auto seen = [&](V2 point) { return to_local(other.frame, to_world(one.frame, point)); };
  double depth = 0;
  for (const Probe& probe : one.solid.probes()) {
    if (near.meets(Box::around(probe.centre, probe.radius))) {
      const double room = other.solid.nearest(seen(probe.centre), probe.radius + reach).distance;
      depth = std::max(depth, probe.radius - room);
    }
  }
  one.solid.for_each_stick(near, [&](V2 p, V2 q, double skin) {
    if (!near.meets(Box::between(p, q).grown(skin))) {
      return;
    }
    const double of_core = edge_depth(seen(p), seen(q), other.solid, reach, scratch);
    depth = std::max(depth, of_core > 0 ? of_core + skin : 0);
    for (std::size_t end = 0; skin > 0 && end < 2; ++end) {
      depth = std::max(depth,
                       skin - other.solid.nearest(seen(end == 0 ? p : q), skin + reach).distance);
    }
  });
  return depth;
}

}  // namespace

void sort_along_path(std::vector<Crossing>& crossings) {
  std::sort(crossings.begin(), crossings.end(), [](const Crossing& p, const Crossing& q) {
    return std::tie(p.share, p.normal.x, p.normal.y) < std::tie(q.share, q.normal.x, q.normal.y);
  });
}

Solid::Tile Solid::tile_at(std::int64_t column, std::int64_t row) const {
  const TileMap& map = *def_->tiles;
  if (!map.solid(column, row)) {
    return {};
  }
  const std::uint16_t number = map.kind(column, row);
  const TileKind* kind = number != 0 ? &map.kinds[number - 1] : nullptr;
  const bool is_one_way = kind != nullptr && (kind->one_way.x() != 0 || kind->one_way.y() != 0);
  if (part_ != every_tile && part_ != (is_one_way ? number : 0)) {
    return {};
  }
  return {true, kind != nullptr && kind->shape ? ShapeAccess::polygon(*kind->shape) : nullptr};
}

void Solid::for_each_tile_edge(Box box, const std::function<void(V2, V2)>& visit) const {
  const TileMap& map = *def_->tiles;
  const std::array<TileRuler, 2> rulers = rulers_of(*def_);
  const TileRuler& across = rulers[0];
  const TileRuler& up = rulers[1];
  box = box.grown(1e-6 * std::min(across.width, up.width));
  // The stopping side of a one-way tile is open, whatever lies on it.
  const Vec2 one_way =
      part_ != 0 && part_ != every_tile ? map.kinds[part_ - 1].one_way : Vec2(0, 0);
  const V2 stopping{one_way.x(), one_way.y()};
  const auto visit_piece = [&](const Polygon& piece, V2 centroid) {
    for_each_edge_of(piece, centroid, visit);
  };
  up.for_each(box.low.y, box.high.y, map.first_row, map.rows, [&](const TileRuler::Cell& y) {
    across.for_each(box.low.x, box.high.x, map.first_column, map.columns,
                    [&](const TileRuler::Cell& x) {
                      const Tile tile = tile_at(x.index, y.index);
                      if (tile.polygon != nullptr) {
                        for_each_piece(*tile.polygon, {x.start, y.start}, visit_piece);
                      }
                      if (!tile.is_full()) {
                        return;
                      }
                      const auto side = [&](std::int64_t column, std::int64_t row, V2 p, V2 q) {
                        if (!tile_at(column, row).is_full() || dot(perp(p - q), stopping) > 0) {
                          visit(p, q);
                        }
                      };
                      side(x.index, up.before(y).index, {x.start, y.start}, {x.end, y.start});
                      side(across.after(x).index, y.index, {x.end, y.start}, {x.end, y.end});
                      side(x.index, up.after(y).index, {x.end, y.end}, {x.start, y.end});
                      side(across.before(x).index, y.index, {x.start, y.end}, {x.start, y.start});
                    });
  });
}

bool Solid::contains(V2 point) const {
  if (kind_ == Kind::disc) {
    return dot(point, point) < radius() * radius();
  }
  if (kind_ == Kind::walls) {
    return point.x < 0 || point.y < 0 || point.x > def_->size.x() || point.y > def_->size.y();
  }
  if (has_limbs()) {
    // The rounding of a seam is no way between two limbs.
    const double rounding = 1e-12 * radius();
    return nearest_limb(point, 2 * rounding).distance < rounding;
  }
  bool inside = false;
  const auto count = [&](V2 p, V2 q) {
    const bool rises = q.y > point.y;
    inside ^= (p.y > point.y) != rises && (cross(q - p, point - p) > 0) == rises;
  };
  if (kind_ == Kind::polygon) {
    figure_->for_each_edge({point, {endless, point.y}}, count);
    return inside;
  }
  const auto [across, up] = rulers_of(*def_);
  const TileRuler::Cell x = across.at(point.x);
  const TileRuler::Cell y = up.at(point.y);
  const Tile tile = tile_at(x.index, y.index);
  if (tile.polygon == nullptr) {
    return tile.is_there;
  }
  for_each_piece(*tile.polygon, {x.start, y.start}, [&](const Polygon& piece, V2 centroid) {
    if (!inside && piece.kind != ShapeKind::chain) {
      for_each_edge_of(piece, centroid, count);
    }
  });
  return inside;
}

Nearest Solid::nearest(V2 point, double reach) const {
  if (kind_ == Kind::disc) {
    const double distance = length(point);
    return {distance - radius(), distance > 0 ? point / distance : V2{}};
  }
  if (has_limbs()) {
    return nearest_limb(point, reach);
  }
  Box box = Box::around(point, reach);
  double least = reach * reach;
  V2 from_surface;
  V2 edge_found;
  for_each_edge(box, [&](V2 p, V2 q) {
    const V2 edge = q - p;
    const V2 away =
        (point - p) - std::clamp(dot(point - p, edge) / dot(edge, edge), 0.0, 1.0) * edge;
    if (dot(away, away) < least) {
      least = dot(away, away);
      from_surface = away;
      edge_found = edge;
      box = Box::around(point, std::abs(away.x) + std::abs(away.y));
    }
  });
  const double distance = (contains(point) ? -1 : 1) * std::sqrt(least);
  if (edge_found == V2{}) {
    return {distance, {}};
  }
  // Right at the surface, the way to it is all rounding.
  return {distance,
          least > 1e-12 * reach * reach ? from_surface / distance : outward_of({}, edge_found)};
}

void Solid::find_crossings(V2 from, V2 to, std::vector<Crossing>& found) const {
  found.clear();
  if (has_limbs()) {
    find_limb_crossings(from, to, found);
    return;
  }
  const V2 way = to - from;
  const auto add = [&](double share, V2 normal) {
    if (share >= 0 && share < 1) {
      found.push_back({share, normal});
    }
  };
  if (kind_ == Kind::disc && way != V2{}) {
    const double middle = -dot(from, way) / dot(way, way);
    const V2 closest = from + middle * way;
    if (const double half = (radius() * radius() - dot(closest, closest)) / dot(way, way);
        half > 0) {
      for (const double side : {-std::sqrt(half), std::sqrt(half)}) {
        add(middle + side, (closest + side * way) / radius());
      }
    }
    return;
  }
  for_each_edge(Box::between(from, to), [&](V2 p, V2 q) {
    // A corner on the path's line counts as on one side of it, for both of its edges alike.
    if ((cross(way, p - from) > 0) != (cross(way, q - from) > 0)) {
      const double share = cross(p - from, q - p) / cross(way, q - p);
      add(share, share >= 0 && share < 1 ? outward_of(p, q) : V2{});
    }
  });
  sort_along_path(found);
}

double overlap_depth(const PlacedSolid& body, const PlacedSolid& other,
                     std::vector<Crossing>& scratch) {
  if (body.solid.is_disc()) {
    return body.solid.radius() - other.nearest(body.frame.origin, 4 * body.solid.radius()).distance;
  }
  if (other.solid.is_disc()) {
    return overlap_depth(other, body, scratch);
  }
  const auto near = [](const PlacedSolid& one, const PlacedSolid& seen_from) {
    return !one.solid.turns()
               ? Box::around({}, endless)
               : Box::around(to_local(seen_from.frame, one.frame.origin), one.solid.radius());
  };
  const double reach = 2 * body.solid.radius();
  const Solid part = other.solid.within(near(body, other).grown(body.solid.radius() + reach));
  const PlacedSolid nearby{part, other.frame};
  return std::max(one_sided_depth(body, nearby, near(other, body), reach, scratch),
                  one_sided_depth(nearby, body, near(body, other), reach, scratch));
}

}  // namespace invar2d::detail::laws
