#include "support/runs.hpp"

namespace invar2d::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ScriptedJoints : public RunTest {
 protected:
  static std::vector<JsonReader> events_of_type(const std::string& type) {
    std::vector<JsonReader> found;
    for (const std::string& line : lines("events.jsonl")) {
      if (line.find('"' + type + '"') != std::string::npos) {
        found.emplace_back(line);
      }
    }
    return found;
  }
};

/// The dart hits the board in step 30, at (2.52, 0), and the two go on at speed 1.
const std::string dart_and_board = R"("steps": 120, "material": {"restitution": 0}, "bodies": [
  {"name": "dart", "shape": {"circle": 0.5}, "velocity": [4, 0], "mass": 1},
  {"name": "board", "shape": {"circle": 0.5}, "position": [3.02, 0], "mass": 3}],
  "script": [
    {"on": {"impact": ["dart", "board"]}, "join": {"name": "glue", "type": "weld", "a": "$a", "b": "$b", "anchor": "$point"}},
    {"on": {"impact": ["dart", "board"]}, "spawn": {"name": "mark", "type": "static", "sensor": true, "position": "$point"}},
    {"step": 60, "impulse": {"body": "board", "impulse": [4, 0]}}, {"step": 90, "unjoin": "glue"},
    {"step": 100, "impulse": {"body": "board", "impulse": [3, 0]}}],
  "checks": [{"metric": "joint.glue.exists", "equals": false, "when": 20},
             {"metric": "joint.glue.exists", "equals": true, "when": 80},
             {"metric": "joint.glue.exists", "equals": false},
             {"metric": "body.mark.position.x", "equals": 2.52, "within": 0.04},
             {"metric": "body.dart.velocity.x", "equals": 2, "within": 1e-9},
             {"metric": "body.board.velocity.x", "equals": 3, "within": 1e-9}])";

TEST_F(ScriptedJoints, KeepTheirNamesAndPointsThroughRollbacksAndKeyframes) {
  const std::string hash =
      report(0, dart_and_board, {"--record", "r.rec", "--keyframe-every", "1"})["hash"].text();
  EXPECT_EQ(report(0, dart_and_board, {"--sync-test", "7"})["hash"].text(), hash);
  for (const char* from : {"30", "31", "32", "70", "95"}) {
    EXPECT_EQ(json(0, {"replay", "r.rec", "--from", from})["hash"].text(), hash) << from;
  }
}

TEST_F(ScriptedJoints, ATriggerJoinsEachPairOnceAndWallsStandForTheWorld) {
  report(
      0,
      R"("steps": 90, "world": {"boundary": "walls", "size": [10, 10]}, "material": {"restitution": 0},
    "bodies": [{"name": "a", "group": "burrs", "shape": {"box": [1, 1]}, "position": [8, 2], "velocity": [3, 0]},
               {"name": "b", "group": "burrs", "shape": {"box": [1, 1]}, "position": [7, 6], "velocity": [3, 0]}],
    "script": [{"on": {"impact": ["burrs", "walls"]}, "join": {"type": "weld", "a": "$a", "b": "$b"}},
               {"step": 80, "impulse": {"body": "b", "impulse": [-5, 0]}}],
    "checks": [{"metric": "joint.join0#1.exists", "equals": true}, {"metric": "joint.join0#2.exists", "equals": false},
               {"metric": "body.b.position.x", "equals": 9.5, "within": 0.01}])");
}

TEST_F(ScriptedJoints, ManyThatOneStepMakesAreNumberedInTurn) {
  std::string burrs;
  for (int k = 0; k < 300; ++k) {
    burrs +=
        std::string(k > 0 ? "," : "") +
        R"({"group": "burrs", "velocity": [3, 0], "shape": {"circle": 0.5}, "position": [9, )" +
        std::to_string(2 * k + 1) + "]}";
  }
  report(
      0,
      R"("steps": 30, "world": {"boundary": "walls", "size": [10, 600]}, "material": {"restitution": 0},
    "script": [{"on": {"impact": ["burrs", "walls"]}, "join": {"name": "j", "type": "weld", "a": "$a", "b": "$b"}}],
    "checks": [{"metric": "joint.j#299.exists", "equals": true}, {"metric": "joint.j#300.exists", "equals": false}],
    "bodies": [)" +
          burrs + "]");
}

TEST_F(ScriptedJoints, ABreakIsToldByNameAndSetsOffATrigger) {
  report(0, R"("steps": 60, "world": {"gravity": [0, -10]},
    "bodies": [{"name": "lamp", "group": "lights", "position": [0, -2], "mass": 2}],
    "joints": [{"name": "cord", "type": "rope", "a": "lamp", "anchor_b": [0, 0], "break_force": 25}],
    "script": [{"step": 30, "set": {"body": "lamp", "mass": 3}},
               {"on": {"joint_break": "cord"}, "set": {"body": "$a", "type": "static", "position": "$point"}},
               {"step": 50, "unjoin": "cord"}],
    "checks": [{"metric": "joint.cord.force.y", "equals": 20, "within": 1e-6, "when": 30},
               {"metric": "events.joint_break.cord", "equals": 1}, {"metric": "events.joint_break.lights", "equals": 1},
               {"metric": "body.lamp.position.y", "equals": -2, "within": 1e-9}])",
         {"--events", "events.jsonl"});
  const std::vector<JsonReader> breaks = events_of_type("joint_break");
  ASSERT_EQ(breaks.size(), 1U);
  EXPECT_EQ(breaks[0]["joint"].text(), "cord");
  EXPECT_EQ(breaks[0]["step"].number(), 30);
  EXPECT_NEAR(breaks[0]["force"].items()[1].number(), 30, 1e-6);
}

