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
  [[nodiscard]] float share() const { return count_ < 2 ? 0 : (count_ - 1) / (count_ + 0.5F); }

  void note(double change) {
    const bool diverges = change > 2 * least_change_;
    count_ = diverges ? 0 : count_ + 1;
    least_change_ = count_ < 2 ? change : std::min(least_change_, change);
  }

 private:
  float count_ = 0;
  double least_change_ = std::numeric_limits<double>::infinity();
};

/// Decides after each iteration of one solve whether there is to be another. A change is the most
/// that one changed a velocity; a heavy change, that of a heavy body.
class Budget {
 public:
  struct Island {
    std::size_t contacts = 0;
    std::size_t impacts = 0;
    double crossing_speed = 0;  ///< of its thinnest body's thickness in a substep
    double heavy_ratio = 0;     ///< of its heaviest body to a typical one; 0 unless that is large
    bool is_rammed = false;     ///< no joint holds such a body
    bool is_pressed = false;    ///< by a force that lasts
    bool starts_cold = false;
    bool is_throng = false;
    bool is_of_ragdolls = false;
    bool must_converge = false;  ///< it is small, and the direct solver takes over if it does not
  };

  explicit Budget(const Island& island);

  /// `approach` is the fastest that any contact came with.
  bool iterates_again(double approach, double change, double heavy_change);
  /// For pushing apart, at up to the speed `fastest`. `squeezed` says that some overlap is deep.
  bool pushes_again(double fastest, bool squeezed, double change, double heavy_change);

  [[nodiscard]] bool has_converged() const { return calm_ >= rules_.calm_iterations; }
  [[nodiscard]] std::size_t done() const { return done_; }

 private:
  /// What the kind of island calls for.
  struct Rules {
    std::size_t limit = 0;
    std::size_t calm_iterations = 1;  ///< in a row, to have converged
    double slight = 0;                ///< a change that is none, over the crossing speed
    double squeezing = 0.005;         ///< and one that shows a squeeze
    double slight_push = 1e-3;        ///< over the fastest push
  };

  static Rules rules_for(const Island& island);
  [[nodiscard]] bool is_jammed() const;
  [[nodiscard]] bool is_squeezed(double change) const;

  Island island_;
  Rules rules_;
  std::size_t limit_for_heavy_;
  std::size_t done_ = 0;
  std::size_t calm_ = 0;  ///< the last iterations that changed next to nothing
  double at_stake_ = 0;   ///< a speed
  double last_change_ = std::numeric_limits<double>::infinity();
};

}  // namespace invar2d::detail
