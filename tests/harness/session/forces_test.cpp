#include "support/runs.hpp"

namespace invar2d::test {
namespace {

class ScenarioForces : public RunTest {
 protected:
  /// The body "a" at the end.
  JsonReader last_state(const std::string& members, std::vector<std::string> flags = {}) {
    flags.insert(flags.end(), {"--state", "state.json"});
    report(0, members, flags);
    return JsonReader(read("state.json"))["bodies"].where("name", "a");
  }

  static double part(const JsonReader& vector, std::size_t axis) {
    return vector.items()[axis].number();
  }

  /// Of mass 2 and inertia 1.
  const std::string pushed_disc =
      R"("steps": 120, "bodies": [{"name": "a", "mass": 2, "force": [4, 0], "torque": 3}])";
  const std::string crate_and_balloon = R"("steps": 120,
    "world": {"boundary": "walls", "size": [20, 200], "gravity": [0, -10], "sleep": true},
    "material": {"restitution": 0, "friction": 0.6},
    "bodies": [{"name": "a", "shape": {"box": [1, 1]}, "position": [5, 0.5]},
               {"name": "balloon", "position": [15, 5], "gravity_scale": -0.1}])";
};

TEST_F(ScenarioForces, TheirWorkIsBookedToInput) {
  // After 2 s, the force has pushed through 4 and the torque has turned through 6.
  EXPECT_NEAR(report(0, pushed_disc)["ledger"]["input"]["energy"].number(), 4 * 4 + 3 * 6, 1e-11);
}

TEST_F(ScenarioForces, TheScriptReplacesBothForceAndTorque) {
  const JsonReader body = last_state(
      pushed_disc + R"(, "script": [{"step": 60, "force": {"body": "a", "force": [0, 6]}}])");
  EXPECT_NEAR(part(body["velocity"], 0), 2, 1e-12);
  EXPECT_NEAR(part(body["velocity"], 1), 3, 1e-12);
  EXPECT_NEAR(body["spin"].number(), 3, 1e-12);
}

TEST_F(ScenarioForces, ASpawnedBodyHasThemFromItsFirstStep) {
  const JsonReader body = last_state(R"("steps": 90, "world": {"gravity": [0, -10]}, "script": [
    {"step": 30, "spawn": {"name": "a", "mass": 2, "force": [4, 0], "gravity_scale": 0.5}}])");
  EXPECT_NEAR(part(body["position"], 0), 1, 1e-12);
  EXPECT_NEAR(part(body["position"], 1), -2.5, 1e-12);
}

TEST_F(ScenarioForces, TriggersSwitchThemAndSurviveRollbacks) {
  write("keys.txt", "30 +burn\n60 -burn\n");
  const JsonReader body =
      last_state(R"("steps": 90, "bodies": [{"name": "a", "mass": 2}], "script": [
    {"on": {"press": "burn"}, "force": {"body": "a", "force": [4, 0]}},
    {"on": {"release": "burn"}, "force": {"body": "a"}}])",
                 {"--input", "keys.txt", "--sync-test", "4"});
  EXPECT_NEAR(part(body["velocity"], 0), 1, 1e-12);
}

TEST_F(ScenarioForces, AStaticBodyIsRefusedByAStepAndSkippedByATrigger) {
  const std::string bodies = R"("steps": 60, "bodies": [{"name": "a", "velocity": [4, 0]},
    {"name": "post", "type": "static", "position": [4, 0]}], "script": )";
  EXPECT_THAT(refusal(bodies + R"([{"step": 3, "force": {"body": "post", "torque": 1}}])"),
              testing::HasSubstr(R"(at step 3, a force cannot move "post", which is not dynamic)"));
  const JsonReader body = last_state(
      bodies + R"([{"on": {"impact": ["a", "post"]}, "force": {"body": "$b", "torque": 1}}])");
  EXPECT_NEAR(part(body["velocity"], 0), -4, 1e-12);
}

TEST_F(ScenarioForces, SetReachesOnePartOfAForceThatTheFileLeavesOut) {
  const JsonReader body =
      last_state(R"("steps": 120, "bodies": [{"name": "a", "mass": 2}])",
                 {"--set", "bodies.a.force.y=4", "--set", "script=[{\"step\": 60}]", "--set",
                  "script.0.force.body=a", "--set", "script.0.force.force.x=6"});
  EXPECT_NEAR(part(body["velocity"], 0), 3, 1e-12);
  EXPECT_NEAR(part(body["velocity"], 1), 2, 1e-12);
}

TEST_F(ScenarioForces, ReportsChecksAndLogsCountTheSleepers) {
  const std::string checked = crate_and_balloon + R"(, "checks": [
    {"metric": "asleep", "equals": 0, "when": 20}, {"metric": "asleep", "equals": 1},
    {"metric": "ledger.sleep.energy", "max": 0}])";
  EXPECT_EQ(report(0, checked, {"--log", "log.jsonl", "--watch", "asleep"})["asleep"].number(), 1);
  const std::vector<std::string> rows = lines("log.jsonl");
  const JsonReader middle(rows.at(60));
  const JsonReader last(rows.at(120));
  EXPECT_EQ(last["asleep"].number(), 1);
  EXPECT_GT(middle["counters.solver_rows"].number(), 0);
  EXPECT_EQ(last["counters.solver_rows"].number(), middle["counters.solver_rows"].number());
  EXPECT_EQ(last["counters.body_substeps"].number() - middle["counters.body_substeps"].number(),
            60);
  EXPECT_THAT(expect_exit(0, {"run", "test.json"}).out, testing::HasSubstr("2 bodies (1 asleep)"));
  EXPECT_EQ(report(0, crate_and_balloon, {"--set", "world.sleep=false"})["asleep"].number(), 0);
}

TEST_F(ScenarioForces, ARecordingKeepsThem) {
  report(
      0,
      crate_and_balloon + R"(, "script": [{"step": 70, "force": {"body": "a", "force": [9, 0]}}])",
      {"--record", "run.rec"});
  const JsonReader replayed = json(0, {"replay", "run.rec"});
  EXPECT_GT(replayed["ledger"]["input"]["energy"].number(), 0);
  EXPECT_EQ(replayed["asleep"].number(), 0);
}

TEST_F(ScenarioForces, BlameFallsOnTheTamperedBodyAlone) {
  const JsonReader failed = report(1, crate_and_balloon + R"(, "script": [
    {"step": 0, "spawn": {"name": "rocket", "position": [10, 9], "force": [0, 40], "torque": 2}},
    {"step": 90, "tamper": {"body": "balloon", "velocity": [0, 1e-6]}}])");
  for (const char* metric : {"residual.momentum", "residual.energy"}) {
    EXPECT_THAT(check(failed, metric)["bodies"].texts(), testing::ElementsAre("balloon"));
  }
}

}  // namespace
}  // namespace invar2d::test
