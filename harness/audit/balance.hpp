#pragma once

#include <invar2d/ledger.hpp>

#include "trace/trace.hpp"

namespace invar2d::harness {

/// What acts on all the bodies of a trace between two of its steps.
struct Surroundings {
  double gravity_x = 0;
  double gravity_y = 0;
  double elapsed = 0;
  bool wrap = false;
};

/// The rounding error of each addition is kept, so that a million rows cost no digits.
struct Tally {
  double sum = 0;
  double lost = 0;
  double size = 0;  ///< the sum of the terms' magnitudes

  void add(double term);
  /// Adds `sign` times the other.
  void add(const Tally& other, double sign);
  [[nodiscard]] double value() const { return sum + lost; }
};

/// The conserved quantities of some rows.
struct Holdings {
  Tally mass;
  Tally momentum_x;
  Tally momentum_y;
  Tally angular_momentum;
  Tally energy;  ///< with the potential −m g·x, unless the world wraps

  void add(const TraceRow& row, const Surroundings& surroundings);
  void add(const Holdings& other, double sign);
  [[nodiscard]] Amounts amounts() const;
};

/// What a balance leaves unexplained.
struct Imbalance {
  Amounts excess;        ///< after − before − booked
  RelativeErrors error;  ///< its size, over the magnitudes of all that went into it
};

/// The books of some bodies from one step to the next.
struct Balance {
  Holdings before;
  Holdings after;
  Holdings spawned;
  Holdings removed;
  Holdings outside;

  /// A row of the later step, with its outside impulses.
  void add_later(const TraceRow& row, const Surroundings& surroundings);
  void add(const Balance& other);
  [[nodiscard]] Imbalance imbalance(const Surroundings& surroundings) const;
};

enum class Quantity : std::uint8_t { mass, momentum, angular_momentum, energy };

/// Indexed by `Quantity`.
inline constexpr std::array<std::string_view, 4> quantity_names{"mass", "momentum",
                                                                "angular_momentum", "energy"};

[[nodiscard]] double error_in(const RelativeErrors& errors, Quantity quantity);
/// A scalar quantity comes as the first of the two.
[[nodiscard]] Vec2 amount_of(const Amounts& amounts, Quantity quantity);

}  // namespace invar2d::harness
