#include <cfenv>
#include <cmath>
#include <invar2d/session.hpp>

#include "checks/run_report.hpp"
#include "recording/recording.hpp"
#include "support/runs.hpp"

namespace invar2d::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

class LivePlay : public RunTest {
 protected:
  static void play(invar2d::Session& session, Random& hands, int steps) {
    for (int step = 0; step < steps; ++step) {
      for (const std::string& action : session.actions()) {
        if (hands.integer(0, 15) == 0) {
          session.set_action(action, static_cast<double>(hands.integer(0, 2)) / 2);
        }
      }
      session.step();
    }
  }

  /// Returns the warnings.
  std::string expect_to_replay(const invar2d::Session& session, const std::string& file) const {
    const Outcome outcome = expect_exit(0, {"check", file, "--json"});
    const JsonReader result = JsonReader(outcome.out)["results"].items().at(0);
    EXPECT_EQ(result["steps"].number(), session.world().steps());
    EXPECT_EQ(result["hash"].text(), harness::hash_text(session.hash()));
    return outcome.err;
  }
};

TEST_F(LivePlay, IsTheRunThatItsKeysGiveOnTheCommandLine) {
  for (const char* game : {"wave", "dodger", "platformer", "pinball", "car"}) {
    invar2d::Session session(game, {.seed = 5, .set = {"checks=[]"}, .record = "live.rec"});
    Random hands = Random::stream(1, game);
    play(session, hands, 300);
    EXPECT_THAT(session.finish(), IsEmpty());
    EXPECT_EQ(expect_to_replay(session, "live.rec"), "");
    expect_exit(0, {"replay", "live.rec", "--write-inputs", "keys.txt"});
    const JsonReader again = json(0, {"run", game, "--seed", "5", "--set", "checks=[]", "--steps",
                                      "300", "--input", "keys.txt"});
    EXPECT_EQ(again["hash"].text(), harness::hash_text(session.hash())) << game;
  }
}

TEST_F(LivePlay, RecordsOnlyTheWayToWhereItIsAfterAnyRollbacks) {
  invar2d::Session session("wave", {.record = "live.rec"});
  Random hands = Random::stream(2, "hands");
  std::vector<std::pair<invar2d::Session::State, std::uint64_t>> saved;
  // Any saved state may come back: one of the past, of a future that was undone, or of a branch.
  for (int round = 0; round < 40; ++round) {
    saved.emplace_back(session.save(), session.hash());
    play(session, hands, static_cast<int>(hands.integer(0, round % 4 == 0 ? 700 : 8)));
    if (round % 2 == 1) {
      const auto& [state, hash] = saved[hands.integer(0, round)];
      session.restore(state);
      ASSERT_EQ(session.hash(), hash);
    }
    // As after a crash, for nothing has closed the file.
    EXPECT_THAT(expect_to_replay(session, "live.rec"), HasSubstr("without `finish`")) << round;
  }
  play(session, hands, 700);
  session.finish();
  expect_exit(0, {"replay", "live.rec", "--record", "straight.rec"});
  const harness::Recording live = harness::read_recording("live.rec");
  const harness::Recording straight = harness::read_recording("straight.rec");
  ASSERT_EQ(live.keyframes.size(), straight.keyframes.size());
  EXPECT_EQ(live.digests.size(), straight.digests.size()) << "provisional blocks were left behind";
  expect_exit(0, {"replay", "live.rec", "--from", "650"});
}

TEST_F(LivePlay, RollsBackToTheEdgeOfEveryBlock) {
  for (const int kept : {0, 1, 255, 256, 257, 599, 600, 601}) {
    invar2d::Session session("wave", {.record = "live.rec"});
    Random hands = Random::stream(3, "hands");
    play(session, hands, kept);
    const invar2d::Session::State state = session.save();
    play(session, hands, 620 - kept);
    session.restore(state);
    expect_to_replay(session, "live.rec");
    play(session, hands, kept % 2);
    session.finish();
    EXPECT_EQ(expect_to_replay(session, "live.rec"), "") << kept;
  }
}

