// The laws as the commands show them. Whether each law is right is a matter for tests/sim.

#include "recording/recording.hpp"
#include "support/runs.hpp"

namespace invar2d::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// The piston reaches the crate at the wall in step 30, and is two thirds through it at the end.
std::string pressed_crate(const std::string& keys = "") {
  return R"("steps": 70, "world": {"boundary": "walls", "size": [10, 10]},
    "material": {"restitution": 0}, "bodies": [
    {"name": "piston", "type": "kinematic", "shape": {"box": [1, 9]}, "position": [4.42, 5], "velocity": [-3, 0]},
    {"name": "crate", "shape": {"box": [1, 1]}, "position": [0.5, 5])" +
         keys + "}]";
}

const std::string crushable_crate = pressed_crate(R"(, "crushable": true, "group": "cargo")");

struct Breach {
  std::string name;
  std::string members;
  std::string metric;
  std::string body;
  std::string cause;
};

void PrintTo(const Breach& breach, std::ostream* out) { *out << breach.name; }

class BrokenLaw : public RunTest, public testing::WithParamInterface<Breach> {
 protected:
  BrokenLaw() { scenario(GetParam().members); }

  static void expect_told(const JsonReader& failure) {
    EXPECT_EQ(failure["metric"].text(), GetParam().metric);
    EXPECT_THAT(failure["bodies"].texts(), Contains(GetParam().body));
    EXPECT_THAT(failure["note"].text(), HasSubstr(GetParam().cause));
  }
};

TEST_P(BrokenLaw, FailsARunFromTheStepThatItNames) {
  const JsonReader failure = check(json(1, {"run", "test.json"}), GetParam().metric);
  expect_told(failure);
  const int step = static_cast<int>(failure["step"].number());
  EXPECT_GE(step, 30);
  expect_exit(0, {"run", "test.json", "--steps", std::to_string(step)});
  expect_exit(1, {"run", "test.json", "--steps", std::to_string(step + 1)});
}

TEST_P(BrokenLaw, FailsCheckSweepAndVerify) {
  expect_told(check(json(1, {"check", "test.json"})["results"].items().at(0), GetParam().metric));
  const JsonReader swept = json(1, {"sweep", "test.json", "--seeds", "1..2", "--out", "runs"});
  expect_told(swept["failures"].items().at(1));
  expect_told(json(1, {"merge", "runs"})["failures"].items().at(0));
  const JsonReader verdict = check(json(1, {"verify", "test.json"}), GetParam().metric);
  EXPECT_EQ(verdict["verdict"].text(), "fails");
  EXPECT_THAT(verdict["message"].text(), HasSubstr(GetParam().cause));
}

TEST_P(BrokenLaw, FailsAReplayAtTheSameStepFromAnyKeyframe) {
  const std::string metric = GetParam().metric;
  const JsonReader first =
      check(json(1, {"run", "test.json", "--record", "a.rec", "--keyframe-every", "10"}), metric);
  EXPECT_EQ(harness::read_recording("a.rec").made_by.laws, LawMode::automatic);
  for (const char* from : {"0", "25", "45", "70"}) {
    const JsonReader again = check(json(1, {"replay", "a.rec", "--from", from}), metric);
    expect_told(again);
    EXPECT_EQ(again["step"].number(), first["step"].number()) << from;
    EXPECT_EQ(again["value"].number(), first["value"].number()) << from;
  }
}

TEST_P(BrokenLaw, FailsTheReplayOfARecordingMadeWithTheLawsOff) {
  expect_exit(0,
              {"run", "test.json", "--laws", "off", "--record", "a.rec", "--keyframe-every", "10"});
  const JsonReader whole = check(json(1, {"replay", "a.rec"}), GetParam().metric);
  expect_told(whole);
  EXPECT_EQ(check(json(1, {"replay", "a.rec", "--from", "70"}), GetParam().metric).source(),
            whole.source());
}

TEST_P(BrokenLaw, IsInEveryOutput) {
  for (std::vector<std::string> words : std::vector<std::vector<std::string>>{
           {"run"}, {"check"}, {"verify"}, {"sweep", "--seeds", "1"}}) {
    words.insert(words.end(),
                 {"test.json", "--junit", "o.xml", "--markdown", "o.md", "--html", "o.html"});
    const std::string shown = expect_exit(1, words).out;
    for (const std::string& text : {shown, read("o.xml"), read("o.md"), read("o.html")}) {
      EXPECT_THAT(text, AllOf(HasSubstr(GetParam().metric), HasSubstr(GetParam().cause)))
          << words[0];
    }
  }
}

TEST_P(BrokenLaw, PassesEveryCommandWithTheLawsOff) {
  const JsonReader watched =
      json(1, {"run", "test.json", "--record", "a.rec", "--keyframe-every", "10"});
  const JsonReader unwatched = json(0, {"run", "test.json", "--laws", "off"});
  EXPECT_EQ(unwatched["hash"].text(), watched["hash"].text());
  EXPECT_THAT(unwatched.source(), HasSubstr(R"("laws": null)"));
  EXPECT_THAT(unwatched["checks"].source(), Not(HasSubstr("laws.")));
  expect_exit(0, {"check", "test.json", "a.rec", "--laws", "off"});
  expect_exit(0, {"replay", "a.rec", "--from", "70", "--laws", "off"});
  expect_exit(0, {"sweep", "test.json", "--seeds", "1", "--laws", "off"});
  expect_exit(0, {"verify", "test.json", "--laws", "off"});
  expect_exit(2, {"shrink", "test.json", "--out", "small.json", "--laws", "off"});
}

TEST_P(BrokenLaw, GivesWayToACheckOfItsMetric) {
  const std::string metric = GetParam().metric;
  const auto limited = [&](int exit, const std::string& limit) {
    return check(report(exit, GetParam().members + R"(, "checks": [{"metric": ")" + metric +
                                  R"(", "max": )" + limit + "}]"),
                 metric);
  };
  EXPECT_EQ(limited(0, "1000")["max"].number(), 1000);
  expect_told(limited(1, "0.4"));
}

