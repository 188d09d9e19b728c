#include <gmock/gmock.h>

#include <invar2d/rules.hpp>

#include "games/all_games.hpp"
#include "rules/game.hpp"
#include "rules/game_state.hpp"
#include "scenario/scenario.hpp"
#include "session/session.hpp"

namespace invar2d::test {
namespace {

using testing::HasSubstr;

struct Coin {
  Vec2 place{0, 0};
  std::vector<int> marks;

  void state(Fields& fields) {
    fields.field("place", place);
    fields.field("marks", marks);
  }
};

/// Has a field of every kind, and a parameter of every kind.
class Sampler final : public Rules {
 public:
  Sampler() = default;
  explicit Sampler(Setup& setup)
      : pause(setup.action("Pause")),
        share(setup.number("share", 0.5, {0, 1})),
        count(setup.integer("count", 3, {.low = 0})),
        lit(setup.flag("lit", false)),
        title(setup.text("title", "none")),
        token(setup.shape("token", Shape::circle(2))),
        rule(setup.split_rule("split", {.separation = 7})) {}

  void state(Fields& fields) override {
    fields.field("share", share);
    fields.field("count", count);
    fields.field("lit", lit);
    fields.field("coins", coins);
    fields.field("random", random);
    fields.field("body", body);
  }

  void start(World& world) override {
    body = world.spawn({.name = "token", .velocity = {60, 0}, .mass = share});
  }
  bool before_step(World& /*world*/, const Input& input) override {
    calls += input.pressed(pause) ? "P" : "";
    calls += input.released(pause) ? "R" : "";
    calls += "b";
    return !input.held(pause);
  }
  void after_step(World& /*world*/, const Input& /*input*/) override { calls += "a"; }

