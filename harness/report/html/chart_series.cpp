#include "report/html/chart_series.hpp"

#include <algorithm>
#include <limits>

#include "checks/quantities.hpp"
#include "report/html/markup.hpp"
#include "session/session.hpp"

namespace invar2d::harness {
namespace {

/// Shared among the watched metrics, so that any number of them fit a page.
constexpr std::size_t watched_stretches = 32 * Series::default_stretches;
constexpr std::size_t most_charted_checks = 8;
constexpr std::size_t total_style = account_names.size();

}  // namespace

std::array<double, amount_titles.size()> amount_values(const Amounts& amounts) {
  return {amounts.energy, amounts.momentum.data()[0], amounts.momentum.data()[1],
          amounts.angular_momentum, amounts.mass};
}

std::vector<Chart> residual_charts(std::span<const Series> series,
                                   std::span<const CheckResult> checks) {
  std::vector<Chart> charts;
  for (std::size_t k = 0; k < error_members.size(); ++k) {
    const std::string name(error_members[k].name);
    charts.push_back({"Residual of each step",
                      spaced_name(name),
                      Chart::Kind::log_lines,
                      {{"", &series[k]}},
                      gates_of(checks, "residual." + name)});
  }
  return charts;
}

ChartSeries::ChartSeries(std::vector<std::string> watched) : paths_(std::move(watched)) {
  const std::size_t share = watched_stretches / std::max<std::size_t>(paths_.size(), 1) / 2 * 2;
  watched_.assign(paths_.size(),
                  Series(std::clamp<std::size_t>(share, 2, Series::default_stretches)));
}

void ChartSeries::watch_checks(const Session& session) {
  const std::size_t most = paths_.size() + most_charted_checks;
  for (const Check& check : session.scenario().checks) {
    const std::string& path = check.metric;
    if (paths_.size() == most || path.starts_with("residual.") || path.starts_with("split.") ||
        path.starts_with("laws.") || std::ranges::count(paths_, path) > 0) {
      continue;
    }
    // A session that was resumed has missed the events so far.
    const Metric metric = resolve_metric(path, session);
    if (metric.number && !(metric.counts_events && session.steps() > 0)) {
      paths_.push_back(path);
      watched_.emplace_back();
    }
  }
}

void ChartSeries::attach(const Session& session) {
  pair_checks_before_.reset();
  ledger_before_.reset();
  watches_.clear();
  for (const std::string& path : paths_) {
    watches_.emplace_back(path, session);
  }
}

void ChartSeries::pass(const Session& session) {
  pair_checks_before_ = session.world().counters().pair_checks;
  ledger_before_ = session.world().ledger();
  for (Watch& watch : watches_) {
    static_cast<void>(watch.read(session));  // it may be counting events
  }
}

void ChartSeries::read(const Session& session, bool pinned) {
  const World& world = session.world();
  const std::uint64_t step = session.steps();
  const auto add = [&](Series& series, double value) { series.add(step, value, pinned); };

  const StepAudit& audit = world.audit();
  for (std::size_t k = 0; k < error_members.size() && step > 0; ++k) {
    add(residuals_[k], charted_error(audit.residual.*error_members[k].member));
    if (audit.split.count > 0) {
      add(split_errors_[k], charted_error(audit.split.*error_members[k].member));
    }
  }
  for (std::size_t k = 0; k < laws_.size() && step > 0; ++k) {
    add(laws_[k], audit.laws.values[k]);
  }

  const auto splits =
      std::ranges::count(world.events().bodies, BodyEventType::split, &BodyEvent::type);
  if (splits > 0) {
    add(splits_, static_cast<double>(splits));
  }

  const Ledger ledger = world.ledger();
  add(kinetic_, ledger.end.kinetic);
  add(potential_, ledger.end.potential);
  add(energy_, ledger.end.energy);
  for (std::size_t account = 0; account < accounts_.size(); ++account) {
    const auto values = amount_values(ledger.accounts[account]);
    for (std::size_t k = 0; k < values.size(); ++k) {
      add(accounts_[account][k], values[k]);
      if (ledger_before_) {
        add(bookings_[account][k], values[k] - amount_values(ledger_before_->accounts[account])[k]);
      }
    }
  }
  if (ledger_before_) {
    add(energy_change_, ledger.end.energy - ledger_before_->end.energy);
  }
  ledger_before_ = ledger;
  add(asleep_, static_cast<double>(count_asleep(world)));

  const std::uint64_t pair_checks = world.counters().pair_checks;
  if (pair_checks_before_) {
    add(pair_checks_, static_cast<double>(pair_checks - *pair_checks_before_));
  }
  pair_checks_before_ = pair_checks;
  for (std::size_t k = 0; k < watches_.size(); ++k) {
    add(watched_[k], watches_[k].read(session).value_or(std::numeric_limits<double>::quiet_NaN()));
  }
}

bool ChartSeries::thinned() const {
  return energy_.thinned() || std::ranges::any_of(watched_, &Series::thinned);
}

void ChartSeries::add_split_chart(std::span<const CheckResult> checks,
                                  std::vector<Chart>& charts) const {
  Chart chart{"Splits", "error of the worst split in a step", Chart::Kind::log_dots};
  for (std::size_t k = 0; k < error_members.size(); ++k) {
    const std::string name(error_members[k].name);
    chart.curves.push_back({spaced_name(name), &split_errors_[k], k});
    const std::vector<double> gates = gates_of(checks, "split." + name);
    chart.gates.insert(chart.gates.end(), gates.begin(), gates.end());
  }
  if (!split_errors_[0].points().empty()) {
    charts.push_back(std::move(chart));
  }
}

void ChartSeries::add_law_charts(std::span<const CheckResult> checks,
                                 std::vector<Chart>& charts) const {
  for (std::size_t k = 0; k < laws_.size(); ++k) {
    if (!laws_[k].is_all_zero()) {
      const std::string name(law_names[k]);
      std::vector<double> gates = gates_of(checks, "laws." + name);
      std::erase(gates, 0);  // a log scale has no place for it
      charts.push_back(
          {"Laws in each step", name, Chart::Kind::log_lines, {{"", &laws_[k]}}, std::move(gates)});
    }
  }
}

void ChartSeries::add_ledger_charts(std::vector<Chart>& charts) const {
  for (const bool per_step : {true, false}) {
    const ByAccount& series = per_step ? bookings_ : accounts_;
    for (std::size_t k = 0; k < amount_titles.size(); ++k) {
      Chart chart{.heading = per_step ? "Ledger by account, booked in each step"
                                      : "Ledger by account, booked so far",
                  .title = std::string(amount_titles[k]),
                  .has_peaks = per_step};
      for (std::size_t account = 0; account < series.size(); ++account) {
        if (!series[account][k].is_all_zero()) {
          chart.curves.push_back(
              {std::string(account_names[account]), &series[account][k], account});
        }
      }
      if (per_step && amount_titles[k] == "energy" && chart.curves.size() > 1) {
        chart.curves.push_back({"total", &energy_change_, total_style});
      }
      if (!chart.curves.empty()) {
        charts.push_back(std::move(chart));
      }
    }
  }
}

std::vector<Chart> ChartSeries::charts(std::span<const CheckResult> checks) const {
  std::vector<Chart> charts = residual_charts(residuals_, checks);
  add_split_chart(checks, charts);
  add_law_charts(checks, charts);
  for (std::size_t k = 0; k < paths_.size(); ++k) {
    charts.push_back({"Watched and checked",
                      paths_[k],
                      Chart::Kind::lines,
                      {{"", &watched_[k]}},
                      gates_of(checks, paths_[k])});
  }
  charts.push_back({"Energy",
                    "of the dynamic bodies",
                    Chart::Kind::lines,
                    {{"kinetic", &kinetic_, 0},
                     {"potential", &potential_, 1},
                     {"total", &energy_, total_style}}});
  add_ledger_charts(charts);
  charts.push_back({"Work", "pair checks per step", Chart::Kind::lines, {{"", &pair_checks_}}});
  if (!asleep_.is_all_zero()) {
    charts.push_back({"Work", "bodies asleep", Chart::Kind::lines, {{"", &asleep_}}});
  }
  return charts;
}

}  // namespace invar2d::harness
