#include <nlohmann/json.hpp>

#include "scenario/built_in.hpp"
#include "scenarios.hpp"
#include "support/cli.hpp"

namespace invar2d::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using ScenarioFile = test::CliTest;

TEST(ScenarioReader, AnEmptyObjectIsAScenario) {
  const Scenario scenario = parsed(R"({"tilemap": {}, "game": {}, "world": null})");
  EXPECT_EQ(scenario.name, "s");
  EXPECT_EQ(scenario.steps, 600U);
  EXPECT_EQ(scenario.world.dt, 1.0 / 60);
  EXPECT_FALSE(scenario.game || scenario.world.tiles);
}

TEST(ScenarioReader, EveryKeyOfABodyArrives) {
  const Scenario scenario = parsed(R"({"shapes": {"plank": {"box": [4, 1]}}, "bodies": [
    {"name": "a", "type": "kinematic", "shape": "plank", "position": [1, 2], "angle": 3,
     "velocity": [4, 5], "spin": 6, "mass": 7, "damping": 8, "spin_damping": 9, "group": "g",
     "material": {"density": 10, "friction": 11}, "ignore": ["g"], "sensor": true,
     "split": {"mode": "halves", "separation": 12, "generations": 13, "scale": 0.5, "lossy": true,
               "spin_factor": 14, "child_shape": "random", "min_scale": 0.1, "max_scale": 0.2,
               "min_kick": 15, "max_kick": 16}}]})");
  const BodyDef& body = scenario.bodies.at(0).def;
  const SplitRule& rule = body.split;
  EXPECT_THAT((std::vector<double>{body.position.x(), body.position.y(), body.angle,
                                   body.velocity.x(), body.velocity.y(), body.spin, *body.mass,
                                   body.damping, body.spin_damping, body.shape.area()}),
              ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 4));
  EXPECT_THAT((std::vector<double>{rule.separation, rule.scale, rule.spin_factor, rule.min_scale,
                                   rule.max_scale, rule.min_kick, rule.max_kick}),
              ElementsAre(12, 0.5, 14, 0.1, 0.2, 15, 16));
  EXPECT_EQ(body.material, (Material{10, std::nullopt, 11}));
  EXPECT_TRUE(body.type == BodyType::kinematic && body.sensor && body.group == "g");
  EXPECT_TRUE(rule.mode == SplitMode::halves && rule.generations == 13U && rule.lossy);
  EXPECT_EQ(rule.child_shapes.size(), 1U);
  EXPECT_THAT(body.ignore, ElementsAre("g"));
}

TEST(ScenarioReader, APolygonWithoutAPositionStaysWhereItIsDrawn) {
  const Scenario scenario = parsed(R"({"bodies": [{"shape": {"polygon": [[3,0],[6,0],[3,6]]}}]})");
  EXPECT_EQ(scenario.bodies[0].def.position, Vec2(4, 2));
  EXPECT_EQ(scenario.bodies[0].def.name, "body0");
}

TEST(ScenarioReader, ANameLeftOutOrEmptyGetsAFreeOne) {
  const Scenario scenario = parsed(R"({"name": "", "script": [{"step": 0, "spawn": {}}],
    "bodies": [{"name": ""}, {"name": "body0"}, {"name": "spawn0"}]})");
  EXPECT_EQ(scenario.name, "s");
  EXPECT_EQ(scenario.bodies.at(1).def.name, "body0_");
  EXPECT_EQ(std::get<SpawnAction>(scenario.script.at(0).action).body.name, "spawn0_");
}

TEST(ScenarioReader, AFileAsPeopleTypeItResolvesLikeTheCleanOne) {
  const Json clean = resolved(parsed(R"({"steps": 120, "dt": 0.5, "world": {"boundary": "walls"},
    "bodies": [{"name": "7", "type": "static", "sensor": true, "position": [1, -2]}],
    "checks": [{"metric": "bodies", "max": 1, "when": 3}]})"));
  const Json typed = resolved(parsed(R"({"$schema": "x", "Checks": [{"WHEN": "3", "Max": "1",
    "metric": "bodies"},], "STEPS": 120.0, "dt": "0,5", "World": {" boundary ": "Walls "}, // c
    "bodies": [{"name": 7, "Type": "STATIC", "sensor": "True", "position": [" 1 ", "−2"]}]})"));
  EXPECT_EQ(dump(typed), dump(clean));
}