TEST_P(BrokenLaw, SurvivesRollbacks) {
  EXPECT_TRUE(
      check(json(1, {"run", "test.json", "--sync-test", "3"}), "sync_test")["passed"].flag());
}

INSTANTIATE_TEST_SUITE_P(Laws, BrokenLaw,
                         testing::Values(Breach{"Crush", pressed_crate(), "laws.penetration",
                                                "crate",
                                                "crate is crushed between piston and walls"},
                                         Breach{"TornJoint", R"("steps": 70, "bodies": [
      {"name": "tug", "type": "kinematic", "shape": {"box": [1, 1]}, "position": [3, 0]},
      {"name": "knot", "shape": {"circle": 0.3}, "position": [1.5, 0]}],
      "joints": [{"a": "knot", "anchor_b": [0, 0]}, {"name": "tow", "a": "knot", "b": "tug"}],
      "script": [{"step": 60, "set": {"body": "tug", "velocity": [2, 0]}}])",
                                                "laws.joint", "knot", "tug is kinematic"}),
                         [](const auto& breach) { return breach.param.name; });

class LawGates : public RunTest {};

TEST_F(LawGates, TamperingWithAPlaceOrAnAngleBreaksTheLawOfMotionAlone) {
  for (const std::string change : {R"("position": [1e-6, 0])", R"("angle": 1e-6)"}) {
    const JsonReader result = report(1, R"("steps": 20,
      "bodies": [{"name": "a", "shape": {"box": [1, 1]}, "velocity": [1, 0]}],
      "script": [{"step": 7, "tamper": {"body": "a", )" +
                                            change + "}}]");
    for (const JsonReader& each : result["checks"].items()) {
      EXPECT_EQ(each["passed"].flag(), each["metric"].text() != "laws.motion") << each.source();
    }
    EXPECT_EQ(check(result, "laws.motion")["step"].number(), 7);
    EXPECT_THAT(check(result, "laws.motion")["bodies"].texts(), ElementsAre("a"));
  }
}

TEST_F(LawGates, ACrushOnPurposeIsOneEventWithItsVictimFirst) {
  report(0, crushable_crate + R"(, "checks": [{"metric": "events.crush", "equals": 1},
    {"metric": "events.crush", "equals": 0, "when": 30},
    {"metric": "events.crush.cargo.piston", "equals": 1},
    {"metric": "events.crush.piston", "equals": 0}])",
         {"--events", "events.jsonl"});
  EXPECT_THAT(
      lines("events.jsonl"),
      Contains(testing::ContainsRegex(R"("type": ?"crush", ?"a": ?"crate", ?"b": ?"piston")")));
}

TEST_F(LawGates, ACrushTriggerActsOnTheVictimAndThePresser) {
  report(0, crushable_crate + R"(, "script": [{"on": {"crush": "cargo"}, "remove": "$a"},
      {"on": {"crush": "crate"}, "set": {"body": "$b", "velocity": [0, 0]}},
      {"on": {"crush": "piston"}, "remove": "piston"}],
    "checks": [{"metric": "body.crate.exists", "equals": false},
               {"metric": "body.piston.velocity.x", "equals": 0}])");
}

