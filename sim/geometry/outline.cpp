#include "geometry/outline.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "math/exact.hpp"

namespace invar2d::detail {
namespace {

/// Sums the six products of the determinant into parts that do not overlap (Shewchuk's
/// expansions). The largest part then has the sign of the whole.
int exact_orientation(V2 a, V2 b, V2 c) {
  std::array<double, 12> parts{};
  std::size_t count = 0;
  const auto add = [&](double term) {
    std::size_t kept = 0;
    for (std::size_t k = 0; k < count; ++k) {
      const Wide sum = exact_sum(term, parts[k]);
      term = sum.high;
      if (sum.low != 0) {
        parts[kept++] = sum.low;
      }
    }
    if (term != 0) {
      parts[kept++] = term;
    }
    count = kept;
  };
  for (const Wide product :
       {exact_product(a.x, b.y), exact_product(-a.y, b.x), exact_product(b.x, c.y),
        exact_product(-b.y, c.x), exact_product(c.x, a.y), exact_product(-c.y, a.x)}) {
    add(product.low);
    add(product.high);
  }
  if (count == 0) {
    return 0;
  }
  return parts[count - 1] > 0 ? 1 : -1;
}

/// An edge whose `first` end comes before its `last`.
struct SweptEdge {
  V2 first;
  V2 last;
};

std::optional<Flaw> crossing_of(const SweptEdge& a, const SweptEdge& b) {
  if (orientation(a.first, a.last, b.first) * orientation(a.first, a.last, b.last) >= 0 ||
      orientation(b.first, b.last, a.first) * orientation(b.first, b.last, a.last) >= 0) {
    return std::nullopt;
  }
  const V2 along = b.last - b.first;
  const double share = cross(b.first - a.first, along) / cross(a.last - a.first, along);
  return Flaw{Flaw::Kind::crosses,
              std::isfinite(share) ? a.first + share * (a.last - a.first) : a.first};
}

/// Moves the sweep over a vertex. `active` holds the edges that the sweep line meets, by rising y.
std::optional<Flaw> sweep_over(std::vector<SweptEdge>& active, V2 vertex,
                               std::array<V2, 2> neighbours) {
  const auto side = [&](const SweptEdge& edge) {
    return edge.last == vertex ? 0 : orientation(edge.first, edge.last, vertex);
  };
  const auto met = std::partition_point(active.begin(), active.end(),
                                        [&](const SweptEdge& edge) { return side(edge) > 0; });
  auto beyond = met;
  for (; beyond != active.end() && side(*beyond) == 0; ++beyond) {
    if (beyond->last != vertex) {
      return Flaw{Flaw::Kind::touches, vertex};
    }
  }
  const auto first = static_cast<std::size_t>(met - active.begin());
  active.erase(met, beyond);

  if (orientation(vertex, neighbours[0], neighbours[1]) < 0) {
    std::swap(neighbours[0], neighbours[1]);
  }
  std::size_t end = first;
  for (const V2 neighbour : neighbours) {
    if (comes_before(vertex, neighbour)) {
      active.insert(active.begin() + static_cast<std::ptrdiff_t>(end++), {vertex, neighbour});
    }
  }
  for (const std::size_t upper : {first, end}) {
    if (upper > 0 && upper < active.size()) {
      if (const auto flaw = crossing_of(active[upper - 1], active[upper])) {
        return flaw;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

int orientation(V2 a, V2 b, V2 c) {
  const double left = (b.x - a.x) * (c.y - a.y);
  const double right = (b.y - a.y) * (c.x - a.x);
  if (std::abs(left - right) > 0x1p-51 * (std::abs(left) + std::abs(right))) {
    return left > right ? 1 : -1;
  }
  if (left == 0 && right == 0) {
    return 0;
  }
  return exact_orientation(a, b, c);
}

Place place_in(std::span<const V2> ring, V2 point) {
  bool inside = false;
  V2 a = ring.back();
  for (const V2 b : ring) {
    if (std::min(a.y, b.y) <= point.y && point.y <= std::max(a.y, b.y)) {
      const int side = orientation(a, b, point);
      if (side == 0 && std::min(a.x, b.x) <= point.x && point.x <= std::max(a.x, b.x)) {
        return Place::on_edge;
      }
      if ((a.y > point.y) != (b.y > point.y) && (side > 0) == (b.y > a.y)) {
        inside = !inside;
      }
    }
    a = b;
  }
  return inside ? Place::inside : Place::outside;
}

void drop_repeats(std::vector<V2>& ring) {
  ring.erase(std::unique(ring.begin(), ring.end()), ring.end());
  if (ring.size() > 1 && ring.front() == ring.back()) {
    ring.pop_back();
  }
}

// Shamos and Hoey's sweep: before two edges meet, they are neighbours on the sweep line.
std::optional<Flaw> find_flaw(std::span<const V2> ring) {
  const std::size_t count = ring.size();
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return comes_before(ring[a], ring[b]); });
  for (std::size_t k = 1; k < count; ++k) {
    if (ring[order[k - 1]] == ring[order[k]]) {
      return Flaw{Flaw::Kind::touches, ring[order[k]]};
    }
  }
  std::vector<SweptEdge> active;
  active.reserve(8);
  for (const std::size_t k : order) {
    const std::array neighbours{ring[k == 0 ? count - 1 : k - 1], ring[k + 1 == count ? 0 : k + 1]};
    if (const auto flaw = sweep_over(active, ring[k], neighbours)) {
      return flaw;
    }
  }
  return std::nullopt;
}

// Over the edges (a, b): 2·area = Σ a × b, and 12·second = Σ (a × b)(a·a + a·b + b·b). The terms
// of a winding outline cancel, so they are kept wide.
Moments moments_of(std::span<const V2> ring) {
  const auto wide_dot = [](V2 a, V2 b) {
    return exact_product(a.x, b.x) + exact_product(a.y, b.y);
  };
  Wide area;
  Wide second;
  V2 a = ring.back();
  Wide a_squared = wide_dot(a, a);
  for (const V2 b : ring) {
    const Wide b_squared = wide_dot(b, b);
    const Wide weight = wide_dot(perp(a), b);
    area += weight;
    second += weight * (a_squared + wide_dot(a, b) + b_squared);
    a = b;
    a_squared = b_squared;
  }
  return {area.high / 2, (second / Wide{12}).high};
}

// centroid = Σ (a × b)(a + b) / (3 Σ a × b), about the first vertex. The low half of the wide
// centroid does the work of a second centring.
V2 move_to_centroid(std::span<V2> ring) {
  const V2 origin = ring.front();
  Wide area;
  Wide moment_x;
  Wide moment_y;
  Wide a_x;
  Wide a_y;
  for (const V2 b : ring.subspan(1)) {
    const Wide b_x = exact_sum(b.x, -origin.x);
    const Wide b_y = exact_sum(b.y, -origin.y);
    const Wide weight = a_x * b_y - a_y * b_x;
    area += weight;
    moment_x += weight * (a_x + b_x);
    moment_y += weight * (a_y + b_y);
    a_x = b_x;
    a_y = b_y;
  }
  const Wide x = moment_x / (Wide{3} * area);
  const Wide y = moment_y / (Wide{3} * area);
  for (V2& point : ring) {
    point = {(exact_sum(point.x, -origin.x) - x).high, (exact_sum(point.y, -origin.y) - y).high};
  }
  return {(Wide{origin.x} + x).high, (Wide{origin.y} + y).high};
}

}  // namespace invar2d::detail