TEST(ScenarioReader, AMisspeltKeyGetsItsPlaceAndTheNearestKey) {
  EXPECT_EQ(refusal("{\"bodies\": [{},\n  {\"veloctiy\": [1, 0]}]}"),
            R"(s.json:2:4: bodies[1] has no key "veloctiy"; did you mean "velocity"?)");
}

TEST(ScenarioReader, EachMistakeIsNamed) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"[]", "must be an object"},
      {R"({"steps": 1, "Steps": 2})", "duplicate key \"steps\""},
      {R"({"steps": 1.5})", "steps must be a whole number"},
      {R"({"steps": "1,000"})", "no thousands separator"},
      {R"({"dt": null})", "dt is null"},
      {R"({"tilemap": {"rows": [], "tile_size": null}})", "tile_size is null"},
      {R"({"checks": [{"metric": "bodies", "min": 0, "equals": null}]})", "equals is null"},
      {R"({"dt": "1/0"})", "dt must be above 0"},
      {R"({"version": 2, "novel": 1})", "version is 2"},
      {R"({"tiledversion": "1.9"})", "Tiled, not a scenario"},
      {R"({"world": {"boundary": "wall"}})", "did you mean \"walls\"?"},
      {R"({"world": {"gravity": 10}})", "world.gravity must be a list of 2 numbers"},
      {R"({"world": {"boundary": "wrap", "attraction": {}}})", "cannot act on a torus"},
      {R"({"pairs": [{"groups": ["a", "b"]}, {"groups": ["b", "a"]}]})", "a second entry"},
      {R"({"bodies": [{"shape": {"circle": -1}}]})", "circle must be above 0, not -1"},
      {R"({"bodies": [{"shape": {"circle": 1, "box": [1, 1]}}]})", "has both"},
      {R"({"bodies": [{"shape": {"polygon": [[0,0],[1,1],[1,0],[0,1]]}}]})", "crosses itself"},
      {R"({"bodies": [{"shape": {"rock": {"vertices": 10001}}}]})", "from 3 to 10000"},
      {R"({"shapes": {"bar": {"circle": 1}}, "bodies": [{"shape": "bsr"}]})", "mean \"bar\"?"},
      {R"({"material": {"friction": {"between": [1, 2]}}})", "only bodies, populations"},
      {R"({"bodies": [{"split": {"child_shape": "random"}}]})", "no \"shapes\""},
      {R"({"bodies": [{"name": "a"}, {"name": "a"}]})", "names must be unique"},
      {R"({"bodies": [{"name": "g#1"}], "populations": [{"name": "g", "count": 2}]})", "unique"},
      {R"({"populations": [{"count": 1e12}]})", "count must be from 0 to 10000000"},
      {R"({"populations": [{"count": 6e6}, {"count": 6e6}]})", "count of bodies to 12000000"},
      {R"({"populations": [{"speed": {"between": [2, 1]}}]})", "the lower number first"},
      {R"({"populations": [{"split": {"min_kick": {"between": [0, 101]}}}]})", "min_kick above"},
      {R"({"bodies": [{"name": "$A"}]})", "a meaning of its own"},
      {R"({"bodies": [{"one_way": [0, 0]}]})", "must be a direction"},
      {R"({"tilemap": {"rows": ["-"], "legend": {"-": {"one_way": [0, 0]}}}})",
       "must be a direction"},
      {R"({"bodies": [{"name": "a"}, {"shape": {"parts": [{"name": "a", "shape": {"circle": 1}}]}}]})",
       "as does another body"},
      {R"({"bodies": [{}], "script": [{"step": 0, "set": {"body": "body0", "type": "static", "velocity": [1, 0]}}]})",
       "make it kinematic"},
      {R"({"bodies": [{}], "script": [{"step": 0, "set": {"body": "body0", "fixed_rotation": true, "spin": 1}}]})",
       "fixed rotation"},
      {R"({"world": {"boundary": "walls"}, "script": [{"step": 0, "spawn": {"name": "walls"}}]})",
       "a meaning of its own"},
      {R"({"script": [{"on": {"press": "a//b"}, "remove": "a"}]})", "one word"},
      {R"({"populations": [{"position": [1, 1]}]})", "\"region\""},
      {R"({"joints": [{"a": "ghost"}]})", "no body has that name"},
      {R"({"bodies": [{}], "joints": [{"a": "body0"}]})", "\"anchor_b\""},
      {R"({"bodies": [{}], "joints": [{"a": "body0", "type": "weld", "limits": [0, 1]}]})",
       "limits has no meaning"},
      {R"({"game": {"speed": 1}})", "game needs the key \"rules\""},
      {R"({"script": [{"remove": "a"}]})", "needs one of the keys \"step\", \"on\""},
      {R"({"script": [{"step": 0, "remove": "a", "press": "b"}]})", "has both"},
      {R"({"script": [{"step": 0, "remove": "$a"}]})", "trigger"},
      {R"({"script": [{"step": 0, "motor": {"joint": "j", "speed": 1}}]})", "no joint"},
      {R"({"script": [{"on": {"press": "two words"}, "remove": "a"}]})", "one word"},
      {R"({"checks": [{"metric": "bodies"}]})", "needs \"min\""},
      {R"({"checks": [{"metric": "bodies", "min": 1, "when": "allways"}]})", "\"always\"?"},
  };
  for (const auto& [text, complaint] : mistakes) {
    EXPECT_THAT(refusal(text),
                testing::AllOf(testing::StartsWith("s.json:1:"), HasSubstr(complaint)));
  }
}

