#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "math/v2.hpp"

namespace invar2d::detail {

/// A simple polygon divided into faces, each a ring of directed edges. Edge k of the outline is
/// edge k here. The diagonals follow in pairs, one edge for each direction.
struct Mesh {
  using Index = std::uint32_t;
  struct Edge {
    V2 from;
    Index previous = 0;
    Index next = 0;
  };
  std::vector<Edge> edges;
  Index outline_size = 0;

  [[nodiscard]] bool is_diagonal(Index edge) const { return edge >= outline_size; }
  [[nodiscard]] Index twin(Index edge) const { return outline_size + ((edge - outline_size) ^ 1U); }
  [[nodiscard]] Index next(Index edge) const { return edges[edge].next; }
  [[nodiscard]] Index previous(Index edge) const { return edges[edge].previous; }
  [[nodiscard]] V2 from(Index edge) const { return edges[edge].from; }
  [[nodiscard]] V2 to(Index edge) const { return from(next(edge)); }

  void link(Index first, Index second) {
    edges[first].next = second;
    edges[second].previous = first;
  }
};

/// The constrained Delaunay triangulation, whose smallest angle is the largest possible.
Mesh triangulate(std::span<const V2> outline);

/// The least width between two edges of a triangulated outline that face each other, or `limit`.
/// The sides of a pointed tip do not face each other unless it is a needle.
double narrowest_limb(const Mesh& triangles, double limit);

}  // namespace invar2d::detail
