#include "geometry/mesh.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/outline.hpp"

namespace invar2d::detail {
namespace {

/// Cuts triangles off an outline. A corner goes by the edge that leaves it.
class EarClipper {
 public:
  explicit EarClipper(Mesh& mesh) : mesh_(mesh), leaving_(mesh.outline_size) {
    std::iota(leaving_.begin(), leaving_.end(), 0);
    dents_.reserve(leaving_.size());
    for (const Mesh::Index vertex : leaving_) {
      if (!is_convex(vertex)) {
        dents_.push_back(vertex);
      }
    }
    std::sort(dents_.begin(), dents_.end(), [&](Mesh::Index a, Mesh::Index b) {
      return comes_before(mesh_.from(a), mesh_.from(b));
    });
  }

  void run() {
    // Only a neighbour's clipping can make a corner an ear. Taking corners in turn, and never two
    // neighbours in a row, keeps the triangles small and their tests short.
    std::vector<Mesh::Index> queue = leaving_;
    std::vector<Mesh::Index> vertex_of = leaving_;
    std::vector<Mesh::Index> turn_of = leaving_;
    queue.reserve(3 * leaving_.size());
    vertex_of.resize(3 * leaving_.size());
    std::size_t left = leaving_.size();
    for (std::size_t turn = 0; left > 3 && turn < queue.size(); ++turn) {
      const Mesh::Index vertex = queue[turn];
      const Mesh::Index edge = leaving_[vertex];
      if (turn_of[vertex] != turn || !is_ear(edge)) {
        continue;
      }
      const Mesh::Index before = vertex_of[mesh_.previous(edge)];
      const Mesh::Index after = vertex_of[mesh_.next(edge)];
      leaving_[before] = clip(edge);
      vertex_of[leaving_[before]] = before;
      --left;
      for (const Mesh::Index neighbour : {before, after}) {
        turn_of[neighbour] = static_cast<Mesh::Index>(queue.size());
        queue.push_back(neighbour);
      }
    }
  }

 private:
  [[nodiscard]] bool is_convex(Mesh::Index edge) const {
    return orientation(mesh_.from(mesh_.previous(edge)), mesh_.from(edge), mesh_.to(edge)) > 0;
  }

  [[nodiscard]] bool is_ear(Mesh::Index edge) const {
    if (!is_convex(edge)) {
      return false;
    }
    const V2 a = mesh_.from(mesh_.previous(edge));
    const V2 b = mesh_.from(edge);
    const V2 c = mesh_.to(edge);
    const V2 low{std::min({a.x, b.x, c.x}), std::min({a.y, b.y, c.y})};
    const V2 high{std::max({a.x, b.x, c.x}), std::max({a.y, b.y, c.y})};
    auto dent = std::partition_point(dents_.begin(), dents_.end(),
                                     [&](Mesh::Index k) { return mesh_.from(k).x < low.x; });
    // A dent that was clipped since lies outside what is left, so it blocks nothing.
    for (; dent != dents_.end() && mesh_.from(*dent).x <= high.x; ++dent) {
      const V2 point = mesh_.from(*dent);
      if (point.y >= low.y && point.y <= high.y && point != a && point != b && point != c &&
          orientation(c, a, point) >= 0 && orientation(a, b, point) >= 0 &&
          orientation(b, c, point) >= 0) {
        return false;
      }
    }
    return true;
  }

  /// Returns the edge that takes the place of the ear's two.
  Mesh::Index clip(Mesh::Index leaving) {
    const Mesh::Index arriving = mesh_.previous(leaving);
    const auto closing = static_cast<Mesh::Index>(mesh_.edges.size());
    const Mesh::Index shortcut = closing + 1;
    mesh_.edges.push_back({mesh_.to(leaving)});
    mesh_.edges.push_back({mesh_.from(arriving)});
    mesh_.link(mesh_.previous(arriving), shortcut);
    mesh_.link(shortcut, mesh_.next(leaving));
    mesh_.link(leaving, closing);
    mesh_.link(closing, arriving);
    return shortcut;
  }

