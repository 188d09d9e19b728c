#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "io/json.hpp"
#include "report/html/event_log.hpp"
#include "report/html/frame_store.hpp"
#include "report/html/series.hpp"
#include "report/html/stage.hpp"

// The part of a page that has a time cursor: the world, its timeline and the charts.

namespace invar2d::harness {

struct Curve {
  std::string name;
  const Series* series = nullptr;
  std::size_t style = 0;  ///< picks the colour, the dashes and the marker
};

struct Chart {
  enum class Kind : std::uint8_t { lines, log_lines, log_dots };

  std::string heading;  ///< shared by the charts of a group
  std::string title;
  Kind kind = Kind::lines;
  std::vector<Curve> curves;
  std::vector<double> gates;
  bool has_peaks = false;  ///< each curve leads to its highest and its lowest value
};

/// A place on the timeline that the viewer can jump to. It opens at the first.
struct Moment {
  std::uint64_t step = 0;  ///< the steps that have run
  std::string label;
  std::vector<std::string> bodies;  ///< to light, with their fragments
};

struct Viewer {
  Stage stage;
  std::span<FrameStore> stores;  ///< one, or two to lay over each other
  std::vector<std::string> run_names;
  /// For each frame store, the last step up to which it lacks no state but by thinning; empty if
  /// all do.
  std::vector<std::uint64_t> whole_until;
  bool is_trace = false;
  std::vector<Chart> charts;
  std::vector<Moment> moments;
  std::string moments_are = "each failure";
  const Series* splits = nullptr;    ///< has a point for each step with a split
  std::span<const EventLog> events;  ///< of each run
};

/// `ChartData` in report/web/types.js.
[[nodiscard]] Json chart_json(const Chart& chart);
/// The limits of all checks of a metric.
[[nodiscard]] std::vector<double> gates_of(std::span<const CheckResult> checks,
                                           std::string_view metric);
/// What a log chart shows for an error: NaN is as bad as can be, and no gap.
[[nodiscard]] double charted_error(double error);

/// Adds a moment for each step in which some of `failures` happen, and returns their cards.
[[nodiscard]] std::string add_failures(std::span<const CheckResult> failures, Viewer& viewer);

/// Thins the frame stores until a page with `other_bytes` beside the viewer is under 20 MB.
[[nodiscard]] std::string viewer_html(const Viewer& viewer, std::size_t other_bytes);

}  // namespace invar2d::harness
