#include "scenario/scenario.hpp"
#include "session/input_source.hpp"
#include "support/runs.hpp"

namespace invar2d::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Script : public RunTest {
 protected:
  /// The bodies at the end.
  JsonReader play(const std::string& members, const std::string& script,
                  std::vector<std::string> flags = {}) {
    flags.insert(flags.end(), {"--state", "state.json"});
    report(0, members + R"(, "script": [)" + script + "]", flags);
    return JsonReader(read("state.json"))["bodies"];
  }

  static std::vector<std::string> names(const JsonReader& bodies) {
    std::vector<std::string> names;
    for (const JsonReader& body : bodies.items()) {
      names.push_back(body["name"].text());
    }
    return names;
  }

  static double speed_x(const JsonReader& bodies, const std::string& name) {
    return bodies.where("name", name)["velocity"].items()[0].number();
  }
};

const std::string resting_plank =
    R"("steps": 10, "bodies": [{"name": "a", "shape": {"box": [4, 2]}, "position": [10, 20]}])";

TEST_F(Script, AnImpulseOffCentreSpins) {
  const JsonReader body =
      play(resting_plank,
           R"({"step": 3, "impulse": {"body": "a", "impulse": [0, 6], "point": [11, 20]}})")
          .items()[0];
  EXPECT_NEAR(body["velocity"].items()[1].number(), 6.0 / 8, 1e-15);
  EXPECT_NEAR(body["spin"].number(), 6 / (40.0 / 3), 1e-15);
}

TEST_F(Script, EntriesOfOneStepApplyInTheOrderWritten) {
  const std::string set = R"({"step": 1, "set": {"body": "a", "velocity": [2, 0]}})";
  const std::string push = R"({"step": 1, "impulse": {"body": "a", "impulse": [8, 0]}})";
  EXPECT_EQ(speed_x(play(resting_plank, set + "," + push), "a"), 3);
  EXPECT_EQ(speed_x(play(resting_plank, push + "," + set), "a"), 2);
}

TEST_F(Script, SetLeavesAloneWhatItDoesNotName) {
  const JsonReader body = play(resting_plank, R"({"step": 0, "set": {"body": "a", "spin": 6}},
                                                 {"step": 0, "set": {"body": "a", "position": [1, 2]}})")
                              .items()[0];
  EXPECT_EQ(body["position"].source(), "[1, 2]");
  EXPECT_NEAR(body["angle"].number(), 1, 1e-14);
}

TEST_F(Script, ASplitTakesAPointOrADirectionAlone) {
  const JsonReader halves =
      play(resting_plank, R"({"step": 0, "split": {"body": "a", "direction": [0, 1]}})");
  EXPECT_NEAR(halves.where("name", "a/0")["mass"].number(), 4, 1e-14);
  EXPECT_THAT(
      names(play(resting_plank, R"({"step": 0, "split": {"body": "a", "point": [11, 20]}})")),
      testing::UnorderedElementsAre("a/0", "a/1"));
}

TEST_F(Script, AnActionOnABodyThatHasGoneNamesTheStep) {
  EXPECT_THAT(refusal(resting_plank +
                      R"(, "script": [{"step": 1, "remove": "a"}, {"step": 4, "remove": "a"}])"),
              AllOf(HasSubstr("test.json:1"), HasSubstr("step 4"), HasSubstr(R"("a")")));
}

TEST_F(Script, AMotorChangesItsSpeed) {
  const JsonReader wheel = play(resting_plank + R"(, "joints": [{"name": "axle", "type": "hinge",
      "a": "a", "anchor": [10, 20], "motor": {"speed": 0, "max_torque": 1e6}}])",
                                R"({"step": 2, "motor": {"joint": "axle", "speed": 3}})")
                               .items()[0];
  EXPECT_NEAR(wheel["spin"].number(), 3, 1e-9);
}

TEST_F(Script, CastsAreReportedAndChecked) {
  const JsonReader casts = report(0, resting_plank + R"(, "script": [
      {"step": 0, "cast": {"name": "ray", "from": [0, 20], "to": [16, 20]}},
      {"step": 0, "cast": {"name": "miss", "from": [0, 0], "to": [16, 0]}}],
    "checks": [{"metric": "casts.ray.body", "equals": "a"}, {"metric": "casts.ray.normal.x", "equals": -1}])")
      ["casts"];
  EXPECT_NEAR(casts["ray"]["fraction"].number(), 0.5, 1e-15);
  EXPECT_FALSE(casts["miss"]["hit"].flag());
}

TEST_F(Script, KeysSetOffTriggersEachTime) {
  const std::string script =
      R"({"on": {"press": "push"}, "impulse": {"body": "a", "impulse": [8, 0]}},
      {"on": {"release": "push"}, "impulse": {"body": "a", "impulse": [80, 0]}},
      {"step": 1, "press": "push"}, {"step": 2, "press": "push"}, {"step": 3, "release": "push"},
      {"step": 4, "press": "push"})";
  EXPECT_EQ(speed_x(play(resting_plank, script), "a"), 1 + 10 + 1);
  // A file takes the place of the script's presses.
  EXPECT_EQ(
      speed_x(play(resting_plank, script, {"--input", write("keys.txt", "5 push=0.3\n")}), "a"), 1);
}

