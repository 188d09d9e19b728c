#include "report/html/run_page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/quantities.hpp"
#include "io/numbers.hpp"
#include "io/output_file.hpp"
#include "platform/interrupt.hpp"
#include "report/html/camera.hpp"
#include "report/html/chart_series.hpp"
#include "report/html/markup.hpp"
#include "report/html/page.hpp"
#include "report/html/picture.hpp"
#include "report/text/replay_text.hpp"
#include "scenario/placement/population.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t most_picture_bytes = 19'000'000;

std::string passing_values(const CheckResult& check) {
  if (check.expected_text) {
    return *check.expected_text;
  }
  if (check.is_flag) {
    return check.min.value_or(check.max.value_or(1)) != 0 ? "true" : "false";
  }
  if (check.min && check.max) {
    return check.min == check.max ? fmt::format("{}", *check.min)
                                  : fmt::format("{0:.{2}g} to {1:.{2}g}", *check.min, *check.max,
                                                digits_to_tell(*check.min, *check.max, 12));
  }
  return check.max ? fmt::format("≤ {}", *check.max) : fmt::format("≥ {}", check.min.value_or(0));
}

std::string checked_value_text(const CheckResult& check, double value) {
  if (check.text || check.is_flag) {
    return check.text.value_or(value != 0 ? "true" : "false");
  }
  const int digits = check.min && check.max ? digits_to_tell(*check.min, *check.max, 6) : 6;
  return digits > 6 ? fmt::format("{:.{}g}", value, digits) : brief_number(value);
}

TextTable run_check_table(const RunReport& report) {
  const bool expects_some = std::ranges::any_of(report.checks, &CheckResult::must_fail);
  TextTable table{{"result", "check", "value", "passes at", "step"}};
  for (const CheckResult& check : report.checks) {
    const char* const failing = expects_some && !check.is_verdict ? "fails with it" : "FAIL";
    const char* const result = check.must_fail ? (check.passed ? "must fail" : "fails as it must")
                                               : (check.passed ? "pass" : failing);
    std::string step = check.passed ? "" : std::to_string(check.worst_step());
    if (check.worsening) {
      step += fmt::format("; first {} at {}", checked_value_text(check, check.first_value()),
                          check.step);
    }
    table.rows.push_back({result, check.metric, checked_value_text(check, check.value),
                          passing_values(check), step});
  }
  return table;
}

TextTable books_table(const Ledger& ledger) {
  TextTable table{{"account"}};
  table.headings.insert(table.headings.end(), amount_titles.begin(), amount_titles.end());
  const auto add_row = [&](const std::string& label, const Amounts& amounts) {
    std::vector<std::string>& row = table.rows.emplace_back(1, label);
    for (const double value : amount_values(amounts)) {
      row.push_back(brief_number(value));
    }
  };
  add_row("start", ledger.start);
  for (std::size_t k = 0; k < account_names.size(); ++k) {
    if (amount_values(ledger.accounts[k]) != amount_values({})) {
      add_row(fmt::format("+ {}", account_names[k]), ledger.accounts[k]);
    }
  }
  add_row("= end", ledger.end);
  return table;
}

std::string run_summary(const RunReport& report) {
  const std::vector<CheckResult> offending = offending_checks(report);
  const std::string checks = counted(report.checks.size(), "check");
  if (std::ranges::none_of(report.checks, &CheckResult::must_fail)) {
    return report.passed ? "all " + checks + " passed"
                         : fmt::format("{} of {} failed", offending.size(), checks);
  }
  return report.passed ? "what must fail has failed" : describe(offending.front());
}

Page run_page_of(const RunSpec& spec, const RunReport& report) {
  return {.command = spec.command_replays ? "replay" : "run",
          .subject = report.scenario,
          .description = spec.scenario.description,
          .passed = report.passed,
          .summary = run_summary(report),
          .facts = {{"seed", std::to_string(report.seed)},
                    {"steps", std::to_string(report.steps)},
                    {"dt", brief_number(report.dt)},
                    {"dynamic bodies",
                     std::to_string(report.bodies) +
                         (report.asleep > 0 ? fmt::format(" ({} asleep)", report.asleep) : "")},
                    {"numerical", fmt::format("{:.2g}", report.ledger.numerical)},
                    {"laws", std::string(law_mode_name(spec.options.laws))},
                    {"broad phase", std::string(broad_phase_name(report.broad_phase))},
                    {"hash", hash_text(report.hash)}}};
}

/// A game's own bodies need no look, as a game always has contact events.
bool has_crushable_bodies(const Scenario& scenario) {
  const auto spawns_one = [](const ScriptEntry& entry) {
    const auto* const spawn = std::get_if<SpawnAction>(&entry.action);
    return spawn != nullptr && spawn->body.crushable;
  };
  return std::ranges::any_of(scenario.bodies, &BodyDef::crushable, &ListedBody::def) ||
         std::ranges::any_of(
             scenario.populations,
             [](const Population& each) { return each.plan->body.base.crushable; }) ||
         std::ranges::any_of(scenario.script, spawns_one);
}

