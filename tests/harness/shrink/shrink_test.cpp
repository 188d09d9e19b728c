#include <nlohmann/json.hpp>

#include "session/run.hpp"
#include "shrink/island_history.hpp"
#include "shrink/scenario_edits.hpp"
#include "support/cli.hpp"

namespace invar2d::test {
namespace {

class Shrink : public CliTest {
 protected:
  /// Expects the result to fail `metric` when it is run by itself.
  harness::Scenario shrunk(std::vector<std::string> words, const std::string& metric) const {
    words.insert(words.begin(), {"shrink", "--out", "small.json"});
    expect_exit(0, words);
    harness::Scenario small = harness::load_scenario("small.json");
    EXPECT_THAT(offending_checks(
                    harness::run({.scenario = small, .options = {.laws = LawMode::automatic}})),
                testing::Contains(testing::Field(&harness::CheckResult::metric, metric)));
    return small;
  }

  static std::string crowd(const std::string& keys) {
    return write("big.json", R"({"steps": 120, "world": {"boundary": "walls", "size": [20, 20]},
      "populations": [{"name": "gas", "count": 80, "shape": {"circle": 0.5}, "speed": 5,
                       "split": {"scale": 0.7071}}], )" +
                                 keys + "}");
  }
};

TEST_F(Shrink, AFaultySplitInACrowdNeedsOneBodyAndOneStep) {
  const harness::Scenario small = shrunk({crowd(R"("script": [
    {"step": 20, "remove": "gas#1"}, {"step": 90, "split": {"body": "gas#42"}}])")},
                                         "split.mass");
  ASSERT_EQ(small.bodies.size(), 1U);
  EXPECT_EQ(small.bodies[0].def.name, "gas#42");
  EXPECT_THAT(small.populations, testing::IsEmpty());
  EXPECT_EQ(small.script.size(), 1U);
  EXPECT_EQ(small.steps, 1U);
}

TEST_F(Shrink, AFaultThatALateCollisionSetsOffNeedsTwoBodies) {
  const harness::Scenario small = shrunk({crowd(R"("script": [
    {"on": {"impact": ["gas", "gas"], "min_impulse": 8.2}, "split": {"body": "$a"}}])"),
                                          "--steps", "2000"},
                                         "split.mass");
  EXPECT_EQ(small.bodies.size(), 2U);
  EXPECT_LE(small.steps, 2U);
}

TEST_F(Shrink, ALaterStartKeepsTheForceThatTheScriptSetAndFragmentsShare) {
  write("big.json", R"({"steps": 200,
    "bodies": [{"name": "a", "shape": {"box": [2, 2]}, "gravity_scale": 0.5}],
    "script": [{"step": 10, "force": {"body": "a", "force": [8, 0]}},
               {"step": 20, "split": {"body": "a", "direction": [1, 0]}}],
    "checks": [{"metric": "body.a/0.velocity.x", "max": 3.01, "when": "always"}]})");
  const harness::Scenario small = shrunk({"big.json"}, "body.a/0.velocity.x");
  ASSERT_EQ(small.bodies.size(), 1U);
  EXPECT_EQ(small.steps, 1U);
  EXPECT_NEAR(small.bodies[0].def.force.x(), 4, 1e-14);
  EXPECT_EQ(small.bodies[0].def.gravity_scale, 0.5);
}

TEST_F(Shrink, ACheckKeepsFailingOnTheSameSide) {
  const harness::Scenario small =
      shrunk({crowd(R"("checks": [{"metric": "bodies", "min": 2, "max": 4},
                                  {"metric": "body.gas#70.mass", "min": 0}])")},
             "bodies");
  EXPECT_EQ(small.bodies.size(), 5U);
  EXPECT_EQ(small.steps, 0U);
}

TEST_F(Shrink, AGateComesBeforeACheckThatFailsInTheSameStep) {
  crowd(R"("script": [{"step": 119, "tamper": {"body": "gas#7", "mass": 1}}],
           "checks": [{"metric": "bodies", "max": 1}])");
  EXPECT_EQ(shrunk({"big.json"}, "residual.mass").bodies.size(), 1U);
}

