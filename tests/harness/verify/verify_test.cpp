#include <fmt/format.h>

#include <cmath>
#include <iterator>

#include "support/runs.hpp"

namespace invar2d::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

/// It falls from rest, and from t = 1 also drifts at a speed of 3.
const std::string kicked_ball = R"("steps": 120, "world": {"gravity": [0, -10]},
  "bodies": [{"name": "a", "shape": {"circle": 1}, "mass": 1}],
  "script": [{"step": 60, "impulse": {"body": "a", "impulse": [3, 0]}}])";

/// x = 5 + cos 12t, which sixty steps a second follow only roughly.
const std::string quick_spring = R"("steps": 600,
  "bodies": [{"name": "a", "shape": {"circle": 0.1}, "position": [6, 0], "mass": 1}],
  "joints": [{"type": "spring", "a": "a", "anchor_b": [0, 0], "stiffness": 144, "length": 5}])";

/// A disc dropped dead on another falls off it only if it is nudged, and is then removed.
const std::string knifes_edge = R"("steps": 1200, "world": {"gravity": [0, -10]}, "bodies": [
  {"name": "a", "shape": {"circle": 0.5}, "position": [0, 2]},
  {"name": "b", "shape": {"circle": 0.5}, "position": [0, -9]},
  {"name": "post", "type": "static", "shape": {"circle": 0.5}},
  {"name": "pit", "type": "static", "sensor": true, "shape": {"box": [99, 1]}, "position": [0, -3]}],
  "script": [{"on": {"touch": ["a", "pit"]}, "remove": "a"})";

const std::string keyed_thruster = R"("steps": 120,
  "bodies": [{"name": "a", "shape": {"circle": 1}, "mass": 1}],
  "script": [{"on": {"press": "burn"}, "force": {"body": "a", "force": [2, 0]}},
             {"on": {"release": "burn"}, "force": {"body": "a"}})";

class Verify : public RunTest {
 protected:
  JsonReader verified(int exit, const std::string& members, const std::string& checks,
                      std::vector<std::string> flags = {}) const {
    flags.insert(flags.begin(), {"verify", scenario(members + ", \"checks\": [" + checks + "]")});
    return json(exit, flags);
  }

  static std::string verdict(const JsonReader& result, const std::string& metric) {
    return check(result, metric)["verdict"].text();
  }

  /// A check that holds a metric to what one run gives.
  [[nodiscard]] std::string pinned(const std::string& members, const std::string& metric,
                                   double within, std::vector<std::string> flags = {}) const {
    const std::string open =
        fmt::format(R"(, "checks": [{{"metric": "{}", "max": 1e99}}])", metric);
    const double value =
        check(report(0, members + open, std::move(flags)), metric)["value"].number();
    return fmt::format(R"({{"metric": "{}", "equals": {}, "within": {}}})", metric, value, within);
  }

  void expect_command_exits(int exit, const std::string& command) const {
    std::istringstream text(command);
    std::vector<std::string> words{std::istream_iterator<std::string>(text), {}};
    words.erase(words.begin());
    expect_exit(exit, words);
  }
};

TEST_F(Verify, WhatTheoryGivesHoldsAtItsTime) {
  const JsonReader result = verified(0, kicked_ball, R"(
    {"metric": "body.a.position.x", "equals": 3, "within": 1e-9},
    {"metric": "body.a.position.y", "equals": -1.25, "within": 1e-9, "when": 30})");
  EXPECT_TRUE(result["passed"].flag());
  EXPECT_THAT(result.source(), HasSubstr(R"("horizon": null)"));
  const JsonReader fall = check(result, "body.a.position.y");
  EXPECT_EQ(fall["verdict"].text(), "holds");
  EXPECT_LT(fall["low"].number(), fall["high"].number());
  EXPECT_NEAR(fall["low"].number(), fall["high"].number(), 3e-12);
}

TEST_F(Verify, AFalseCheckFails) {
  const JsonReader result =
      verified(1, kicked_ball, R"({"metric": "body.a.position.x", "min": 4})");
  EXPECT_FALSE(result["passed"].flag());
  EXPECT_EQ(verdict(result, "body.a.position.x"), "fails");
  EXPECT_EQ(verdict(result, "residual.energy"), "holds");
}

