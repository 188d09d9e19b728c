#pragma once

#include <invar2d/settings.hpp>

#include "laws/figure.hpp"
#include "laws/limbs.hpp"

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

void sort_along_path(std::vector<Crossing>& crossings);

/// The point from p to q that is nearest to `point`.
inline V2 foot_on(V2 p, V2 q, V2 point) {
  return p == q ? p : p + std::clamp(dot(point - p, q - p) / dot(q - p, q - p), 0.0, 1.0) * (q - p);
}

/// A body's shape, all that lies beyond the walls, or the tiles, in its own frame.
class Solid {
 public:
  explicit Solid(double radius) : kind_(Kind::disc), centre_{{}, radius} {}
  Solid(const Figure& figure, double radius)
      : kind_(Kind::polygon), centre_{{}, radius}, figure_(&figure) {}
  /// One part alone, from 1; or all.
  Solid(const Limbs& limbs, double radius, std::uint16_t part)
      : kind_(Kind::limbs), part_(part), centre_{{}, radius}, limbs_(&limbs) {}
  /// Of the tiles, those of a one-way kind alone; or else all that are not one-way; or
  /// `every_tile`.
  Solid(const WorldDef& def, bool tiles, std::uint16_t kind)
      : kind_(tiles ? Kind::tiles : Kind::walls), part_(kind), def_(&def) {}
  static constexpr std::uint16_t every_tile = 0xffff;

  [[nodiscard]] bool is_disc() const { return kind_ == Kind::disc; }
  [[nodiscard]] bool has_limbs() const { return kind_ == Kind::limbs; }
  /// Whether it is a body whose angle matters.
  [[nodiscard]] bool turns() const { return kind_ == Kind::polygon || has_limbs(); }
  /// Of one that turns.
  [[nodiscard]] const Box& bounds() const {
    return has_limbs() ? limbs_->bounds() : figure_->bounds();
  }
  [[nodiscard]] bool is_convex() const {
    return has_limbs()              ? limbs_->is_convex(part_)
           : kind_ == Kind::polygon ? figure_->is_convex()
                                    : is_disc();
  }
  /// Of a body's bounding circle.
  [[nodiscard]] double radius() const { return centre_.radius; }
  [[nodiscard]] std::span<const Probe> probes() const {
    return has_limbs()          ? limbs_->probes()
           : figure_ != nullptr ? figure_->probes()
                                : std::span(&centre_, is_disc() ? 1 : 0);
  }

  /// The same within `box`, and quicker to ask there.
  [[nodiscard]] Solid within(const Box& box) const {
    Solid near = *this;
    near.node_ = has_limbs() ? limbs_->node_for(box) : 1;
    return near;
  }

  [[nodiscard]] bool contains(V2 point) const;
  /// A distance beyond `reach` counts as that.
  [[nodiscard]] Nearest nearest(V2 point, double reach) const;
  /// Replaces `found`, in the order of the path. One at its very end is left to the next path.
  void find_crossings(V2 from, V2 to, std::vector<Crossing>& found) const;

  /// Calls `visit(p, q)` for at least the edges that meet `box`, with the solid on their left.
  /// Limbs have none.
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

  template <class Visit>
  void for_each_limb(const Box& box, const Visit& visit) const {
    limbs_->for_each(box, part_, visit, node_);
  }

  /// Calls `visit(p, q, skin)` for those edges, or for the sticks of its limbs.
  template <class Visit>
  void for_each_stick(const Box& box, const Visit& visit) const {
    if (!has_limbs()) {
      for_each_edge(box, [&](V2 p, V2 q) { visit(p, q, 0.0); });
      return;
    }
    for_each_limb(box, [&](const Limb& limb) {
      limb.for_each_stick(box, [&](V2 p, V2 q) { visit(p, q, limb.skin); });
    });
  }

 private:
  enum class Kind : std::uint8_t { disc, polygon, limbs, walls, tiles };

  /// A cell's tile, if it is one of this solid's.
  struct Tile {
    bool is_there = false;
    const Polygon* polygon = nullptr;  ///< null if it fills the cell

    [[nodiscard]] bool is_full() const { return is_there && polygon == nullptr; }
  };
  [[nodiscard]] Tile tile_at(std::int64_t column, std::int64_t row) const;

  // In limb_solid.cpp
  [[nodiscard]] Nearest nearest_limb(V2 point, double reach) const;
  void find_limb_crossings(V2 from, V2 to, std::vector<Crossing>& found) const;

  void for_each_tile_edge(Box box, const std::function<void(V2, V2)>& visit) const;

  Kind kind_;
  std::uint16_t part_ = 0;
  std::size_t node_ = 1;  ///< of the limbs' tree
  Probe centre_;
  const Figure* figure_ = nullptr;
  const Limbs* limbs_ = nullptr;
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
