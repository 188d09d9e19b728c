#include "support/runs.hpp"

namespace invar2d::test {
namespace {

class BodiesInPlay : public RunTest {};

const std::string rough_floor = R"("steps": 120, "world": {"gravity": [0, -10]},
  "material": {"restitution": 0, "friction": 0.5}, "bodies": [
  {"name": "floor", "group": "ground", "type": "static", "shape": {"box": [99, 1]}, "position": [0, -0.5]}, )";

TEST_F(BodiesInPlay, ContactForcesCarryTheWeightsAndCancelWithinAGroup) {
  report(0, rough_floor + R"(
    {"name": "a", "group": "stack", "shape": {"box": [1, 1]}, "position": [0, 0.5], "mass": 2},
    {"name": "b.c", "group": "stack", "shape": {"box": [1, 1]}, "position": [0, 1.5], "mass": 3}],
    "checks": [{"metric": "force.ground.stack.y", "equals": -50, "within": 1e-6},
               {"metric": "force.stack.length", "equals": 50, "within": 1e-6},
               {"metric": "force.a.b.c.y", "equals": -30, "within": 1e-6},
               {"metric": "force.b.c.floor.length", "equals": 0}])",
         {"--log", "log.jsonl", "--watch", "force.a.y"});
  EXPECT_NEAR(JsonReader(lines("log.jsonl").back())["force.a.y"].number(), 20, 1e-6);
}

TEST_F(BodiesInPlay, NamedPartsShareTheLoadAndMeetTheFloorOnce) {
  report(0, rough_floor + R"(
    {"name": "table", "mass": 6, "shape": {"parts": [
      {"name": "left", "shape": {"circle": 0.5}, "position": [-1, 1]},
      {"name": "right", "shape": {"circle": 0.5}, "position": [1, 1]},
      {"name": "feeler", "shape": {"box": [1, 2]}, "position": [0, 0.5], "sensor": true}]}}],
    "script": [{"on": {"impact": ["table", "floor"]}, "spawn": {"name": "thud", "type": "static", "position": [0, 9]}},
               {"on": {"touch": ["feeler", "ground"]}, "spawn": {"name": "felt", "type": "static", "position": [0, 9]}}],
    "checks": [{"metric": "force.table.y", "equals": 60, "within": 1e-6},
               {"metric": "force.left.floor.y", "equals": 30, "within": 1e-6},
               {"metric": "force.feeler.length", "equals": 0},
               {"metric": "events.contact_begin.feeler", "equals": 1},
               {"metric": "body.felt.exists", "equals": true, "when": 2},
               {"metric": "events.spawn", "equals": 2}])",
         {"--events", "events.jsonl"});
  EXPECT_EQ(JsonReader(lines("events.jsonl")[0])["part_a"].text(), "feeler");
}

TEST_F(BodiesInPlay, ThePartOfABodyThatIsGoneKeepsItsName) {
  report(0, rough_floor + R"(
    {"name": "hero", "shape": {"parts": [{"name": "boot", "shape": {"box": [1, 1]}, "position": [0, 0.5]}]}}],
    "script": [{"step": 60, "remove": "hero"}],
    "checks": [{"metric": "events.contact_end.boot.floor", "equals": 1}])");
}

TEST_F(BodiesInPlay, SetChangesWhatABodyIsAndItsTracePassesTheAudit) {
  report(0, rough_floor + R"(
    {"name": "a", "type": "static", "shape": {"box": [1, 1]}, "position": [0, 0.5]},
    {"name": "locked", "shape": {"box": [0.2, 2]}, "position": [9, 1], "fixed_rotation": true},
    {"name": "ghost", "shape": {"box": [1, 1]}, "position": [-9, 0.5], "spin": 1}],
    "script": [{"step": 10, "set": {"body": "a", "type": "dynamic", "material": {"friction": 0}, "velocity": [2, 0]}},
               {"step": 20, "set": {"body": "a", "mass": 7, "group": "heavy", "gravity_scale": 2}},
               {"step": 20, "set": {"body": "floor", "surface_velocity": [3, 0]}},
               {"step": 30, "set": {"body": "ghost", "type": "kinematic", "velocity": [0, 1], "fixed_rotation": true}},
               {"step": 60, "set": {"body": "ghost", "type": "dynamic", "ignore": ["ground"], "sensor": true}}],
    "checks": [{"metric": "body.a.velocity.x", "equals": 2, "within": 1e-9},
               {"metric": "force.heavy.y", "equals": 140, "within": 1e-6},
               {"metric": "body.locked.velocity.x", "equals": 3, "within": 1e-6},
               {"metric": "body.locked.angle", "equals": 0},
               {"metric": "body.ghost.velocity.y", "equals": -9, "within": 1e-9},
               {"metric": "events.spawn", "equals": 0}])",
         {"--trace", "trace.csv"});
  expect_exit(0, {"audit", "trace.csv"});
}

TEST_F(BodiesInPlay, APairSetsTheResistanceToRolling) {
  // A disc slows at 2/3 of c·g.
  report(0, rough_floor + R"(
    {"name": "ball", "group": "balls", "position": [0, 1], "velocity": [3, 0], "spin": -3}],
    "pairs": [{"groups": ["balls", "ground"], "rolling_resistance": 0.15}],
    "checks": [{"metric": "body.ball.velocity.x", "equals": 1, "within": 0.02}])");
}

}  // namespace
}  // namespace invar2d::test
