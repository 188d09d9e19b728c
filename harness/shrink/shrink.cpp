#include "shrink/shrink.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "checks/default_gates.hpp"
#include "checks/identity.hpp"
#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "platform/interrupt.hpp"
#include "shrink/island_history.hpp"
#include "shrink/scenario_edits.hpp"

namespace invar2d::harness {
namespace {

/// With more items than this, trying each one's keys or steps costs more than it gives a reader.
constexpr std::size_t few_items = 32;

/// Notes what a bot or an input file presses, so that it can become script.
class InputListener final : public Observer {
 public:
  void after_step(const Session& session) override {
    for (const ActionChange& change : session.last_input()) {
      changes.push_back({change.step, session.actions()[change.action].name, change.value});
    }
  }

  std::vector<InputChange> changes;
};

/// Too high, too low, or no number: one of these does not stand in for another.
int side_of(const CheckResult& check) {
  return std::isnan(check.value) ? 0 : (check.max && check.value > *check.max ? 1 : -1);
}

ScenarioSize size_of(const Json& document) {
  return {list_size(document, "bodies"), list_size(document, "script"), document["steps"]};
}

/// The check to keep failing.
const CheckResult& choose_check(const RunReport& report, const std::string& metric,
                                const std::string& file) {
  const CheckResult* chosen = nullptr;
  std::vector<std::string> failing;
  for (const CheckResult& check : report.checks) {
    if (check.passed) {
      continue;
    }
    failing.push_back(check.metric);
    if ((metric.empty() || same_ignoring_case(metric, check.metric)) &&
        (chosen == nullptr || tells_more(check, *chosen))) {
      chosen = &check;
    }
  }
  if (failing.empty()) {
    throw InputError({file}, fmt::format("no check fails with seed {} in {} steps, so there is "
                                         "nothing to shrink",
                                         report.seed, report.steps));
  }
  if (chosen == nullptr) {
    throw InputError(
        {file}, fmt::format("{} does not fail{}", in_quotes(metric), suggestion(metric, failing)));
  }
  if (report.passed && metric.empty()) {
    throw InputError({file}, fmt::format("it passes, as must_fail expects what fails; to shrink it "
                                         "all the same, add --metric {}",
                                         shell_word(chosen->metric)));
  }
  return *chosen;
}

/// Other checks could hold on to bodies. Those that change a gate's limit stay.
void keep_only_check(Json& document, const RunReport& report, const CheckResult& chosen) {
  std::set<std::size_t> kept;
  for (const CheckResult& check : report.checks) {
    if (check.index &&
        (&check == &chosen || (is_gate_metric(check.metric) && check.metric != chosen.metric))) {
      kept.insert(*check.index);
    }
  }
  document = without_items(document, "checks", [&](std::size_t k) { return !kept.contains(k); });
  document.erase("must_fail");
}

class Shrinker {
 public:
  Shrinker(const RunSpec& spec, const ShrinkOptions& options, CheckResult target)
      : spec_(spec), options_(options), target_(std::move(target)), failure_(target_) {}

  /// Keeps the candidate if it fails in the same way.
  bool attempt(Json candidate) {
    if (candidate == best_ || runs_ >= options_.max_runs) {
      return false;
    }
    ++runs_;
    if (options_.on_progress) {
      options_.on_progress(runs_);
    }
    std::optional<CheckResult> failure = failure_of(candidate, false);
    if (failure) {
      best_ = std::move(candidate);
      failure_ = std::move(*failure);
    }
    return failure.has_value();
  }

  void search() {
    keep_the_island();
    for (Json before; before != best_;) {
      before = best_;
      attempt(with_steps(best_, std::min(failure_.step + 1, size_of(best_).steps)));
      start_later();
      keep_the_blamed();
      for (const char* list : {"bodies", "script", "joints"}) {
        cut_list(list);
      }
      cut_steps();
      close_gaps();
      cut_keys();
    }
  }

  [[nodiscard]] std::optional<CheckResult> failure_of(const Json& document, bool in_full) const {
    try {
      RunSpec spec = spec_of(document);
      spec.blame = in_full;
      spec.command = in_full ? options_.command : "";
      for (const CheckResult& check : run(spec).checks) {
        if (!check.passed && check.metric == target_.metric && side_of(check) == side_of(target_)) {
          return check;
        }
      }
    } catch (const InputError&) {  // the cut took something that the rest needs
    } catch (const Error&) {
    }
    return std::nullopt;
  }

