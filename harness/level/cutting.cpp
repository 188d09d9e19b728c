#include "level/cutting.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

// No library clips here, as its rounding would differ from machine to machine.

namespace invar2d::harness::levels {
namespace {

using Ring = std::vector<Vec2>;

/// A piece smaller than this share of a cell is only rounding.
constexpr double negligible = 1e-9;

double turn_at(const Vec2& from, const Vec2& corner, const Vec2& to) {
  return (corner.x() - from.x()) * (to.y() - corner.y()) -
         (corner.y() - from.y()) * (to.x() - corner.x());
}

/// Where the line through p and q has that value on an axis. It is the same either way round.
Vec2 point_at(Vec2 p, Vec2 q, int axis, double value) {
  if (p[axis] > q[axis]) {
    p.swap(q);
  }
  Vec2 point = value == q[axis] ? q : Vec2(p + (value - p[axis]) / (q[axis] - p[axis]) * (q - p));
  point[axis] = value;
  return point;
}

/// The x of each corner, and of each point where two edges cross.
std::vector<double> slab_borders(const Ring& ring, Effort& effort) {
  std::vector<double> borders;
  const auto end_of = [&](std::size_t edge) -> const Vec2& {
    return ring[(edge + 1) % ring.size()];
  };
  for (std::size_t a = 0; a < ring.size(); ++a) {
    effort.spend(static_cast<double>(a) / 16);
    borders.push_back(ring[a].x());
    for (std::size_t b = 0; b < a; ++b) {
      const double start = turn_at(ring[a], end_of(a), ring[b]);
      const double end = turn_at(ring[a], end_of(a), end_of(b));
      if (start * end < 0 &&
          turn_at(ring[b], end_of(b), ring[a]) * turn_at(ring[b], end_of(b), end_of(a)) < 0) {
        effort.spend(static_cast<double>(ring.size()));
        borders.push_back(ring[b].x() + start / (start - end) * (end_of(b).x() - ring[b].x()));
      }
    }
  }
  std::sort(borders.begin(), borders.end());
  borders.erase(std::unique(borders.begin(), borders.end()), borders.end());
  return borders;
}

/// One for each stretch of x over which the same two edges bound the inside.
Drawing trapezoids_of(const Ring& ring, Effort& effort) {
  using Edges = std::pair<std::size_t, std::size_t>;
  const auto on_edge = [&](std::size_t edge, double x) {
    return point_at(ring[edge], ring[(edge + 1) % ring.size()], 0, x);
  };
  const std::vector<double> borders = slab_borders(ring, effort);
  Drawing pieces;
  std::map<Edges, std::size_t> open;
  for (std::size_t slab = 1; slab < borders.size(); ++slab) {
    const double left = borders[slab - 1];
    const double right = borders[slab];
    std::vector<std::pair<double, std::size_t>> heights;
    for (std::size_t edge = 0; edge < ring.size(); ++edge) {
      if ((ring[edge].x() <= left) != (ring[(edge + 1) % ring.size()].x() <= left)) {
        heights.emplace_back(on_edge(edge, left).y() + on_edge(edge, right).y(), edge);
      }
    }
    effort.spend(static_cast<double>(heights.size()));
    std::sort(heights.begin(), heights.end());
    std::map<Edges, std::size_t> still_open;
    for (std::size_t k = 1; k < heights.size(); k += 2) {
      const Edges edges{heights[k - 1].second, heights[k].second};
      const auto [found, is_new] = open.try_emplace(edges, pieces.size());
      if (is_new) {
        pieces.push_back({{on_edge(edges.second, left), on_edge(edges.first, left)}});
      }
      Ring& corners = pieces[found->second].points;
      corners.resize(2);
      corners.insert(corners.end(), {on_edge(edges.first, right), on_edge(edges.second, right)});
      still_open.insert(*found);
    }
    open = std::move(still_open);
  }
  return pieces;
}

/// Merges the neighbours among a ring's points that are no farther apart than that on either axis.
void drop_near_repeats(Ring& ring, double reach) {
  const auto are_near = [&](const Vec2& p, const Vec2& q) {
    return (p - q).cwiseAbs().maxCoeff() <= reach;
  };
  ring.erase(std::unique(ring.begin(), ring.end(), are_near), ring.end());
  while (ring.size() > 1 && are_near(ring.front(), ring.back())) {
    ring.pop_back();
  }
}

/// Keeps what is on the side of a line to which `sign` points (Sutherland and Hodgman). A line is
/// a ring of two points.
Ring clipped(const Ring& ring, int axis, double value, double sign) {
  Ring kept;
  for (std::size_t k = 0; k < ring.size(); ++k) {
    const Vec2& next = ring[(k + 1) % ring.size()];
    const double height = sign * (ring[k][axis] - value);
    if (height >= 0) {
      kept.push_back(ring[k]);
    }
    if (height * sign * (next[axis] - value) < 0) {
      kept.push_back(point_at(ring[k], next, axis, value));
    }
  }
  drop_near_repeats(kept, 0);
  return kept;
}

bool is_convex(const Ring& ring) {
  double least = 0;
  double most = 0;
  for (std::size_t k = 0; k < ring.size(); ++k) {
    const double turn = turn_at(ring[k], ring[(k + 1) % ring.size()], ring[(k + 2) % ring.size()]);
    least = std::min(least, turn);
    most = std::max(most, turn);
  }
  return least == 0 || most == 0;
}

/// A line along a border goes to the cell that is nearer to the tile's own.
CellBlock cells_under(const Ring& points, const Vec2& cell_size) {
  constexpr double farthest = 1e6;
  const Bounds bounds = bounds_of(points);
  std::array<std::int64_t, 4> span{};
  for (const int axis : {0, 1}) {
    const double first = std::floor(bounds.low[axis] / cell_size[axis] + negligible);
    const double end = std::ceil(bounds.high[axis] / cell_size[axis] - negligible);
    if (!(std::abs(first) < farthest && std::abs(end) < farthest)) {
      throw Error("a shape lies more than a million cells from its tile");
    }
    span[static_cast<std::size_t>(axis)] =
        static_cast<std::int64_t>(end <= first && first > 0 ? first - 1 : first);
    span[static_cast<std::size_t>(axis) + 2] =
        static_cast<std::int64_t>(std::max(end - first, 1.0));
  }
  return {span[0], span[1], span[2], span[3]};
}

/// It must be convex, or lie in one cell.
void cut_piece(const Stroke& piece, const Vec2& cell_size, Effort& effort,
               const PieceVisitor& visit) {
  const CellBlock cells = cells_under(piece.points, cell_size);
  effort.spend(static_cast<double>(cells.columns * cells.rows) *
               static_cast<double>(piece.points.size() + 16));
  for (std::int64_t row = cells.row; row < cells.row + cells.rows; ++row) {
    for (std::int64_t column = cells.column; column < cells.column + cells.columns; ++column) {
      const Vec2 cell(static_cast<double>(column), static_cast<double>(row));
      Ring ring = piece.points;
      for (const int axis : {0, 1}) {
        if ((axis == 0 ? cells.columns : cells.rows) > 1) {
          ring = clipped(clipped(ring, axis, cell[axis] * cell_size[axis], 1), axis,
                         (cell[axis] + 1) * cell_size[axis], -1);
        }
      }
      for (Vec2& point : ring) {
        for (const int axis : {0, 1}) {
          const double share = (point[axis] - cell[axis] * cell_size[axis]) / cell_size[axis];
          point[axis] = share < negligible ? 0 : share > 1 - negligible ? 1 : share;
        }
      }
      drop_near_repeats(ring, negligible);
      if (piece.is_line ? ring.size() > 1 : area_of(ring) > negligible) {
        visit(column, row, {ring, piece.is_line});
      }
    }
  }
}

}  // namespace

void Effort::spend(double points) {
  constexpr double most_points = 2e7;
  spent_ += points;
  if (spent_ > most_points) {
    throw Error(
        "the level's tiles and shapes are too many, too large or too tangled: they are beyond the "
        "limit of 20 million points, counted in each cell that they reach");
  }
}

Drawing simple_pieces(const Stroke& stroke, Effort& effort) {
  // A hand that closes a ring ends a little beside its start.
  constexpr double slip = 0.5;
  effort.spend(4 * static_cast<double>(stroke.points.size()));
  if (has_shape(stroke)) {
    return {stroke};
  }
  if (stroke.is_line || stroke.points.size() < 3) {
    return {};
  }
  Stroke tidied = stroke;
  drop_near_repeats(tidied.points, slip);
  if (has_shape(tidied)) {
    return {tidied};
  }
  Drawing pieces = trapezoids_of(stroke.points, effort);
  const Bounds bounds = bounds_of(stroke.points);
  const double size = (bounds.high - bounds.low).maxCoeff();
  for (Stroke& piece : pieces) {
    drop_near_repeats(piece.points, negligible * size);
  }
  std::erase_if(pieces, [&](const Stroke& piece) {
    return area_of(piece.points) < negligible * size * size || !has_shape(piece);
  });
  // A polygon whose points are all in line is drawn as that line.
  const Stroke line{stroke.points, true};
  return pieces.empty() && has_shape(line) ? Drawing{line} : pieces;
}

void cut_into_cells(const Stroke& stroke, const Vec2& cell_size, Effort& effort,
                    const PieceVisitor& visit) {
  for (const Stroke& simple : simple_pieces(stroke, effort)) {
    const Ring& points = simple.points;
    const CellBlock cells = cells_under(points, cell_size);
    if (simple.is_line) {
      for (std::size_t k = 1; k < points.size(); ++k) {
        cut_piece({{points[k - 1], points[k]}, true}, cell_size, effort, visit);
      }
    } else if (cells.columns * cells.rows == 1 || simple.is_curve || is_convex(points)) {
      cut_piece(simple, cell_size, effort, visit);
    } else {
      for (const Stroke& piece : trapezoids_of(points, effort)) {
        cut_piece(piece, cell_size, effort, visit);
      }
    }
  }
}

bool fills_cell(const Drawing& pieces) {
  constexpr std::size_t most_rectangles = 16;
  std::vector<Bounds> rectangles;
  std::vector<double> lefts{0};
  std::vector<double> tops{0};
  for (const Stroke& piece : pieces) {
    const Bounds bounds = bounds_of(piece.points);
    if (!piece.is_line && rectangles.size() < most_rectangles &&
        area_of(piece.points) > (bounds.high - bounds.low).prod() - negligible) {
      rectangles.push_back(bounds);
      lefts.push_back(bounds.high.x());
      tops.push_back(bounds.high.y());
    }
  }
  // A hole would have its corner where the cell begins or rectangles end.
  for (const double x : lefts) {
    for (const double y : tops) {
      const Vec2 point(x + negligible, y + negligible);
      const auto holds = [&](const Bounds& each) {
        return (point - each.low).minCoeff() >= 0 && (each.high - point).minCoeff() > 0;
      };
      if (point.maxCoeff() < 1 && std::none_of(rectangles.begin(), rectangles.end(), holds)) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace invar2d::harness::levels
