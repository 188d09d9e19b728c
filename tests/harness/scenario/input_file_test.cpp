#include "scenario/input_file.hpp"

#include "scenarios.hpp"

namespace invar2d::harness {
namespace {

using testing::HasSubstr;
using Changes = std::vector<InputChange>;

const std::vector<std::string> pad_actions{"fire", "p2.aim"};

Changes typed_input(std::string_view text) { return parse_input(text, "keys.txt", pad_actions); }

std::string input_refusal(std::string_view text) {
  return test::refusal_of([&] { return typed_input(text); });
}

TEST(InputFiles, ReadTheSameHoweverTheyAreTyped) {
  const Changes wanted{{0, "fire", 1}, {10, "fire", 0}, {10, "p2.aim", -0.37}};
  for (const char* text :
       {"0 +fire\n10 -fire p2.aim=-0.37\n", "# keys\n\n010\t-FIRE  P2.Aim = -0,37 # x\n 0: + fire",
        "10,-fire,p2.aim=-.37\n0.0;\"fire=1\";;", "0\u00A0+fire // x\n10 –fire\n10 p2.aim=−0.37"}) {
    EXPECT_EQ(typed_input(text), wanted) << text;
  }
}

TEST(InputFiles, AMistakeHasItsLine) {
  EXPECT_EQ(input_refusal("0 +fire\n5 +fier"),
            R"(keys.txt:2:3: there is no action "fier"; did you mean "fire"?)");
  EXPECT_THAT(input_refusal("-1 +fire"),
              HasSubstr("keys.txt:1:1: a line must start with its step"));
  EXPECT_THAT(input_refusal("1 fire"), HasSubstr("expected +action"));
  EXPECT_THAT(input_refusal("1 fire=nan"), HasSubstr("must be a number"));
  EXPECT_THAT(input_refusal("1 +fire\n1 -fire"), HasSubstr("line 1 gives fire another value"));
}

TEST(InputFiles, WhatIsWrittenReadsBack) {
  const Changes changes{
      {0, "fire", 1}, {0, "fire", 0}, {7, "p2.aim", 1.0 / 3}, {9, "fire", 1e-300}};
  EXPECT_EQ(typed_input(input_text(changes)), changes);
}

TEST(InputFiles, AScriptGivesItsPressesAndItsTriggersDeclareActions) {
  const Scenario scenario = parsed(R"({"script": [{"step": 5, "release": "Cue"},
    {"step": 2, "press": "cue", "value": 0.5}, {"on": {"press": "CUE"}, "remove": "a"}]})");
  EXPECT_EQ(script_input(scenario, trigger_actions(scenario)),
            (Changes{{2, "cue", 0.5}, {5, "cue", 0}}));
  EXPECT_THAT(test::refusal_of([&] { return script_input(scenario, pad_actions); }),
              HasSubstr("script[0]: there is no action \"cue\""));
}

}  // namespace
}  // namespace invar2d::harness
