#include "harness/trace/traces.hpp"

namespace invar2d::test {
namespace {

class OwnTrace : public TraceTest {
 protected:
  /// Nothing may be lost either, as the work column holds all work.
  harness::AuditResult traced(const std::string& keys, int exit = 0) const {
    expect_exit(exit, {"run", write("s.json", "{" + keys + "}"), "--trace", "t.csv"});
    return harness::audit_trace("t.csv", {.elastic = true});
  }

  void expect_clean(const std::string& keys, std::uint64_t splits = 0) const {
    const harness::AuditResult result = traced(keys);
    EXPECT_THAT(failing(result), testing::IsEmpty()) << cli({"audit", "t.csv", "--elastic"}).out;
    EXPECT_EQ(result.splits, splits);
  }
};

TEST_F(OwnTrace, ACrateThatRestsAndThenSplitsPasses) {
  expect_clean(R"("steps": 200, "world": {"boundary": "walls", "size": [9, 9], "gravity": [0, -10]},
    "material": {"restitution": 0, "friction": 0.6},
    "bodies": [{"name": "crate", "shape": {"box": [2, 1]}, "position": [4, 0.6]}],
    "script": [{"step": 150, "split": {"body": "crate"}}])",
               1);
}

TEST_F(OwnTrace, ATorusWithGravityAndDragPasses) {
  expect_clean(R"("steps": 150, "world": {"boundary": "wrap", "size": [9, 9], "gravity": [1, -10]},
    "populations": [{"count": 12, "shape": {"box": [1, 0.7]}, "speed": 6, "damping": 0.2}])");
}

TEST_F(OwnTrace, ForcesAndGravityScalesPassThroughASplitAndARemoval) {
  for (const std::string boundary : {"walls", "wrap"}) {
    expect_clean(R"("steps": 150, "world": {"size": [9, 9], "gravity": [1, -10], "boundary": ")" +
                     boundary + R"("},
      "material": {"restitution": 0.3, "friction": 0.5},
      "populations": [{"name": "box", "count": 8, "shape": {"box": [1, 0.7]}, "torque": 0.5,
                       "force": [{"between": [-5, 5]}, 2], "gravity_scale": {"between": [-1, 2]}}],
      "script": [{"step": 20, "split": {"body": "box#0"}}, {"step": 30, "remove": "box#1"},
                 {"step": 40, "force": {"body": "box#2", "torque": -3}},
                 {"step": 50, "set": {"body": "box#3", "position": [4, 4]}}])",
                 1);
  }
}

TEST_F(OwnTrace, FallingAsleepAndWakingPass) {
  expect_clean(R"("steps": 200, "material": {"restitution": 0, "friction": 0.6},
    "world": {"boundary": "walls", "size": [9, 9], "gravity": [0, -10], "sleep": true},
    "bodies": [{"name": "low", "shape": {"box": [2, 1]}, "position": [4, 0.6]},
               {"name": "high", "shape": {"box": [1, 1]}, "position": [4.2, 1.8]}],
    "script": [{"step": 150, "impulse": {"body": "high", "impulse": [2, 0]}}],
    "checks": [{"metric": "asleep", "equals": 2, "when": 150}, {"metric": "asleep", "equals": 0, "when": 151}])");
}

TEST_F(OwnTrace, JointsAndMotorsPass) {
  expect_clean(R"("steps": 150, "world": {"gravity": [0, -10]},
    "bodies": [{"name": "arm", "shape": {"box": [2, 0.2]}, "position": [1, 0]},
               {"name": "bob", "shape": {"circle": 0.3}, "position": [3, 0]}],
    "joints": [{"type": "hinge", "a": "arm", "anchor": [0, 0], "limits": [-1, 1],
                "motor": {"speed": 2, "max_torque": 30}},
               {"type": "spring", "a": "arm", "b": "bob", "stiffness": 20, "damping": 0.1}])");
}

