#include "profile/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <ctime>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

#include "profile/gates.hpp"
#include "profile/growth.hpp"
#include "profile/scaling.hpp"

namespace invar2d::harness {
namespace {

/// 10,000 bodies for 600 steps: about a minute.
constexpr double most_brute_checks = 3e10;

double heap_in_use() {
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
#else
  return 0;
#endif
}

/// Weighs the session while it still lives, takes its processor time, and tells of its steps.
class CaseWatcher final : public Observer {
 public:
  explicit CaseWatcher(std::function<void()> on_step) : on_step_(std::move(on_step)) {}

  void start(const Session& /*session*/) override { began_ = std::clock(); }
  void after_step(const Session& /*session*/) override { on_step_(); }
  void end(const Session& /*session*/, const RunReport& /*report*/) override {
    processor_seconds_ = static_cast<double>(std::clock() - began_) / CLOCKS_PER_SEC;
    bytes_ = std::max(0.0, heap_in_use() - heap_before_);
  }

  [[nodiscard]] double bytes() const { return bytes_; }
  [[nodiscard]] double processor_seconds() const { return processor_seconds_; }

 private:
  std::function<void()> on_step_;
  double heap_before_ = heap_in_use();
  double bytes_ = 0;
  std::clock_t began_ = 0;
  double processor_seconds_ = 0;
};

ProfileRow make_row(const ProfileCase& subject, const RunReport& report,
                    const CaseWatcher& watcher) {
  // On a busy machine, the time spent waiting for a processor is taken off.
  const double nanoseconds = 1e9 * std::min(1.0, watcher.processor_seconds() / report.seconds);
  const auto per_step = [&](double total) {
    return total / static_cast<double>(std::max<std::uint64_t>(report.steps, 1));
  };
  const auto per_body_step = [&](double seconds) {
    return nanoseconds * seconds /
           static_cast<double>(std::max<std::uint64_t>(report.counters.body_steps, 1));
  };
  const StageSeconds& stages = report.stage_seconds;
  return {
      .broad_phase = subject.broad_phase,
      .chosen = report.broad_phase,
      .bodies = subject.bodies,
      .hash = report.hash,
      .pair_checks_per_step = per_step(static_cast<double>(report.counters.pair_checks)),
      .narrow_checks_per_step = per_step(static_cast<double>(report.counters.narrow_checks)),
      .contacts_per_step = per_step(static_cast<double>(report.counters.contacts)),
      .solver_rows_per_step = per_step(static_cast<double>(report.counters.solver_rows)),
      .body_substeps_per_step = per_step(static_cast<double>(report.counters.body_substeps)),
      .ns_per_step = per_step(nanoseconds * report.seconds),
      .ns_per_body_step = per_body_step(report.seconds),
      .stage_ns_per_body_step = {per_body_step(stages.integrate), per_body_step(stages.broad_phase),
                                 per_body_step(stages.narrow_phase), per_body_step(stages.impacts),
                                 per_body_step(stages.solver), per_body_step(stages.ledger)},
      .bytes = watcher.bytes()};
}

void run_case(RunSpec spec, const ProfileCase& subject, const std::function<void()>& on_step,
              Profile& profile) {
  spec.options.broad_phase = *subject.broad_phase;
  spec.options.stopwatch = [] {
    const auto now = std::chrono::steady_clock::now();
    return std::chrono::duration<double>(now.time_since_epoch()).count();
  };
  spec.blame = false;
  spec.command.clear();
  CaseWatcher watcher(on_step);
  const RunReport report = run(spec, std::array<Observer*, 1>{&watcher});
  profile.rows.push_back(make_row(subject, report, watcher));
  for (const CheckResult& check : offending_checks(report)) {
    profile.warnings.push_back(fmt::format("{} failed {}", describe(subject), describe(check)));
  }
}

}  // namespace

std::string profiled_name(ProfiledPhase broad_phase) {
  return std::string(broad_phase ? broad_phase_name(*broad_phase) : "logged");
}

bool Profile::passed() const {
  return std::all_of(checks.begin(), checks.end(), std::mem_fn(&ProfileCheck::passed));
}

std::vector<ProfileCheck> Profile::failures() const {
  std::vector<ProfileCheck> failed = checks;
  std::erase_if(failed, std::mem_fn(&ProfileCheck::passed));
  std::ranges::stable_sort(failed, std::greater(),
                           [](const ProfileCheck& check) { return check.value / check.limit; });
  return failed;
}

bool Profile::measures(double ProfileRow::*value) const {
  return std::ranges::any_of(rows, [&](const ProfileRow& row) { return !std::isnan(row.*value); });
}

const ProfileRow* Profile::find(const ProfileCase& wanted) const {
  const auto found = std::find_if(rows.begin(), rows.end(), [&](const ProfileRow& row) {
    return ProfileCase{row.broad_phase, row.bodies} == wanted;
  });
  return found == rows.end() ? nullptr : &*found;
}

bool ProfilePlan::skips(const ProfileCase& wanted) const {
  const auto bodies = static_cast<double>(wanted.bodies);
  return wanted.broad_phase == BroadPhase::brute &&
         bodies * (bodies - 1) / 2 * static_cast<double>(steps) > most_brute_checks;
}

std::uint64_t count_bodies(const RunSpec& spec) {
  return Session(spec.scenario, spec.input, spec.games, spec.options).world().bodies().size();
}

std::uint64_t planned_body_steps(const ProfilePlan& plan) {
  std::uint64_t total = 0;
  for (const BroadPhase broad_phase : plan.broad_phases) {
    for (const std::uint64_t bodies : plan.sizes) {
      total += plan.skips({broad_phase, bodies}) ? 0 : bodies * plan.steps;
    }
  }
  return total;
}

Profile run_profile(const RunSpec& spec, const ProfilePlan& plan,
                    const std::function<void(std::uint64_t)>& progress) {
  Profile profile{spec.scenario.name, spec.scenario.world.seed, plan.steps, spec.options.laws};
  // All sizes first, so that one that is refused is refused before the work.
  std::vector<RunSpec> scaled(plan.sizes.size(), spec);
  for (std::size_t k = 0; k < plan.sizes.size(); ++k) {
    Scenario& scenario = scaled[k].scenario;
    if (plan.is_scaled) {
      scenario = scaled_scenario(spec.scenario, plan.sizes[k]);
    }
    scenario.steps = plan.steps;
    scenario.checks.clear();
    scenario.must_fail.clear();
  }
  profile.is_scaled = plan.is_scaled;
  if (plan.is_scaled && (!spec.scenario.bodies.empty() || spec.scenario.world.tiles)) {
    profile.warnings.emplace_back("listed bodies and tiles keep their number and size");
  }

  std::uint64_t done = 0;
  for (const BroadPhase broad_phase : plan.broad_phases) {
    const std::size_t first_row = profile.rows.size();
    for (std::size_t k = 0; k < plan.sizes.size(); ++k) {
      const ProfileCase subject{broad_phase, plan.sizes[k]};
      const auto on_step = [&] {
        if (progress) {
          progress(done += subject.bodies);
        }
      };
      if (plan.skips(subject)) {
        profile.skipped.push_back(subject);
      } else {
        run_case(scaled[k], subject, on_step, profile);
      }
    }
    profile.fits.push_back(fit_growth(std::span(profile.rows).subspan(first_row)));
    profile.fits.back().broad_phase = broad_phase;
  }
  profile.crossovers = find_crossovers(profile);
  check_hashes(profile);
  return profile;
}

std::string describe(const ProfileCase& subject) {
  const std::string name = subject.broad_phase ? profiled_name(subject.broad_phase) : "the log";
  return subject.bodies == 0 ? name : fmt::format("{} at {} bodies", name, subject.bodies);
}

}  // namespace invar2d::harness
