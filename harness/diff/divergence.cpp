#include "diff/divergence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "checks/default_gates.hpp"
#include "platform/interrupt.hpp"
#include "recording/keyframe.hpp"
#include "recording/mismatch.hpp"

namespace invar2d::harness {
namespace {

/// A recording, and what this machine makes of its scenario and inputs.
class Rerun {
 public:
  /// Starts from the last keyframe before the state after `steps` steps.
  Rerun(const Recording& recording, std::span<const GameType> games, LawMode laws,
        std::uint64_t steps)
      : recording_(recording), states_(recording) {
    attempt([&] {
      spec_ = recorded_run(recording, games);
      spec_.options.contact_events = false;
      spec_.options.laws = laws;
      session_ = fresh_session();
      const Keyframe* keyframe = steps > 0 ? block_before(recording.keyframes, steps - 1) : nullptr;
      if (keyframe != nullptr && recording.made_by.physics_revision == physics_revision &&
          !states_.restores(*keyframe, *session_)) {
        session_ = fresh_session();
      }
    });
  }

  /// The hash that this machine gets, if it can run so far. `steps` may not go down.
  std::optional<std::uint64_t> local_hash(std::uint64_t steps) {
    attempt([&] {
      while (session_ && session_->steps() < steps) {
        throw_if_interrupted();
        session_->step();
      }
    });
    return session_ ? std::optional(session_->hash()) : std::nullopt;
  }

  bool reproduces(std::uint64_t steps) { return local_hash(steps) && states_.matches(*session_); }

  /// The recorded one, if this machine gets it.
  const World* world(std::uint64_t steps) {
    return reproduces(steps) ? &session_->world() : nullptr;
  }

  /// A clause for each law that the run breaks in the step that leads to that state.
  std::string broken_laws(std::uint64_t steps) {
    std::string text;
    if (!reproduces(steps)) {
      return text;
    }
    const World& world = session_->world();
    for (const DefaultGate& gate : default_gates()) {
      if (gate.law && !gate.holds(world.audit())) {
        text += fmt::format("; {} breaks {} in this step ({})", recording_.file, gate.metric,
                            world.law_finding(*gate.law).cause);
      }
    }
    return text;
  }