  Mesh& mesh_;
  std::vector<Mesh::Index> leaving_;  ///< for each vertex, its edge in what is left
  std::vector<Mesh::Index> dents_;    ///< the vertices that are not convex, by x
};

/// Whether d is inside the circle through a, b and c by more than rounding, so that flips end.
bool is_inside_circle(V2 a, V2 b, V2 c, V2 d) {
  double determinant = 0;
  double magnitude = 0;
  const auto add = [&](V2 lifted, V2 first, V2 second) {
    determinant += dot(lifted, lifted) * cross(first, second);
    magnitude +=
        dot(lifted, lifted) * (std::abs(first.x * second.y) + std::abs(first.y * second.x));
  };
  add(a - d, b - d, c - d);
  add(b - d, c - d, a - d);
  add(c - d, a - d, b - d);
  return determinant > 0x1p-48 * magnitude + 0x1p-1000;
}

/// Lawson's flips.
void flip_to_delaunay(Mesh& mesh) {
  std::vector<Mesh::Index> doubtful;
  doubtful.reserve(mesh.edges.size());
  for (Mesh::Index edge = mesh.outline_size; edge < mesh.edges.size(); edge += 2) {
    doubtful.push_back(edge);
  }
  while (!doubtful.empty()) {
    const Mesh::Index ab = doubtful.back();
    doubtful.pop_back();
    const Mesh::Index ba = mesh.twin(ab);
    const Mesh::Index bc = mesh.next(ab);
    const Mesh::Index ca = mesh.next(bc);
    const Mesh::Index ad = mesh.next(ba);
    const Mesh::Index db = mesh.next(ad);
    if (!is_inside_circle(mesh.from(ab), mesh.from(ba), mesh.from(ca), mesh.from(db))) {
      continue;
    }
    mesh.edges[ab].from = mesh.from(db);
    mesh.edges[ba].from = mesh.from(ca);
    mesh.link(ab, ca);
    mesh.link(ca, ad);
    mesh.link(ad, ab);
    mesh.link(ba, db);
    mesh.link(db, bc);
    mesh.link(bc, ba);
    for (const Mesh::Index side : {bc, ca, ad, db}) {
      if (mesh.is_diagonal(side)) {
        doubtful.push_back(side);
      }
    }
  }
}

/// Follows the inward normal from the middle of an edge, triangle by triangle.
double width_behind(const Mesh& mesh, Mesh::Index start, double limit) {
  constexpr double facing = 0.8;  // the cosine of the widest tip that counts as a limb
  const V2 side = mesh.to(start) - mesh.from(start);
  const V2 along = side / length(side);
  const V2 middle = mesh.from(start) + 0.5 * side;
  for (Mesh::Index entry = start;;) {
    const Mesh::Index ahead = mesh.next(entry);
    const Mesh::Index exit = dot(mesh.to(ahead) - middle, along) < 0 ? ahead : mesh.previous(entry);
    const V2 crossed = mesh.to(exit) - mesh.from(exit);
    const double width = cross(mesh.from(exit) - middle, crossed) / cross(perp(along), crossed);
    if (!(width < limit)) {
      return limit;
    }
    if (!mesh.is_diagonal(exit)) {
      return width > 0 && -dot(crossed, along) > facing * length(crossed) ? width : limit;
    }
    entry = mesh.twin(exit);
  }
}

}  // namespace

Mesh triangulate(std::span<const V2> outline) {
  Mesh mesh;
  const auto count = static_cast<Mesh::Index>(outline.size());
  mesh.outline_size = count;
  mesh.edges.reserve(3 * outline.size());
  for (Mesh::Index k = 0; k < count; ++k) {
    mesh.edges.push_back({outline[k], k == 0 ? count - 1 : k - 1, k + 1 == count ? 0 : k + 1});
  }
  EarClipper(mesh).run();
  // Ears run out early only if products of coordinates underflow; the rest then stays one face.
  if (mesh.edges.size() == 3 * (outline.size() - 2)) {
    flip_to_delaunay(mesh);
  }
  return mesh;
}

double narrowest_limb(const Mesh& triangles, double limit) {
  for (Mesh::Index edge = 0; edge < triangles.outline_size; ++edge) {
    limit = width_behind(triangles, edge, limit);
  }
  return limit;
}

}  // namespace invar2d::detail
