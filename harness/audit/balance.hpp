#pragma once

#include <invar2d/ledger.hpp>
#include <span>

#include "audit/track.hpp"

namespace invar2d::harness {

/// The rounding error of each addition is kept, so that a million rows cost no digits.
struct Tally {
  double sum = 0;
  double lost = 0;
  double size = 0;  ///< the sum of the terms' magnitudes

  /// Knuth's two-sum. Most columns of most traces are 0.
  void add(double term) {
    if (term != 0) {
      const double total = sum + term;
      const double taken = total - sum;
      lost += (sum - (total - taken)) + (term - taken);
      sum = total;
      size += std::abs(term);
    }
  }
  /// Adds `sign` times the other.
  void add(const Tally& other, double sign) {
    if (other.size != 0) {
      const double both_sizes = size + other.size;
      add(sign * other.sum);
      lost += sign * other.lost;
      size = both_sizes;
    }
  }
  [[nodiscard]] double value() const { return sum + lost; }
};

/// The conserved quantities of some rows.
struct Holdings {
  Tally mass;
  Tally momentum_x;
  Tally momentum_y;
  Tally angular_momentum;
  Tally energy;     ///< kinetic, and −m g·x where that counts
  Tally potential;  ///< any other
  double kinetic = 0;

  void add(const TraceRow& row, const Surroundings& surroundings);
  void add(const Holdings& other, double sign);
  [[nodiscard]] Amounts amounts() const;
};

/// The changes of one quantity that need no booking.
struct Allowance {
  double low = 0;
  double high = 0;

  /// Any part of this change.
  void allow(double change) { (change < 0 ? low : high) += change; }
  void allow_either_way(double size) { add({-size, size}); }
  void add(const Allowance& other) {
    low += other.low;
    high += other.high;
  }
  [[nodiscard]] double part_of(double change) const {
    return std::max(low, std::min(change, high));
  }
};

struct Leeway {
  Allowance momentum_x;
  Allowance momentum_y;
  Allowance angular_momentum;
  Allowance energy;

  void add(const Leeway& other);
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
  Leeway leeway;

  /// A row of the later step, with its outside impulses.
  void add_later(const TraceRow& row, const Surroundings& surroundings);
  /// Grants what it may do by sleeping, and by being moved on purpose.
  void excuse(const Track& track, const Surroundings& surroundings);
  void add(const Balance& other);
  [[nodiscard]] Imbalance imbalance(const Surroundings& surroundings) const;
};

[[nodiscard]] Balance balance_of(std::span<const Track> tracks, const Surroundings& surroundings);

enum class Quantity : std::uint8_t { mass, momentum, angular_momentum, energy };

/// Indexed by `Quantity`.
inline constexpr std::array<std::string_view, 4> quantity_names{"mass", "momentum",
                                                                "angular_momentum", "energy"};

inline constexpr std::array all_quantities{Quantity::mass, Quantity::momentum,
                                           Quantity::angular_momentum, Quantity::energy};

[[nodiscard]] constexpr std::string_view name_of(Quantity quantity) {
  return quantity_names[static_cast<std::size_t>(quantity)];
}

/// |excess| over `size`, which may be 0.
[[nodiscard]] double relative_error(double excess, double size);
[[nodiscard]] double error_in(const RelativeErrors& errors, Quantity quantity);
/// A scalar quantity comes as the first of the two.
[[nodiscard]] Vec2 amount_of(const Amounts& amounts, Quantity quantity);

}  // namespace invar2d::harness
