#include "support/runs.hpp"

namespace invar2d::test {
namespace {

/// Pushes the body "a" in every tenth step, by a timer that it declares or forgets to.
class Pusher final : public Rules {
 public:
  explicit Pusher(invar2d::Setup& setup) : declares_(setup.flag("declares", true)) {}

  void state(Fields& fields) override {
    fields.field("pushes", pushes_);
    if (declares_) {
      fields.field("timer", timer_);
    }
  }

  bool before_step(World& world, const Input& /*input*/) override {
    if (++timer_ % 10 == 0) {
      world.apply_impulse(*world.find("a"), {0, 1});
      ++pushes_;
    }
    return true;
  }

 private:
  bool declares_;
  int timer_ = 0;
  int pushes_ = 0;
};

class SyncTest : public RunTest {
 protected:
  SyncTest() { games = {game_type<Pusher>("pusher")}; }

  const std::string pushed = two_discs + R"(, "game": {"rules": "pusher"})";
};

TEST_F(SyncTest, PassesAGameThatDeclaresItsState) {
  const JsonReader rolled = report(0, pushed, {"--sync-test", "7"});
  EXPECT_EQ(rolled["hash"].text(), report(0, pushed)["hash"].text());
  EXPECT_EQ(rolled["game"]["pushes"].number(), 12);
}

TEST_F(SyncTest, CatchesAGameThatKeepsStateOutsideItsFields) {
  report(0, pushed, {"--set", "game.declares=false"});
  const JsonReader failed =
      check(report(1, pushed, {"--set", "game.declares=false", "--sync-test", "7"}), "sync_test");
  EXPECT_THAT(failed["bodies"].texts(), testing::ElementsAre("a"));
  EXPECT_THAT(failed["reproduce"].text(), testing::HasSubstr("--sync-test 7"));
}

TEST_F(SyncTest, CountsEvenWhereAFailureIsExpected) {
  report(
      1,
      pushed +
          R"(, "must_fail": ["bodies"], "checks": [{"metric": "bodies", "max": 1, "when": "always"}])",
      {"--set", "game.declares=false", "--sync-test", "7"});
}

TEST_F(SyncTest, RollsBackTriggersChecksAndTheLedgerToo) {
  const std::string triggered = two_discs + R"(,
    "script": [{"on": {"impact": ["a", "b"]}, "split": {"body": "$b"}},
               {"step": 30, "impulse": {"body": "a", "impulse": [0.01, 0]}}],
    "checks": [{"metric": "events.split", "equals": 1}])";
  const JsonReader plain = report(0, triggered, {"--steps", "65", "--events", "plain.jsonl"});
  const JsonReader rolled =
      report(0, triggered, {"--steps", "65", "--events", "rolled.jsonl", "--sync-test", "4"});
  for (const char* key : {"hash", "ledger", "residual"}) {
    EXPECT_EQ(rolled[key].source(), plain[key].source());
  }
  EXPECT_EQ(read("rolled.jsonl"), read("plain.jsonl"));
}

TEST_F(SyncTest, EveryBuiltInGamePasses) {
  for (const char* game : {"wave", "dodger", "dodger-exact", "platformer", "pinball", "pool"}) {
    expect_exit(0, {"run", game, "--input", "random", "--steps", "400", "--set", "checks=[]",
                    "--sync-test", "3"});
  }
}

}  // namespace
}  // namespace invar2d::test
