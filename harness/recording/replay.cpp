#include "recording/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "recording/keyframe.hpp"

namespace invar2d::harness {
namespace {

KeyframeGap measure_gap(const Keyframe& keyframe, const World& world) {
  KeyframeGap gap{keyframe.step};
  Snapshot now;
  world.save(now);
  std::vector<Difference> found;
  try {
    found = now.differences(unpack_keyframe(keyframe).world);
  } catch (const Error&) {
    gap.readable = false;
  }
  std::set<std::string> bodies;
  for (const Difference& difference : found) {
    if (difference.body.empty()) {
      continue;
    }
    bodies.insert(difference.body);
    const double distance = std::abs(difference.a - difference.b);
    if (difference.field.starts_with("position") && distance > gap.position) {
      gap.position = distance;
      gap.farthest = difference.body;
    } else if (difference.field.starts_with("velocity")) {
      gap.velocity = std::max(gap.velocity, distance);
    }
  }
  gap.bodies = bodies.size();
  return gap;
}

class Verifier final : public Observer {
 public:
  explicit Verifier(const Recording& recording) : recording_(recording) {}

  void seeking(const Session& session) override { after_step(session); }
  void start(const Session& session) override { after_step(session); }

  void after_step(const Session& session) override {
    reached = session.steps();
    if (!result.diverged && session.hash() != recording_.hashes[reached]) {
      result.diverged = std::max<std::uint64_t>(reached, 1) - 1;
    }
    if (result.diverged || is_foreign()) {
      const Keyframe* keyframe = keyframe_before(recording_, reached);
      if (keyframe != nullptr && keyframe->step == reached) {
        result.gaps.push_back(measure_gap(*keyframe, session.world()));
      }
    }
  }

  void add_verdicts(std::vector<CheckResult>& verdicts) const override {
    CheckResult& verdict = verdicts.emplace_back(
        CheckResult{.metric = "diverged", .min = 0, .max = 0, .is_default = true, .is_flag = true});
    if (result.diverged) {
      verdict.value = 1;
      verdict.passed = false;
      verdict.step = *result.diverged;
      verdict.note =
          is_foreign()
              ? fmt::format("it was recorded with physics revision {}, and this is revision {}",
                            recording_.made_by.physics_revision, physics_revision)
              : fmt::format("it was recorded with this physics revision, by {} on {}",
                            recording_.made_by.compiler, recording_.made_by.cpu);
    }
  }

  Replay result;
  std::uint64_t reached = 0;

 private:
  [[nodiscard]] bool is_foreign() const {
    return recording_.made_by.physics_revision != physics_revision;
  }

  const Recording& recording_;
};

Replay verified_run(const Recording& recording, RunSpec spec,
                    std::span<Observer* const> observers) {
  Verifier verifier(recording);
  std::vector<Observer*> all{&verifier};
  all.insert(all.end(), observers.begin(), observers.end());
  try {
    verifier.result.report = run(spec, all);
    return verifier.result;
  } catch (const InputError& error) {
    // The script may name a body that only the recorded run had. The divergence is the news.
    if (!verifier.result.diverged || verifier.reached >= spec.scenario.steps) {
      throw;
    }
    spec.scenario.steps = verifier.reached;
    Replay shorter = verified_run(recording, std::move(spec), {});
    shorter.stopped_by = error.what();
    return shorter;
  }
}

}  // namespace

Replay replay(const Recording& recording, RunSpec spec, std::span<Observer* const> observers,
              bool from_the_start) {
  // Events are not saved, so an observer's first state has to come from a step, not a keyframe.
  const Keyframe* keyframe =
      spec.observe_from > 0 ? keyframe_before(recording, spec.observe_from - 1) : nullptr;
  // A keyframe knows only what the laws found in the mode of the recorded run.
  const bool knows_the_laws =
      spec.options.laws == LawMode::off || spec.options.laws == recording.made_by.laws;
  SessionState state;
  if (keyframe != nullptr && keyframe->step > 0 && !from_the_start && knows_the_laws &&
      recording.made_by.physics_revision == physics_revision) {
    try {
      state = unpack_keyframe(*keyframe);
    } catch (const Error& error) {
      throw InputError({recording.file}, fmt::format("the keyframe at step {} is damaged: {}",
                                                     keyframe->step, error.what()));
    }
    spec.resume = &state;
    spec.resume_step = keyframe->step;
  }
  return verified_run(recording, std::move(spec), observers);
}

}  // namespace invar2d::harness
