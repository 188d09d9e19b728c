#include "verify/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <nlohmann/json.hpp>

#include "platform/interrupt.hpp"
#include "session/threads.hpp"
#include "verify/distance.hpp"

namespace invar2d::harness {
namespace {

/// Adds up the steps of all runs, from any thread.
class StepTally {
 public:
  StepTally(const Scenario& scenario, const VerifyOptions& options)
      : options_(options), total_(static_cast<double>(scenario.steps)) {
    for (const Variant& variant : variants_of(scenario)) {
      total_ += static_cast<double>(scenario.steps) * static_cast<double>(variant.fineness);
    }
  }

  void add(std::uint64_t steps) {
    if (options_.on_progress) {
      const std::lock_guard lock(mutex_);
      done_ += static_cast<double>(steps);
      options_.on_progress(done_ / total_);
    }
  }

 private:
  const VerifyOptions& options_;
  std::mutex mutex_;
  double total_;
  double done_ = 0;
};

/// Reports in batches, as threads would queue for the tally in every step of a small world.
class StepCounter final : public Observer {
 public:
  explicit StepCounter(StepTally& tally) : tally_(tally) {}

  void after_step(const Session& session) override {
    constexpr std::size_t body_steps_in_a_batch = 4096;
    steps_ = session.steps();
    if ((steps_ - told_) * (session.world().dynamic_body_count() + 1) >= body_steps_in_a_batch) {
      tally_.add(steps_ - told_);
      told_ = steps_;
    }
  }
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

 private:
  StepTally& tally_;
  std::uint64_t steps_ = 0;
  std::uint64_t told_ = 0;
};

/// Steps the scenario's own run beside a variant, so that no trajectory has to be kept.
class Companion final : public Observer {
 public:
  Companion(const RunSpec& base, const VerifyOptions& options, std::size_t variant, VariantRun& run)
      : options_(options), variant_(variant), run_(run) {
    if (is_needed()) {
      WorldOptions quiet = base.options;
      quiet.contact_events = false;
      quiet.laws = LawMode::off;
      base_.emplace(base.scenario, base.input, base.games, quiet);
    }
  }

  void start(const Session& session) override {
    if (base_) {
      compare(session);
    }
  }

  void after_step(const Session& session) override {
    if (base_ && session.steps() % run_.variant.fineness == 0) {
      base_->step();
      compare(session);
    }
  }

 private:
  [[nodiscard]] bool is_needed() const {
    return options_.on_distance || (run_.variant.nudge != 0 && !run_.parted_at);
  }

  void compare(const Session& session) {
    if (!base_->world().audit().finite) {
      base_.reset();
      return;
    }
    const double distance = world_distance(base_->world(), session.world());
    run_.differed = run_.differed || distance > 0;
    if (!run_.parted_at && distance > visible_distance) {
      run_.parted_at = base_->steps();
    }
    if (options_.on_distance) {
      options_.on_distance(variant_, base_->steps(), distance);
    }
    if (!is_needed()) {
      base_.reset();
    }
  }

