// Included once for each Highway target.
#if defined(INVAR2D_LANE_SUM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef INVAR2D_LANE_SUM_INL
#undef INVAR2D_LANE_SUM_INL
#else
#define INVAR2D_LANE_SUM_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "math/exact.hpp"
#include "math/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace invar2d::detail::HWY_NAMESPACE {

/// A compensated sum in each lane of a group.
struct LaneSum {
  std::array<double, group_lanes> high{};
  std::array<double, group_lanes> low{};

  /// Adds `terms` to the lanes from `lane` on, and keeps what rounding drops (Knuth).
  template <class Tag>
  HWY_INLINE void add(Tag tag, std::size_t lane, hwy::HWY_NAMESPACE::Vec<Tag> terms) {
    const auto before = LoadU(tag, &high[lane]);
    const auto sum = before + terms;
    const auto from_terms = sum - before;
    const auto dropped = (before - (sum - from_terms)) + (terms - from_terms);
    StoreU(sum, tag, &high[lane]);
    StoreU(LoadU(tag, &low[lane]) + dropped, tag, &low[lane]);
  }

  [[nodiscard]] Wide total() const {
    return (Wide{high[0], low[0]} + Wide{high[1], low[1]}) +
           (Wide{high[2], low[2]} + Wide{high[3], low[3]});
  }

  /// For a sum of magnitudes, whose last bits do not matter.
  [[nodiscard]] double rough_total() const { return (high[0] + high[1]) + (high[2] + high[3]); }
};

/// Each lane adds up eight terms plainly before it compensates, which is nearly as exact and
/// costs an eighth.
inline constexpr std::size_t sum_block = 8 * group_lanes;

}  // namespace invar2d::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
