#include "support/runs.hpp"

namespace invar2d::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

using Checks = RunTest;

/// y = 10 t − 5 t²: it passes 3.76 in step 30, tops out at 5 after 60 steps, and is back after 120.
std::string thrown(const std::string& limits) {
  return R"("steps": 120, "world": {"gravity": [0, -10]},
    "bodies": [{"name": "a", "shape": {"circle": 1}, "position": [0, 0], "velocity": [0, 10]}],
    "checks": [{"metric": "body.a.position.y", )" +
         limits + "}]";
}

std::string pair_checking(const std::string& checks) {
  return two_discs + R"(, "checks": [)" + checks + "]";
}

std::string tampered(const std::string& amount) {
  return small_gas + R"(, "script": [{"step": 50, "tamper": {"body": "gas#17", )" + amount + "}}]";
}

const std::string lossy_halves = R"("steps": 5, "script": [{"step": 2, "split": {"body": "a"}}],
  "bodies": [{"name": "a", "shape": {"box": [4, 2]}, "position": [5, 5], "velocity": [1, 0],
              "split": {"mode": "halves", "scale": 0.5}},
             {"name": "bystander", "shape": {"circle": 1}, "position": [50, 5]}])";

TEST_F(Checks, AtTheEndSeesOnlyTheLastState) {
  report(0, thrown(R"("max": 1)"));
  EXPECT_EQ(check(report(1, thrown(R"("min": 1)")), "body.a.position.y")["step"].number(), 113);
}

TEST_F(Checks, OneThatNeverHeldFailsInTheLastStep) {
  EXPECT_EQ(check(report(1, thrown(R"("min": 6)")), "body.a.position.y")["step"].number(), 119);
}

TEST_F(Checks, AlwaysGivesTheWorstValueAndTheFirstStep) {
  const JsonReader failed =
      check(report(1, thrown(R"("max": 3.76, "when": "always")")), "body.a.position.y");
  EXPECT_NEAR(failed["value"].number(), 5, 1e-12);
  EXPECT_EQ(failed["step"].number(), 30);
  EXPECT_THAT(failed["bodies"].texts(), ElementsAre("a"));
}

TEST_F(Checks, EverNeedsOneGoodStep) {
  report(0, thrown(R"("min": 4.9, "when": "ever")"));
  const JsonReader failed = report(1, thrown(R"("min": 5.1, "when": "ever")"));
  EXPECT_NEAR(check(failed, "body.a.position.y")["value"].number(), 5, 1e-12);
}

TEST_F(Checks, ANumberOfStepsPicksOneState) {
  report(0, thrown(R"("equals": 5, "within": 1e-12, "when": 60)"));
  report(0, thrown(R"("equals": 0, "when": 0)"));
  const JsonReader failed = report(1, thrown(R"("equals": 5, "within": 1e-6, "when": 59)"));
  EXPECT_EQ(check(failed, "body.a.position.y")["step"].number(), 58);
}

TEST_F(Checks, OneThatIsDueAfterTheEndDoesNotPass) {
  const JsonReader failed = report(1, thrown(R"("max": 99, "when": 500)"));
  EXPECT_THAT(check(failed, "body.a.position.y")["note"].text(), HasSubstr("500"));
}

TEST_F(Checks, EveryFamilyOfPathsReadsItsValue) {
  report(0, pair_checking(R"(
    {"metric": "body.b.velocity.length", "equals": 2, "within": 1e-14},
    {"metric": "body.b.type", "equals": "dynamic"},
    {"metric": "body.a.exists", "equals": true},
    {"metric": "body.a/0.exists", "equals": false},
    {"metric": "distance.a.b", "equals": 2.97, "when": 0},
    {"metric": "totals.end.momentum.x", "equals": 2, "within": 1e-14},
    {"metric": "totals.start.kinetic", "equals": 2},
    {"metric": "ledger.friction.energy", "equals": 0},
    {"metric": "change.energy", "max": 1e-15, "when": "always"},
    {"metric": "counters.body_steps", "equals": 240},
    {"metric": "events.impact", "equals": 1},
    {"metric": "events.impact.light.a", "equals": 1},
    {"metric": "events.impact.a.walls", "equals": 0},
    {"metric": "events.split", "equals": 0},
    {"metric": "timing.seconds", "min": 0})"));
}

TEST_F(Checks, DistanceTakesTheShortWayRoundATorus) {
  report(0, R"("steps": 0, "world": {"boundary": "wrap", "size": [100, 100]},
    "bodies": [{"name": "v1.0", "shape": {"circle": 1}, "position": [98, 50]},
               {"name": "v1.1", "shape": {"circle": 1}, "position": [2, 53]}],
    "checks": [{"metric": "distance.v1.0.v1.1", "equals": 5},
               {"metric": "body.v1.1.position.x", "equals": 2}])");
}

TEST_F(Checks, TheHashCanBePinned) {
  const std::string hash = report(0, two_discs)["hash"].text();
  const std::string pinned = pair_checking(R"({"metric": "hash", "equals": ")" + hash + "\"}");
  report(0, pinned);
  report(1, pinned, {"--set", "material.restitution=0.5"});
}

