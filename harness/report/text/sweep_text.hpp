#pragma once

#include <string>

#include "report/text/text_table.hpp"
#include "sweep/sweep_result.hpp"

namespace invar2d::harness {

/// With `digits` at the least.
[[nodiscard]] std::string reading_text(double value, bool is_flag, int digits);
/// Enough to tell a metric's limits from each other, and from its worst value.
[[nodiscard]] int reading_digits(const MetricSummary& summary);

/// "seeds 1..100, 3 variants, shard 0/4".
[[nodiscard]] std::string sweep_scope(const SweepPlan& plan);
/// "2 of 100 runs failed".
[[nodiscard]] std::string sweep_tally(const SweepResult& result);
/// Each check's limit, median and worst run.
[[nodiscard]] TextTable metric_table(const SweepResult& result);
/// For a terminal, with the verdict last.
[[nodiscard]] std::string sweep_text(const SweepResult& result, bool colour);

}  // namespace invar2d::harness