TEST_F(LawGates, ACrushTriggerOfNoBodyGetsAWarning) {
  const JsonReader result =
      report(0, crushable_crate + R"(, "script": [{"on": {"crush": "carg"}, "remove": "$a"}])");
  EXPECT_THAT(result["warnings"].texts(),
              Contains(AllOf(HasSubstr("\"carg\""), HasSubstr("cargo"))));
}

TEST_F(LawGates, ThePageMarksACrushAndChartsTheLawsThatAreOn) {
  report(0, crushable_crate, {"--html", "o.html"});
  EXPECT_THAT(read("o.html"), HasSubstr("crate is crushed by piston"));
  report(1, pressed_crate(), {"--html", "o.html"});
  EXPECT_THAT(read("o.html"), HasSubstr("Laws in each step"));
  report(0, pressed_crate(), {"--html", "o.html", "--laws", "off"});
  EXPECT_THAT(read("o.html"), Not(HasSubstr("Laws in each step")));
}

TEST_F(LawGates, ACheckOfALawThatIsOffGetsAWarning) {
  const JsonReader result =
      report(0, pressed_crate() + R"(, "checks": [{"metric": "laws.penetration", "max": 0}])",
             {"--laws", "off"});
  EXPECT_THAT(result["warnings"].texts(), Contains(HasSubstr("the laws are off")));
}

TEST_F(LawGates, ARunawayBumperIsNamedAndNoSmallerDtAdvised) {
  const JsonReader result =
      report(1, R"("steps": 600, "world": {"boundary": "walls", "size": [10, 10]},
    "bodies": [{"name": "ball", "shape": {"circle": 0.5}, "position": [2, 5], "velocity": [3, 0]},
      {"name": "post", "type": "static", "shape": {"circle": 1}, "position": [5, 5], "material": {"restitution": 2}}])");
  for (const JsonReader& each : result["checks"].items()) {
    if (!each["passed"].flag()) {
      EXPECT_THAT(each["bodies"].texts(), Contains("post")) << each.source();
    }
  }
  EXPECT_THAT(result.source(), Not(HasSubstr("smaller dt")));
}

TEST_F(LawGates, DiffTellsWhichRunBreaksALawWhereTheyPart) {
  report(0, two_discs, {"--record", "right.rec"});
  report(1,
         two_discs + R"(, "script": [{"step": 9, "tamper": {"body": "a", "position": [1e-3, 0]}}])",
         {"--record", "wrong.rec"});
  EXPECT_THAT(expect_exit(1, {"diff", "right.rec", "wrong.rec"}).out,
              AllOf(HasSubstr("wrong.rec breaks laws.motion"), Not(HasSubstr("right.rec breaks"))));
  EXPECT_THAT(expect_exit(1, {"diff", "right.rec", "wrong.rec", "--laws", "off"}).out,
              Not(HasSubstr("laws.motion")));
}

TEST_F(LawGates, ASweepNeitherResumesNorMergesUnderAnotherMode) {
  const auto sweep = [&](int exit, const char* shard, const char* laws) {
    return expect_exit(exit, {"sweep", scenario(two_discs), "--seeds", "1..4", "--shard", shard,
                              "--out", "runs-{shard}", "--laws", laws});
  };
  sweep(0, "0/2", "auto");
  EXPECT_THAT(sweep(0, "1/2", "off").out, HasSubstr("laws off"));
  EXPECT_THAT(sweep(2, "1/2", "all").err, HasSubstr("run with --laws off, not all"));
  EXPECT_THAT(expect_exit(2, {"merge", "runs-0", "runs-1"}).err, HasSubstr("--laws off, not auto"));
}

TEST_F(LawGates, AProfileHasTheLawsOnlyIfAskedAndOneBaselineServesBoth) {
  std::vector<std::string> words{"profile",
                                 scenario(small_gas + R"(,
      "script": [{"step": 3, "tamper": {"body": "gas#1", "angle": 1}}])"),
                                 "--bodies",
                                 "30",
                                 "--steps",
                                 "5",
                                 "--broadphase",
                                 "grid",
                                 "--json"};
  const Outcome alone = expect_exit(0, words);
  EXPECT_EQ(JsonReader(alone.out)["laws"].text(), "off");
  EXPECT_THAT(alone.err, Not(HasSubstr("laws.motion")));
  words.insert(words.end(),
               {"--laws", "all", "--baseline", write("base.json", alone.out), "--max-growth", "1"});
  EXPECT_THAT(expect_exit(0, words).err, HasSubstr("laws.motion"));
}

}  // namespace
}  // namespace invar2d::test
