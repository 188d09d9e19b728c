#include "recording/replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "recording/keyframe.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t most_blamed_in_a_replay = 8;

std::uint64_t step_leading_to(std::uint64_t steps) { return std::max<std::uint64_t>(steps, 1) - 1; }

std::vector<std::string> first_few(const std::vector<std::string>& names) {
  const auto few = std::span(names).first(std::min(names.size(), most_blamed_in_a_replay));
  return {few.begin(), few.end()};
}

const Keyframe* keyframe_at(const Recording& recording, std::uint64_t steps) {
  const Keyframe* const keyframe = block_before(recording.keyframes, steps);
  return keyframe != nullptr && keyframe->step == steps ? keyframe : nullptr;
}

/// A keyframe names any number of bodies, and also those whose keys alone differ.
FirstDifference parting_at(const Recording& recording, const Session& session,
                           std::optional<Mismatch> mismatch) {
  FirstDifference parting{step_leading_to(session.steps()), std::move(mismatch)};
  const Keyframe* const keyframe = keyframe_at(recording, session.steps());
  if (const auto found =
          keyframe != nullptr ? differences_from(*keyframe, session.world()) : std::nullopt) {
    parting.culprits = culprits_of(*found);
  } else if (parting.mismatch) {
    parting.culprits = culprits_of(*parting.mismatch, &session.world());
  }
  return parting;
}

/// A body that only one side has is as far off as can be.
double distance_in(const KeyframeGap& gap) {
  return gap.readable && gap.unmatched.empty() ? gap.position
                                               : std::numeric_limits<double>::infinity();
}

std::vector<std::string> farthest_in(const KeyframeGap& gap) {
  return gap.readable && gap.unmatched.empty() ? std::vector{gap.farthest}
                                               : first_few(gap.unmatched);
}

}  // namespace

Replay::Replay(const Recording& recording, ReplayOptions options)
    : recording_(recording), options_(std::move(options)), states_(recording) {}

bool Replay::is_of_other_physics() const {
  return recording_.made_by.physics_revision != physics_revision;
}

const Keyframe* Replay::resumable_keyframe(const RunSpec& spec) {
  // Events are not saved, so an observer's first state has to come from a step, not a keyframe.
  const Keyframe* const keyframe =
      spec.observe_from > 0 ? block_before(recording_.keyframes, spec.observe_from - 1) : nullptr;
  // A keyframe knows only what the laws found in the mode of the recorded run.
  const bool knows_the_laws =
      spec.options.laws == LawMode::off || spec.options.laws == recording_.made_by.laws;
  // Nor has one of format 1 the first value of a failure.
  if (keyframe == nullptr || keyframe->step == 0 || !knows_the_laws || is_of_other_physics() ||
      recording_.digests.empty() || options_.from_the_start || !options_.sets.empty() ||
      options_.tolerance) {
    return nullptr;
  }
  if (!has_game_) {
    return keyframe;
  }
  Session trial(spec.scenario, spec.input, spec.games, spec.options);
  return states_.restores(*keyframe, trial) ? keyframe : nullptr;
}

RunReport Replay::play(RunSpec spec, std::span<Observer* const> observers) {
  has_game_ = spec.scenario.game.has_value();
  if (options_.bodies_only && has_game_ && recording_.digests.empty()) {
    throw InputError({recording_.file},
                     "it has format 1, with one hash for the bodies and the game together, so "
                     "--compare bodies cannot part them; --tolerance 0 compares the keyframes");
  }
  SessionState state;
  if (const Keyframe* const keyframe = resumable_keyframe(spec)) {
    try {
      state = unpack_keyframe(*keyframe);
    } catch (const Error& error) {
      throw InputError({recording_.file}, fmt::format("the keyframe at step {} is damaged: {}",
                                                      keyframe->step, error.what()));
    }
    spec.resume = &state;
    spec.resume_step = keyframe->step;
  }
  std::vector<Observer*> all{this};
  all.insert(all.end(), observers.begin(), observers.end());
  return run(spec, all);
}

void Replay::compare(const Session& session) {
  const StateDigest* const recorded = states_.digest(reached_);
  if (recorded == nullptr) {
    parting_ = parting_at(recording_, session, std::nullopt);
    return;
  }
  Mismatch mismatch = compare_digests(digest_of(session), *recorded);
  if (options_.bodies_only) {
    mismatch.fields.clear();
  } else if (!parting_ && !mismatch.any()) {
    unshared_fields_[0].merge(mismatch.unshared[0]);
    unshared_fields_[1].merge(mismatch.unshared[1]);
  }
  if (parting_ ? mismatch.in_bodies() : mismatch.any()) {
    (parting_ ? parting_of_bodies_ : parting_) = parting_at(recording_, session, mismatch);
  }
}

