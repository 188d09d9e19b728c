#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "math/v2.hpp"
#include "trace/trace.hpp"

namespace invar2d::harness {

using detail::V2;

[[nodiscard]] inline V2 position_of(const TraceRow& row) {
  return {row[Column::x], row[Column::y]};
}
[[nodiscard]] inline V2 velocity_of(const TraceRow& row) {
  return {row[Column::vx], row[Column::vy]};
}
[[nodiscard]] inline V2 momentum_of(const TraceRow& row) {
  return row[Column::mass] * velocity_of(row);
}
[[nodiscard]] inline double spin_momentum_of(const TraceRow& row) {
  return row[Column::inertia] * row[Column::spin];
}
[[nodiscard]] inline double kinetic_energy_of(const TraceRow& row) {
  return (dot(momentum_of(row), velocity_of(row)) + spin_momentum_of(row) * row[Column::spin]) / 2;
}
[[nodiscard]] inline V2 outside_impulse_of(const TraceRow& row) {
  return {row[Column::jx], row[Column::jy]};
}

[[nodiscard]] inline bool same_ids(const std::vector<TraceRow>& a, const std::vector<TraceRow>& b) {
  return std::ranges::equal(a, b, {}, &TraceRow::id, &TraceRow::id);
}

/// What acts on all the bodies of a trace between two of its steps.
struct Surroundings {
  V2 gravity;
  double dt = 0;
  double elapsed = 0;
  double damping = 0;
  V2 period;  ///< the size of a torus, or zero
  /// Energy includes −m g·x. Otherwise gravity's work is taken from the velocities.
  bool has_weight_energy = true;
  /// What holds a sleeper up is known too, so its sleep does not excuse it from gravity.
  bool knows_all_supports = false;
  double epsilon = 0;  ///< of the engine's positions; 0 unless the laws are on

  /// The velocity that gravity gives.
  [[nodiscard]] V2 fall() const { return elapsed * gravity; }
  /// An engine that takes velocities from positions, as Verlet's method does, has their rounding.
  [[nodiscard]] double velocity_rounding(const TraceRow& row) const {
    constexpr double roundings = 8 * std::numeric_limits<double>::epsilon();
    const double far = std::abs(row[Column::x]) + std::abs(row[Column::y]) +
                       row[Column::radius] * (1 + std::abs(row[Column::angle]));
    return dt > 0 ? roundings * far / dt : 0;
  }
  /// The shortest among the images of an offset.
  [[nodiscard]] V2 nearest(V2 offset) const {
    const auto along = [](double way, double size) {
      return size > 0 && 2 * std::abs(way) > size ? std::remainder(way, size) : way;
    };
    return {along(offset.x, period.x), along(offset.y, period.y)};
  }
};

/// One body from a step to the next. It starts as a state or a spawn, and ends as a state or a
/// removal. A fragment may lack the start, and its parent the end.
struct Track {
  const TraceRow* start = nullptr;
  const TraceRow* end = nullptr;
  /// It appears or vanishes with no event and no parent to say why.
  bool is_unannounced = false;
  bool has_dozed = false;  ///< it slept between its two rows

  [[nodiscard]] bool is_whole() const { return start != nullptr && end != nullptr; }
  /// The body is there in both steps.
  [[nodiscard]] bool stays() const {
    return is_whole() && start->kind == RowKind::state && end->kind == RowKind::state;
  }
  [[nodiscard]] const TraceRow& first() const { return start != nullptr ? *start : *end; }
  [[nodiscard]] const TraceRow& last() const { return end != nullptr ? *end : *start; }
  [[nodiscard]] double radius() const {
    return std::max(first()[Column::radius], last()[Column::radius]);
  }
  [[nodiscard]] double top_speed() const {
    const V2 from = velocity_of(first());
    const V2 to = velocity_of(last());
    return std::sqrt(std::max(dot(from, from), dot(to, to)));
  }
  [[nodiscard]] double top_spin() const {
    return std::max(std::abs(first()[Column::spin]), std::abs(last()[Column::spin]));
  }
  [[nodiscard]] bool sleeps() const { return has_dozed || first().is_asleep || last().is_asleep; }
  [[nodiscard]] bool sleeps_on() const { return first().is_asleep && last().is_asleep; }
  [[nodiscard]] bool has_potential() const {
    return first()[Column::potential] != 0 || last()[Column::potential] != 0;
  }
  [[nodiscard]] V2 way(const Surroundings& around) const {
    return around.nearest(position_of(last()) - position_of(first()));
  }
  /// Engines keep a skin round their shapes, and act on a contact before it closes.
  [[nodiscard]] double reach(const Surroundings& around) const {
    return 1.2 * radius() + 2 * (top_speed() + length(around.fall())) * around.elapsed;
  }
  /// The size of the change of its spin's angular momentum.
  [[nodiscard]] double twist() const {
    return std::abs(spin_momentum_of(last()) - spin_momentum_of(first()));
  }
  /// The impulse that neither gravity nor the log explains: that of its contacts.
  [[nodiscard]] V2 push(const Surroundings& around) const {
    return momentum_of(last()) - momentum_of(first()) - last()[Column::mass] * around.fall() -
           outside_impulse_of(last());
  }
};

}  // namespace invar2d::harness