  /// The recorded state, from this machine's run or else from a keyframe.
  std::optional<SessionState> state(std::uint64_t steps) {
    SessionState state;
    if (reproduces(steps)) {
      session_->save(state);
      return state;
    }
    const Keyframe* keyframe = block_before(recording_.keyframes, steps);
    try {
      return keyframe != nullptr && keyframe->step == steps
                 ? std::optional(unpack_keyframe(*keyframe))
                 : std::nullopt;
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  /// Null if this program lacks the game, or its fields have changed.
  [[nodiscard]] std::unique_ptr<Session> session_with(const SessionState& state) const {
    try {
      std::unique_ptr<Session> session = spec_.scenario.document ? fresh_session() : nullptr;
      if (session) {
        session->restore(state);
      }
      return session;
    } catch (const InputError&) {
      return nullptr;
    } catch (const Error&) {
      return nullptr;
    }
  }

 private:
  [[nodiscard]] std::unique_ptr<Session> fresh_session() const {
    return std::make_unique<Session>(spec_.scenario, spec_.input, spec_.games, spec_.options);
  }

  /// What cannot be run here can still be compared by its keyframes.
  template <typename Work>
  void attempt(const Work& work) {
    try {
      work();
    } catch (const InputError&) {
      session_.reset();
    } catch (const Error&) {
      session_.reset();
    }
  }

  const Recording& recording_;
  RecordedStates states_;
  RunSpec spec_;
  std::unique_ptr<Session> session_;
};

std::vector<Difference> state_differences(const Rerun& a, const SessionState& state_a,
                                          const Rerun& b, const SessionState& state_b) {
  const std::unique_ptr<Session> session_a = a.session_with(state_a);
  const std::unique_ptr<Session> session_b = b.session_with(state_b);
  return session_a && session_b ? differences(*session_a, *session_b)
                                : state_a.world.differences(state_b.world);
}

/// For each action that changes in this step, the values that it takes.
std::map<std::string, std::vector<double>> input_in(const Recording& recording,
                                                    std::uint64_t step) {
  std::map<std::string, double> held;
  std::map<std::string, std::vector<double>> changes;
  for (const InputChange& change : recording.inputs) {
    if (change.step == step && held[change.action] != change.value) {
      changes[change.action].push_back(change.value);
    }
    held[change.action] = change.value;
  }
  return changes;
}

/// The keys of a scenario that can bear on the state up to the end of `step`.
std::map<std::string, nlohmann::json> bearing_keys(const Recording& recording, std::uint64_t step) {
  const Json scenario = parse_json(recording.scenario, recording.file);
  const std::set<std::string> ignored{"name", "description", "steps", "checks", "must_fail"};
  std::map<std::string, nlohmann::json> keys;
  for (const auto& [key, value] : scenario.items()) {
    if (key == "script") {
      for (const Json& entry : value) {
        const bool timed = entry.is_object() && entry.contains("step");
        if (!timed ||
            (entry["step"] <= step && !entry.contains("press") && !entry.contains("release"))) {
          keys[key].push_back(nlohmann::json(entry));
        }
      }
    } else if (!ignored.contains(key)) {
      keys[key] = nlohmann::json(value);
    }
  }
  return keys;
}

std::string differing_keys(const Recording& a, const Recording& b, std::uint64_t step) {
  std::map<std::string, nlohmann::json> keys_a = bearing_keys(a, step);
  std::map<std::string, nlohmann::json> keys_b = bearing_keys(b, step);
  for (const auto& [key, value] : keys_b) {
    keys_a.try_emplace(key);
  }
  std::string names;
  for (const auto& [key, value] : keys_a) {
    if (value != keys_b[key]) {
      names += (names.empty() ? "\"" : ", \"") + key + "\"";
    }
  }
  return names;
}

std::string provenance_text(const Recording& recording) {
  const Provenance& made_by = recording.made_by;
  return fmt::format("{} has physics revision {} ({} on {})", recording.file,
                     made_by.physics_revision, made_by.compiler, made_by.cpu);
}

/// `steps` had run at the first state that differs. `same_here`: one physics gives both one state.
void find_cause(const Recording& a, const Recording& b, std::uint64_t steps, bool same_here,
                Divergence& found) {
  const std::string keys = differing_keys(a, b, found.step);
  if (steps > 0 && input_in(a, found.step) != input_in(b, found.step) && !same_here) {
    found.cause = Divergence::Cause::input;
    found.note = "other keys were pressed in this step";
  } else if (!keys.empty() && !same_here) {
    found.cause = Divergence::Cause::scenario;
    found.note = "the scenarios differ in " + keys;
  } else if (a.made_by.physics_revision == b.made_by.physics_revision &&
             bearing_keys(a, found.step).contains("game")) {
    found.cause = Divergence::Cause::game;
    found.note = "both have one physics revision, scenario and input, so look at the game's code";
    if (a.made_by.compiler != b.made_by.compiler || a.made_by.cpu != b.made_by.cpu) {
      found.note += ", whose bits may depend on the machine; " + provenance_text(a) + "; " +
                    provenance_text(b);
    }
  } else {
    found.note = provenance_text(a) + "; " + provenance_text(b);
  }
}

/// What the digests know of the step in which they part. The names of bodies come from a run that
/// this machine reproduces up to that step, or else up to the one before.
void explain_by_digests(const Mismatch& mismatch, const World* world, const Recording& a,
                        std::span<const GameType> games, std::uint64_t steps, Divergence& found) {
  std::optional<Rerun> before;
  if (world == nullptr && steps > 0) {
    world = before.emplace(a, games, LawMode::off, steps - 1).world(steps - 1);
  }
  const Culprits culprits = culprits_of(mismatch, world);
  found.bodies = culprits.names;
  found.note += "; in this step, " + mismatch_text(mismatch, culprits, {"in A", "in B"});
}

Divergence explain(const Recording& a, const Recording& b, std::span<const GameType> games,
                   LawMode laws, std::uint64_t steps, const std::optional<Mismatch>& mismatch) {
  Divergence found{.step = std::max<std::uint64_t>(steps, 1) - 1};
  Rerun rerun_a(a, games, laws, steps);
  Rerun rerun_b(b, games, laws, steps);
  const std::optional<std::uint64_t> hash_here = rerun_a.local_hash(steps);
  find_cause(a, b, steps, hash_here && hash_here == rerun_b.local_hash(steps), found);
  const bool reproduced = rerun_a.reproduces(steps) && rerun_b.reproduces(steps);
  found.note += rerun_a.broken_laws(steps) + rerun_b.broken_laws(steps);
  if (!reproduced && mismatch) {
    const World* const world = rerun_a.world(steps);
    explain_by_digests(*mismatch, world != nullptr ? world : rerun_b.world(steps), a, games, steps,
                       found);
  }

  std::set<std::uint64_t> candidates{steps};
  for (const Recording* recording : {&a, &b}) {
    for (const Keyframe& keyframe : recording->keyframes) {
      if (keyframe.step > steps && keyframe.step <= std::min(a.steps(), b.steps())) {
        candidates.insert(keyframe.step);
      }
    }
  }
  for (const std::uint64_t candidate : candidates) {
    const std::optional<SessionState> state_a = rerun_a.state(candidate);
    const std::optional<SessionState> state_b = state_a ? rerun_b.state(candidate) : std::nullopt;
    if (state_a && state_b) {
      for (const Difference& field : state_differences(rerun_a, *state_a, rerun_b, *state_b)) {
        found.differences.push_back({field.body, field.field, field.a, field.b});
      }
      std::stable_partition(found.differences.begin(), found.differences.end(),
                            [&](const FieldDifference& field) {
                              return std::ranges::count(found.bodies, field.body) > 0;
                            });
      found.state_step = reproduced ? std::nullopt : std::optional(candidate);
      if (a.hashes[candidate] == b.hashes[candidate]) {
        found.note += "; they agree again by the next keyframe, so record with --keyframe-every 1";
      }
      return found;
    }
  }
  found.note += "; no later step has a state in both, so no fields can be compared";
  return found;
}

}  // namespace

DiffResult compare_recordings(const Recording& a, const Recording& b,
                              std::span<const GameType> games, LawMode laws) {
  DiffResult result{.files = {a.file, b.file}};
  const Recording& shorter = a.steps() < b.steps() ? a : b;
  std::array states{RecordedStates(a), RecordedStates(b)};
  std::array<std::set<std::string>, 2> unshared;
  for (std::uint64_t steps = 0; steps <= shorter.steps() && !result.divergence; ++steps) {
    if (a.hashes[steps] == b.hashes[steps]) {
      continue;
    }
    std::optional<Mismatch> mismatch;
    if (!a.digests.empty() && !b.digests.empty()) {
      mismatch = compare_digests(*states[0].digest(steps), *states[1].digest(steps));
    }
    if (mismatch && !mismatch->any()) {
      unshared[0].merge(mismatch->unshared[0]);
      unshared[1].merge(mismatch->unshared[1]);
    } else {
      result.divergence = explain(a, b, games, laws, steps, mismatch);
    }
  }
  for (const auto& [recording, fields] :
       {std::pair(&a, &unshared.front()), std::pair(&b, &unshared.back())}) {
    if (recording->cut_short) {
      result.warnings.push_back(cut_short_message(*recording));
    }
    if (!fields->empty()) {
      result.lacks_fields = true;
      result.warnings.push_back(unshared_text(*fields, recording->file));
    }
  }
  if (result.divergence) {
    return result;
  }
  if (shorter.cut_short || (a.steps() == b.steps() && a.cut_short)) {
    result.compared_until = shorter.steps();
  } else if (a.steps() != b.steps()) {
    result.divergence = {.step = shorter.steps(),
                         .cause = Divergence::Cause::scenario,
                         .differences = {{"", "steps", static_cast<double>(a.steps()),
                                          static_cast<double>(b.steps())}},
                         .note = shorter.file + " ends here; until then they are the same"};
  }
  return result;
}

std::optional<std::uint64_t> ulps_between(double a, double b, Precision precision) {
  if (std::isnan(a) || std::isnan(b)) {
    return std::nullopt;
  }
  // The bits of a magnitude count the numbers from zero up to it.
  const auto from_zero = [&](double number) -> std::uint64_t {
    return precision == Precision::float32
               ? std::bit_cast<std::uint32_t>(static_cast<float>(std::abs(number)))
               : std::bit_cast<std::uint64_t>(std::abs(number));
  };
  const std::uint64_t from_zero_a = from_zero(a);
  const std::uint64_t from_zero_b = from_zero(b);
  return std::signbit(a) == std::signbit(b)
             ? std::max(from_zero_a, from_zero_b) - std::min(from_zero_a, from_zero_b)
             : from_zero_a + from_zero_b;
}

}  // namespace invar2d::harness