void Replay::after_step(const Session& session) {
  reached_ = session.steps();
  const bool awaits_bodies =
      parting_ && parting_->mismatch && !parting_->mismatch->in_bodies() && !parting_of_bodies_;
  if ((!parting_ || awaits_bodies) && session.hash() != recording_.hashes[reached_]) {
    compare(session);
  }
  if (parting_ || is_of_other_physics() || options_.tolerance) {
    if (const Keyframe* const keyframe = keyframe_at(recording_, reached_)) {
      gaps_.push_back(measure_gap(*keyframe, session.world()));
    }
  }
}

std::string Replay::parting_text() const {
  if (!parting_) {
    return "";
  }
  if (!parting_->mismatch) {
    return parting_->culprits.names.empty() ? "a recording of format 1 cannot tell what differs"
                                            : culprits_text(parting_->culprits);
  }
  std::string text =
      mismatch_text(*parting_->mismatch, parting_->culprits, {"here", "in the recording"});
  if (parting_of_bodies_) {
    text += fmt::format("; at step {}, {}", parting_of_bodies_->step,
                        culprits_text(parting_of_bodies_->culprits));
  }
  return text;
}

std::string Replay::likely_cause() const {
  const Provenance& made_by = recording_.made_by;
  if (is_of_other_physics()) {
    return fmt::format("It was recorded with physics revision {}, and this is revision {}{}",
                       made_by.physics_revision, physics_revision,
                       options_.tolerance ? "" : "; --tolerance X allows for that");
  }
  if (!options_.sets.empty()) {
    return "It was recorded without this --set";
  }
  return fmt::format("It was recorded with this physics revision, by {} on {}{}", made_by.compiler,
                     made_by.cpu, has_game_ ? ", so look at the game's code first" : "");
}

CheckResult Replay::divergence_verdict() const {
  CheckResult verdict{
      .metric = "diverged", .min = 0, .max = 0, .is_default = true, .is_flag = true};
  if (parting_) {
    verdict.value = 1;
    verdict.passed = false;
    verdict.step = parting_->step;
    verdict.bodies = first_few(parting_->culprits.names);
    verdict.note = parting_text();
  }
  return verdict;
}

CheckResult Replay::distance_verdict() const {
  CheckResult verdict{.metric = "keyframe_distance", .max = options_.tolerance, .is_default = true};
  for (const KeyframeGap& gap : gaps_) {
    const double distance = distance_in(gap);
    if (distance > verdict.max && verdict.passed) {
      verdict.passed = false;
      verdict.step = step_leading_to(gap.step);
      verdict.bodies = farthest_in(gap);
      verdict.note = fmt::format("the keyframe after {} steps {}", gap.step,
                                 !gap.readable           ? "cannot be read by this program"
                                 : gap.unmatched.empty() ? "has that body elsewhere"
                                                         : "has other bodies than this run");
    } else if (distance > verdict.value && !verdict.passed) {
      verdict.worsening = {verdict.first_value(), step_leading_to(gap.step), farthest_in(gap)};
    }
    verdict.value = std::max(verdict.value, distance);
  }
  // Keyframe 0 shows nothing of the motion, even if the bits differ there already.
  if (verdict.passed && parting_ && reached_ > 0 &&
      (gaps_.empty() || gaps_.back().step <= parting_->step)) {
    verdict.value = std::numeric_limits<double>::infinity();
    verdict.passed = false;
    verdict.step = parting_->step;
    verdict.note = "the bits part in this step, and no keyframe after it shows how far";
  }
  return verdict;
}

void Replay::add_verdicts(std::vector<CheckResult>& verdicts) const {
  CheckResult& verdict =
      verdicts.emplace_back(options_.tolerance ? distance_verdict() : divergence_verdict());
  if (!verdict.passed) {
    verdict.note += ". " + likely_cause() + ".";
    verdict.note += options_.renew_command.empty()
                        ? ""
                        : " If the change is meant, renew the recording: " + options_.renew_command;
  }
}

void Replay::warn_of_tolerance(std::vector<Warning>& warnings) const {
  warnings.push_back(
      {fmt::format("the bits part at step {}, after which only places are compared: {}",
                   parting_->step, parting_text())});
  if (gaps_.empty()) {
    return;
  }
  if (const KeyframeGap& gap = *std::ranges::max_element(gaps_, {}, &KeyframeGap::turn);
      gap.turn > options_.tolerance) {
    warnings.push_back({fmt::format("after {} steps {} is turned, so that its rim is {:.3g} off",
                                    gap.step, gap.most_turned, gap.turn)});
  }
  if (gaps_.back().step < reached_) {
    warnings.push_back(
        {fmt::format("the last keyframe is after {} steps, so the rest of the run is not compared",
                     gaps_.back().step)});
  }
}

void Replay::add_warnings(std::vector<Warning>& warnings) const {
  if (options_.tolerance && parting_) {
    warn_of_tolerance(warnings);
    return;
  }
  for (const std::string& text : {unshared_text(unshared_fields_[0], "this program"),
                                  unshared_text(unshared_fields_[1], "the recording")}) {
    if (!text.empty()) {
      warnings.push_back({text});
    }
  }
}

}  // namespace invar2d::harness
