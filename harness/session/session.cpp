#include "session/session.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "games/all_games.hpp"
#include "io/text.hpp"
#include "scenario/nudge.hpp"
#include "session/director.hpp"

namespace invar2d::harness {
namespace {

Game game_with_trigger_actions(const Scenario& scenario, std::span<const GameType> games) {
  Game game = make_game(scenario, all_games(games));
  for (const std::string& name : trigger_actions(scenario)) {
    if (std::none_of(game.actions.begin(), game.actions.end(), [&](const DeclaredAction& action) {
          return same_ignoring_case(action.name, name);
        })) {
      game.actions.push_back({name});
    }
  }
  return game;
}

WorldOptions with_needed_events(WorldOptions options, const Scenario& scenario) {
  options.contact_events =
      options.contact_events || scenario.game || has_contact_triggers(scenario) ||
      std::any_of(scenario.checks.begin(), scenario.checks.end(),
                  [](const Check& check) { return metric_needs(check.metric).contact_events; });
  return options;
}

void add_held_differences(const Session& a, const Session& b, std::vector<Difference>& found) {
  std::map<std::string, std::array<double, 2>> held;
  for (std::size_t k = 0; k < a.held().size(); ++k) {
    held[a.actions()[k].name][0] = a.held()[k];
  }
  for (std::size_t k = 0; k < b.held().size(); ++k) {
    held[b.actions()[k].name][1] = b.held()[k];
  }
  for (const auto& [name, values] : held) {
    if (values[0] != values[1]) {
      found.push_back({"", "input." + name, values[0], values[1]});
    }
  }
}

/// The world may refuse a call of the rules. If a NaN is the cause, the `finite` gate reports that.
void play_step(Rules& rules, World& world, const Input& input, const GameChoice& choice) {
  const std::uint64_t step = world.steps();
  std::optional<std::string> refusal;
  try {
    if (rules.before_step(world, input)) {
      world.simulate();
      rules.after_step(world, input);
    }
  } catch (const Error& error) {
    refusal = error.what();
  }
  world.finish_step();
  if (refusal && world.audit().finite) {
    choice.parameters.fail("cannot go on at step " + std::to_string(step) + ": " + *refusal);
  }
}

}  // namespace

Session::Session(const Scenario& scenario, const InputSource& input,
                 std::span<const GameType> games, WorldOptions options)
    : scenario_(scenario),
      game_(game_with_trigger_actions(scenario, games)),
      built_(build_world(scenario, with_needed_events(std::move(options), scenario))),
      feed_(input, scenario, game_.actions),
      held_(game_.actions.size()),
      director_(std::make_unique<Director>(scenario, game_.actions, built_, held_)) {
  for (const DeclaredAction& action : game_.actions) {
    action_keys_.push_back(XXH3_64bits(action.name.data(), action.name.size()));
  }
  if (game_.rules) {
    const std::vector<BodyId> listed = built_.world.bodies();
    try {
      game_.rules->start(built_.world);
      Nudger(scenario, "game").nudge_all_but(listed, built_.world);
    } catch (const Error& error) {
      scenario.game->parameters.fail(std::string("cannot start: ") + error.what());
    }
    built_.world.open_books();
  }
  gate_ = std::make_unique<Gate>(*this);
}

Session::~Session() = default;

void Session::step() { step(feed_.changes_at(steps())); }

void Session::step(std::span<const ActionChange> input) {
  forget_step();
  World& world = built_.world;
  held_before_ = held_;
  last_input_ = input;
  director_->act(last_input_);
  if (game_.rules) {
    play_step(*game_.rules, world, {held_, held_before_}, *scenario_.game);
  } else {
    world.step();
  }
  director_->listen();
  gate_->update();
}

std::uint64_t Session::held_hash() const {
  // A sum over the held actions alone, so that it does not matter which others are declared.
  std::uint64_t held = 0;
  for (std::size_t k = 0; k < held_.size(); ++k) {
    if (held_[k] != 0) {
      held += hash_word(std::bit_cast<std::uint64_t>(held_[k]), action_keys_[k]);
    }
  }
  return held;
}

std::uint64_t Session::hash() const {
  // With no game and nothing held, this is the hash that a host of the library sees.
  const std::uint64_t held = held_hash();
  const std::uint64_t hash = held == 0 ? world().hash() : hash_word(held, world().hash());
  return game_.rules ? hash_game(*game_.rules, hash) : hash;
}

void Session::save(SessionState& state) const {
  built_.world.save(state.world);
  state.game = game_.rules ? save_game(*game_.rules) : std::vector<std::uint8_t>();
  state.held = held_;
  director_->save(state);
  state.gate = gate_->state();
}

void Session::restore(const SessionState& state) {
  forget_step();
  if (state.held.size() != held_.size()) {
    throw Error("the saved state has other actions than the scenario");
  }
  if (game_.rules) {
    restore_game(*game_.rules, state.game);
  }
  built_.world.restore(state.world);
  held_ = state.held;
  last_input_ = {};
  director_->restore(state);
  gate_->restore(state.gate);
}

std::span<const CastResult> Session::casts() const { return director_->casts(); }

std::vector<std::string> action_names(const Scenario& scenario, std::span<const GameType> games) {
  std::vector<std::string> names;
  for (const DeclaredAction& action : game_with_trigger_actions(scenario, games).actions) {
    names.push_back(action.name);
  }
  return names;
}

std::vector<Difference> differences(const Session& a, const Session& b) {
  std::array<Snapshot, 2> snapshots;
  a.world().save(snapshots[0]);
  b.world().save(snapshots[1]);
  std::vector<Difference> found = snapshots[0].differences(snapshots[1]);
  add_held_differences(a, b, found);
  if (a.rules() != nullptr && b.rules() != nullptr) {
    const std::vector<Difference> in_game = game_differences(*a.rules(), *b.rules());
    found.insert(found.end(), in_game.begin(), in_game.end());
  }
  return found;
}

}  // namespace invar2d::harness
