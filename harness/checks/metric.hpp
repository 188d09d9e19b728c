#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checks/needs.hpp"
#include "checks/run_report.hpp"
#include "checks/subject.hpp"
#include "io/document.hpp"

namespace invar2d::harness {

/// A path such as "body.a.position.y", resolved once so that reading it in every step is cheap.
/// docs/checks.md lists the paths. A metric serves one run.
struct Metric {
  std::string path;
  /// Nothing while there is no such value: the body has gone, or the cast has not been made.
  std::function<std::optional<double>(const Subject&)> number;
  /// In place of `number`, for a metric that is text.
  std::function<std::optional<std::string>(const Subject&)> text;
  /// In place of `number`, for a timing, which only the finished report has.
  double RunReport::*timing = nullptr;
  bool is_flag = false;  ///< 1 is true, and 0 is false
  /// An `events.*` metric. Its `number` counts the last step alone, and its reader sums them.
  bool counts_events = false;
  bool may_be_absent = false;
  /// The bodies or groups that the path names.
  std::vector<std::string> names;
  /// Those of them that only the game can bring, so that they could not be checked beforehand.
  std::vector<std::string> unproven_names;
  std::string joint;  ///< the one that the path names
};

/// A path that leads nowhere is an `InputError`, at `source` if there is one.
[[nodiscard]] Metric resolve_metric(const std::string& path, const Subject& subject,
                                    const Value& source = {});
[[nodiscard]] Needs metric_needs(std::string_view path);
[[nodiscard]] bool is_event_metric(std::string_view path);

/// Looks at every body, if the world lets them sleep.
[[nodiscard]] std::uint64_t count_asleep(const World& world);

/// A numeric metric for an observer to read once at the start, and once after every step.
class Watch {
 public:
  Watch(const std::string& path, const Subject& subject);

  [[nodiscard]] const std::string& path() const { return metric_.path; }
  [[nodiscard]] bool counts_events() const { return metric_.counts_events; }
  [[nodiscard]] std::optional<double> read(const Subject& subject);

 private:
  Metric metric_;
  double events_ = 0;
};

}  // namespace invar2d::harness
