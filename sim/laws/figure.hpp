#pragma once

#include <invar2d/shape.hpp>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "laws/box.hpp"
#include "model/catalog.hpp"

namespace invar2d::detail::laws {

/// A disc that lies within a body. Whatever reaches its centre is at least its radius deep.
struct Probe {
  V2 centre;
  double radius = 0;
};

/// A polygon as the laws see it: the declared outline, and none of the engine's convex parts.
class Figure {
 public:
  Figure(Shape shape, double thickness);

  [[nodiscard]] bool is_of(const Shape& shape) const {
    return ShapeAccess::polygon(shape) == ShapeAccess::polygon(shape_);
  }
  [[nodiscard]] std::span<const V2> corners() const {
    return ShapeAccess::polygon(shape_)->outline;
  }
  [[nodiscard]] const Box& bounds() const { return boxes_[1]; }
  [[nodiscard]] bool is_convex() const { return convex_; }
  /// A few, spread over its limbs. Most figures never need them.
  [[nodiscard]] std::span<const Probe> probes() const {
    if (!probes_) {
      probes_ = place_probes();
    }
    return *probes_;
  }

  /// Calls `visit(p, q)` for at least the edges that meet `box`, which it may shrink as it goes.
  /// The solid is on their left.
  template <class Visit>
  void for_each_edge(const Box& box, const Visit& visit, std::size_t node = 1) const {
    if (!boxes_[node].meets(box)) {
      return;
    }
    if (node < leaves_) {
      for_each_edge(box, visit, 2 * node);
      for_each_edge(box, visit, 2 * node + 1);
      return;
    }
    const std::span<const V2> ring = corners();
    const std::size_t first = (node - leaves_) * edges_per_leaf;
    for (std::size_t k = first; k < std::min(first + edges_per_leaf, ring.size()); ++k) {
      visit(ring[k], ring[k + 1 < ring.size() ? k + 1 : 0]);
    }
  }

 private:
  static constexpr std::size_t edges_per_leaf = 12;

  [[nodiscard]] std::vector<Probe> place_probes() const;

  Shape shape_;
  double thickness_;
  bool convex_ = true;
  std::size_t leaves_ = 1;
  std::vector<Box> boxes_;  ///< a binary tree over runs of edges, from index 1
  mutable std::optional<std::vector<Probe>> probes_;
};

}  // namespace invar2d::detail::laws
