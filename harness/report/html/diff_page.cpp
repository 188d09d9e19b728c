#include "report/html/diff_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <type_traits>
#include <unordered_map>

#include "io/errors.hpp"
#include "platform/paths.hpp"
#include "report/html/frame_source.hpp"
#include "report/html/markup.hpp"
#include "report/html/page.hpp"
#include "report/html/viewer.hpp"
#include "report/text/diff_text.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t most_listed_differences = 200;
constexpr std::size_t most_lit_differences = 16;

struct Separation {
  double farthest = 0;
  double bodies = 0;  ///< that are in different places, or in one run alone
};

Separation separation_of(const std::vector<Candidate>& a, const std::vector<Candidate>& b,
                         const Stage& stage) {
  Separation separation;
  std::unordered_map<std::string_view, const Candidate*> by_name;
  std::size_t shared = 0;
  for (std::size_t k = 0; k < a.size(); ++k) {
    const bool in_order = k < b.size() && b[k].name == a[k].name;
    if (!in_order && by_name.empty()) {
      for (const Candidate& body : b) {
        by_name[body.name] = &body;
      }
    }
    const Candidate* const twin = in_order ? &b[k] : by_name[a[k].name];
    if (twin == nullptr) {
      continue;
    }
    ++shared;
    // A log may have rows without a place.
    if (std::isnan(twin->position.x()) && std::isnan(a[k].position.x())) {
      continue;
    }
    double across = twin->position.x() - a[k].position.x();
    double along = twin->position.y() - a[k].position.y();
    if (stage.boundary == Boundary::wrap) {
      across = std::remainder(across, stage.size.x());
      along = std::remainder(along, stage.size.y());
    }
    const double distance = charted_error(std::hypot(across, along));
    separation.farthest = std::max(separation.farthest, distance);
    separation.bodies += distance > 0 ? 1 : 0;
  }
  separation.bodies += static_cast<double>(a.size() + b.size()) - 2 * static_cast<double>(shared);
  return separation;
}

double kinetic_energy_in(const Session& session) { return session.world().ledger().end.kinetic; }

double kinetic_energy_in(const TraceStep& rows) {
  double twice = 0;
  for (const TraceRow& row : rows.states) {
    if (row.is_static || !std::isfinite(row[Column::mass])) {
      continue;
    }
    const double speed = std::hypot(row[Column::vx], row[Column::vy]);
    twice += row[Column::mass] * speed * speed +
             row[Column::inertia] * row[Column::spin] * row[Column::spin];
  }
  return twice / 2;
}

/// The frame stores and charts of two runs.
class Comparison {
 public:
  Comparison(const DiffResult& result, bool is_trace) : result_(result) {
    const std::optional<Divergence>& divergence = result.divergence;
    viewer.stores = stores_;
    viewer.events = events_;
    viewer.run_names = {result.files[0], result.files[1]};
    viewer.is_trace = is_trace;
    viewer.moments_are = "where they part";
    if (!divergence) {
      return;
    }
    std::vector<std::string> differing;
    for (const FieldDifference& difference : divergence->differences) {
      if (!difference.body.empty() && differing.size() < most_lit_differences &&
          std::ranges::count(differing, difference.body) == 0) {
        differing.push_back(difference.body);
      }
    }
    const std::uint64_t parting = divergence->step + (is_trace ? 0 : 1);
    // By a later keyframe, the difference has spread to bodies that are not to blame for it.
    const bool is_later = divergence->state_step.value_or(parting) > parting;
    const Moment moment{parting, fmt::format("they part at step {}", divergence->step),
                        is_later ? divergence->bodies : differing};
    const Focus focus({moment.step, divergence->state_step.value_or(moment.step)}, differing);
    first_step = moment.step - std::min(moment.step, focus.reach());
    for (FrameStore& store : stores_) {
      store.set_focus(focus);
    }
    viewer.moments.push_back(moment);
    if (is_later) {
      viewer.moments.push_back({*divergence->state_step, "the next keyframe", differing});
    }
  }
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;

  template <typename FrameSource>
  void watch(FrameSource& a, FrameSource& b) {
    const std::array sources{&a, &b};
    std::array<Camera, 2> cameras;
    std::array running{a.advance(), b.advance()};
    while (running[0] || running[1]) {
      const std::uint64_t step =
          running[0] && (!running[1] || a.step() < b.step()) ? a.step() : b.step();
      const bool pinned = stores_[0].focus().covers(step);
      if (running[0] && running[1] && a.step() == b.step()) {
        const Separation separation =
            separation_of(candidates_in(a.state()), candidates_in(b.state()), viewer.stage);
        farthest_.add(step, separation.farthest, pinned);
        apart_.add(step, separation.bodies, pinned);
      }
      for (std::size_t k = 0; k < sources.size(); ++k) {
        FrameSource& source = *sources[k];
        if (running[k] && source.step() == step) {
          kinetic_[k].add(step, kinetic_energy_in(source.state()), pinned);
          if constexpr (std::is_same_v<FrameSource, RecordingFrameSource>) {
            events_[k].note(source.state(), k == 0 ? "A: " : "B: ");
          }
          if (stores_[k].wants(step) || source.is_last()) {
            stores_[k].keep(
                cameras[k].shoot(source.state(), stores_[k].body_limit(step), stores_[k].focus()));
          }
          running[k] = source.advance();
        }
      }
    }
  }