  const VerifyOptions& options_;
  std::size_t variant_;
  VariantRun& run_;
  std::optional<Session> base_;
};

CheckResult stop_of(const RunSpec& spec, std::uint64_t step, const InputError& error) {
  CheckResult stop{.metric = std::string(finishes_metric),
                   .passed = false,
                   .step = step,
                   .note = error.what(),
                   .line = error.place().line};
  if (!spec.command.empty()) {
    stop.reproduce =
        fmt::format("{} --seed {} --steps {}", spec.command, spec.scenario.world.seed, step + 1);
  }
  return stop;
}

VariantRun run_variant(const RunSpec& base, const VerifyOptions& options, std::size_t index,
                       StepTally& tally) {
  VariantRun outcome{all_variants[index]};
  RunSpec spec = varied(base, outcome.variant);
  // Blame takes another run, which a gate that fails as it must is not worth.
  spec.blame = spec.scenario.must_fail.empty();
  StepCounter counter(tally);
  try {
    Companion companion(base, options, index, outcome);
    outcome.checks = run(spec, std::array<Observer*, 2>{&counter, &companion}).checks;
    return outcome;
  } catch (const InputError& error) {
    throw_if_interrupted();
    outcome.stop = stop_of(spec, counter.steps(), error);
  }
  // What was decided before the stop still counts.
  if (counter.steps() > 0) {
    spec.scenario.steps = counter.steps();
    spec.cut_short = true;
    outcome.checks = run(spec).checks;
  }
  return outcome;
}

std::vector<std::string> notes_on_the_runs(const Scenario& scenario, const VerifyResult& result,
                                           std::span<const VariantRun> runs) {
  std::vector<std::string> notes;
  if (scenario.game) {
    notes.emplace_back("a game's rules may count steps, so it keeps its dt; no finer step was run");
  }
  if (std::ranges::none_of(
          runs, [](const VariantRun& run) { return run.variant.nudge != 0 && run.differed; })) {
    notes.emplace_back("the nudges found no body to move, so they show nothing about luck");
  }
  if (!result.base.has_laws) {
    notes.emplace_back("the laws are off");
  }
  if (!scenario.must_fail.empty()) {
    notes.emplace_back("only the metrics of must_fail are judged; each has to fail in every run");
  }
  if (std::ranges::any_of(result.checks, &CheckVerdict::is_tighter_than_nudges)) {
    notes.emplace_back(
        "some limits are tighter than the nudges, which move the true answer too; a value that "
        "only follows them has not failed");
  }
  for (const CheckVerdict& verdict : result.checks) {
    const std::string& metric = verdict.check.metric;
    std::string note;
    if (is_timing_metric(metric)) {
      note = metric + " is a time, so only the scenario's own run judges it";
    } else if (belongs_to_its_dt(metric) && !scenario.game) {
      note = metric + " changes with dt by its nature, so the finer runs do not judge it";
    }
    if (!note.empty() && std::ranges::count(notes, note) == 0) {
      notes.push_back(std::move(note));
    }
  }
  return notes;
}

template <typename Number>
Json number_or_null(const std::optional<Number>& number) {
  return number ? Json(*number) : Json();
}

Json verdict_json(const CheckVerdict& verdict) {
  Json json{{"metric", verdict.check.metric},
            {"verdict", verdict_name(verdict.verdict)},
            {"low", number_or_null(verdict.low)},
            {"high", number_or_null(verdict.high)}};
  for (const auto& [key, text] :
       {std::pair("variant", &verdict.variant), std::pair("message", &verdict.message),
        std::pair("note", &verdict.advice), std::pair("reproduce", &verdict.reproduce)}) {
    if (!text->empty()) {
      json[key] = *text;
    }
  }
  return json;
}

}  // namespace

std::size_t VerifyResult::holding() const {
  return std::ranges::count(checks, Verdict::holds, &CheckVerdict::verdict);
}

VerifyResult verify(const RunSpec& spec, const VerifyOptions& options) {
  const auto began = std::chrono::steady_clock::now();
  StepTally tally(spec.scenario, options);
  StepCounter counter(tally);
  // First and alone, so that bad input shows at once and no other run disturbs its timing.
  VerifyResult result{run(spec, std::array<Observer*, 1>{&counter}), variants_of(spec.scenario)};

  std::vector<VariantRun> runs(result.variants.size());
  std::atomic<std::size_t> taken = 0;
  const std::size_t threads = std::clamp<std::size_t>(options.threads, 1, runs.size());
  make_parallel_for(threads)(threads, [&](std::size_t /*thread*/) {
    // From the last, which is the longest, so that the threads finish together.
    for (std::size_t turn = ++taken; turn <= runs.size(); turn = ++taken) {
      runs[runs.size() - turn] = run_variant(spec, options, runs.size() - turn, tally);
    }
  });

  result.horizon = horizon_of(runs);
  result.checks = judge_checks(spec.scenario, result.base, runs);
  result.notes = notes_on_the_runs(spec.scenario, result, runs);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  return result;
}

Json verify_json(const VerifyResult& result) {
  Json checks = Json::array();
  for (const CheckVerdict& verdict : result.checks) {
    checks.push_back(verdict_json(verdict));
  }
  return {{"scenario", result.base.scenario},
          {"passed", result.passed()},
          {"horizon", number_or_null(result.horizon)},
          {"checks", std::move(checks)},
          {"notes", result.notes},
          {"warnings", warning_texts(result.base)},
          {"timing", {{"seconds", result.seconds}}}};
}

}  // namespace invar2d::harness