TEST(ScenarioReader, AGroupThatNoBodyHasIsWarnedOf) {
  const Scenario scenario = parsed(R"({"bodies": [{"group": "rocks"}],
    "pairs": [{"groups": ["rokcs", "walls"]}]})");
  EXPECT_THAT(scenario.warnings, ElementsAre(HasSubstr("did you mean \"rocks\"?")));
}

TEST(ScenarioReader, EqualsTellsTextFromQuotedNumbers) {
  const Scenario scenario = parsed(R"({"checks": [{"metric": "bodies", "equals": "2"},
    {"metric": "finite", "equals": true}, {"metric": "hash", "equals": "12e4"}]})");
  EXPECT_EQ(scenario.checks[0].equals, 2);
  EXPECT_EQ(scenario.checks[1].equals, 1);
  EXPECT_EQ(scenario.checks[2].equals_text, "12e4");
}

TEST(ScenarioOverrides, ApplyInOrderAndTheFlagsWin) {
  const Scenario scenario = parsed(
      R"({"seed": 1, "populations": [{"name": "gas", "mass": 2}]})",
      {.seed = UINT64_MAX,
       .sets = {"seed=2", "steps=3", "steps=4", "populations.0.count=5", "populations.gas.speed=6",
                "world.gravity.y=-7", "dt=1/8", "populations.0.mass=null"}});
  EXPECT_EQ(dump(resolved(scenario)),
            R"({"version":1,"name":"s","seed":18446744073709551615,"steps":4,"dt":"1/8",)"
            R"("world":{"gravity":[0,-7]},"populations":[{"name":"gas","count":5,"speed":6}]})");
}

TEST(ScenarioOverrides, SetOneSideOfTheDefaultWorldAndTakeAShapeAway) {
  const Scenario scenario = parsed(R"({"shapes": {"a": {"circle": 1}, "b": {"circle": 2}}})",
                                   {.sets = {"world.size.y=50", "shapes.a=null"}});
  EXPECT_EQ(scenario.world.size, Vec2(480, 50));
  EXPECT_EQ(scenario.shapes.size(), 1U);
  EXPECT_EQ(dump(resolved(scenario)["shapes"]), R"({"b":{"circle":2}})");
}

TEST(ScenarioOverrides, AMistakeNamesItsFlag) {
  EXPECT_EQ(refusal("{}", {.sets = {"material.fricton=1"}}),
            R"(s.json --set material.fricton=1: material has no key "fricton"; )"
            R"(did you mean "friction"?)");
  EXPECT_THAT(refusal("{}", {.sets = {"steps"}}), HasSubstr("--set steps: expected PATH=VALUE"));
}