TEST_F(Shrink, ARecordingThatIsCutShortKeepsTheCheckThatFailed) {
  write("big.json", R"({"steps": 3000,
    "bodies": [{"name": "a", "shape": {"circle": 1}, "velocity": [1, 0]}],
    "checks": [{"metric": "bodies", "equals": 1},
               {"metric": "body.a.position.x", "max": 1, "when": "always"},
               {"metric": "bodies", "min": 1, "when": "always"}]})");
  expect_exit(1, {"run", "big.json", "--record", "run.rec"});
  const std::string whole = read("run.rec");
  write("short.rec", whole.substr(0, whole.size() / 2));
  EXPECT_EQ(shrunk({"short.rec"}, "body.a.position.x").checks.size(), 1U);
}

TEST_F(Shrink, ARecordingsInputBecomesScript) {
  write("big.json", R"({"steps": 90,
    "bodies": [{"name": "a", "shape": {"circle": 1}}, {"name": "b", "shape": {"circle": 1}, "position": [9, 0]}],
    "script": [{"on": {"press": "poke"}, "tamper": {"body": "b", "mass": 1}},
               {"on": {"press": "push"}, "impulse": {"body": "a", "impulse": [0, 1]}}]})");
  write("keys.txt", "5 +push\n9 -push\n60 poke=0.5\n70 -poke\n");
  expect_exit(1, {"run", "big.json", "--input", "keys.txt", "--record", "run.rec"});
  const harness::Scenario small = shrunk({"run.rec"}, "residual.mass");
  EXPECT_EQ(small.bodies.size(), 1U);
  EXPECT_EQ(small.script.size(), 2U);
  EXPECT_EQ(small.steps, 1U);
}

TEST_F(Shrink, AGameKeepsOnlyTheKeysThatMatter) {
  const harness::Scenario small = shrunk({"dodger", "--input", "random", "--steps", "400", "--set",
                                          R"(checks=[{"metric": "game.shots", "max": 1}])"},
                                         "game.shots");
  EXPECT_EQ(small.script.size(), 1U);
  EXPECT_EQ(small.steps, 10U);  // the second shot comes nine steps after the first
}

TEST_F(Shrink, JointsGoWithTheirBodies) {
  write("big.json", R"({"steps": 50, "world": {"gravity": [0, -10]},
    "bodies": [{"name": "a", "shape": {"circle": 1}}, {"name": "b", "shape": {"circle": 1}, "position": [3, 0]}],
    "joints": [{"name": "axle", "type": "hinge", "a": "a", "motor": {"speed": 1, "max_torque": 9}},
               {"type": "distance", "a": "a", "b": "b"}],
    "script": [{"step": 3, "motor": {"joint": "axle", "speed": 2}},
               {"step": 40, "tamper": {"body": "b", "mass": 1}}]})");
  const harness::Scenario small = shrunk({"big.json"}, "residual.mass");
  EXPECT_EQ(small.bodies.size() + small.joints.size() + small.script.size(), 2U);
}

/// The piston reaches the crate at the wall in step 300, and the first runs are those of the
/// island.
TEST_F(Shrink, ACrushIsFirstTriedAloneFromBeforeTheOverlap) {
  write("big.json", R"({"steps": 400, "world": {"boundary": "walls", "size": [60, 10]},
    "material": {"restitution": 0},
    "bodies": [{"name": "crate", "shape": {"box": [1, 1]}, "position": [0.5, 5]},
      {"name": "piston", "type": "kinematic", "shape": {"box": [1, 9]}, "position": [6.5, 5], "velocity": [-1, 0]},
      {"name": "wheel", "shape": {"circle": 1}, "position": [15, 5], "spin": 1}],
    "joints": [{"type": "hinge", "a": "wheel"}],
    "populations": [{"name": "dust", "count": 100, "shape": {"circle": 0.2}, "speed": 1, "region": [[30, 0], [60, 10]]}]})");
  const harness::Scenario small = shrunk({"big.json", "--max-runs", "9"}, "laws.penetration");
  ASSERT_EQ(small.bodies.size(), 2U);
  EXPECT_THAT(small.joints, testing::IsEmpty());
  EXPECT_LE(small.steps, 128U);
  EXPECT_GE(small.bodies[1].def.position.x() - small.bodies[0].def.position.x(), 0.98);
}

