#include "geometry/cut.hpp"

#include <algorithm>
#include <array>

#include "geometry/outline.hpp"
#include "math/exact.hpp"

namespace invar2d::detail {
namespace {

/// The outline, with a node added wherever an edge crosses the line.
struct MarkedOutline {
  struct Node {
    V2 point;
    int side = 0;  ///< 1 on the left, −1 on the right, 0 on the line
  };
  std::vector<Node> nodes;
  std::vector<std::size_t> on_line;  ///< in the order of the line's direction

  [[nodiscard]] std::size_t after(std::size_t node) const { return (node + 1) % nodes.size(); }
  [[nodiscard]] std::size_t before(std::size_t node) const {
    return (node + nodes.size() - 1) % nodes.size();
  }
};

/// Rounded once, since its distance from the edge is area that the pieces gain or lose.
V2 point_on_edge(V2 a, V2 b, double share) {
  const auto mix = [&](double from, double to) {
    return (Wide{from} + Wide{share} * exact_sum(to, -from)).high;
  };
  return {mix(a.x, b.x), mix(a.y, b.y)};
}

MarkedOutline mark_outline(const std::vector<V2>& outline, V2 direction, double offset,
                           double blur) {
  const auto height_of = [&](V2 point) { return cross(direction, point) - offset; };
  const auto side_of = [&](double height) {
    return (height > blur ? 1 : 0) - (height < -blur ? 1 : 0);
  };
  MarkedOutline marked;
  V2 a = outline.back();
  for (const V2 b : outline) {
    const double from = height_of(a);
    const double to = height_of(b);
    if (side_of(from) * side_of(to) < 0) {
      marked.nodes.push_back({point_on_edge(a, b, from / (from - to)), 0});
    }
    marked.nodes.push_back({b, side_of(to)});
    a = b;
  }
  for (std::size_t node = 0; node < marked.nodes.size(); ++node) {
    if (marked.nodes[node].side == 0) {
      marked.on_line.push_back(node);
    }
  }
  std::stable_sort(marked.on_line.begin(), marked.on_line.end(), [&](std::size_t p, std::size_t q) {
    return dot(direction, marked.nodes[p].point) < dot(direction, marked.nodes[q].point);
  });
  return marked;
}

/// A piece follows the outline while that is on its side, then the line to where the outline comes
/// back. Along the line, the k-th place where the outline leaves a side is joined to the k-th
/// where it enters. That closes every ring, whatever rounding did to the order.
std::vector<std::vector<V2>> rings_on_side(const MarkedOutline& marked, int side) {
  std::vector<std::size_t> stops = marked.on_line;
  if (side < 0) {
    std::reverse(stops.begin(), stops.end());
  }
  std::vector<std::size_t> exits;
  std::vector<std::size_t> entries;
  std::vector<std::size_t> bridge_from(marked.nodes.size());
  for (std::size_t stop = 0; stop < stops.size(); ++stop) {
    if (marked.nodes[marked.before(stops[stop])].side == side) {
      bridge_from[stops[stop]] = exits.size();
      exits.push_back(stop);
    }
    if (marked.nodes[marked.after(stops[stop])].side == side) {
      entries.push_back(stop);
    }
  }

  std::vector<std::vector<V2>> rings;
  std::vector<bool> crossed(exits.size());
  for (std::size_t first = 0; first < exits.size(); ++first) {
    std::vector<V2> ring;
    for (std::size_t bridge = first; !crossed[bridge];) {
      crossed[bridge] = true;
      // The stops between are only nearly on the line, and the other side passes through them.
      ring.push_back(marked.nodes[stops[exits[bridge]]].point);
      for (std::size_t stop = exits[bridge] + 1; stop < entries[bridge]; ++stop) {
        ring.push_back(marked.nodes[stops[stop]].point);
      }
      std::size_t node = stops[entries[bridge]];
      do {
        ring.push_back(marked.nodes[node].point);
        node = marked.after(node);
      } while (marked.nodes[node].side == side);
      bridge = bridge_from[node];
    }
    drop_repeats(ring);
    if (ring.size() >= 3) {
      rings.push_back(std::move(ring));
    }
  }
  return rings;
}

double rounding_of(const Polygon& polygon) { return 0x1p-48 * polygon.radius; }

/// Leaves out a ring that rounding has collapsed or tangled.
std::vector<CutPiece> pieces_of(const MarkedOutline& marked) {
  std::vector<CutPiece> pieces;
  for (const int side : {1, -1}) {
    for (std::vector<V2>& ring : rings_on_side(marked, side)) {
      if (auto polygon = try_polygon_around_centroid(std::move(ring))) {
        pieces.push_back({std::move(polygon), side > 0});
      }
    }
  }
  return pieces;
}

double area_lost(const Polygon& parent, const std::vector<CutPiece>& pieces) {
  Wide lost{parent.area};
  for (const CutPiece& piece : pieces) {
    lost += Wide{-piece.polygon->area};
  }
  return std::abs(lost.high);
}

}  // namespace

bool line_crosses(const Polygon& polygon, V2 point, V2 direction, double blur) {
  const double offset = cross(direction, point);
  blur = std::max(blur, rounding_of(polygon));
  const auto has_vertex_on = [&](double side) {
    return std::any_of(polygon.outline.begin(), polygon.outline.end(), [&](V2 vertex) {
      return side * (cross(direction, vertex) - offset) > blur;
    });
  };
  return has_vertex_on(1) && has_vertex_on(-1);
}

std::vector<CutPiece> cut_polygon(const Polygon& polygon, V2 point, V2 direction, double blur) {
  if (!line_crosses(polygon, point, direction, blur)) {
    return {};
  }
  const double offset = cross(direction, point);
  const double rounding = rounding_of(polygon);
  blur = std::max(blur, rounding);

  // A feature as fine as rounding, or one that lies within the blur, can spoil a piece. Then the
  // line is blurred otherwise, or moved by a hair. The best attempt stands if none is clean.
  struct Attempt {
    double blur;
    double shift;
  };
  const std::array<Attempt, 8> attempts{{{blur, 0},
                                         {rounding, 0},
                                         {0x1p8 * rounding, 0},
                                         {0x1p16 * rounding, 0},
                                         {rounding, 0x1p12 * rounding},
                                         {rounding, -0x1p12 * rounding},
                                         {rounding, 0x1p24 * rounding},
                                         {rounding, -0x1p24 * rounding}}};
  const double scale = std::max(polygon.area, polygon.radius * polygon.radius / 10);
  std::vector<CutPiece> best;
  double least_lost = 1e-13 * scale;
  for (const Attempt& attempt : attempts) {
    std::vector<CutPiece> pieces =
        pieces_of(mark_outline(polygon.outline, direction, offset + attempt.shift, attempt.blur));
    const double lost = area_lost(polygon, pieces);
    if (!pieces.empty() && pieces.front().left && !pieces.back().left && lost < least_lost) {
      best = std::move(pieces);
      least_lost = lost;
      if (lost <= 3e-15 * scale) {
        break;
      }
    }
  }
  return best;
}

}  // namespace invar2d::detail
