#include "rules/game.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "scenario/body_plan.hpp"
#include "scenario/input_file.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {
namespace {

/// What `Setup::refuse` throws, for `make_game` to give it its place.
struct Refusal : std::runtime_error {
  Refusal(std::string_view refused, std::string_view cause)
      : std::runtime_error(std::string(cause)), key(refused) {}

  std::string key;
};

Format format_of_range(Format::Kind kind, const Range& range) {
  Format format{.kind = kind};
  format.low = range.low > Range{}.low ? range.low : format.low;
  format.high = range.high < Range{}.high ? range.high : format.high;
  return format;
}

const Format& format_in_body(std::string_view key) {
  return format_of(format_of(scenario_format(), "bodies"), key);
}

std::string body_type_word(BodyType type) {
  if (type == BodyType::fixed) {
    return "static";
  }
  return type == BodyType::dynamic ? "dynamic" : "kinematic";
}

/// Answers a game's constructor from the scenario's `game` object, and notes what it asks for.
class ScenarioSetup : public Setup {
 public:
  explicit ScenarioSetup(const Scenario& scenario)
      : scenario_(scenario), parameters_(scenario.game->parameters) {
    asked_.other_keys = false;
  }

  Action action(std::string_view name, const BotHabit& habit) override {
    const std::string word = lower_case(name);
    if (!is_action_name(word)) {
      throw Error("an input file could not name the action " + in_quotes(name) +
                  ": it must be one word such as \"fire\" or \"p2.aim\"");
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
    const Value value =
        ask(key, format_of_range(Format::Kind::number, range), number_text(fallback));
    return value ? value.number() : fallback;
  }

  int integer(std::string_view key, int fallback, const Range& range) override {
    const Range fitting{std::max<double>(range.low, std::numeric_limits<int>::min()),
                        std::min<double>(range.high, std::numeric_limits<int>::max())};
    const Value value =
        ask(key, format_of_range(Format::Kind::whole, fitting), std::to_string(fallback));
    return value ? static_cast<int>(value.number()) : fallback;
  }

  bool flag(std::string_view key, bool fallback) override {
    const Value value = ask(key, {.kind = Format::Kind::boolean}, fallback ? "true" : "false");
    return value ? value.boolean() : fallback;
  }

  std::string text(std::string_view key, std::string_view fallback) override {
    const Value value = ask(key, {.kind = Format::Kind::text}, json_string(fallback));
    return value ? value.text() : std::string(fallback);
  }

  Shape shape(std::string_view key, const Shape& fallback) override {
    const Value value = ask(key, format_in_body("shape"), "the game's own shape");
    return value ? read_shape(value, "game." + lower_case(key), scenario_) : fallback;
  }

  SplitRule split_rule(std::string_view key, const SplitRule& fallback) override {
    const Value value = ask(key, format_in_body("split"), "the game's own rule, key by key");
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

  [[nodiscard]] const WorldDef& world() const override { return scenario_.world; }

  [[nodiscard]] std::vector<Shape> shapes() const override {
    std::vector<Shape> shapes;
    shapes.reserve(scenario_.shapes.size());
    for (const auto& [name, each] : scenario_.shapes) {
      shapes.push_back(each);
    }
    return shapes;
  }

  [[nodiscard]] const Format& asked() const { return asked_; }

  /// Refuses the keys that were never asked for, and gives the actions.
  std::vector<DeclaredAction> finish() {
    check_format(parameters_, asked_);
    return std::move(actions_);
  }

 private:
  Value ask(std::string_view key, const Format& format, const std::string& fallback) {
    asked_.words.push_back(lower_case(key));
    asked_.keys.push_back({asked_.words.back(), format, "Default: " + fallback + "."});
    const Value value = parameters_.find(key);
    if (value) {
      check_format(value, format);
    }
    return value;
  }

  const Scenario& scenario_;
  Value parameters_;
  Format asked_ = format_of(scenario_format(), "game");
  std::vector<DeclaredAction> actions_;
};

/// For a scenario that has nothing but the name of the game.
class BlankSetup final : public ScenarioSetup {
 public:
  using ScenarioSetup::ScenarioSetup;

  std::string body_name(std::string_view key, std::string_view fallback,
                        BodyType /*type*/) override {
    return text(key, fallback);
  }
};

GameType chosen_game(const GameChoice& choice, std::span<const GameType> types) {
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

std::vector<Key> describe_games(std::span<const GameType> types) {
  std::vector<Key> games;
  for (const GameType& type : types) {
    const Scenario blank =
        parse_scenario(R"({"game": {"rules": )" + json_string(type.name) + "}}", "");
    BlankSetup setup(blank);
    bool finished = true;
    try {
      type.make(setup);
    } catch (const std::exception&) {
      finished = false;  // it needs more of a scenario before it asks for the rest
    }
    games.push_back({type.name, setup.asked()});
    games.back().format.other_keys = !finished;
  }
  return games;
}

Game make_game(const Scenario& scenario, std::span<const GameType> types) {
  Game game;
  if (!scenario.game) {
    return game;
  }
  const Value& parameters = scenario.game->parameters;
  ScenarioSetup setup(scenario);
  try {
    game.rules = chosen_game(*scenario.game, types).make(setup);
  } catch (const Refusal& refusal) {
    if (const Value value = parameters.find(refusal.key)) {
      value.fail(refusal.what());
    }
    parameters.fail(": " + in_quotes(refusal.key) + " " + refusal.what());
  } catch (const Error& error) {
    parameters.fail(std::string(": ") + error.what());
  }
  game.actions = setup.finish();
  return game;
}

}  // namespace invar2d::harness

// Not virtual, as GCC does not take a virtual call for one that never returns.
void invar2d::Setup::refuse(std::string_view key, std::string_view cause) const {
  throw harness::Refusal(key, cause);
}