TEST_F(Script, AContactTriggerNamesItsBodiesInItsOwnOrder) {
  EXPECT_THAT(names(play(two_discs, R"({"on": {"touch": ["light", "a"]}, "remove": "$a"})")),
              ElementsAre("a"));
  EXPECT_THAT(names(play(two_discs, R"({"on": {"touch": ["a", "light"]}, "remove": "$a"})")),
              ElementsAre("b"));
}

TEST_F(Script, AnImpactTriggerWaitsForItsImpulse) {
  // The impulse is 1 · (2 − −1) = 3.
  EXPECT_THAT(names(play(two_discs,
                         R"({"on": {"impact": ["a", "b"], "min_impulse": 3.1}, "remove": "$b"})")),
              ElementsAre("a", "b"));
  EXPECT_THAT(
      names(play(two_discs, R"({"on": {"impact": ["a", "b"], "min_impulse": 2.9}, "remove": "$b"},
                                       {"on": {"impact": ["a", "b"]}, "split": {"body": "b"}})")),
      ElementsAre("a"));
}

TEST_F(Script, ATriggerSpawnsUnderANewNameEachTime) {
  EXPECT_THAT(
      names(play(
          R"("steps": 5)",
          R"({"on": {"press": "add"}, "spawn": {"name": "ball", "sensor": true, "shape": {"circle": 1}, "position": [0, 0]}})",
          {"--input", write("keys.txt", "0 +add\n1 -add\n2 +add\n")})),
      ElementsAre("ball", "ball#1"));
}

TEST_F(Script, TriggersThatSetEachOtherOffTakeAStepEach) {
  const JsonReader bodies = play(resting_plank, R"({"step": 0, "press": "x"},
      {"on": {"press": "x"}, "release": "x"}, {"on": {"release": "x"}, "press": "x"},
      {"on": {"press": "x"}, "impulse": {"body": "a", "impulse": [8, 0]}})");
  EXPECT_EQ(speed_x(bodies, "a"), 5);
}

TEST_F(Script, TheHashHasHeldActionsButNotTheScript) {
  const std::string idle_trigger = R"(, "script": [{"on": {"release": "x"}, "remove": "a"}])";
  const std::string plain = report(0, resting_plank)["hash"].text();
  EXPECT_EQ(report(0, resting_plank + idle_trigger)["hash"].text(), plain);
  EXPECT_NE(report(0, resting_plank + idle_trigger, {"--input", write("keys.txt", "0 +x")})["hash"]
                .text(),
            plain);
}

class Bot : public testing::Test {
 protected:
  static harness::InputFeed bot(std::uint64_t seed, const BotHabit& habit) {
    harness::Scenario scenario;
    scenario.world.seed = seed;
    const std::vector<harness::DeclaredAction> actions{{"fire", habit}};
    return {{harness::InputSource::Kind::random}, scenario, actions};
  }

  static std::vector<std::uint64_t> change_steps(harness::InputFeed& feed, std::uint64_t from,
                                                 std::uint64_t to) {
    std::vector<std::uint64_t> steps;
    for (std::uint64_t step = from; step < to; ++step) {
      steps.insert(steps.end(), feed.changes_at(step).size(), step);
    }
    return steps;
  }
};

TEST_F(Bot, HoldsAKeyForItsHabitsShareOfTheTime) {
  harness::InputFeed feed = bot(1, {.held_steps = 10, .idle_steps = 30});
  const std::vector<std::uint64_t> steps = change_steps(feed, 0, 100'000);
  double held = 0;
  for (std::size_t k = 1; k < steps.size(); k += 2) {
    held += static_cast<double>(steps[k] - steps[k - 1]);
  }
  EXPECT_NEAR(held / 100'000, 0.25, 0.015);
  EXPECT_NEAR(static_cast<double>(steps.size()), 5000, 200);
}

TEST_F(Bot, DependsOnTheSeedAndTheStepAlone) {
  const BotHabit quick{.held_steps = 2, .idle_steps = 2};
  harness::InputFeed feed = bot(1, quick);
  const std::vector<std::uint64_t> early = change_steps(feed, 0, 100);
  const std::vector<std::uint64_t> late = change_steps(feed, 500'000, 500'100);
  EXPECT_EQ(change_steps(feed, 500'000, 500'100), late);
  EXPECT_EQ(change_steps(feed, 0, 100), early);
  harness::InputFeed other = bot(2, quick);
  EXPECT_NE(change_steps(other, 0, 100), early);
}

}  // namespace
}  // namespace invar2d::test
