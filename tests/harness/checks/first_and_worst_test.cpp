#include "support/runs.hpp"

namespace invar2d::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class FirstAndWorst : public RunTest {
 protected:
  /// Two halves at a scale s have 2s² of the mass, and an error is a share of both sides' sum.
  static inline const std::string two_splits = R"("steps": 200, "bodies": [
      {"name": "a", "split": {"scale": 0.7}}, {"name": "b", "position": [9, 0], "split": {"scale": 0.5}},
      {"name": "c", "position": [20, 0], "split": {"scale": 0.6}}],
    "script": [{"step": 20, "split": {"body": "a"}}, {"step": 150, "split": {"body": "b"}},
               {"step": 170, "split": {"body": "c"}}])";

  static void expect_both_splits(const JsonReader& failure, int lag = 0) {
    EXPECT_NEAR(failure["first_value"].number(), 0.02 / 1.98, 1e-12);
    EXPECT_EQ(failure["step"].number(), 20 + lag);
    EXPECT_EQ(failure["bodies"].texts().at(0), "a");
    EXPECT_EQ(failure["worst_step"].number(), 150 + lag);
    EXPECT_EQ(failure["worst_bodies"].texts().at(0), "b");
  }
};

TEST_F(FirstAndWorst, AreInEveryOutput) {
  const JsonReader failure =
      check(report(1, two_splits, {"--junit", "o.xml", "--markdown", "o.md", "--trace", "t.csv"}),
            "split.mass");
  expect_both_splits(failure);
  EXPECT_NEAR(failure["value"].number(), 1.0 / 3, 1e-12);
  for (const std::string& text :
       {read("o.xml"), read("o.md"), expect_exit(1, {"run", "test.json"}).out}) {
    EXPECT_THAT(text, HasSubstr("at step 20, body a; worst 0.333333 at step 150, body b"));
  }
  expect_both_splits(check(json(1, {"audit", "t.csv"}), "split.mass"), 1);
  expect_exit(1, {"sweep", "test.json", "--seeds", "1", "--out", "runs.jsonl"});
  expect_both_splits(json(1, {"merge", "runs.jsonl"})["failures"].items().at(0));
}

TEST_F(FirstAndWorst, OutlastAKeyframeAndAChecksOwnLimit) {
  const std::string own = R"(, "checks": [{"metric": "split.mass", "max": 1e-6}])";
  for (const std::string& members : {two_splits, two_splits + own}) {
    report(1, members, {"--record", "a.rec", "--keyframe-every", "80"});
    expect_both_splits(check(json(1, {"replay", "a.rec", "--from", "190"}), "split.mass"));
  }
}

TEST_F(FirstAndWorst, OfAThrowAreItsCrossingAndItsTopOrItsEnd) {
  // y = 10t − 5t² passes 3.7 in step 29, and is at its top of 5 after 60 steps.
  const auto failure_of = [&](const std::string& when) {
    return check(report(1, R"("steps": 84, "world": {"gravity": [0, -10]},
        "bodies": [{"name": "a", "velocity": [0, 10]}],
        "checks": [{"metric": "body.a.position.y", "max": 3.7, "when": ")" +
                               when + R"("}])"),
                 "body.a.position.y");
  };
  for (const auto& [when, step, value] : {std::tuple("always", 59, 5.0), {"end", 83, 4.2}}) {
    const JsonReader failure = failure_of(when);
    EXPECT_EQ(failure["step"].number(), 29);
    EXPECT_NEAR(failure["first_value"].number(), 3.75, 1e-12);
    EXPECT_EQ(failure["worst_step"].number(), step);
    EXPECT_NEAR(failure["value"].number(), value, 1e-12);
    EXPECT_THAT(failure["worst_bodies"].texts(), ElementsAre("a"));
  }
}

}  // namespace
}  // namespace invar2d::test
