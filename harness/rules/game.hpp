#pragma once

#include <invar2d/rules.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "scenario/format.hpp"

namespace invar2d::harness {

struct Scenario;

struct DeclaredAction {
  std::string name;
  BotHabit habit;
};

/// The rules of one run.
struct Game {
  std::unique_ptr<Rules> rules;  ///< null if the scenario has no game
  /// By `Action::index`, so these come first in the spans of an `Input`.
  std::vector<DeclaredAction> actions;
};

/// The name of each game, with the parameters that its constructor asks for.
[[nodiscard]] std::vector<Key> describe_games(std::span<const GameType> types);

/// Makes the rules that the scenario's `game` object names: one of `types`. Does not start them. A
/// mistake in the object is bad input.
[[nodiscard]] Game make_game(const Scenario& scenario, std::span<const GameType> types);

}  // namespace invar2d::harness
