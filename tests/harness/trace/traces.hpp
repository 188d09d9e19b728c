#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "audit/audit.hpp"
#include "support/cli.hpp"

namespace invar2d::test {

/// Two pucks that fly straight on, for the steps from `first` to `last`.
inline std::string coasting_rows(int first, int last, double puck_speed = 1.5) {
  std::string rows;
  for (int step = first; step <= last; ++step) {
    rows += fmt::format("{0},puck,2.5,{1},0,{2},0\n{0},stone,4,0,{3},0,-0.25\n", step, 1.5 * step,
                        puck_speed, -0.25 * step);
  }
  return rows;
}

inline const std::string plain_header = "step,id,mass,x,y,vx,vy\n";

class TraceTest : public CliTest {
 protected:
  static harness::AuditResult audit(const std::string& text,
                                    const harness::AuditOptions& options = {}) {
    return harness::audit_trace(write("trace.csv", text), options);
  }

  /// The metrics of the checks that fail.
  static std::vector<std::string> failing(const harness::AuditResult& result) {
    std::vector<std::string> metrics;
    for (const harness::CheckResult& check : result.checks) {
      if (!check.passed) {
        metrics.push_back(check.metric);
      }
    }
    return metrics;
  }

  static harness::CheckResult check_of(const harness::AuditResult& result,
                                       const std::string& metric) {
    const auto found = std::ranges::find(result.checks, metric, &harness::CheckResult::metric);
    EXPECT_NE(found, result.checks.end()) << metric;
    return found == result.checks.end() ? harness::CheckResult{} : *found;
  }

  /// The message of an audit that ends in exit 2.
  [[nodiscard]] std::string refusal(const std::string& text) const {
    return expect_exit(2, {"audit", write("trace.csv", text)}).err;
  }
};

}  // namespace invar2d::test
