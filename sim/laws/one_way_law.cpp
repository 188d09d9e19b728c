#include "laws/one_way_law.hpp"

#include <algorithm>

namespace invar2d::detail::laws {

/// It finds when the visitor first lay a fortieth of the thickness deep. It had come from the
/// stopping side if a step that way would then have taken it out, and a step sideways would not.
bool enters_from_stopping_side(const VisitorDepth& depth, double dt, double travel,
                               double thickness) {
  constexpr double most_looks = 4096;
  constexpr int halvings = 12;
  const double threshold = 0.025 * thickness;
  if (depth(0, {}) > threshold) {
    return false;
  }
  const int looks = 2 * (1 + static_cast<int>(std::min(2 * travel / thickness, most_looks)));
  double outside = 0;
  double inside = -1;
  bool is_clear = false;
  for (int look = 1; look <= looks && !is_clear; ++look) {
    const double time = dt * look / looks;
    const double now = depth(time, {});
    if (inside < 0) {
      (now > threshold ? inside : outside) = time;
    }
    // One that has only just gone in, late in the step, has its contact in the next.
    is_clear = now > (2 * look == looks ? 1 : 2) * threshold;
  }
  if (!is_clear) {
    return false;
  }
  for (int k = 0; k < halvings; ++k) {
    const double middle = 0.5 * (outside + inside);
    (depth(middle, {}) > threshold ? inside : outside) = middle;
  }
  const double stride = 1.12 * threshold;
  return depth(inside, {stride, 0}) < 0.25 * threshold &&
         std::min(depth(inside, {0, stride}), depth(inside, {0, -stride})) > 0.5 * threshold;
}

}  // namespace invar2d::detail::laws
