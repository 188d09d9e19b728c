#include "solver/iteration_schedule.hpp"

#include <cmath>
#include <utility>

namespace invar2d::detail {
namespace {

/// In bodies, of a pile that is about as wide as it is high.
std::size_t height_of_pile(std::size_t contacts) {
  return static_cast<std::size_t>(std::sqrt(static_cast<double>(contacts)));
}

/// An island of few contacts can afford many iterations. A pile needs more while bodies crash into
/// it, or it would be squeezed and spring back. Its slowest sway shrinks by about (k/height)² in a
/// solve of k iterations, so k grows with the height.
std::size_t most_iterations(std::size_t contacts, std::size_t impacts) {
  const std::size_t steady = std::clamp<std::size_t>(height_of_pile(contacts) / 8, 9, 40);
  return std::clamp<std::size_t>(20'000 / contacts, 100 * impacts > contacts ? 40 : steady, 256);
}

/// A pile that is set down has no impulses to start from. If its weight were found over many steps,
/// it would sag meanwhile and ring like a spring.
std::size_t iterations_from_cold(std::size_t contacts) {
  return std::max<std::size_t>(256, 12 * height_of_pile(contacts));
}

}  // namespace

Budget::Rules Budget::rules_for(const Island& island) {
  Rules rules{.limit = island.starts_cold ? iterations_from_cold(island.contacts)
                                          : most_iterations(island.contacts, island.impacts)};
  if (island.is_throng) {
    rules.squeezing = 0.04;
  }
  // In a heap of ragdolls each iteration carries a load through whole figures, and costs as much.
  if (island.is_of_ragdolls) {
    rules.slight = 2e-4;
    rules.slight_push = 0.03;
    if (!island.is_throng && island.heavy_ratio == 0) {
      rules.limit = island.must_converge ? 128 : 24;
    }
  }
  if (island.must_converge) {
    rules.slight = 5e-5;
    rules.calm_iterations = 3;
  }
  return rules;
}

/// An iteration gives a body R times as heavy as those under it only 1/R of the impulse that it
/// needs. With acceleration that takes some multiple of √R iterations.
Budget::Budget(const Island& island)
    : island_(island),
      rules_(rules_for(island)),
      limit_for_heavy_(
          static_cast<std::size_t>(std::min(12 * std::sqrt(island.heavy_ratio), 1000.0))) {}

/// As by a motor that drives a wedge home. Its forces would throw a body far within a step, so a
/// small share of them is no small error.
bool Budget::is_jammed() const { return at_stake_ > 10 * island_.crossing_speed; }

/// Its contacts are still far from agreeing, as when a whole pile lands at once or a ram drives
/// into it: an iteration changes a step's travel by some of the thinnest body.
bool Budget::is_squeezed(double change) const {
  const auto exceeds = [&](double share) { return change > share * island_.crossing_speed; };
  const std::size_t affordable = std::min<std::size_t>(500'000 / island_.contacts, 512);
  return (done_ < affordable && exceeds(is_jammed() ? 0.005 : rules_.squeezing)) ||
         (island_.is_rammed && done_ < 400 && exceeds(0.02));
}

bool Budget::iterates_again(double approach, double change, double heavy_change) {
  constexpr std::size_t fewest = 2;
  // With no load to carry, an error does not add up from step to step.
  const double converged_share = island_.is_pressed ? 1e-5 : 1e-3;
  at_stake_ = std::max({at_stake_, approach, change});
  const double tolerance = converged_share * at_stake_ + rules_.slight * island_.crossing_speed;
  // Redundant contacts that disagree by a rounding hand their load round for ever.
  const bool stalls = change > 0.8 * std::exchange(last_change_, change) &&
                      change < 1e-3 * at_stake_ &&
                      heavy_change * island_.heavy_ratio <= 1e-3 * at_stake_ &&
                      !island_.starts_cold && !is_jammed();
  ++done_;
  calm_ = change > tolerance ? 0 : calm_ + 1;
  if (island_.must_converge) {
    return !has_converged() && done_ < rules_.limit;
  }
  return at_stake_ != 0 && (done_ < fewest || !has_converged()) && !stalls &&
         (done_ < rules_.limit || is_squeezed(change) ||
          (done_ < limit_for_heavy_ && heavy_change > tolerance));
}

/// A few would only hand a deep overlap on to the neighbours.
bool Budget::pushes_again(double fastest, bool squeezed, double change, double heavy_change) {
  // A ram leaves whole columns pressed together, which must lengthen from end to end.
  const bool is_packed = island_.is_rammed && fastest > 0.01 * island_.crossing_speed;
  const std::size_t limit =
      std::max<std::size_t>(most_iterations(island_.contacts, 0) / 3, is_packed  ? 48
                                                                      : squeezed ? 16
                                                                                 : 0);
  const bool lifts = island_.is_pressed && heavy_change > 1e-4 * fastest;
  ++done_;
  return change >= rules_.slight_push * fastest &&
         (done_ < limit || (lifts && done_ < limit_for_heavy_ / 3));
}

}  // namespace invar2d::detail
