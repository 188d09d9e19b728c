#pragma once

#include <array>
#include <cstdint>
#include <invar2d/ledger.hpp>

#include "ledger/entry.hpp"
#include "ledger/totals.hpp"

// The other side of the double entry: the bookings, each made from its law where the change
// happens. Closing a step holds them against the totals.

namespace invar2d::detail {

struct Books {
  using Accounts = std::array<WideEntry, account_names.size()>;

  // The step in progress
  Accounts pending;
  std::uint32_t pending_accounts = 0;  ///< a bit for each account in use
  Scale pending_scale;                 ///< of its impulses and bookings
  SplitErrors pending_splits;

  // The run, up to the last finished step
  Measure start;
  Measure last;
  Accounts accounts;
  Scale turnover;  ///< of all impulses and bookings
  double peak_energy_scale = 0;
  RelativeErrors worst_residual;
  SplitErrors worst_splits;
  std::uint8_t finite = 1;

  void book(Account account, const Entry& entry) {
    pending[use(account)] += entry;
    pending_scale += terms_of(entry);
  }
  void book_energy(Account account, double energy) {
    pending[use(account)].energy += Wide{energy};
    pending_scale.energy += std::abs(energy);
  }
  /// Notes the terms of an impulse or a booking that partly cancel, as each brings its rounding.
  void weigh(const Scale& terms) { pending_scale += terms; }

 private:
  std::size_t use(Account account) {
    pending_accounts |= 1U << static_cast<unsigned>(account);
    return static_cast<std::size_t>(account);
  }
};

/// Empty books that start from `start`.
Books opened_books(const Measure& start);

/// The scale of the step in progress, if it ends at `now`.
inline Scale step_scale(const Books& books, const Measure& now) {
  return books.last.scale + now.scale + books.pending_scale;
}

/// Holds the pending bookings against the change from the last totals to `now`, and files them.
StepAudit close_step(Books& books, const Measure& now);

void note_split(SplitErrors& worst, const SplitErrors& errors);

/// Each quantity's size over its scale.
RelativeErrors relative_to(const Entry& imbalance, const Scale& scale);

Ledger summarise(const Books& books);

Amounts exported(const Entry& entry);
Entry plain(const Amounts& amounts);

}  // namespace invar2d::detail