TEST_F(Verify, APlaceInAGasNeedsLuckAndItsEnergyDoesNot) {
  const std::vector<std::string> longer{"--steps", "900"};
  const JsonReader result = verified(1, small_gas,
                                     pinned(small_gas, "body.gas#0.position.x", 0.01, longer) +
                                         "," + pinned(small_gas, "totals.end.energy", 1e-6, longer),
                                     longer);
  const JsonReader place = check(result, "body.gas#0.position.x");
  EXPECT_EQ(place["verdict"].text(), "needs_luck");
  EXPECT_THAT(result["horizon"].number(), AllOf(testing::Gt(30), testing::Lt(900)));
  EXPECT_EQ(verdict(result, "totals.end.energy"), "holds");
  expect_command_exits(1, place["reproduce"].text());
}

TEST_F(Verify, TheErrorOfAStepNeedsThisDt) {
  const JsonReader swing =
      check(verified(1, quick_spring, pinned(quick_spring, "body.a.position.x", 0.01)),
            "body.a.position.x");
  EXPECT_EQ(swing["verdict"].text(), "needs_this_dt");
  EXPECT_EQ(swing["variant"].text(), "dt/2");
  EXPECT_NEAR(swing["high"].number(), 5 + std::cos(120), 0.01);
  expect_command_exits(1, swing["reproduce"].text());
}

TEST_F(Verify, ALimitTighterThanTheNudgesHoldsIfItAllowsForRounding) {
  const JsonReader result =
      verified(0, two_discs, R"({"metric": "body.b.velocity.x", "equals": 2, "within": 1e-14})");
  EXPECT_GT(check(result, "body.b.velocity.x")["high"].number(), 2 + 1e-14);
  EXPECT_THAT(result["notes"].texts(), Contains(HasSubstr("tighter than the nudges")));
  EXPECT_EQ(verdict(verified(1, two_discs, pinned(two_discs, "body.b.position.x", 0)),
                    "body.b.position.x"),
            "needs_luck");
}

TEST_F(Verify, AHashNeedsLuck) {
  const std::string hash = report(0, two_discs)["hash"].text();
  const JsonReader result =
      verified(1, two_discs, R"({"metric": "hash", "equals": ")" + hash + "\"}");
  EXPECT_EQ(verdict(result, "hash"), "needs_luck");
  EXPECT_THAT(check(result, "hash").source(), HasSubstr(R"("low": null)"));
}

TEST_F(Verify, CountsOfStepsAreNotJudgedAtAnotherDtButEventsAre) {
  const JsonReader result = verified(0, two_discs, R"({"metric": "steps", "equals": 120},
    {"metric": "counters.body_steps", "max": 240}, {"metric": "events.impact.a.b", "equals": 1})");
  EXPECT_EQ(check(result, "counters.body_steps")["high"].number(), 240);
  EXPECT_THAT(result["notes"].texts(), Contains(HasSubstr("counters.body_steps changes with dt")));
}

TEST_F(Verify, KeysAreHeldForTheSameTimeFromAnySource) {
  const std::string burnt = R"({"metric": "body.a.velocity.x", "equals": 1, "within": 1e-9})";
  verified(0,
           keyed_thruster + R"(, {"step": 15, "press": "burn"}, {"step": 45, "release": "burn"}])",
           burnt);
  verified(0, keyed_thruster + "]", burnt, {"--input", write("keys.txt", "15 +burn\n45 -burn\n")});
  const std::vector<std::string> bot{"--input", "random", "--steps", "600"};
  const JsonReader result = verified(
      0, keyed_thruster + "]", pinned(keyed_thruster + "]", "body.a.position.x", 1e-9, bot), bot);
  EXPECT_GT(check(result, "body.a.position.x")["low"].number(), 1);
}

TEST_F(Verify, ABodySleepsAfterTheSameTimeAtAnyDt) {
  verified(
      0, R"("steps": 60, "material": {"restitution": 0},
    "world": {"boundary": "walls", "size": [9, 9], "gravity": [0, -10], "sleep": true},
    "bodies": [{"name": "a", "shape": {"box": [1, 1]}, "position": [4, 0.5]}])",
      R"({"metric": "asleep", "equals": 0, "when": 25}, {"metric": "asleep", "equals": 1, "when": 40})");
}

