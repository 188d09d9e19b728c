#include "report/html/audit_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "checks/quantities.hpp"
#include "platform/paths.hpp"
#include "report/html/camera.hpp"
#include "report/html/chart_series.hpp"
#include "report/html/markup.hpp"
#include "report/html/page.hpp"
#include "report/text/audit_text.hpp"

namespace invar2d::harness {
namespace {

struct TraceWatcher {
  Camera camera;
  FrameStore store;
  std::array<Series, amount_titles.size()> totals;
  std::array<Series, error_members.size()> residuals;
  Series motion;
  Series tunnelling;
  Series splits;
  std::int64_t falls_up_y = 0;  ///< steps of a body that sped up toward +y alone, less toward −y
  std::vector<TraceRow> standing;
  std::size_t revision = 0;
  TraceStep last;  ///< only the end of the trace tells that a step is the last

  void keep_frame(TraceStep rows) {
    rows.states.insert(rows.states.end(), standing.begin(), standing.end());
    store.keep(camera.shoot(rows, store.body_limit(rows.step), store.focus()));
  }

  void see(const AuditStep& seen) {
    const std::uint64_t step = seen.rows.step;
    const bool pinned = store.focus().covers(step);
    const auto values = amount_values(seen.totals);
    for (std::size_t k = 0; k < totals.size(); ++k) {
      totals[k].add(step, values[k], pinned);
    }
    for (std::size_t k = 0; k < residuals.size() && !seen.is_first; ++k) {
      residuals[k].add(step, charted_error(seen.errors.residual.*error_members[k].member), pinned);
    }
    if (!seen.is_first) {
      motion.add(step, charted_error(seen.errors.motion), pinned);
      tunnelling.add(step, charted_error(seen.errors.tunnelling), pinned);
      count_falls(seen.rows);
    }
    if (!seen.is_first && has_new_fragment(seen.rows)) {
      splits.add(step, 1, pinned);
    }
    last = seen.rows;
    last.states.insert(last.states.end(), seen.statics.listed().begin(),
                       seen.statics.listed().end());
    if (std::exchange(revision, seen.statics.revision()) != seen.statics.revision()) {
      standing.clear();
      for (const auto& [id, row] : seen.statics.standing()) {
        standing.push_back(row);
      }
    }
    if (store.wants(step)) {
      keep_frame(last);
    }
  }

  void count_falls(const TraceStep& rows) {
    for (std::size_t k = 0; k < std::min(rows.states.size(), last.states.size()); ++k) {
      const V2 gain = velocity_of(rows.states[k]) - velocity_of(last.states[k]);
      if (rows.states[k].id == last.states[k].id && gain.x == 0 && gain.y != 0) {
        falls_up_y += gain.y > 0 ? 1 : -1;
      }
    }
  }

  /// Some engines name the parent on every row of a fragment.
  [[nodiscard]] bool has_new_fragment(const TraceStep& rows) const {
    std::vector<std::string_view> parents;
    for (const TraceRow& row : rows.states) {
      if (!row.parent.empty()) {
        parents.push_back(row.parent);
      }
    }
    std::ranges::sort(parents);
    return std::ranges::any_of(last.states, [&](const TraceRow& row) {
      return std::ranges::binary_search(parents, std::string_view(row.id));
    });
  }
};

AuditResult watch_audit(const std::string& path, AuditOptions options, const Focus& focus,
                        TraceWatcher& watcher) {
  options.on_step = [&](const AuditStep& seen) {
    if (seen.is_first) {
      watcher = TraceWatcher();
      watcher.store.set_focus(focus);
    }
    watcher.see(seen);
  };
  AuditResult result = audit_trace(path, options);
  watcher.keep_frame(watcher.last);
  return result;
}

std::vector<Chart> trace_charts(const TraceWatcher& watcher, const AuditResult& result) {
  std::vector<Chart> charts;
  for (std::size_t k = 0; k < amount_titles.size(); ++k) {
    charts.push_back(
        {"Totals", std::string(amount_titles[k]), Chart::Kind::lines, {{"", &watcher.totals[k]}}});
  }
  for (Chart& chart : residual_charts(watcher.residuals, result.checks)) {
    chart.title += chart.gates.empty() ? " (not checked)" : "";
    charts.push_back(std::move(chart));
  }
  for (const auto& [metric, series] : {std::pair(motion_metric, &watcher.motion),
                                       std::pair(tunnelling_metric, &watcher.tunnelling)}) {
    if (const std::vector<double> gates = gates_of(result.checks, metric); !gates.empty()) {
      charts.push_back(
          {"Laws, in radii", std::string(metric), Chart::Kind::lines, {{"", series}}, gates});
    }
  }
  return charts;
}

/// Where the flags name no gravity, the way that the bodies fall shows it.
Stage trace_stage(const AuditOptions& options, const TraceWatcher& watcher) {
  const V2 size = options.size.value_or(V2{});
  return {.boundary = !options.size  ? Boundary::open
                      : options.wrap ? Boundary::wrap
                                     : Boundary::walls,
          .size = {size.x, size.y},
          .y_down = options.has_gravity() ? options.gravity.y > 0 : watcher.falls_up_y > 0,
          .dt = options.dt};
}

}  // namespace

AuditPage audit_with_page(const std::string& path, const AuditOptions& options) {
  TraceWatcher watcher;
  const AuditResult result = watch_audit(path, options, {}, watcher);
  const std::vector<CheckResult> failures = shown_failures(result.checks);
  const Focus focus = focus_on(failures, 0);
  std::vector<std::string> notes = result.notes;
  std::error_code ignored;
  if (failures.empty() || (!watcher.store.thinned() && !watcher.totals[0].thinned())) {
    watcher.store.set_focus(focus);
  } else if (std::filesystem::is_regular_file(as_path(path), ignored)) {
    static_cast<void>(watch_audit(path, options, focus, watcher));
  } else {
    notes.emplace_back(
        "a pipe cannot be read twice, so the steps around a failure are thinned too");
  }
  if (!options.elastic && !options.laws && !gates_of(result.checks, "residual.energy").empty()) {
    notes.emplace_back("the chart of the energy's residual shows falls too, but only a rise fails");
  }

  Viewer viewer{.stage = trace_stage(options, watcher),
                .stores = {&watcher.store, 1},
                .is_trace = true,
                .charts = trace_charts(watcher, result),
                .splits = &watcher.splits};
  const std::string above = add_failures(failures, viewer) + notes_html("Notes", notes);
  const std::string below = section_html("Checks", table_html(check_table(result)));
  const std::string checks = counted(result.checks.size(), "check");
  return {result,
          page_html(
              {.command = "audit",
               .subject = result.file,
               .description = audit_scope(result),
               .passed = result.passed,
               .summary = result.passed ? "all " + checks + " passed"
                                        : fmt::format("{} of {} failed", failures.size(), checks),
               .content_html = above + viewer_html(viewer, above.size() + below.size()) + below})};
}

}  // namespace invar2d::harness