TEST_F(ScriptedJoints, AMotorKeepsWhatTheActionLeavesOut) {
  // A force of 2 on a mass of 1 for a second, and then one of 1.
  report(0, R"("steps": 120, "bodies": [{"name": "a", "mass": 1}],
    "joints": [{"name": "s", "type": "slider", "a": "a", "motor": {"speed": 9, "max_force": 2}}],
    "script": [{"step": 60, "motor": {"joint": "s", "max_force": 1}}],
    "checks": [{"metric": "body.a.velocity.x", "equals": 3, "within": 1e-9},
               {"metric": "joint.s.travel", "equals": 3.5, "within": 1e-9}])");
}

TEST_F(ScriptedJoints, ATargetPullsToWhereItIsMoved) {
  report(0, R"("bodies": [{"name": "a", "mass": 1}], "script": [
    {"step": 9, "motor": {"joint": "hand", "target": [3, 4]}},
    {"step": 5, "join": {"name": "hand", "type": "target", "a": "a", "stiffness": 25, "damping": 10}}],
    "checks": [{"metric": "body.a.position.length", "equals": 5, "within": 1e-6}])");
}

TEST_F(ScriptedJoints, AHingeAtItsLimitReportsItsAngleAndTheTorqueOfTheWeight) {
  report(0, R"("steps": 120, "world": {"gravity": [0, -10]},
    "bodies": [{"name": "arm", "shape": {"box": [4, 0.2]}, "position": [2, 0], "mass": 3}],
    "joints": [{"name": "a.b", "type": "hinge", "a": "arm", "anchor": [0, 0], "limits": [-0.5, 0]}],
    "checks": [{"metric": "joint.a.b.angle", "equals": -0.5, "within": 1e-3},
               {"metric": "joint.a.b.torque", "equals": 52.655, "within": 0.05},
               {"metric": "joint.a.b.force.y", "equals": 30, "within": 1e-3}])");
}

TEST_F(ScriptedJoints, MistakesAreRefusedWithThePlaceAndTheCause) {
  const std::string scene = R"("bodies": [{"name": "a"}], "joints": [
    {"name": "lift", "type": "slider", "a": "a", "motor": {"max_force": 1}},
    {"name": "hand", "type": "target", "a": "a", "stiffness": 1}], )";
  const auto entry = [](const std::string& action) {
    return R"("script": [{"step": 0, )" + action + "}]";
  };
  const std::vector<std::array<std::string, 3>> cases{
      {entry(R"("motor": {"joint": "lift", "max_torque": 1})"), "motor.max_torque",
       R"(takes "max_force")"},
      {entry(R"("motor": {"joint": "lift", "target": [0, 0]})"), "motor.target", "slider"},
      {entry(R"("motor": {"joint": "hand", "speed": 1})"), "motor.speed", "target"},
      {entry(R"("unjoin": "lfit")"), "unjoin", R"("lift")"},
      {entry(R"("join": {"type": "rope", "a": "a", "anchor": [0, 0]})"), "join.anchor", "anchor_a"},
      {entry(R"("join": {"type": "target", "a": "a"})"), "join", "stiffness"},
      {entry(R"("join": {"type": "wheel", "a": "a", "motor": {}})"), "join.motor", "max_torque"},
      {entry(R"("join": {"type": "weld", "a": "a", "anchor": "$point"})"), "join.anchor",
       "trigger"},
      {entry(R"("join": {"type": "weld", "a": "b"})"), "script[0]", R"(no body "b")"},
      {entry(R"("join": {"name": "lift", "type": "weld", "a": "a"})"), "script[0]", "already"},
      {R"("checks": [{"metric": "joint.lfit.angle", "max": 1}])", "checks[0]", R"("lift")"},
      {R"("checks": [{"metric": "joint.lift.force", "max": 1}])", "checks[0]", "force.x"},
      {R"("checks": [{"metric": "events.joint_break.lfit", "max": 1}])", "checks[0]", R"("lift")"},
      {entry(R"("unjoin": "lift")") + R"(, "checks": [{"metric": "joint.lift.angle", "max": 1}])",
       "checks[0]", R"(no joint "lift")"},
  };
  for (const auto& [members, place, cause] : cases) {
    EXPECT_THAT(refusal(scene + members),
                AllOf(HasSubstr("test.json:"), HasSubstr(place), HasSubstr(cause)));
  }
}

TEST_F(ScriptedJoints, ShrinkingKeepsOnlyTheJoinThatMatters) {
  scenario(
      R"("steps": 90, "bodies": [{"name": "a", "mass": 1}, {"name": "b", "position": [9, {"between": [0, 1]}]}],
    "script": [{"step": 1, "join": {"name": "other", "type": "hinge", "a": "b", "motor": {"max_torque": 1}}},
               {"step": 2, "motor": {"joint": "other", "speed": 1}}, {"step": 3, "unjoin": "other"},
               {"step": 4, "join": {"type": "slider", "a": "a", "motor": {"speed": {"between": [2, 3]}, "max_force": 9}}}],
    "checks": [{"metric": "body.a.velocity.x", "max": 1, "when": "always"}])");
  expect_exit(0, {"shrink", "test.json", "--out", "small.json"});
  const JsonReader small(read("small.json"));
  EXPECT_EQ(small["bodies"].items().size(), 1U);
  ASSERT_EQ(small["script"].items().size(), 1U);
  EXPECT_NEAR(small["script"].items()[0]["join"]["motor"]["speed"].number(), 2.5, 0.5);
  EXPECT_EQ(small["steps"].number(), 7);  // at an acceleration of 9, 1 is passed in the 7th
}

}  // namespace
}  // namespace invar2d::test