TEST_F(Verify, AGameKeepsItsDtAndIsNudged) {
  const JsonReader result = json(0, {"verify", "wave", "--steps", "60", "--set",
                                     R"(checks=[{"metric": "totals.end.kinetic", "min": 0}])"});
  EXPECT_THAT(result["notes"].texts(), Contains(HasSubstr("keeps its dt")));
  const JsonReader kinetic = check(result, "totals.end.kinetic");
  EXPECT_LT(kinetic["low"].number(), kinetic["high"].number());
  EXPECT_THAT(expect_exit(2, {"run", "wave", "--variant", "dt/2"}).err, HasSubstr("keeps its dt"));
}

TEST_F(Verify, ABodyThatOnlyANudgedRunLosesIsAFindingAndNoBadInput) {
  const std::string place = R"({"metric": "body.a.position.y", "min": 0})";
  EXPECT_EQ(verdict(verified(1, knifes_edge + "]", place), "body.a.position.y"), "needs_luck");
  const JsonReader stopped =
      verified(1, knifes_edge + R"(, {"step": 1199, "impulse": {"body": "a", "impulse": [0, 1]}}])",
               R"({"metric": "bodies", "equals": 2, "when": 10})");
  EXPECT_EQ(verdict(stopped, "finishes"), "needs_luck");
  EXPECT_EQ(verdict(stopped, "bodies"), "holds");
  expect_command_exits(2, check(stopped, "finishes")["reproduce"].text());
}

TEST_F(Verify, AGateThatOnlyANudgeBreaksNamesItsBody) {
  const JsonReader gate = check(
      verified(
          1,
          knifes_edge + R"(, {"on": {"touch": ["a", "pit"]}, "tamper": {"body": "b", "mass": 1}}])",
          ""),
      "residual.mass");
  EXPECT_EQ(gate["verdict"].text(), "needs_luck");
  EXPECT_THAT(gate["message"].text(), HasSubstr("body b"));
}

TEST_F(Verify, WhatMustFailHasToInEveryRun) {
  const std::string expected = R"(, "must_fail": ["body.a.position.x"])";
  verified(0, kicked_ball + expected, R"({"metric": "body.a.position.x", "min": 4})");
  const JsonReader result =
      verified(1, quick_spring + expected, R"({"metric": "body.a.position.x", "min": 5.75})");
  EXPECT_EQ(verdict(result, "body.a.position.x"), "needs_this_dt");
}

TEST_F(Verify, ThreadsChangeNoVerdictAndNoValue) {
  const auto with_threads = [&](const char* threads) {
    return verified(0, small_gas, R"({"metric": "counters.impacts", "min": 1})",
                    {"--threads", threads})["checks"]
        .source();
  };
  EXPECT_EQ(with_threads("1"), with_threads("3"));
}

TEST_F(Verify, EveryOutputHasTheVerdictAndKeepsNamesAsText) {
  verified(1, quick_spring + R"(, "name": "<i>")", pinned(quick_spring, "body.a.position.x", 0.01),
           {"--junit", "o.xml", "--markdown", "o.md", "--html", "o.html"});
  EXPECT_THAT(read("o.xml"), HasSubstr("failures=\"1\""));
  for (const char* file : {"o.xml", "o.md", "o.html"}) {
    EXPECT_THAT(read(file), AllOf(HasSubstr("--variant dt/2"), Not(HasSubstr("<i>")))) << file;
  }
}

TEST_F(Verify, BadInputIsRefused) {
  expect_exit(
      2, {"verify", scenario(two_discs + R"(, "checks": [{"metric": "body.c.mass", "min": 0}])")});
  EXPECT_THAT(refusal(two_discs, {"--variant", "nudge7"}), HasSubstr("nudge1"));
  EXPECT_THAT(refusal(two_discs, {"--variant", "dt/2", "--record", "a.rec"}),
              HasSubstr("--record"));
}

}  // namespace
}  // namespace invar2d::test