class RunPageWriter final : public Observer {
 public:
  RunPageWriter(const std::string& path, const RunSpec& spec, std::vector<std::string> watched,
                const Replay* replay)
      : file_(path),
        spec_(spec),
        replay_(replay),
        store_(
            frame_limits(spec.scenario.steps - std::min(spec.observe_from, spec.scenario.steps))),
        chart_series_(std::move(watched)) {}

  [[nodiscard]] Needs needs() const override {
    return {.contact_events =
                has_crushable_bodies(spec_.scenario) ||
                std::ranges::any_of(chart_series_.watched(), [](const std::string& path) {
                  return metric_needs(path).contact_events;
                })};
  }

  [[nodiscard]] OnError on_error() const override { return OnError::reports; }

  void seeking(const Session& session) override {
    attach(session);
    chart_series_.pass(session);
  }

  void start(const Session& session) override {
    attach(session);
    first_shown_ = session.steps();
    after_step(session);
  }

  void after_step(const Session& session) override {
    chart_series_.read(session, store_.focus().covers(session.steps()));
    events_.note(session);
    if (store_.wants(session.steps())) {
      keep_frame(session);
    }
  }

  void end(const Session& session, const RunReport& report) override {
    const std::vector<CheckResult> failures = shown_failures(report.checks);
    const bool thinned = store_.thinned() || chart_series_.thinned();
    store_.set_focus(focus_on(failures, 1));
    keep_frame(session);
    if (thinned && !failures.empty()) {
      run_again(std::min(store_.focus().last_step(), session.steps()));
    }
    file_.write(page_text(report, failures));
    file_.commit();
  }

 private:
  void attach(const Session& session) {
    if (attached_) {
      return;
    }
    attached_ = true;
    chart_series_.watch_checks(session);
    chart_series_.attach(session);
    if (session.steps() > 0) {
      session.save(resumed_from_.emplace());
    }
  }

  void keep_frame(const Session& session) {
    store_.keep(camera_.shoot(session, store_.body_limit(session.steps()), store_.focus()));
  }

  /// Only the finished report tells where the failures are, and whose they are.
  void run_again(std::uint64_t last_step) {
    WorldOptions options = spec_.options;
    options.contact_events = needs().contact_events;
    Session session(spec_.scenario, spec_.input, spec_.games, options);
    if (resumed_from_) {
      session.restore(*resumed_from_);
    }
    chart_series_.attach(session);
    for (;; session.step()) {
      throw_if_interrupted();
      if (session.steps() < first_shown_) {
        chart_series_.pass(session);
      } else {
        after_step(session);
      }
      if (session.steps() >= last_step) {
        return;
      }
    }
  }

  std::string page_text(const RunReport& report, std::span<const CheckResult> failures) {
    Viewer viewer{.stage = stage_of(spec_.scenario),
                  .stores = {&store_, 1},
                  .charts = chart_series_.charts(report.checks),
                  .splits = &chart_series_.splits(),
                  .events = {&events_, 1}};
    std::vector<std::string> warnings = warning_texts(report);
    if (!failures.empty() && failures.front().step + 1 < first_shown_) {
      warnings.emplace_back("A check failed before the first step that this page shows.");
    }
    std::string above = add_failures(failures, viewer) + notes_html("Warning", warnings);
    std::string below;
    if (replay_ != nullptr) {
      above += notes_html("Replay", replay_notes(*replay_));
      below =
          section_html("How far this run is from the recording", table_html(gap_table(*replay_)));
    }
    below += "<div class=\"columns\">" +
             section_html("Checks", table_html(run_check_table(report))) +
             section_html("Books", table_html(books_table(report.ledger))) + "</div>\n";
    Page page = run_page_of(spec_, report);
    page.content_html = above + viewer_html(viewer, above.size() + below.size()) + below;
    return page_html(page);
  }

  OutputFile file_;
  const RunSpec& spec_;
  const Replay* replay_;
  Camera camera_;
  FrameStore store_;
  ChartSeries chart_series_;
  EventLog events_;
  bool attached_ = false;
  std::optional<SessionState> resumed_from_;
  std::uint64_t first_shown_ = 0;
};

class PictureWriter final : public Observer {
 public:
  explicit PictureWriter(const std::string& path) : file_(path) {}

  void end(const Session& session, const RunReport& report) override {
    file_.write(
        picture_svg(session, focus_on(shown_failures(report.checks), 1), most_picture_bytes));
    file_.commit();
  }

 private:
  OutputFile file_;
};

}  // namespace

std::unique_ptr<Observer> page_writer(const std::string& path, const RunSpec& spec,
                                      std::vector<std::string> watched, const Replay* replay) {
  return std::make_unique<RunPageWriter>(path, spec, std::move(watched), replay);
}

std::unique_ptr<Observer> picture_writer(const std::string& path) {
  return std::make_unique<PictureWriter>(path);
}

}  // namespace invar2d::harness
