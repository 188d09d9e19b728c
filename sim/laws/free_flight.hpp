#pragma once

#include <limits>
#include <vector>

#include "model/bodies.hpp"

namespace invar2d::detail::laws {

struct Moment {
  V2 position;
  double angle = 0;
  Motion motion;
};

/// The checker's own copy of the bodies, as the last step or the user left them.
struct Witnessed {
  std::vector<double> x;
  std::vector<double> y;
  std::vector<double> angle;
  std::vector<double> velocity_x;
  std::vector<double> velocity_y;
  std::vector<double> spin;
  std::vector<double> weight;  ///< the share of gravity that acts on it: none on a sleeper
  /// What damping leaves of its velocity and its spin in a step. Empty until a body has damping.
  std::vector<double> velocity_kept;
  std::vector<double> spin_kept;
  /// Of all the moving bodies that it has held, so most need no look at their own.
  double thinnest = std::numeric_limits<double>::infinity();
  double longest_lever = 0;

  [[nodiscard]] Moment moment_of(std::uint32_t body) const {
    return {{x[body], y[body]}, angle[body], {{velocity_x[body], velocity_y[body]}, spin[body]}};
  }
  void resize(std::size_t slots) {
    for (auto* column : {&x, &y, &angle, &velocity_x, &velocity_y, &spin, &weight}) {
      column->resize(slots);
    }
    for (auto* column : {&velocity_kept, &spin_kept}) {
      column->resize(column->empty() ? 0 : slots, 1);
    }
  }
};

/// Holds every body to free flight. Those that flew so are copied anew, and the others are listed
/// and keep their old copy.
struct FreeFlightJob {
  const Bodies* bodies = nullptr;
  Witnessed* before = nullptr;
  V2 gravity;
  double dt = 0;
  std::vector<std::uint32_t>* deflected = nullptr;
  std::vector<std::uint32_t>* fast = nullptr;  ///< at their last speed, over a thickness a step
};

void check_free_flight(FreeFlightJob& job, bool simd);

}  // namespace invar2d::detail::laws