  Action pause;
  double share = 0;
  int count = 0;
  bool lit = false;
  std::string title;
  Shape token;
  SplitRule rule;
  std::vector<Coin> coins;
  Random random;
  BodyId body;
  std::string calls;
};

struct Winch final : Rules {
  void state(Fields& fields) override { fields.field("ropes", ropes); }
  std::vector<JointId> ropes;
};

TEST(GameState, KeepsTheHandlesOfJoints) {
  Winch saved;
  saved.ropes = {{4, 5}, {6, 7}};
  Winch restored;
  harness::restore_game(restored, harness::save_game(saved));
  EXPECT_EQ(restored.ropes, saved.ropes);
}

Sampler filled_sampler() {
  Sampler game;
  game.share = -0.25;
  game.count = -7;
  game.lit = true;
  game.coins = {{{1, 2}, {3, 4}}, {{5, 6}, {}}};
  game.random = {1, ~std::uint64_t{0}, 3};
  game.body = {4, 5};
  return game;
}

harness::Game sampler_from(const std::string& text) {
  const std::vector<GameType> own{game_type<Sampler>("sampler")};
  return harness::make_game(harness::parse_scenario(text, "game.json"), harness::all_games(own));
}

std::string game_refusal(const std::string& game, const std::string& more = "") {
  try {
    sampler_from("{" + more + "\n\"game\": {" + game + "}}");
  } catch (const harness::InputError& error) {
    EXPECT_THAT(error.what(), testing::StartsWith("game.json:2:"));
    return error.what();
  }
  return "accepted";
}

TEST(GameState, ComesBackFromItsBytes) {
  Sampler saved = filled_sampler();
  Sampler restored;
  restored.coins.resize(9);
  harness::restore_game(restored, harness::save_game(saved));
  EXPECT_EQ(restored.share, -0.25);
  EXPECT_EQ(restored.count, -7);
  EXPECT_TRUE(restored.lit);
  ASSERT_EQ(restored.coins.size(), 2U);
  EXPECT_EQ(restored.coins[1].place.y(), 6);
  EXPECT_THAT(restored.coins[0].marks, testing::ElementsAre(3, 4));
  EXPECT_EQ(restored.random, saved.random);
  EXPECT_EQ(restored.body, saved.body);
}

TEST(GameState, IsSavedAsLittleEndianWordsAfterAVersion) {
  Sampler game = filled_sampler();
  const std::vector<std::uint8_t> bytes = harness::save_game(game);
  EXPECT_THAT(std::vector(bytes.begin(), bytes.begin() + 16),
              testing::ElementsAre(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xD0, 0xBF));
}

TEST(GameState, DamagedBytesAreRefusedAndChangeNothing) {
  Sampler game = filled_sampler();
  const std::vector<std::uint8_t> good = harness::save_game(game);
  std::vector<std::vector<std::uint8_t>> damaged(5, good);
  damaged[0].clear();
  damaged[1].pop_back();
  damaged[2].push_back(0);
  damaged[3][0] = 2;
  damaged[4][4 * 8 + 6] = 1;  // the length of the list
  Sampler other;
  const std::uint64_t before = harness::hash_game(other, 0);
  for (const auto& bytes : damaged) {
    EXPECT_THROW(harness::restore_game(other, bytes), Error);
    EXPECT_EQ(harness::hash_game(other, 0), before);
  }
}

TEST(GameState, EveryFieldIsHashedAndNamedInADifference) {
  const std::vector<std::pair<std::string, void (*)(Sampler&)>> changes{
      {"game.share", [](Sampler& game) { game.share = 1; }},
      {"game.count", [](Sampler& game) { game.count = 1; }},
      {"game.lit", [](Sampler& game) { game.lit = false; }},
      {"game.coins.length", [](Sampler& game) { game.coins.pop_back(); }},
      {"game.coins.1.place.x", [](Sampler& game) { game.coins[1].place.x() = 0; }},
      {"game.coins.0.marks.1", [](Sampler& game) { game.coins[0].marks[1] = 0; }},
      {"game.random.draws", [](Sampler& game) { game.random.bits(); }},
      {"game.body.generation", [](Sampler& game) { game.body.generation = 0; }}};
  for (const auto& [field, change] : changes) {
    Sampler a = filled_sampler();
    Sampler b = filled_sampler();
    change(b);
    EXPECT_NE(harness::hash_game(a, 0), harness::hash_game(b, 0)) << field;
    EXPECT_THAT(harness::game_differences(a, b),
                testing::ElementsAre(testing::Field(&Difference::field, field)));
  }
}

TEST(GameState, TheReportHasPlainValuesAndTheLengthsOfLists) {
  Sampler game = filled_sampler();
  const std::vector<harness::GameValue> values = harness::report_game(game);
  ASSERT_EQ(values.size(), 4U);
  EXPECT_EQ(std::get<double>(values[0].value), -0.25);
  EXPECT_EQ(std::get<std::int64_t>(values[1].value), -7);
  EXPECT_TRUE(std::get<bool>(values[2].value));
  EXPECT_EQ(values[3].name, "coins");
  EXPECT_EQ(std::get<std::int64_t>(values[3].value), 2);
}

TEST(GameSetup, ParametersComeFromTheScenarioOrElseTheFallback) {
  const harness::Game game = sampler_from(R"({"shapes": {"plank": {"box": [4, 1]}},
      "game": {"rules": "Sampler", "Count": "5", "lit": true, "title": "Go", "token": "plank",
               "split": {"generations": 2}}})");
  const auto& sampler = dynamic_cast<const Sampler&>(*game.rules);
  EXPECT_EQ(sampler.share, 0.5);
  EXPECT_EQ(sampler.count, 5);
  EXPECT_TRUE(sampler.lit);
  EXPECT_EQ(sampler.title, "Go");
  EXPECT_EQ(sampler.token.area(), 4);
  EXPECT_EQ(sampler.rule.generations, 2U);
  EXPECT_EQ(sampler.rule.separation, 7);
  EXPECT_EQ(game.actions.at(0).name, "pause");
}

TEST(GameSetup, MistakesAreNamedWithTheirPlace) {
  EXPECT_THAT(game_refusal(R"("rules": "dodgr")"), HasSubstr(R"(did you mean "dodger")"));
  EXPECT_THAT(game_refusal(R"("rules": "sampler", "shaer": 1)"),
              HasSubstr(R"(did you mean "share")"));
  EXPECT_THAT(game_refusal(R"("rules": "sampler", "share": 2)"),
              HasSubstr("game.share must be from 0 to 1, not 2"));
  EXPECT_THAT(game_refusal(R"("rules": "sampler", "count": 1.5)"), HasSubstr("whole number"));
  EXPECT_THAT(game_refusal(R"("rules": "sampler", "count": 1e30)"), HasSubstr("game.count"));
  EXPECT_THAT(game_refusal(R"("rules": "sampler", "count": null)"), HasSubstr("count is null"));
  EXPECT_EQ(game_refusal(R"("rules": "sampler", "split": null)"), "accepted");
  EXPECT_THAT(game_refusal(R"("rules": "sampler", "lit": [])"), HasSubstr("game.lit"));
  EXPECT_THAT(game_refusal(R"("rules": "dodger", "max_rock_speed": 1)"),
              HasSubstr(R"("min_rock_speed" must not be above "max_rock_speed")"));
  EXPECT_THAT(game_refusal(R"("rules": "wave")", R"("world": {"boundary": "walls"},)"),
              HasSubstr("torus"));
  const std::string hero = R"("bodies": [{"name": "hero", "shape": {"circle": 1}}],)";
  EXPECT_THAT(game_refusal(R"("rules": "platformer")", hero), HasSubstr("needs a kinematic body"));
  EXPECT_THAT(game_refusal(R"("rules": "platformer", "player": "heor")", hero),
              HasSubstr(R"(did you mean "hero")"));
}

TEST(GameSetup, AnActionMustHaveANameThatAnInputFileCanHold) {
  const harness::Scenario scenario = harness::parse_scenario(R"({"game": {"rules": "g"}})", "s");
  for (const char* name : {"", "a b", "a;b", "a//b", "a\"", "a=", "-a"}) {
    const std::vector<GameType> own{{"g", [&](invar2d::Setup& setup) {
                                       setup.action(name);
                                       return std::make_unique<Sampler>();
                                     }}};
    EXPECT_THROW(static_cast<void>(harness::make_game(scenario, own)), harness::InputError) << name;
  }
}

TEST(GameSetup, AGameIsDescribedAsFarAsItGetsWithoutAScenario) {
  const std::vector<GameType> own{game_type<Sampler>("sampler"),
                                  {"wave", [](invar2d::Setup& setup) -> std::unique_ptr<Rules> {
                                     setup.refuse("level", "is needed");
                                   }}};
  const std::vector<harness::Key> games = harness::describe_games(harness::all_games(own));
  ASSERT_EQ(games.size(), 5U);
  EXPECT_THAT(games[0].format.words,
              testing::ElementsAre("rules", "share", "count", "lit", "title", "token", "split"));
  EXPECT_EQ(games[0].format.keys[1].help, "Default: 0.5.");
  EXPECT_FALSE(games[0].format.other_keys);
  EXPECT_TRUE(games[1].format.other_keys);
}

TEST(GameHooks, ARefusedStartIsBadInput) {
  const harness::Scenario scenario =
      harness::parse_scenario(R"({"game": {"rules": "sampler", "share": 0}})", "game.json");
  const std::vector<GameType> own{game_type<Sampler>("sampler")};
  EXPECT_THAT([&] { harness::Session(scenario, {}, own, {}); },
              testing::ThrowsMessage<harness::InputError>(HasSubstr("game cannot start")));
}

TEST(GameHooks, StartComesBeforeTheBooksOpenAndASkippedStepStandsStill) {
  const harness::Scenario scenario = harness::parse_scenario(R"({"game": {"rules": "sampler"},
      "script": [{"step": 1, "press": "pause"}, {"step": 3, "release": "pause"}]})",
                                                             "game.json");
  const std::vector<GameType> own{game_type<Sampler>("sampler")};
  harness::Session session(scenario, {}, own, {});
  for (int step = 0; step < 4; ++step) {
    session.step();
  }
  const auto& sampler = dynamic_cast<const Sampler&>(*session.rules());
  EXPECT_EQ(sampler.calls, "baPbbRba");
  EXPECT_NEAR(session.world().state(sampler.body).position.x(), 2, 1e-14);
  EXPECT_EQ(session.world().ledger()[Account::spawn].mass, 0);
  EXPECT_GT(session.world().ledger().start.mass, 0);
}

}  // namespace
}  // namespace invar2d::test
