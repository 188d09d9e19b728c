#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <invar2d/body.hpp>
#include <invar2d/laws.hpp>
#include <string>
#include <string_view>

namespace invar2d {

/// The causes of change. docs/ledger.md gives the law of each.
enum class Account : std::uint8_t {
  gravity,
  supports,
  restitution,
  friction,
  drag,
  input,
  spawn,
  remove,
  split,
  wrap,
  overlap,
  integrator,
  sleep,
};

/// Indexed by `Account`.
inline constexpr std::array<std::string_view, 13> account_names{
    "gravity", "supports", "restitution", "friction", "drag",       "input", "spawn",
    "remove",  "split",    "wrap",        "overlap",  "integrator", "sleep"};

/// The four conserved quantities. Angular momentum is orbital plus spin, about the origin.
struct Amounts {
  double mass = 0;
  Vec2 momentum{0, 0};
  double angular_momentum = 0;
  double energy = 0;
};

/// Sums over the dynamic bodies; `energy` is `kinetic` plus `potential`.
struct Totals : Amounts {
  double kinetic = 0;
  double potential = 0;
};

/// For each quantity, |after − before − booked| over the magnitudes of all that went into it.
struct RelativeErrors {
  double mass = 0;
  double momentum = 0;
  double angular_momentum = 0;
  double energy = 0;
};

/// For each quantity, a sum of magnitudes: the scale of the rounding in what they add up to.
struct Magnitudes {
  double mass = 0;
  double momentum = 0;
  double angular_momentum = 0;
  double energy = 0;
};

/// The worst errors of some splits.
struct SplitErrors : RelativeErrors {
  double spin_momentum = 0;  ///< of ΣIω, for `halves`
  std::uint64_t count = 0;   ///< of the splits
};

/// The books of a whole run, up to the last finished step.
struct Ledger {
  Totals start;
  Totals end;
  std::array<Amounts, account_names.size()> accounts;
  RelativeErrors residual;  ///< the worst single step
  RelativeErrors drift;     ///< the whole run
  RelativeErrors change;    ///< the whole run, with no booking taken off
  SplitErrors split;        ///< the worst single split
  /// The share of numerical energy in all that moved, in the worst island. With the laws off, it is
  /// the net energy in `overlap` and `integrator`, over the most that the whole world had at stake.
  double numerical = 0;
  bool finite = true;  ///< no state had a NaN or an infinity
  LawValues laws;      ///< the worst single step; zero with the laws off

  [[nodiscard]] const Amounts& operator[](Account account) const {
    return accounts[static_cast<std::size_t>(account)];
  }
};

/// The errors of one step alone: all that a gate has to read while it passes.
struct StepAudit {
  RelativeErrors residual;
  SplitErrors split;
  bool finite = true;
  Magnitudes turnover;  ///< of the step's impulses and bookings
  LawValues laws;
};

// Per-body books count kinetic energy alone: gravity and springs do work on a body like any
// other cause.

/// One body's books for the last finished step.
struct BodyBooks {
  /// Every impulse, angular impulse and work on the body, from outside or from other bodies, since
  /// the step began or the body was born.
  Amounts received;
  /// The size of after − before − received, over the whole world's scale: this body's share of
  /// the step's residual.
  RelativeErrors unexplained;
};

/// A dynamic body that came or went during the last finished step.
struct Transfer {
  enum class Kind : std::uint8_t {
    spawn,  ///< also the fragment of a body that was not dynamic
    remove,
    split,  ///< a parent; its fragments follow it in the list
    fragment,
  };
  Kind kind = Kind::spawn;
  BodyId body;
  std::string name;
  BodyState state;   ///< at that moment
  Amounts received;  ///< `remove` and `split`: the body's books up to that moment
  Amounts booked;    ///< `split`: what the rule adds to the family, by its law
};

}  // namespace invar2d