TEST_F(Checks, APathThatLeadsNowhereIsRefusedBeforeTheRun) {
  const auto refused = [&](const std::string& metric) {
    return refusal(pair_checking(R"({"max": 1, "metric": ")" + metric + "\"}"),
                   {"--steps", "1000000000000"});
  };
  EXPECT_THAT(refused("residual.enrgy"),
              AllOf(HasSubstr("test.json:4"), HasSubstr("residual.energy")));
  EXPECT_THAT(refused("body.c.mass"), HasSubstr(R"(no body "c")"));
  EXPECT_THAT(refused("body.a.position"), HasSubstr("body.a.position.x"));
  EXPECT_THAT(refused("body.a.veloctiy.x"), HasSubstr("body.a.velocity.x"));
  EXPECT_THAT(refused("distance.a"), HasSubstr("two bodies"));
  EXPECT_THAT(refused("events.impcat"), HasSubstr(R"("impact")"));
  EXPECT_THAT(refused("events.impact.a.ligth"), HasSubstr(R"("light")"));
  EXPECT_THAT(refused("game.score"), HasSubstr("no game"));
  EXPECT_THAT(refused("casts.probe.hit"), HasSubstr("casts.probe.hit"));
  EXPECT_THAT(refused("hash"), HasSubstr("is text"));
}

TEST_F(Checks, ABodyThatHasGoneIsAnErrorAndNoPass) {
  const std::string removal = R"(, "script": [{"step": 9, "remove": "b"}])";
  EXPECT_THAT(refusal(pair_checking(R"({"metric": "body.b.mass", "min": 0})") + removal),
              HasSubstr(R"(no body "b" after 120 steps)"));
  report(0, pair_checking(R"({"metric": "body.b.mass", "min": 0, "when": "always"})") + removal);
}

TEST_F(Checks, ANameThatAGameNeverBringsIsAnError) {
  const auto counting = [](const std::string& group) {
    return std::vector<std::string>{
        "run", "dodger", "--steps",
        "300", "--set",  R"(checks=[{"min": 0, "metric": "events.spawn.)" + group + "\"}]"};
  };
  expect_exit(0, counting("rocks"));
  EXPECT_THAT(expect_exit(2, counting("rokcs")).err, HasSubstr("rokcs"));
}

TEST_F(Checks, EachResidualCatchesAndBlamesTampering) {
  for (const auto& [amount, metric] : {std::pair{R"("mass": 1e-8)", "residual.mass"},
                                       {R"("velocity": [1e-7, 0])", "residual.momentum"},
                                       {R"("spin": 1e-4)", "residual.angular_momentum"},
                                       {R"("spin": 1e-3)", "residual.energy"}}) {
    const JsonReader failed = check(report(1, tampered(amount), {"--seed", "5"}), metric);
    EXPECT_EQ(failed["step"].number(), 50) << metric;
    EXPECT_THAT(failed["bodies"].texts(), ElementsAre("gas#17")) << metric;
    EXPECT_THAT(failed["reproduce"].text(), EndsWith("run test.json --seed 5 --steps 51"));
  }
}

TEST_F(Checks, ACheckOfTheSameMetricReplacesADefaultGate) {
  report(0, tampered(R"("spin": 1e-9)") +
                R"(, "checks": [{"metric": "residual.angular_momentum", "max": 1e-3}])");
  const JsonReader failed =
      report(1, tampered(R"("spin": 1e-4)") +
                    R"(, "checks": [{"metric": "residual.angular_momentum", "max": 1e-12}])");
  EXPECT_EQ(check(failed, "residual.angular_momentum")["step"].number(), 50);
}