TEST_F(LivePlay, SeesAGateFailInItsStepAndForgetsThatOnARollback) {
  invar2d::Session session(scenario(small_gas + R"(,
      "script": [{"on": {"press": "cheat"}, "tamper": {"body": "gas#3", "mass": 1e-6}}],
      "checks": [{"metric": "steps", "equals": 100}])"));
  session.step();
  const invar2d::Session::State sound = session.save();
  EXPECT_THAT(session.failures(), IsEmpty());
  session.set_action("cheat", 1);
  session.step();
  session.step();
  const Failure failure = session.failures().at(0);
  EXPECT_EQ(failure.metric, "residual.mass");
  EXPECT_EQ(failure.step, 1);
  EXPECT_THAT(failure.bodies, ElementsAre("gas#3"));
  session.restore(sound);
  EXPECT_THAT(session.failures(), IsEmpty());
  EXPECT_THAT(session.finish(), ElementsAre(testing::Field(&Failure::metric, "steps")));
}

TEST_F(LivePlay, GivesWhatThereIsToDraw) {
  invar2d::Session session("wave");
  session.set_action("FIRE", 1);
  session.step();
  EXPECT_THAT(session.figures(), testing::Not(IsEmpty()));
  EXPECT_THAT(session.game_values(), testing::Contains(testing::Pair("shots", 1)));
  EXPECT_NE(session.rules(), nullptr);
}

TEST_F(LivePlay, KeepsItsBitsUnderAHostsRounding) {
  const auto hash_under = [](int mode) {
    std::fesetround(mode);
    invar2d::Session session("wave");
    session.set_action("thrust", 1);
    session.set_action("left", 1);
    for (int step = 0; step < 50; ++step) {
      session.step();
    }
    std::fesetround(FE_TONEAREST);
    return session.hash();
  };
  EXPECT_EQ(hash_under(FE_UPWARD), hash_under(FE_TONEAREST));
}

TEST_F(LivePlay, RefusesWhatWouldSpoilIt) {
  const auto says = [](const char* cause) { return ThrowsMessage<Error>(HasSubstr(cause)); };
  EXPECT_THAT([] { invar2d::Session missing("missing.json"); }, says("missing.json"));
  EXPECT_THAT([] { invar2d::Session self(scenario(two_discs), {.record = "test.json"}); },
              says("overwrite"));
  invar2d::Session session("wave", {.record = "live.rec"});
  EXPECT_THAT([] { invar2d::Session second("wave", {.record = "live.rec"}); }, says("another run"));
  EXPECT_THAT(expect_exit(2, {"run", "wave", "--record", "live.rec"}).err, HasSubstr("live.rec"));
  EXPECT_THAT([&] { session.set_action("fier", 1); }, says("\"fire\""));
  EXPECT_THAT([&] { session.set_action("fire", std::nan("")); }, says("cannot hold"));
  EXPECT_THAT([&] { session.restore(invar2d::Session("wave").save()); }, says("did not save"));
  session.step();
  session.finish();
  EXPECT_THAT([&] { session.step(); }, says("finished"));
  expect_to_replay(session, "live.rec");
}

TEST_F(LivePlay, GoesOnFromAnEarlierStateAfterItsScriptFails) {
  invar2d::Session session(scenario(two_discs + R"(, "script": [
      {"on": {"press": "zap"}, "remove": "b"}, {"step": 2, "impulse": {"body": "b", "impulse": [1, 0]}}])"),
                           {.record = "live.rec"});
  const invar2d::Session::State start = session.save();
  session.set_action("zap", 1);
  session.step();
  session.step();
  EXPECT_THAT([&] { session.step(); }, ThrowsMessage<Error>(HasSubstr("at step 2")));
  EXPECT_THAT([&] { session.step(); }, ThrowsMessage<Error>(HasSubstr("restore")));
  session.restore(start);
  for (int step = 0; step < 5; ++step) {
    session.step();
  }
  expect_to_replay(session, "live.rec");
}

}  // namespace
}  // namespace invar2d::test