TEST_F(OwnTrace, AttractionPassesThroughASplitAndARemoval) {
  expect_clean(R"("steps": 60, "world": {"size": [20, 20], "attraction": {"constant": 5}},
    "populations": [{"name": "star", "count": 5, "shape": {"circle": 0.5}, "speed": 1,
                     "split": {"separation": 2}}],
    "script": [{"step": 9, "split": {"body": "star#0"}}, {"step": 20, "remove": "star#1"},
               {"step": 30, "set": {"body": "star#2", "position": [30, 30], "spin": 3}}])",
               1);
}

TEST_F(OwnTrace, ALossySplitPasses) {
  expect_clean(R"("steps": 5, "world": {"gravity": [0, -10]},
    "bodies": [{"name": "a", "shape": {"circle": 30}, "position": [50, 70], "velocity": [9, 2],
                "split": {"mode": "arcade", "lossy": true}}],
    "script": [{"step": 2, "split": {"body": "a"}}, {"step": 2, "split": {"body": "a/0"}}])",
               1);
}

TEST_F(OwnTrace, AWholeLifeWithinOneStepPasses) {
  expect_clean(R"("steps": 3, "script": [
    {"step": 1, "spawn": {"name": "a", "shape": {"box": [4, 2]}, "position": [3, 1], "spin": 2}},
    {"step": 1, "impulse": {"body": "a", "impulse": [3, 1], "point": [4, 1]}},
    {"step": 1, "split": {"body": "a"}}, {"step": 1, "split": {"body": "a/0"}},
    {"step": 1, "remove": "a/1"}])",
               1);
}

TEST_F(OwnTrace, NamesThatComeAgainOrNeedQuotesPass) {
  const std::string name = R"("a, \"b\"")";
  const auto spawn = [&](int step) {
    return fmt::format(R"({{"step": {0}, "spawn": {{"name": {1}, "shape": {{"circle": {0}}},
                           "position": [{0}0, 0], "velocity": [0, {0}]}}}})",
                       step, name);
  };
  expect_clean(R"("steps": 6, "script": [)" + spawn(1) + R"(, {"step": 2, "remove": )" + name +
                   "}, " + spawn(2) + R"(, {"step": 3, "split": {"body": )" + name + "}}, " +
                   spawn(3) + "]",
               1);
}

TEST_F(OwnTrace, AWorldWithoutDynamicBodiesKeepsItsSteps) {
  const harness::AuditResult result = traced(R"("steps": 7)");
  EXPECT_TRUE(result.passed);
  EXPECT_EQ(result.steps(), 7U);
}

TEST_F(OwnTrace, EveryGamePasses) {
  for (const char* game : {"wave", "dodger", "dodger-exact", "platformer"}) {
    expect_exit(0, {"run", game, "--input", "random", "--steps", "600", "--trace", "t.tsv"});
    expect_exit(0, {"audit", "t.tsv", "--elastic"});
  }
}

TEST_F(OwnTrace, ATamperedBodyIsBlamedAmongOthersThatCollide) {
  const harness::AuditResult result = traced(R"("steps": 40,
    "world": {"boundary": "walls", "size": [9, 9], "gravity": [0, -10]},
    "populations": [{"name": "gas", "count": 30, "shape": {"circle": 0.5}, "speed": 9}],
    "script": [{"step": 30, "tamper": {"body": "gas#3", "velocity": [1e-7, 0]}}])",
                                             1);
  const harness::CheckResult check = check_of(result, "residual.momentum");
  EXPECT_FALSE(check.passed);
  EXPECT_EQ(check.step, 31U);
  EXPECT_THAT(check.bodies, testing::ElementsAre("gas#3"));
}

TEST_F(OwnTrace, ASplitThatLeaksFailsItsFamily) {
  const harness::AuditResult result = traced(R"("steps": 3,
    "bodies": [{"name": "a", "shape": {"circle": 1}, "split": {"scale": 0.7071}}],
    "script": [{"step": 1, "split": {"body": "a"}}])",
                                             1);
  EXPECT_THAT(check_of(result, "split.mass").bodies, testing::ElementsAre("a", "a/0", "a/1"));
}

}  // namespace
}  // namespace invar2d::test
