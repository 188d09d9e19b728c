#include "session/run.hpp"
#include "support/cli.hpp"

namespace invar2d::test {
namespace {

class ShippedScenarios : public CliTest {};

const std::string scenario_folder = INVAR2D_SOURCE_DIR "/scenarios";

harness::RunReport fault_report(const std::string& name) {
  return harness::run(
      {.scenario = harness::load_scenario(scenario_folder + "/faults/" + name + ".json",
                                          {.sets = {"must_fail=[]"}})});
}

TEST_F(ShippedScenarios, AllPass) {
  EXPECT_THAT(expect_exit(0, {"check", scenario_folder, "--json"}).out,
              testing::HasSubstr("galperin.json"));
}

TEST_F(ShippedScenarios, ARoundedRadiusLosesTwoPartsInAHundredThousand) {
  const harness::RunReport report = fault_report("rounded-radius");
  const double kept = 2 * (21.213 / 30) * (21.213 / 30);
  EXPECT_FALSE(report.passed);
  EXPECT_NEAR(report.ledger.split.mass, (1 - kept) / (1 + kept), 1e-14);
}

TEST_F(ShippedScenarios, ARandomFragmentIsOffByNoMoreThanTheOutlinesDiffer) {
  const harness::RunReport report = fault_report("random-fragment");
  EXPECT_FALSE(report.passed);
  EXPECT_GT(report.ledger.split.mass, 0.01);
  EXPECT_LE(report.ledger.split.mass, (2.16 - 1.6) / (2.16 + 1.6));
}

TEST_F(ShippedScenarios, AnUndeclaredLossIsReportedWithItsMass) {
  const harness::RunReport report = fault_report("undeclared-loss");
  EXPECT_THAT(expect_exit(1, {"run", "dodger", "--set", "game.split.lossy=false"}).out,
              testing::HasSubstr("missing"));
  // The fragments keep from 2·0.45² to 2·0.55² of the mass.
  EXPECT_GE(report.ledger.split.mass, 0.395 / 1.605);
  EXPECT_LE(report.ledger.split.mass, 0.595 / 1.405);
}

/// In these runs it lands on the parcel, leaps off it, pushes it in the air, and meets it at a
/// slant.
TEST_F(ShippedScenarios, TheHeroDoesNotCrushTheParcelOnTheRisingLift) {
  for (const auto& [seed, change] : {std::pair{"11", "world.sleep=false"},
                                     {"88", "world.sleep=true"},
                                     {"518", "world.sleep=false"},
                                     {"146", R"(bodies.hero.shape={"circle": 14})"},
                                     {"109", R"(bodies.parcel.shape={"circle": 12})"},
                                     {"108", "material.friction=1"}}) {
    expect_exit(0, {"run", "ledges", "--set", "checks=[]", "--set", change, "--input", "random",
                    "--steps", "1300", "--seed", seed});
  }
}

TEST_F(ShippedScenarios, EveryGamePassesUnderRandomPlayAndSurvivesRollbacks) {
  for (const char* game : {"wave", "dodger", "dodger-exact", "platformer", "pinball", "pool"}) {
    for (const char* seed : {"1", "2", "3"}) {
      expect_exit(0, {"run", game, "--input", "random", "--steps", "3600", "--seed", seed});
    }
    expect_exit(0, {"run", game, "--input", "random", "--steps", "900", "--sync-test", "3"});
  }
}

TEST_F(ShippedScenarios, TheCarAndTheSiegeMeetTheirChecksUnderRandomPlay) {
  for (const char* name : {"car", "siege"}) {
    expect_exit(0, {"sweep", name, "--input", "random", "--laws", "all", "--seeds", "1..2"});
    expect_exit(0, {"run", name, "--input", "random", "--sync-test", "1"});
  }
}

TEST_F(ShippedScenarios, TheSiegeKeepsTheLawOfFrictionInAHeapThatIterationCannotSettle) {
  expect_exit(0, {"run", "siege", "--input", "random", "--seed", "974", "--steps", "1040", "--set",
                  "checks=[]"});
}

TEST_F(ShippedScenarios, PinballPlays) {
  expect_exit(0, {"run", "pinball", "--input", "random", "--steps", "7200", "--set", R"(checks=[
      {"metric": "events.impact.ball.flippers", "min": 1},
      {"metric": "events.impact.ball.bumpers", "min": 1},
      {"metric": "events.split", "min": 1},
      {"metric": "events.contact_begin.ball.drain", "min": 1},
      {"metric": "events.contact_begin.ball.plunger", "min": 2},
      {"metric": "numerical", "max": 0.01}])"});
}

TEST_F(ShippedScenarios, AFlipperSwingsToItsLimitAndBack) {
  expect_exit(0, {"run", "pinball", "--steps", "80", "--input",
                  write("keys.txt", "0 +left\n40 -left"), "--set", R"(checks=[
      {"metric": "body.left_flipper.angle", "equals": -1, "within": 0.01, "when": 40},
      {"metric": "body.left_flipper.angle", "equals": 0, "within": 0.01},
      {"metric": "body.right_flipper.angle", "equals": 0, "within": 0.01, "when": "always"}])"});
}

TEST_F(ShippedScenarios, PoolPlays) {
  expect_exit(0, {"run", "pool", "--input", "random", "--steps", "3600", "--set", R"(checks=[
      {"metric": "events.impact.cue.balls", "min": 5},
      {"metric": "events.impact.balls.walls", "min": 5},
      {"metric": "events.contact_begin.cue.pockets", "min": 1},
      {"metric": "body.cue.exists", "equals": true},
      {"metric": "bodies", "max": 12}])"});
}

TEST_F(ShippedScenarios, TheWaveNeedsOnlyItsName) {
  expect_exit(0, {"run", write("bare.json", R"({"game": {"rules": "wave"}})")});
}

TEST_F(ShippedScenarios, ACallThatTheWorldRefusesIsBadInputWithItsStep) {
  EXPECT_THAT(expect_exit(2, {"run", "dodger", "--set", "game.split.mode=cut"}).err,
              testing::ContainsRegex("game cannot go on at step [0-9]+: a disc cannot be cut"));
}

TEST_F(ShippedScenarios, AShipThatOverflowsFailsTheFiniteGate) {
  const std::string tamper = R"({"step": 5, "tamper": {"body": "ship", "spin": 1e308}})";
  for (const char* game : {"wave", "dodger"}) {
    EXPECT_THAT(
        expect_exit(1, {"run", game, "--set", "script=[" + tamper + "," + tamper + "]"}).out,
        testing::HasSubstr("finite is false"));
  }
}

TEST_F(ShippedScenarios, AGameGoesOnWhenAScriptTakesItsBodiesAway) {
  const auto without = [&](const std::string& game, const std::string& body) {
    expect_exit(
        0, {"run", game, "--steps", "400", "--input", write("keys.txt", "0 +left\n300 +restart\n"),
            "--set", R"(script=[{"step": 200, "remove": ")" + body + R"("}])"});
  };
  without("wave", "ship");
  without("wave", "rock#0");
  without("dodger", "ship");
  without("dodger", "rock#0");
  without("platformer", "hero");
}

}  // namespace
}  // namespace invar2d::test