  [[nodiscard]] const Json& best() const { return best_; }
  [[nodiscard]] const CheckResult& failure() const { return failure_; }
  [[nodiscard]] std::uint64_t runs() const { return runs_; }

 private:
  [[nodiscard]] RunSpec spec_of(const Json& document) const {
    return {.scenario = scenario_from_json(document, spec_.scenario.document->file()),
            .games = spec_.games,
            .options = spec_.options,
            .blame = false};
  }

  /// Tries the blamed bodies' island alone, from ever longer before the failure. The laws excuse an
  /// overlap that is there at the start, so a crush fails again only from before it began.
  void keep_the_island() {
    if (best_.contains("game") || runs_ >= options_.max_runs) {
      return;
    }
    const Json whole = with_steps(best_, std::min(failure_.step + 1, size_of(best_).steps));
    const std::vector<std::string> blamed = failure_of(whole, true).value_or(failure_).bodies;
    if (blamed.empty()) {
      return;
    }
    const RunSpec spec = spec_of(whole);
    const IslandHistory history(spec);
    for (std::uint64_t lead = 0; runs_ < options_.max_runs; lead = 2 * lead + 1) {
      const std::uint64_t start = failure_.step - std::min(lead, failure_.step);
      const Island island = history.island_since(start, blamed);
      if (start > 0 && island.has_joints) {
        continue;
      }
      const Json later = start > 0 ? started_later(whole, spec, start) : whole;
      const auto is_stranger = [&](std::size_t k) {
        return !island.bodies.contains(later["bodies"][k].value("name", ""));
      };
      if (attempt(without_items(later, "bodies", is_stranger)) || start == 0) {
        return;
      }
    }
  }

  /// In a crowd every body bears on the failure sooner or later. Just before it, few do.
  void start_later() {
    if (best_.contains("game") || has_joints(best_)) {
      return;
    }
    for (std::uint64_t lead = 0; lead < failure_.step && runs_ < options_.max_runs;
         lead = 2 * lead + 1) {
      if (attempt(started_later(best_, spec_of(best_), failure_.step - lead))) {
        return;
      }
    }
  }

  void keep_the_blamed() {
    if (list_size(best_, "bodies") <= few_items) {
      return;
    }
    const std::vector<std::string> blamed = failure_of(best_, true).value_or(failure_).bodies;
    attempt(without_items(best_, "bodies", [&](std::size_t k) {
      const std::string name = best_["bodies"][k]["name"];
      return std::ranges::none_of(blamed,
                                  [&](const auto& one) { return descends_from(one, name); });
    }));
  }

  /// Tries to do without all of a list, then each half, each quarter, and so on.
  void cut_list(const char* list) {
    for (std::size_t chunk = list_size(best_, list); chunk > 0;
         chunk = chunk == 1 ? 0 : (chunk + 1) / 2) {
      for (std::size_t end = list_size(best_, list); end > 0 && runs_ < options_.max_runs;) {
        const std::size_t start = end - std::min(chunk, end);
        attempt(without_items(best_, list, [&](std::size_t k) { return k >= start && k < end; }));
        end = std::min(start, list_size(best_, list));
      }
    }
  }

  void cut_steps() {
    for (std::uint64_t cut = size_of(best_).steps; cut > 0; cut /= 2) {
      while (cut <= size_of(best_).steps &&
             attempt(with_steps(best_, size_of(best_).steps - cut))) {
      }
    }
  }

  /// Shortens the waits between script entries, the last first.
  void close_gaps() {
    const std::vector<std::uint64_t> steps = script_steps(best_);
    for (std::size_t k = steps.size() > few_items ? 1 : steps.size(); k-- > 0;) {
      const std::uint64_t earliest = k == 0 ? 0 : steps[k - 1];
      std::uint64_t step = steps[k];
      for (std::uint64_t cut = step - earliest; cut > 0; cut = std::min(cut / 2, step - earliest)) {
        step -= attempt(brought_forward(best_, step, cut)) ? cut : 0;
      }
    }
  }

