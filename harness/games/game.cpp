#include "games/game.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "games/built_in_rules.hpp"
#include "io/text.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {
namespace {

/// Such as "at least 0" or "from 0 to 1".
std::string range_text(const Range& range) {
  if (range.high >= Range{}.high) {
    return "at least " + number_text(range.low);
  }
  if (range.low <= Range{}.low) {
    return "at most " + number_text(range.high);
  }
  return "from " + number_text(range.low) + " to " + number_text(range.high);
}

std::string body_type_word(BodyType type) {
  if (type == BodyType::fixed) {
    return "static";
  }
  return type == BodyType::dynamic ? "dynamic" : "kinematic";
}

/// Answers a game's constructor from the scenario's `game` object.
class ScenarioSetup final : public Setup {
 public:
  explicit ScenarioSetup(const Scenario& scenario)
      : scenario_(scenario), parameters_(scenario.game->parameters) {}

  Action action(std::string_view name, const BotHabit& habit) override {
    const std::string word = lower_case(name);
    if (word.empty() || word.find_first_of(" \t\n=#") != std::string::npos || word[0] == '+' ||
        word[0] == '-') {
      throw Error("an input file could not name the action " + in_quotes(name) +
                  ": use no space, \"=\" or \"#\", and start with neither \"+\" nor \"-\"");
    }
    const auto known = std::find_if(actions_.begin(), actions_.end(),
                                    [&](const DeclaredAction& each) { return each.name == word; });
    const Action action{static_cast<std::size_t>(known - actions_.begin())};
    if (known == actions_.end()) {
      actions_.push_back({word, habit});
    }
    return action;
  }

  double number(std::string_view key, double fallback, const Range& range) override {
    const Value value = ask(key);
    if (!value) {
      return fallback;
    }
    const double given = value.number();
    if (given < range.low || given > range.high) {
      value.fail("must be " + range_text(range) + ", not " + number_text(given));
    }
    return given;
  }

  int integer(std::string_view key, int fallback, const Range& range) override {
    const Range fitting{std::max<double>(range.low, std::numeric_limits<int>::min()),
                        std::min<double>(range.high, std::numeric_limits<int>::max())};
    const double given = number(key, fallback, fitting);
    if (given != std::floor(given)) {
      refuse(key, "must be a whole number, not " + number_text(given));
    }
    return static_cast<int>(given);
  }

  bool flag(std::string_view key, bool fallback) override {
    const Value value = ask(key);
    return value ? value.boolean() : fallback;
  }

  std::string text(std::string_view key, std::string_view fallback) override {
    const Value value = ask(key);
    return value ? value.text() : std::string(fallback);
  }

  Shape shape(std::string_view key, const Shape& fallback) override {
    const Value value = ask(key);
    return value ? read_shape(value, scenario_) : fallback;
  }

  SplitRule split_rule(std::string_view key, const SplitRule& fallback) override {
    const Value value = ask(key);
    return value ? read_split_rule(value, scenario_, fallback) : fallback;
  }

  std::string body_name(std::string_view key, std::string_view fallback, BodyType type) override {
    std::string name = text(key, fallback);
    std::vector<std::string> names;
    for (const ListedBody& body : scenario_.bodies) {
      if (body.def.name != name) {
        names.push_back(body.def.name);
      } else if (body.def.type == type) {
        return name;
      } else {
        refuse(key, "needs a " + body_type_word(type) + " body, but " + in_quotes(name) + " is " +
                        body_type_word(body.def.type));
      }
    }
    refuse(key,
           "is " + in_quotes(name) + ", but no body has that name" + did_you_mean(name, names));
  }

  [[noreturn]] void refuse(std::string_view key, std::string_view cause) override {
    if (const Value value = parameters_.find(key)) {
      value.fail(cause);
    }
    parameters_.fail(": " + in_quotes(key) + " " + std::string(cause));
  }

  [[nodiscard]] const WorldDef& world() const override { return scenario_.world; }

  [[nodiscard]] std::vector<Shape> shapes() const override {
    std::vector<Shape> shapes;
    shapes.reserve(scenario_.shapes.size());
    for (const auto& [name, each] : scenario_.shapes) {
      shapes.push_back(each);
    }
    return shapes;
  }

  /// Refuses the keys that were never asked for, and gives the actions.
  std::vector<DeclaredAction> finish() {
    parameters_.allow_keys(asked_);
    return std::move(actions_);
  }

 private:
  Value ask(std::string_view key) {
    asked_.push_back(lower_case(key));
    return parameters_.find(asked_.back());
  }

  const Scenario& scenario_;
  Value parameters_;
  std::vector<std::string> asked_{"rules"};
  std::vector<DeclaredAction> actions_;
};

GameType chosen_game(const GameChoice& choice, std::span<const GameType> own_games) {
  std::vector<GameType> types = built_in_games();
  types.insert(types.begin(), own_games.begin(), own_games.end());
  std::vector<std::string> names;
  for (const GameType& type : types) {
    if (same_ignoring_case(type.name, choice.rules)) {
      return type;
    }
    names.push_back(type.name);
  }
  choice.parameters.at("rules").fail("names no game that this program has: " +
                                     in_quotes(choice.rules) + suggestion(choice.rules, names));
}

}  // namespace

std::vector<GameType> built_in_games() {
  return {{"dodger", make_dodger},
          {"dodger-exact", make_exact_dodger},
          {"platformer", make_platformer},
          {"wave", make_wave}};
}

Game make_game(const Scenario& scenario, std::span<const GameType> own_games) {
  Game game;
  if (!scenario.game) {
    return game;
  }
  ScenarioSetup setup(scenario);
  try {
    game.rules = chosen_game(*scenario.game, own_games).make(setup);
  } catch (const Error& error) {
    scenario.game->parameters.fail(std::string(": ") + error.what());
  }
  game.actions = setup.finish();
  return game;
}

}  // namespace invar2d::harness
