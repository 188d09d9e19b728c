#include <set>

#include "recording/body_sums.hpp"
#include "support/runs.hpp"

namespace invar2d::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// A game whose code a test changes between two runs.
class Changeable final : public Rules {
 public:
  struct Code {
    int pushed = 0;  ///< bodies that get a push in step 30
    int points = 1;
    bool has_age = false;
    bool is_reordered = false;
    bool spawns = false;
    bool has_real_score = false;
  };

  struct Shot {
    double range = 0;
    int age = 0;

    void state(Fields& fields) {
      fields.field("range", range);
      if (code.has_age) {
        fields.field("age", age);
      }
    }
  };

  explicit Changeable(invar2d::Setup& /*setup*/) {}

  void state(Fields& fields) override {
    if (code.has_real_score) {
      double score = score_;
      fields.field("score", score);
      return;
    }
    fields.field(code.is_reordered ? "ticks" : "score", code.is_reordered ? ticks_ : score_);
    fields.field(code.is_reordered ? "score" : "ticks", code.is_reordered ? score_ : ticks_);
    fields.field("shots", shots_);
  }

  void after_step(World& world, const Input& /*input*/) override {
    ++ticks_;
    if (world.steps() == 20) {
      score_ += code.points;
      shots_.push_back({2.5, 7});
    }
    for (int k = 0; world.steps() == 30 && k < code.pushed; ++k) {
      world.apply_impulse(*world.find("gas#" + std::to_string(3 * k + 1)), {0, 1e-9});
    }
    if (world.steps() == 30 && code.spawns) {
      world.spawn({.name = "ghost", .type = BodyType::fixed, .position = {50, 50}});
    }
  }

  static Code code;

 private:
  int score_ = 0;
  int ticks_ = 0;
  std::vector<Shot> shots_;
};

Changeable::Code Changeable::code;

class ChangedGame : public RunTest {
 protected:
  ChangedGame() {
    games = {game_type<Changeable>("changeable")};
    record("old.rec", {});
  }

  void record(const std::string& file, const Changeable::Code& code) const {
    Changeable::code = code;
    report(0, small_gas + R"(, "game": {"rules": "changeable"})",
           {"--record", file, "--keyframe-every", "50"});
  }

  static std::string note_of(const JsonReader& replayed) {
    return check(replayed, "diverged")["note"].text();
  }
};

TEST(BodySums, LocateUpToFiveBodiesAndNeverBlameAnother) {
  Random random = Random::stream(1, "sums");
  for (int round = 0; round < 300; ++round) {
    World world;
    std::vector<BodyId> bodies(random.integer(12, 60));
    for (BodyId& body : bodies) {
      body = world.spawn({.name = "b" + std::to_string(world.dynamic_body_count()),
                          .position = {random.angle(), random.angle()}});
    }
    const harness::BodySums before = harness::body_sums(world);
    std::set<std::string> changed;
    while (std::ssize(changed) < round % 12) {
      const BodyId body = bodies[random.integer(0, std::ssize(bodies) - 1)];
      if (world.exists(body) && changed.insert(world.name(body)).second) {
        round % 5 == 0 ? world.remove(body) : world.tamper(body, {.spin = 5e-324});
      }
    }
    const harness::Culprits found =
        harness::locate_bodies(harness::body_sums(world), before, &world);
    // The names of removed bodies are at hand only once a step has told of them.
    const bool has_names = round % 5 != 0;
    ASSERT_EQ(found.known, changed.size() < harness::most_located_bodies + (has_names ? 1 : 0));
    if (!found.known) {
      changed.clear();
    }
    ASSERT_EQ(found.unnamed, has_names ? 0 : changed.size());
    ASSERT_THAT(found.names,
                testing::UnorderedElementsAreArray(has_names ? changed : std::set<std::string>()));
  }
}

TEST_F(ChangedGame, ReplayNamesTheBodiesOfTheFirstStepThatDiffers) {
  Changeable::code = {.pushed = 2};
  const JsonReader replayed = json(1, {"replay", "old.rec"});
  EXPECT_EQ(replayed["diverged"].number(), 30);
  EXPECT_THAT(replayed["diverged_bodies"].texts(), ElementsAre("gas#1", "gas#4"));
  EXPECT_THAT(note_of(replayed),
              AllOf(HasSubstr("game's code"), HasSubstr("--record old.new.rec")));
}

TEST_F(ChangedGame, NobodyIsBlamedWhereTheRecordingCannotTell) {
  Changeable::code = {.pushed = 6};
  const JsonReader replayed = json(1, {"replay", "old.rec"});
  EXPECT_THAT(replayed["diverged_bodies"].texts(), IsEmpty());
  EXPECT_THAT(note_of(replayed), HasSubstr("cannot tell"));
}