  [[nodiscard]] std::string html() {
    const std::string heading = "How far apart";
    viewer.charts = {
        {heading, "greatest distance of a body", Chart::Kind::log_lines, {{"", &farthest_}}},
        {heading, "bodies in different places", Chart::Kind::lines, {{"", &apart_}}}};
    if (knows_energy) {
      viewer.charts.push_back({"Energy",
                               "kinetic",
                               Chart::Kind::lines,
                               {{"A", &kinetic_[0], 0}, {"B", &kinetic_[1], 7}}});
    }
    const std::optional<Divergence>& divergence = result_.divergence;
    if (divergence && divergence->state_step) {
      notes.push_back(
          fmt::format("The differences are those after {} steps.", *divergence->state_step));
    }
    const std::string above = notes_html("Warning", result_.warnings) + notes_html("Notes", notes);
    const std::string below = differences_html();
    const bool has_frames = !stores_[0].frames().empty() || !stores_[1].frames().empty();
    return page_html(
        {.command = "diff",
         .subject = viewer.run_names[0] + " and " + viewer.run_names[1],
         .description = divergence ? divergence->note : "",
         .passed = !divergence,
         .is_qualified = result_.is_partial(),
         .verdict = diff_verdict(result_),
         .summary = diff_summary(result_),
         .content_html =
             above + (has_frames ? viewer_html(viewer, above.size() + below.size()) : "") + below});
  }

  Viewer viewer;
  std::vector<std::string> notes;
  std::uint64_t first_step = 0;
  bool knows_energy = true;

 private:
  [[nodiscard]] std::string differences_html() const {
    if (!result_.divergence) {
      return "";
    }
    const std::vector<FieldDifference>& all = result_.divergence->differences;
    const TextTable table = difference_table(result_, most_listed_differences);
    return section_html(
        table.rows.size() < all.size()
            ? fmt::format("The first {} of {} differences", table.rows.size(), all.size())
            : "Differences",
        table_html(table));
  }

  const DiffResult& result_;
  std::array<FrameStore, 2> stores_;
  std::array<EventLog, 2> events_;
  Series farthest_;
  Series apart_;
  std::array<Series, 2> kinetic_;
};

}  // namespace

std::string recording_diff_page(const Recording& a, const Recording& b,
                                std::span<const GameType> games, const DiffResult& result) {
  Comparison comparison(result, false);
  try {
    RecordingFrameSource source_a(a, games, comparison.first_step);
    RecordingFrameSource source_b(b, games, comparison.first_step);
    comparison.viewer.stage = stage_of(source_a.scenario());
    comparison.watch(source_a, source_b);
    for (const auto& [source, recording] : {std::pair(&source_a, &a), std::pair(&source_b, &b)}) {
      comparison.viewer.whole_until.push_back(source->whole_until().value_or(recording->steps()));
      if (source->whole_until()) {
        comparison.notes.push_back(fmt::format(
            "This machine reproduces {} for {} only. After that it shows where it has keyframes.",
            recording->file, counted(*source->whole_until(), "step")));
      }
    }
  } catch (const InputError& error) {
    comparison.notes.push_back(fmt::format("The runs cannot be drawn: {}", error.what()));
  }
  return comparison.html();
}

std::string trace_diff_page(const DiffResult& result, const TraceFormat& format) {
  Comparison comparison(result, true);
  for (const std::string& file : result.files) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(as_path(file), ignored)) {
      comparison.notes.emplace_back("A pipe cannot be read twice, so the runs are not drawn.");
      return comparison.html();
    }
  }
  TraceFrameSource a(result.files[0], format, comparison.first_step);
  TraceFrameSource b(result.files[1], format, comparison.first_step);
  const auto both_have = [&](Column column) {
    return a.columns().has(column) && b.columns().has(column);
  };
  comparison.knows_energy =
      both_have(Column::mass) && both_have(Column::vx) && both_have(Column::vy);
  if (both_have(Column::x) && both_have(Column::y)) {
    comparison.watch(a, b);
  } else {
    comparison.notes.emplace_back(
        "The runs are not drawn, as that takes x and y in both traces; --columns can name them.");
  }
  return comparison.html();
}

}  // namespace invar2d::harness