TEST_F(Checks, ABadSplitBlamesTheParentAndSaysWhatIsMissing) {
  const JsonReader failed = report(1, lossy_halves);
  for (const char* metric :
       {"split.mass", "split.momentum", "split.angular_momentum", "split.energy"}) {
    EXPECT_EQ(check(failed, metric)["step"].number(), 2) << metric;
    EXPECT_THAT(check(failed, metric)["bodies"].texts(), ElementsAre("a")) << metric;
  }
  // Two copies at half the size have half the area.
  EXPECT_THAT(check(failed, "split.mass")["note"].text(),
              AllOf(HasSubstr("4 went missing"), HasSubstr("50%")));
  EXPECT_THAT(check(failed, "residual.mass")["bodies"].texts(), ElementsAre("a"));
}

TEST_F(Checks, TheTerminalLeadsWithTheSplitThatBrokeTheResiduals) {
  const std::string text = expect_exit(1, {"run", scenario(lossy_halves)}).out;
  EXPECT_THAT(text.substr(text.find("FAIL")),
              testing::StartsWith(
                  "FAIL  split.mass 0.333333 > 1e-14 at step 2, body a\n      a mass of 4"));
}

TEST_F(Checks, MustFailTurnsTheVerdict) {
  const std::string expected = R"(, "must_fail": ["split.mass"])";
  EXPECT_THAT(check(report(0, lossy_halves + expected), "split.mass")["reproduce"].text(),
              HasSubstr("--set 'must_fail=[]'"));
  report(1, two_discs + expected);
  EXPECT_THAT(refusal(two_discs + R"(, "must_fail": ["split.mas"])"), HasSubstr("split.mass"));
}

TEST_F(Checks, ARunEndsWhereItsStateStopsBeingFinite) {
  const JsonReader failed =
      report(1, two_discs + R"(, "script": [{"step": 7, "tamper": {"body": "b", "spin": 1e200}}])");
  EXPECT_EQ(failed["steps"].number(), 8);
  EXPECT_FALSE(failed["finite"].flag());
  EXPECT_EQ(check(failed, "finite")["step"].number(), 7);
  EXPECT_THAT(check(failed, "finite")["bodies"].texts(), ElementsAre("b"));
}

TEST_F(Checks, TheCommandThatReproducesFailsNoOtherCheck) {
  const auto command_beside = [&](const std::string& other) {
    const std::string fault = R"(, "script": [{"step": 5, "tamper": {"body": "a", "mass": 1e-9}}])";
    return check(report(1, pair_checking(other) + fault), "residual.mass")["reproduce"].text();
  };
  // The discs meet in step 59.
  for (const char* when : {R"("end")", R"("ever")", "60"}) {
    EXPECT_THAT(command_beside(R"({"metric": "counters.impacts", "min": 1, "when": )" +
                               std::string(when) + "}"),
                EndsWith("--steps 120"));
  }
  EXPECT_THAT(command_beside(R"({"metric": "bodies", "min": 1, "when": "always"},
    {"metric": "bodies", "min": 1, "when": 6}, {"metric": "residual.energy", "max": 1})"),
              EndsWith("--steps 6"));
}

TEST_F(Checks, TheCommandThatReproducesKeepsTheGateThatExcusesAMissingBody) {
  const JsonReader failed = report(
      1,
      pair_checking(R"(
    {"metric": "body.b.mass", "min": 0, "when": 3}, {"metric": "bodies", "min": 2, "when": 9})") +
          R"(, "script": [{"step": 1, "remove": "b"}, {"step": 50, "tamper": {"body": "a", "mass": 1}}])");
  EXPECT_THAT(check(failed, "bodies")["reproduce"].text(), EndsWith("--steps 120"));
}

TEST_F(Checks, TheCommandThatReproducesALoneCheckEndsWithItsStep) {
  EXPECT_THAT(check(report(1, thrown(R"("min": 1)")), "body.a.position.y")["reproduce"].text(),
              EndsWith("--steps 114"));
}

TEST_F(Checks, TheTerminalLeadsWithTheEarliestFailure) {
  const std::string late = R"(, "checks": [{"metric": "bodies", "max": 1}])";
  const std::string text = expect_exit(1, {"run", scenario(tampered(R"("mass": 1)") + late)}).out;
  EXPECT_THAT(text.substr(text.find("FAIL")), testing::StartsWith("FAIL  residual.mass"));
}

TEST_F(Checks, TheCommandThatReproducesIsQuotedForAShell) {
  const std::string file = scenario(tampered(R"("mass": 1)"), "it's $HOME.json");
  const JsonReader failed = json(1, {"run", file, "--set", "name=a b", "--input", "random"});
  EXPECT_THAT(
      check(failed, "residual.mass")["reproduce"].text(),
      EndsWith(R"(run 'it'\''s $HOME.json' --set 'name=a b' --input random --seed 0 --steps 51)"));
}

}  // namespace
}  // namespace invar2d::test