TEST_F(Shrink, ATornJointIsFirstTriedWithItsMechanismAlone) {
  write("big.json", R"({"steps": 120, "bodies": [
      {"name": "tug", "type": "kinematic", "shape": {"box": [1, 1]}, "position": [3, 0]},
      {"name": "knot", "shape": {"circle": 0.3}, "position": [1.5, 0]},
      {"name": "post", "type": "static", "shape": {"circle": 0.3}},
      {"name": "bob", "shape": {"circle": 0.3}, "position": [0, 9]}],
    "joints": [{"a": "knot", "b": "post"}, {"a": "knot", "b": "tug"}, {"a": "bob", "b": "post"}],
    "script": [{"step": 50, "set": {"body": "tug", "velocity": [2, 0]}}]})");
  const harness::Scenario small = shrunk({"big.json", "--max-runs", "2"}, "laws.joint");
  EXPECT_EQ(small.bodies.size(), 3U);  // a static body connects nothing
  EXPECT_EQ(small.joints.size(), 2U);
  EXPECT_LE(shrunk({"big.json"}, "laws.joint").steps, 5U);
}

TEST_F(Shrink, AnIslandReachesBackToTheBodyThatSetItOff) {
  write("big.json", R"({"steps": 200, "bodies": [
      {"name": "cue", "shape": {"circle": 0.5}, "velocity": [1, 0]},
      {"name": "red", "shape": {"circle": 0.5}, "position": [2, 0]},
      {"name": "far", "shape": {"circle": 0.5}, "position": [0, 9]}]})");
  const harness::IslandHistory history({harness::load_scenario("big.json")});
  const std::vector<std::string> red{"red"};
  EXPECT_THAT(history.island_since(55, red).bodies, testing::ElementsAre("cue", "red"));
  EXPECT_THAT(history.island_since(65, red).bodies, testing::ElementsAre("red"));
}

TEST_F(Shrink, ACrushTriggerGoesWithItsBody) {
  const harness::Json document = harness::parse_json(R"({"bodies": [{"name": "a"}, {"name": "b"}],
    "script": [{"on": {"crush": "a"}, "remove": "$a"}, {"on": {"press": "a"}, "remove": "b"}]})",
                                                     "");
  const auto without = [&](std::size_t body) {
    return harness::without_items(document, "bodies",
                                  [&](std::size_t k) { return k == body; })["script"];
  };
  EXPECT_EQ(without(0), harness::Json::array({document["script"][1]}));
  EXPECT_EQ(without(1), harness::Json::array({document["script"][0]}));
}

TEST_F(Shrink, ASearchCutShortStillWritesAFailure) {
  crowd(R"("script": [{"step": 90, "split": {"body": "gas#42"}}])");
  EXPECT_EQ(shrunk({"big.json", "--max-runs", "1"}, "split.mass").bodies.size(), 80U);
}

TEST_F(Shrink, WhatPassesIsRefusedAndNothingWritten) {
  expect_exit(2, {"shrink", crowd(R"("name": "calm")"), "--out", "small.json"});
  crowd(R"("script": [{"step": 9, "split": {"body": "gas#4"}}], "must_fail": ["split.mass"])");
  expect_exit(2, {"shrink", "big.json", "--out", "small.json"});
  expect_exit(2, {"shrink", "big.json", "--out", "small.json", "--metric", "finite"});
  EXPECT_FALSE(std::filesystem::exists("small.json"));
  EXPECT_EQ(shrunk({"big.json", "--metric", "split.mass"}, "split.mass").bodies.size(), 1U);
}

}  // namespace
}  // namespace invar2d::test
