#include "ledger/books.hpp"

#include <algorithm>
#include <bit>

#include "math/convert.hpp"

namespace invar2d::detail {
namespace {

/// Unlike std::max, this keeps a NaN: an error that is not a number must not pass for none.
void keep_worst(double& worst, double error) {
  if (error > worst || std::isnan(error)) {
    worst = error;
  }
}

void keep_worst(RelativeErrors& worst, const RelativeErrors& errors) {
  keep_worst(worst.mass, errors.mass);
  keep_worst(worst.momentum, errors.momentum);
  keep_worst(worst.angular_momentum, errors.angular_momentum);
  keep_worst(worst.energy, errors.energy);
}

/// before + booked − after
Entry imbalance(const Measure& before, WideEntry booked, const Measure& after) {
  booked += before.held;
  booked += -after.held;
  return booked.rounded();
}

Totals exported(const Measure& measure) {
  return {exported(measure.held), measure.kinetic, measure.potential};
}

}  // namespace

Amounts exported(const Entry& entry) {
  return {entry.mass, exported(entry.momentum), entry.angular_momentum, entry.energy};
}

Entry plain(const Amounts& amounts) {
  return {amounts.mass, plain(amounts.momentum), amounts.angular_momentum, amounts.energy};
}

RelativeErrors relative_to(const Entry& imbalance, const Scale& scale) {
  const Scale size = terms_of(imbalance);
  const auto over = [](double error, double sum) { return error / std::max(sum, least_scale); };
  return {over(size.mass, scale.mass), over(size.momentum, scale.momentum),
          over(size.angular_momentum, scale.angular_momentum), over(size.energy, scale.energy)};
}

void note_split(SplitErrors& worst, const SplitErrors& errors) {
  keep_worst(worst, errors);
  keep_worst(worst.spin_momentum, errors.spin_momentum);
  worst.count += errors.count;
}

Books opened_books(const Measure& start) {
  Books books;
  books.start = books.last = start;
  books.finite = std::isfinite(start.held.energy) ? 1 : 0;
  return books;
}

StepAudit close_step(Books& books, const Measure& now) {
  WideEntry booked;
  // Not the step's scale, which counts every impulse and so grows with the substeps.
  double energy_at_stake = books.last.scale.energy + now.scale.energy;
  for (; books.pending_accounts != 0; books.pending_accounts &= books.pending_accounts - 1) {
    const auto account = static_cast<std::size_t>(std::countr_zero(books.pending_accounts));
    booked += books.pending[account];
    energy_at_stake += std::abs(books.pending[account].rounded().energy);
    books.accounts[account] += books.pending[account];
    books.pending[account] = {};
  }
  const Scale scale = step_scale(books, now);
  const StepAudit audit{relative_to(imbalance(books.last, booked, now), scale),
                        books.pending_splits, std::isfinite(now.held.energy), books.pending_scale};

  keep_worst(books.worst_residual, audit.residual);
  if (audit.split.count > 0) {
    note_split(books.worst_splits, audit.split);
  }
  books.finite = books.finite != 0 && audit.finite ? 1 : 0;
  books.peak_energy_scale = std::max(books.peak_energy_scale, energy_at_stake);
  books.turnover += books.pending_scale;
  books.last = now;
  books.pending_scale = {};
  books.pending_splits = {};
  return audit;
}

Ledger summarise(const Books& books) {
  Ledger ledger;
  ledger.start = exported(books.start);
  ledger.end = exported(books.last);
  WideEntry booked;
  for (std::size_t account = 0; account < books.accounts.size(); ++account) {
    ledger.accounts[account] = exported(books.accounts[account].rounded());
    booked += books.accounts[account];
  }
  const Scale ends = books.start.scale + books.last.scale;
  ledger.residual = books.worst_residual;
  ledger.drift = relative_to(imbalance(books.start, booked, books.last), ends + books.turnover);
  ledger.change = relative_to(imbalance(books.start, {}, books.last), ends);
  ledger.split = books.worst_splits;
  ledger.numerical =
      (std::abs(ledger[Account::overlap].energy) + std::abs(ledger[Account::integrator].energy)) /
      std::max(books.peak_energy_scale, least_scale);
  ledger.finite = books.finite != 0;
  return ledger;
}

}  // namespace invar2d::detail