TEST_F(ChangedGame, ABodyThatOnlyOneRunHasIsNamedIfItCanBe) {
  record("ghost.rec", {.spawns = true});
  EXPECT_THAT(json(1, {"replay", "old.rec"})["diverged_bodies"].texts(), ElementsAre("ghost"));
  Changeable::code = {};
  EXPECT_THAT(note_of(json(1, {"replay", "ghost.rec"})), HasSubstr("name is not known here"));
  const JsonReader tolerant = json(1, {"replay", "ghost.rec", "--tolerance", "1e9"});
  EXPECT_THAT(check(tolerant, "keyframe_distance")["bodies"].texts(), ElementsAre("ghost"));
}

TEST_F(ChangedGame, AFieldIsNamedWithBothValuesAndTheBodiesThatFollow) {
  Changeable::code = {.pushed = 1, .points = 7};
  const JsonReader replayed = json(1, {"replay", "old.rec"});
  EXPECT_EQ(replayed["diverged"].number(), 20);
  EXPECT_THAT(replayed["diverged_bodies"].texts(), IsEmpty());
  EXPECT_THAT(replayed["diverged_fields"].texts(), ElementsAre("game.score"));
  EXPECT_THAT(note_of(replayed),
              HasSubstr("game.score is 7 here and 1 in the recording; at step 30, gas#1 differs"));
  EXPECT_EQ(json(1, {"replay", "old.rec", "--compare", "bodies"})["diverged"].number(), 30);
  expect_exit(0, {"replay", "old.rec", "--compare", "bodies", "--to", "30"});
}

TEST_F(ChangedGame, NewOrReorderedFieldsFailNothing) {
  for (const Changeable::Code& code : {Changeable::Code{.has_age = true}, {.is_reordered = true}}) {
    record("new.rec", code);
    for (const char* from : {"0", "70"}) {
      const JsonReader replayed = json(0, {"replay", "old.rec", "--from", from});
      EXPECT_EQ(replayed["game"]["ticks"].number(), 100);
      EXPECT_EQ(replayed["warnings"].source().find("game.shots.age") != std::string::npos,
                code.has_age);
    }
    EXPECT_EQ(expect_exit(0, {"diff", "old.rec", "new.rec"}).out.starts_with("SAME in every"),
              !code.has_age);
  }
}

TEST_F(ChangedGame, AFieldOfAnotherTypeIsStillCompared) {
  Changeable::code = {.has_real_score = true};
  expect_exit(0, {"replay", "old.rec"});
  Changeable::code.points = 7;
  EXPECT_EQ(json(1, {"replay", "old.rec"})["diverged"].number(), 20);
}

TEST_F(ChangedGame, TheToleranceOfCheckIsForOtherPhysicsAlone) {
  Changeable::code = {.points = 7};
  expect_exit(1, {"check", "old.rec", "--tolerance", "1"});
  const std::string released = INVAR2D_SOURCE_DIR "/tests/stored/0.1/recording.rec";
  expect_exit(1, {"check", released});
  EXPECT_THAT(expect_exit(0, {"check", released, "--tolerance", "1"}).out, HasSubstr("bits part"));
}

TEST_F(ChangedGame, DiffNamesTheBodyThoughItCanReproduceNeitherRun) {
  record("one.rec", {.pushed = 1});
  record("two.rec", {.pushed = 2});
  Changeable::code = {};
  const JsonReader found = json(1, {"diff", "one.rec", "two.rec"});
  EXPECT_EQ(found["cause"].text(), "game");
  EXPECT_THAT(found["bodies"].texts(), ElementsAre("gas#4"));
  EXPECT_EQ(found["differences"].items().at(0)["body"].text(), "gas#4");
}

TEST_F(ChangedGame, RenewingSaysSoAndGivesARecordingThatPasses) {
  Changeable::code = {.pushed = 1};
  EXPECT_THAT(expect_exit(1, {"replay", "old.rec", "--record", "new.rec"}).out,
              AllOf(HasSubstr("RENEWED new.rec"), Not(HasSubstr("renew the recording"))));
  expect_exit(0, {"check", "new.rec"});
}

class ChangedScenario : public RunTest {
 protected:
  /// In a second it falls g/2.
  static inline const std::string stone = R"("steps": 60, "world": {"gravity": [0, -10]},
      "bodies": [{"name": "stone"}])";
};

TEST_F(ChangedScenario, ADivergedReplayJudgesTheChecksOfTheEnd) {
  report(0, stone + R"(, "checks": [{"metric": "body.stone.position.y", "min": -6}])",
         {"--record", "a.rec"});
  const JsonReader replayed = json(1, {"replay", "a.rec", "--set", "world.gravity.y=-20"});
  EXPECT_NEAR(check(replayed, "body.stone.position.y")["value"].number(), -10, 1e-9);
  EXPECT_THAT(check(replayed, "diverged")["reproduce"].text(), HasSubstr("--set world.gravity"));
  expect_exit(1, {"replay", "a.rec", "--set", "world.gravity.y=-20", "--tolerance", "100"});
}

