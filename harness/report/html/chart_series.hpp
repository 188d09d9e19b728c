#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "checks/metric.hpp"
#include "report/html/viewer.hpp"

namespace invar2d::harness {

class Session;

/// The five numbers of an `Amounts`, in the order in which pages show them.
inline constexpr std::array<std::string_view, 5> amount_titles{"energy", "momentum x", "momentum y",
                                                               "angular momentum", "mass"};
[[nodiscard]] std::array<double, amount_titles.size()> amount_values(const Amounts& amounts);

/// A log chart for each quantity's residual, against its gate. `series` goes by `error_members`.
[[nodiscard]] std::vector<Chart> residual_charts(std::span<const Series> series,
                                                 std::span<const CheckResult> checks);

/// Reads what the charts of a run show.
class ChartSeries {
 public:
  explicit ChartSeries(std::vector<std::string> watched);

  /// Once, before `attach`: also watches the first few numbers that the scenario checks.
  void watch_checks(const Session& session);
  /// Before a session's first state. Another session may then go over the same steps again.
  void attach(const Session& session);
  /// Call one of these for every state, in order: `pass` for those that the page does not show.
  void read(const Session& session, bool pinned);
  void pass(const Session& session);

  [[nodiscard]] const std::vector<std::string>& watched() const { return paths_; }
  [[nodiscard]] bool thinned() const;
  [[nodiscard]] const Series& splits() const { return splits_; }
  /// They point into this object.
  [[nodiscard]] std::vector<Chart> charts(std::span<const CheckResult> checks) const;

 private:
  using ByAccount = std::array<std::array<Series, amount_titles.size()>, account_names.size()>;

  void add_split_chart(std::span<const CheckResult> checks, std::vector<Chart>& charts) const;
  void add_law_charts(std::span<const CheckResult> checks, std::vector<Chart>& charts) const;
  void add_ledger_charts(std::vector<Chart>& charts) const;

  std::array<Series, 4> residuals_;
  std::array<Series, 4> split_errors_;
  Series splits_;
  std::array<Series, law_names.size()> laws_;
  Series kinetic_;
  Series potential_;
  Series energy_;
  ByAccount accounts_;
  ByAccount bookings_;  ///< of each step
  Series energy_change_;
  std::optional<Ledger> ledger_before_;
  Series asleep_;
  Series pair_checks_;
  std::optional<std::uint64_t> pair_checks_before_;

  std::vector<std::string> paths_;
  std::vector<Watch> watches_;
  std::vector<Series> watched_;
};

}  // namespace invar2d::harness
