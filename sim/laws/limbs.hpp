#pragma once

#include <memory>
#include <vector>

#include "laws/figure.hpp"

namespace invar2d::detail::laws {

/// All points within `skin` of a polygon, of a stick from p to q, or of the one point p = q.
struct Limb {
  std::shared_ptr<const Figure> core;  ///< null for a stick
  Frame frame;                         ///< of the core
  V2 p;
  V2 q;
  double skin = 0;
  std::uint16_t part = 0;
  bool is_line = false;  ///< it was declared with no area, and its skin is only a hair

  /// Calls `visit(p, q)` for at least the edges of its core that come within its skin of `box`.
  template <class Visit>
  void for_each_stick(const Box& box, const Visit& visit) const {
    if (core == nullptr) {
      visit(p, q);
      return;
    }
    const double reach = skin + 0.5 * length(box.high - box.low);
    const Box own = reach < endless ? Box::around(to_local(frame, box.centre()), reach) : box;
    core->for_each_edge(own,
                        [&](V2 from, V2 to) { visit(to_world(frame, from), to_world(frame, to)); });
  }
};

/// A capsule, a rounded polygon, a chain or a compound as the laws see it: as it was declared, and
/// with none of the engine's cores. Sensors are no part of it.
class Limbs {
 public:
  explicit Limbs(Shape shape);

  [[nodiscard]] bool is_of(const Shape& shape) const {
    return ShapeAccess::polygon(shape) == ShapeAccess::polygon(shape_);
  }
  [[nodiscard]] const Box& bounds() const { return boxes_[1]; }
  [[nodiscard]] std::span<const Probe> probes() const { return probes_; }
  /// Of that part alone, from 1; or of all.
  [[nodiscard]] bool is_convex(std::uint16_t part) const;

  /// The least node of the tree that has all the limbs which meet `box`.
  [[nodiscard]] std::size_t node_for(const Box& box) const {
    std::size_t node = 1;
    while (node < leaves_) {
      const bool left = boxes_[2 * node].meets(box);
      if (left && boxes_[2 * node + 1].meets(box)) {
        break;
      }
      node = 2 * node + (left ? 0 : 1);
    }
    return node;
  }

  /// Calls `visit(limb)` for at least those of that part, or of all, that meet `box`, which it may
  /// shrink as it goes.
  template <class Visit>
  void for_each(const Box& box, std::uint16_t part, const Visit& visit, std::size_t node) const {
    if (!boxes_[node].meets(box)) {
      return;
    }
    if (node < leaves_) {
      for_each(box, part, visit, 2 * node);
      for_each(box, part, visit, 2 * node + 1);
    } else if (node - leaves_ < limbs_.size() &&
               (part == 0 || limbs_[node - leaves_].part == part)) {
      visit(limbs_[node - leaves_]);
    }
  }

 private:
  void add(const Shape& shape, const Frame& frame, std::uint16_t part);
  void place_probes();

  Shape shape_;
  std::vector<Limb> limbs_;
  std::vector<Probe> probes_;
  std::size_t leaves_ = 1;
  std::vector<Box> boxes_;  ///< a binary tree over the limbs, from index 1
};

/// What the laws make of each body's shape, when it is first needed.
template <class View>
class Views {
 public:
  template <class... Arguments>
  const View& of(const Shape& shape, std::uint32_t body, const Arguments&... arguments) {
    by_slot_.resize(std::max<std::size_t>(by_slot_.size(), body + 1));
    std::shared_ptr<const View>& own = by_slot_[body];
    if (!own || !own->is_of(shape)) {
      own = last_ =
          last_ && last_->is_of(shape) ? last_ : std::make_shared<View>(shape, arguments...);
    }
    return *own;
  }

 private:
  std::vector<std::shared_ptr<const View>> by_slot_;
  std::shared_ptr<const View> last_;
};

}  // namespace invar2d::detail::laws
