#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

// How long the iterative solver goes on, and how boldly.

namespace invar2d::detail {

/// Nesterov's schedule, with which k iterations carry a load as far as about k²/4 plain ones would.
/// It starts over when the iterations change more and not less, as friction can make them.
class AccelerationSchedule {
 public:
  /// Of the last iteration's change, to be made again.
  [[nodiscard]] double share() const { return count_ < 2 ? 0 : (count_ - 1) / (count_ + 0.5); }

  void note(double change) {
    const bool diverges = change > 2 * least_change_;
    count_ = diverges ? 0 : count_ + 1;
    least_change_ = count_ < 2 ? change : std::min(least_change_, change);
  }

 private:
  double count_ = 0;
  double least_change_ = std::numeric_limits<double>::infinity();
};

/// An island of few contacts can afford many iterations. A pile needs more while bodies crash into
/// it, or it would be squeezed and spring back.
inline std::size_t most_iterations(std::size_t contacts, std::size_t impacts) {
  return std::clamp<std::size_t>(20'000 / contacts, 100 * impacts > contacts ? 40 : 9, 256);
}

}  // namespace invar2d::detail
