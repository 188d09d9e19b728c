#pragma once

#include <algorithm>
#include <limits>

#include "math/v2.hpp"

namespace invar2d::detail::laws {

inline constexpr double endless = std::numeric_limits<double>::infinity();

/// Empty until something is added.
struct Box {
  V2 low{endless, endless};
  V2 high{-endless, -endless};

  static Box around(V2 centre, double reach) {
    return {centre - V2{reach, reach}, centre + V2{reach, reach}};
  }
  static Box between(V2 p, V2 q) {
    return {{std::min(p.x, q.x), std::min(p.y, q.y)}, {std::max(p.x, q.x), std::max(p.y, q.y)}};
  }
  void add(const Box& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
  }
  void add(V2 point) { add(Box{point, point}); }
  [[nodiscard]] Box grown(double by) const { return {low - V2{by, by}, high + V2{by, by}}; }
  [[nodiscard]] Box moved(V2 by) const { return {low + by, high + by}; }
  [[nodiscard]] V2 centre() const { return 0.5 * (low + high); }
  [[nodiscard]] bool meets(const Box& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
           other.low.y <= high.y;
  }
};

}  // namespace invar2d::detail::laws
