#pragma once

#include <invar2d/settings.hpp>

#include "laws/figure.hpp"

namespace invar2d::detail::laws {

struct Nearest {
  double distance = 0;  ///< to the surface; negative inside
  V2 normal;            ///< the way out; zero if no surface is within reach
};

/// Where a straight path goes through a surface.
struct Crossing {
  double share = 0;  ///< of the path
  V2 normal;         ///< outward
};

/// A disc, a polygon, all that lies beyond the walls, or the tiles, in its own frame.
class Solid {
 public:
  explicit Solid(double radius) : kind_(Kind::disc), centre_{{}, radius} {}
  Solid(const Figure& figure, double radius)
      : kind_(Kind::polygon), centre_{{}, radius}, figure_(&figure) {}
  Solid(const WorldDef& def, bool tiles) : kind_(tiles ? Kind::tiles : Kind::walls), def_(&def) {}

  [[nodiscard]] bool is_disc() const { return kind_ == Kind::disc; }
  [[nodiscard]] const Figure* figure() const { return figure_; }
  /// Of a body's bounding circle.
  [[nodiscard]] double radius() const { return centre_.radius; }
  [[nodiscard]] std::span<const Probe> probes() const {
    return figure_ != nullptr ? figure_->probes() : std::span(&centre_, is_disc() ? 1 : 0);
  }

  [[nodiscard]] bool contains(V2 point) const;
  /// A distance beyond `reach` counts as that.
  [[nodiscard]] Nearest nearest(V2 point, double reach) const;
  /// Replaces `found`, in the order of the path. One at its very end is left to the next path.
  void find_crossings(V2 from, V2 to, std::vector<Crossing>& found) const;

  /// Calls `visit(p, q)` for at least the edges that meet `box`, with the solid on their left.
  template <class Visit>
  void for_each_edge(const Box& box, const Visit& visit) const {
    if (kind_ == Kind::polygon) {
      figure_->for_each_edge(box, visit);
    } else if (kind_ == Kind::walls) {
      const V2 size{def_->size.x(), def_->size.y()};
      visit(V2{}, V2{0, size.y});
      visit(V2{0, size.y}, size);
      visit(size, V2{size.x, 0});
      visit(V2{size.x, 0}, V2{});
    } else if (kind_ == Kind::tiles) {
      for_each_tile_edge(box, std::cref(visit));
    }
  }

 private:
  enum class Kind : std::uint8_t { disc, polygon, walls, tiles };

  void for_each_tile_edge(Box box, const std::function<void(V2, V2)>& visit) const;

  Kind kind_;
  Probe centre_;
  const Figure* figure_ = nullptr;
  const WorldDef* def_ = nullptr;
};

/// A solid where it stands.
struct PlacedSolid {
  const Solid& solid;
  Frame frame;

  [[nodiscard]] Nearest nearest(V2 point, double reach) const {
    const Nearest own = solid.nearest(to_local(frame, point), reach);
    return {own.distance, rotate(frame.rotation, own.normal)};
  }
};

/// How deep a body lies in another solid, at least; not above zero if they are apart. It looks at
/// the probes, the corners, and the middle of each stretch of an edge that is inside the other.
double overlap_depth(const PlacedSolid& body, const PlacedSolid& other,
                     std::vector<Crossing>& scratch);

}  // namespace invar2d::detail::laws
