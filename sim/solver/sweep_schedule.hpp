#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

// How long the resting solver goes on, and how boldly.

namespace invar2d::detail {

/// Nesterov's schedule, with which k sweeps carry a load as far as about k²/4 plain ones would.
/// It starts over when the sweeps change more and not less, as friction can make them.
class Momentum {
 public:
  [[nodiscard]] double share() const { return sweeps_ < 2 ? 0 : (sweeps_ - 1) / (sweeps_ + 0.5); }

  void note(double change) {
    const bool diverges = change > 2 * least_change_;
    sweeps_ = diverges ? 0 : sweeps_ + 1;
    least_change_ = sweeps_ < 2 ? change : std::min(least_change_, change);
  }

 private:
  double sweeps_ = 0;
  double least_change_ = std::numeric_limits<double>::infinity();
};

/// Few contacts can afford many sweeps, which a heavy body on a light one needs. So does a pile
/// while bodies crash into it, or it would be squeezed and spring back.
inline std::size_t most_sweeps(std::size_t contacts, std::size_t impacts) {
  return std::clamp<std::size_t>(20'000 / contacts, 100 * impacts > contacts ? 40 : 9, 256);
}

}  // namespace invar2d::detail
