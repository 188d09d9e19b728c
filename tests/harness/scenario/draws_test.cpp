#include <nlohmann/json.hpp>
#include <set>

#include "scenarios.hpp"

namespace invar2d::harness {
namespace {

const std::string drawn_kick =
    R"({"step": {"between": [3, 9]}, "impulse": {"body": "a", "impulse": [0, {"between": [5, 6]}]}})";
const std::string drawn_body =
    R"({"name": "a", "position": [{"Between": [1, 2]}, 0], "shape": {"circle": {"between": [1, 2]}}})";

Scenario with_draws(const std::string& bodies, const std::string& script, std::uint64_t seed = 1) {
  return parsed(R"({"bodies": [)" + bodies + R"(], "script": [)" + script + "]}", {.seed = seed});
}

double kick_of(const ScriptEntry& entry) {
  return std::get<ImpulseAction>(entry.action).impulse.y();
}

TEST(Draws, EachSeedGivesOtherNumbersWithinTheRanges) {
  std::set<double> drawn;
  std::set<std::uint64_t> steps;
  const Scenario first = with_draws(drawn_body, drawn_kick);
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    const Scenario scenario = reseeded(first, seed);
    const BodyDef& body = scenario.bodies[0].def;
    EXPECT_NEAR(body.position.x(), 1.5, 0.5);
    EXPECT_NEAR(body.shape.radius(), 1.5, 0.5);
    EXPECT_NEAR(kick_of(scenario.script[0]), 5.5, 0.5);
    EXPECT_EQ(kick_of(scenario.script[0]),
              kick_of(with_draws(drawn_body, drawn_kick, seed).script[0]));
    drawn.insert({body.position.x(), body.shape.radius(), kick_of(scenario.script[0])});
    steps.insert(scenario.script[0].step);
  }
  EXPECT_EQ(drawn.size(), 180U);
  EXPECT_THAT(steps, testing::ElementsAre(3, 4, 5, 6, 7, 8, 9));
}

TEST(Draws, OtherBodiesAndEntriesShiftNoDraw) {
  const Scenario alone = with_draws(drawn_body, drawn_kick);
  const Scenario among =
      with_draws(R"({"name": "b", "spin": {"between": [0, 1]}}, )" + drawn_body,
                 R"({"step": 0, "impulse": {"body": "a", "impulse": [0, {"between": [5, 6]}]}}, )" +
                     drawn_kick);
  EXPECT_EQ(among.bodies[0].def.position, alone.bodies[0].def.position);
  EXPECT_EQ(kick_of(among.script[1]), kick_of(alone.script[0]));
  EXPECT_NE(kick_of(among.script[0]), kick_of(among.script[1]));
}

TEST(Draws, TwoEntriesThatAreAlikeDrawApart) {
  const Scenario twice = with_draws(drawn_body, drawn_kick + "," + drawn_kick);
  EXPECT_NE(kick_of(twice.script[0]), kick_of(twice.script[1]));
}

TEST(Draws, ADocumentKeepsThemWhenResolvedAndWhenSpelledOut) {
  const Scenario scenario =
      with_draws(drawn_body + R"(, {"SPIN": {"between": [0, 1]}, "position": [9, 9]})",
                 drawn_kick + R"(, {"step": 1, "spawn": {"spin": {"between": [0, 1]}}},
      {"on": {"impact": ["a", "walls"], "min_impulse": {"between": [1, 2]}},
       "join": {"type": "hinge", "a": "$a", "anchor": "$point", "stiffness": {"between": [1, 2]}}})");
  EXPECT_THAT(spelled_out(scenario).dump(), testing::Not(testing::HasSubstr("between")));
  for (const Json& document : {resolved(scenario), spelled_out(scenario)}) {
    const Scenario again = parsed(document.dump());
    EXPECT_EQ(hash_after(again, 1), hash_after(scenario, 1));
    EXPECT_EQ(spelled_out(again), spelled_out(scenario));
  }
}

}  // namespace
}  // namespace invar2d::harness