TEST(ScenarioWorld, IdsFollowTheNaturalOrderOfNames) {
  const World world = build_world(parsed(R"({"populations": [{"name": "g", "count": 11}],
    "bodies": [{"name": "z"}, {"name": "g#2b"}, {"name": "a10"}, {"name": "a9"}]})"))
                          .world;
  std::string names;
  for (const BodyId body : world.bodies()) {
    names += world.name(body) + " ";
  }
  EXPECT_EQ(names, "a9 a10 g#0 g#1 g#2 g#2b g#3 g#4 g#5 g#6 g#7 g#8 g#9 g#10 z ");
}

TEST(ScenarioWorld, TheOrderOfListingChangesNothing) {
  Json json = resolved(parsed(R"({"world": {"gravity": [0, 9]},
    "bodies": [{"name": "a", "shape": {"rock": {}}, "position": [3, 0]},
               {"name": "b", "shape": {"rock": {}}, "position": [6, 1]}],
    "populations": [{"name": "p", "count": 9}, {"name": "q", "count": 9}],
    "joints": [{"a": "a", "anchor_b": [0, 0]}, {"a": "a", "anchor_b": [0, 2]},
               {"type": "hinge", "a": "b", "b": "a"}]})"));
  const std::uint64_t hash = hash_after(scenario_from_json(json, "s"), 20);
  for (const char* list : {"bodies", "populations", "joints"}) {
    std::reverse(json[list].begin(), json[list].end());
  }
  EXPECT_EQ(hash_after(scenario_from_json(json, "s"), 20), hash);
}

TEST(ScenarioWorld, ReseedingIsLoadingWithThatSeed) {
  const std::string text =
      R"({"bodies": [{"shape": {"rock": {}}}], "populations": [{"count": 5}]})";
  const Scenario other = reseeded(parsed(text), 9);
  EXPECT_EQ(hash_after(other, 0), hash_after(parsed(text, {.seed = 9}), 0));
  EXPECT_NE(other.bodies[0].def.shape.area(), parsed(text).bodies[0].def.shape.area());
  EXPECT_EQ(resolved(other)["seed"], 9);
}

TEST(BuiltInScenarios, ResolveToDocumentsThatGiveTheSameWorld) {
  EXPECT_THAT(built_in_names(), testing::AllOf(testing::Contains("wave"),
                                               testing::Not(testing::Contains("rounded-radius"))));
  for (const std::string& name : built_in_names()) {
    const Scenario scenario = load_scenario(name);
    EXPECT_THAT(scenario.warnings, testing::IsEmpty()) << name;
    const Scenario again = scenario_from_json(resolved(scenario), "again");
    EXPECT_EQ(resolved(again), resolved(scenario)) << name;
    EXPECT_EQ(hash_after(again, 2), hash_after(scenario, 2)) << name;
  }
}

TEST_F(ScenarioFile, WinsOverABuiltInOfItsNameButAFolderDoesNot) {
  EXPECT_THAT(load_scenario(write("wave", R"({"steps": 7})")).files, ElementsAre("wave"));
  write("gas/notes.txt", "");
  EXPECT_EQ(load_scenario("gas").populations.size(), 1U);
  EXPECT_THAT(test::refusal_of([] { return load_scenario("dodgr"); }), HasSubstr("\"dodger\"?"));
}

TEST_F(ScenarioFile, TheStarterRunsAndIsNeverOverwritten) {
  expect_exit(0, {"new", "mine"});
  expect_exit(0, {"run", "mine.json"});
  std::string text = read("mine.json");
  expect_exit(1, {"run", write("mine.json", text.replace(text.find("// , {"), 2, ""))});
  expect_exit(2, {"new", "mine.json"});
  EXPECT_EQ(read("mine.json"), text);
}

TEST_F(ScenarioFile, BuiltInsAreListedAndCanBeCopied) {
  EXPECT_THAT(expect_exit(0, {"list"}).out, HasSubstr("\nwave "));
  EXPECT_EQ(Json::parse(expect_exit(0, {"list", "--json"}).out)["scenarios"].size(),
            built_in_names().size());
  expect_exit(0, {"new", "copy", "--from", "gas"});
  EXPECT_EQ(read("copy.json"), built_in_text("gas"));
  expect_exit(2, {"new", "other", "--from", "nothing"});
}

}  // namespace
}  // namespace invar2d::harness
