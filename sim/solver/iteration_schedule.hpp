#pragma once

#include <algorithm>
#include <cmath>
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

/// In bodies, of a pile that is about as wide as it is high.
inline std::size_t height_of_pile(std::size_t contacts) {
  return static_cast<std::size_t>(std::sqrt(static_cast<double>(contacts)));
}

/// An island of few contacts can afford many iterations. A pile needs more while bodies crash into
/// it, or it would be squeezed and spring back. Its slowest sway shrinks by about (k/height)² in a
/// solve of k iterations, so k grows with the height.
inline std::size_t most_iterations(std::size_t contacts, std::size_t impacts) {
  const std::size_t steady = std::clamp<std::size_t>(height_of_pile(contacts) / 8, 9, 40);
  return std::clamp<std::size_t>(20'000 / contacts, 100 * impacts > contacts ? 40 : steady, 256);
}

/// While its contacts are still far from agreeing, as when a whole pile lands at once.
inline std::size_t most_iterations_in_a_squeeze(std::size_t contacts) {
  return std::min<std::size_t>(500'000 / contacts, 512);
}

/// Of pushing apart. A few would only hand a deep overlap on to the neighbours.
inline std::size_t most_pushes(std::size_t contacts, bool squeezed) {
  return std::max<std::size_t>(most_iterations(contacts, 0) / 3, squeezed ? 16 : 0);
}

/// A pile that is set down has no impulses to start from. If its weight were found over many steps,
/// it would sag meanwhile and ring like a spring.
inline std::size_t iterations_from_cold(std::size_t contacts) {
  return std::max<std::size_t>(256, 12 * height_of_pile(contacts));
}

}  // namespace invar2d::detail