  /// A gate should hold in any world, so any key may go. A check of the user's own holds only in
  /// the world that it was written for, and would fail for a new reason in another.
  void cut_keys() {
    if (is_gate_metric(target_.metric) && list_size(best_, "bodies") <= few_items &&
        list_size(best_, "script") <= few_items) {
      cut_list("pairs");
      cut_keys_under(Json::json_pointer());
    }
  }

  void cut_keys_under(const Json::json_pointer& place) {
    // Without "lossy", "crushable" or "position", a scenario could fail where it did not before.
    constexpr std::array<std::string_view, 11> kept{"version", "name",  "steps",    "step",
                                                    "checks",  "lossy", "position", "rows",
                                                    "polygon", "body",  "crushable"};
    constexpr std::array<std::string_view, 7> rounded{"position", "angle", "velocity", "spin",
                                                      "circle",   "force", "torque"};
    const Json here = best_[place];
    for (const auto& [key, value] : here.items()) {
      // Nor does a law hold at any dt.
      const bool is_kept = std::ranges::find(kept, key) != kept.end() ||
                           (key == "dt" && law_of_metric(target_.metric));
      // `cut_list` has seen to the lists, and a body without its shape would puzzle a reader.
      const bool is_needed = key == "bodies" || key == "script" || key == "shape";
      if (here.is_object() && !is_kept && !is_needed) {
        Json candidate = best_;
        candidate[place].erase(key);
        if (attempt(std::move(candidate))) {
          continue;
        }
      }
      if (!value.is_object() && std::ranges::find(rounded, key) != rounded.end()) {
        round_off(place / key);
      } else if (value.is_structured() && !is_kept) {
        if (key == "parts") {
          cut_parts(place / key);
        }
        cut_keys_under(place / key);
      }
    }
  }

  void cut_parts(const Json::json_pointer& place) {
    for (std::size_t k = best_[place].size(); k-- > 0 && best_[place].size() > 1;) {
      Json candidate = best_;
      candidate[place].erase(k);
      attempt(std::move(candidate));
    }
  }

  void round_off(const Json::json_pointer& place) {
    for (const int digits : {2, 4}) {
      Json candidate = best_;
      for (Json& number : candidate[place]) {  // a lone number iterates over itself
        if (number.is_number_float()) {
          const double exact = number;
          number = parse_number(fmt::format("{:.{}g}", exact, digits)).value_or(exact);
        }
      }
      if (candidate == best_ || attempt(std::move(candidate))) {
        return;
      }
    }
  }

  const RunSpec& spec_;
  const ShrinkOptions& options_;
  CheckResult target_;
  CheckResult failure_;
  Json best_;
  std::uint64_t runs_ = 0;
};

}  // namespace

ShrinkResult shrink(const RunSpec& spec, const ShrinkOptions& options) {
  const auto began = std::chrono::steady_clock::now();
  const std::string& file = spec.scenario.document->file();
  InputListener input;
  const std::array<Observer*, 1> observers{&input};
  RunSpec first = spec;
  first.blame = false;
  const RunReport report = run(first, observers);
  const CheckResult& chosen = choose_check(report, options.metric, file);

  Json document = spelled_out(spec.scenario);
  if (spec.input.kind != InputSource::Kind::script) {
    inline_input(document, input.changes);
  }
  keep_only_check(document, report, chosen);
  ShrinkResult result{.before = size_of(document)};
  Shrinker shrinker(spec, options, chosen);
  if (!shrinker.attempt(std::move(document))) {
    throw InputError({file}, fmt::format("{} does not fail again in a second run, so it cannot be "
                                         "shrunk",
                                         in_quotes(chosen.metric)));
  }
  try {
    shrinker.search();
    result.failure = shrinker.failure_of(shrinker.best(), true).value_or(shrinker.failure());
    result.finished = shrinker.runs() < options.max_runs;
  } catch (const Interrupted&) {
    result.failure = shrinker.failure();
    result.finished = false;
  }
  result.scenario = dump_pretty(shrinker.best());
  result.after = size_of(shrinker.best());
  result.runs = shrinker.runs();
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return result;
}

}  // namespace invar2d::harness