TEST_F(ChangedScenario, AToleranceBoundsTheDistanceAtEachKeyframe) {
  report(0, stone, {"--record", "a.rec", "--keyframe-every", "30"});
  // Off by (0.03, 0.04)·t², which is 0.0125 after half a second and 0.05 at the end.
  const auto with = [&](int exit, const char* tolerance) {
    return check(json(exit, {"replay", "a.rec", "--set", "world.gravity=[0.06,-9.92]",
                             "--tolerance", tolerance, "--from", "50"}),
                 "keyframe_distance");
  };
  EXPECT_NEAR(with(0, "0.051")["value"].number(), 0.05, 1e-12);
  EXPECT_EQ(with(1, "0.049")["step"].number(), 59);
  const JsonReader early = with(1, "0.01");
  EXPECT_NEAR(early["first_value"].number(), 0.0125, 1e-12);
  EXPECT_EQ(early["worst_step"].number(), 59);
  const auto until = [&](int exit, const char* steps) {
    return expect_exit(exit, {"replay", "a.rec", "--set", "world.gravity.x=0.06", "--tolerance",
                              "1", "--to", steps})
        .out;
  };
  EXPECT_THAT(until(0, "45"), HasSubstr("last keyframe is after 30 steps"));
  EXPECT_THAT(until(1, "29"), HasSubstr("no keyframe after it"));
}

TEST_F(ChangedScenario, AToleranceWarnsOfABodyThatHasTurned) {
  report(0, R"("steps": 60, "bodies": [{"name": "door", "shape": {"box": [6, 8]}}])",
         {"--record", "a.rec"});
  // A sixth of a turn moves a corner by the radius.
  EXPECT_THAT(
      expect_exit(0, {"replay", "a.rec", "--set", "bodies.door.spin=1.0472", "--tolerance", "1"})
          .out,
      HasSubstr("door is turned, so that its rim is 5 off"));
}

TEST_F(ChangedScenario, BodiesThatOnlyGetOtherHandlesAreNotBlamed) {
  report(0, two_discs + R"(, "script": [{"step": 30, "spawn": {"name": "x", "position": [0, 9]}},
      {"step": 20, "remove": "a"}, {"step": 20, "spawn": {"name": "y", "position": [5, 9]}}])",
         {"--record", "a.rec"});
  EXPECT_THAT(json(1, {"replay", "a.rec", "--set", "script.0.step=20"})["diverged_bodies"].texts(),
              ElementsAre("x"));
}

TEST_F(ChangedScenario, AToleranceGoesAcrossTheSeamOfATorus) {
  report(0, R"("steps": 60, "world": {"boundary": "wrap", "size": [10, 10]},
               "bodies": [{"name": "a", "position": [8.999, 5], "velocity": [1, 0]}])",
         {"--record", "a.rec"});
  expect_exit(0, {"replay", "a.rec", "--set", "bodies.a.velocity.x=1.002", "--tolerance", "0.003"});
}

TEST_F(ChangedScenario, AnErrorInARecordingsScenarioIsShownByItsKey) {
  expect_exit(0, {"run", "wave", "--steps", "1", "--set", "game.points=7", "--record", "a.rec"});
  games = {game_type<Changeable>("wave")};
  EXPECT_THAT(expect_exit(2, {"replay", "a.rec"}).err,
              testing::StartsWith("a.rec: game has no key"));
}

TEST_F(ChangedScenario, AScriptThatThenFailsIsAFailureAndRenewsNothing) {
  report(0, two_discs + R"(, "script": [{"step": 90, "impulse": {"body": "b", "impulse": [1, 0]}}],
                           "checks": [{"metric": "steps", "equals": 120}])",
         {"--record", "a.rec"});
  const JsonReader replayed =
      json(1, {"replay", "a.rec", "--set", R"(script.1={"step": 5, "remove": "b"})", "--tolerance",
               "1e9", "--record", "b.rec"});
  EXPECT_EQ(check(replayed, "finishes")["step"].number(), 90);
  EXPECT_THAT(replayed["warnings"].source(), HasSubstr("1 of the scenario's checks"));
  EXPECT_FALSE(replayed.has("renewed"));
  expect_exit(2, {"check", "b.rec"});
}

TEST_F(ChangedScenario, AnHourOfTheWaveWouldStayUnder15MB) {
  expect_exit(0, {"run", "wave", "--input", "random", "--steps", "7200", "--record", "a.rec"});
  EXPECT_LT(30 * read("a.rec").size(), 15'000'000);
}

}  // namespace
}  // namespace invar2d::test
