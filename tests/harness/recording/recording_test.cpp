#include <cmath>
#include <limits>

#include "diff/divergence.hpp"
#include "recording/blocks.hpp"
#include "recording/recorder.hpp"
#include "support/runs.hpp"

namespace invar2d::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const std::string rock_heap = R"("steps": 200, "material": {"restitution": 0.3, "friction": 0.5},
  "world": {"boundary": "walls", "size": [8, 8], "gravity": [0, -10]},
  "populations": [{"name": "rock", "count": 12, "speed": 3, "group": "rocks",
                   "shape": {"rock": {"radius": 0.5, "vertices": 7, "roughness": 0.3}}}],
  "bodies": [{"name": "bob", "shape": {"circle": 0.3}, "position": [6, 7]}],
  "joints": [{"type": "distance", "a": "bob", "anchor_b": [4, 7]}],
  "script": [{"step": 20, "split": {"body": "rock#1"}}, {"step": 40, "remove": "rock#2"},
             {"step": 45, "cast": {"name": "probe", "from": [4, 6], "to": [4, -1]}},
             {"step": 140, "split": {"body": "rock#3"}}],
  "checks": [{"metric": "events.impact.rocks.walls", "min": 1},
             {"metric": "totals.end.kinetic", "max": 1e6, "when": "always"}])";

/// Stands in for other physics: while `bent`, the body "a" gets a nudge in step 30.
class Bent final : public Rules {
 public:
  explicit Bent(invar2d::Setup& /*setup*/) {}
  void state(Fields& /*fields*/) override {}
  void after_step(World& world, const Input& /*input*/) override {
    if (bent && world.steps() == 30) {
      world.apply_impulse(*world.find("a"), {0, 3e-6});
    }
  }

  static inline bool bent = false;
};

class Recordings : public RunTest {
 protected:
  Recordings() { games = {game_type<Bent>("bent")}; }

  void record_elsewhere(const std::string& file, std::uint32_t revision, bool bent) const {
    const harness::RunSpec spec{.scenario = harness::parse_scenario(
                                    "{" + two_discs + R"(, "game": {"rules": "bent"}})", "pair"),
                                .games = games};
    const auto recorder =
        harness::recorder(file, 50, {"0.0.1", revision, "Other C++", "Other CPU"});
    Bent::bent = bent;
    EXPECT_TRUE(harness::run(spec, std::array{recorder.get()}).passed);
    Bent::bent = false;
  }

  static void expect_same_outcome(const JsonReader& a, const JsonReader& b) {
    for (const char* key :
         {"steps", "hash", "totals", "ledger", "residual", "drift", "split", "casts", "game"}) {
      EXPECT_EQ(a[key].source(), b[key].source()) << key;
    }
  }
};

TEST_F(Recordings, NeedNoOtherFile) {
  const JsonReader first = report(
      0, rock_heap, {"--record", "run.rec", "--seed", "4", "--set", "material.friction=0.2"});
  std::filesystem::remove("test.json");
  const JsonReader again = json(0, {"replay", "run.rec", "--broadphase", "brute", "--simd", "off"});
  expect_same_outcome(first, again);
  EXPECT_FALSE(again["diverged"].flag());
}

TEST_F(Recordings, OfOneRunAreTheSameBytes) {
  report(0, rock_heap, {"--record", "a.rec"});
  expect_exit(0, {"replay", "a.rec", "--record", "b.rec"});
  EXPECT_TRUE(read("a.rec") == read("b.rec"));
}

TEST_F(Recordings, SeekingGivesWhatAWholeRunGives) {
  report(0, rock_heap, {"--record", "run.rec", "--keyframe-every", "50"});
  const JsonReader whole =
      report(0, rock_heap, {"--steps", "170", "--state", "whole.json", "--log", "whole.csv"});
  for (const char* from : {"1", "50", "51", "120", "170"}) {
    const JsonReader sought = json(0, {"replay", "run.rec", "--from", from, "--to", "170",
                                       "--state", "sought.json", "--log", "sought.csv"});
    expect_same_outcome(whole, sought);
    EXPECT_EQ(read("sought.json"), read("whole.json"));
    for (const char* metric : {"events.impact.rocks.walls", "totals.end.kinetic"}) {
      EXPECT_EQ(check(sought, metric).source(), check(whole, metric).source());
    }
    EXPECT_EQ(lines("sought.csv").size(), 172 - std::stoul(from));
  }
}

TEST_F(Recordings, AWatchedCountIncludesWhatWasSkipped) {
  report(0, two_discs, {"--record", "run.rec", "--keyframe-every", "10"});
  expect_exit(
      0, {"replay", "run.rec", "--from", "100", "--log", "log.jsonl", "--watch", "events.impact"});
  EXPECT_EQ(JsonReader(lines("log.jsonl")[0])["events.impact"].number(), 1);
}

TEST_F(Recordings, StepsThatAreNotThereAreRefused) {
  report(0, two_discs, {"--record", "run.rec"});
  EXPECT_THAT(expect_exit(2, {"replay", "run.rec", "--to", "121"}).err, HasSubstr("120 steps"));
  expect_exit(2, {"replay", "run.rec", "--from", "9", "--to", "8"});
  expect_exit(2, {"replay", "run.rec", "--from", "9", "--record", "part.rec"});
}

TEST_F(Recordings, AFailureFailsAgainWithItsBlame) {
  report(1, small_gas + R"(, "script": [{"step": 33, "tamper": {"body": "gas#3", "mass": 1e-6}}])",
         {"--record", "bug.rec", "--keyframe-every", "10"});
  for (const char* from : {"0", "32", "90"}) {
    const JsonReader failed =
        check(json(1, {"replay", "bug.rec", "--from", from}), "residual.mass");
    EXPECT_THAT(failed["bodies"].texts(), testing::ElementsAre("gas#3"));
    EXPECT_THAT(failed["reproduce"].text(), testing::EndsWith("replay bug.rec --to 34"));
  }
}

TEST_F(Recordings, WrittenInputsPlayTheSameGame) {
  const JsonReader played = json(0, {"run", "dodger", "--input", "random", "--steps", "700",
                                     "--set", "checks=[]", "--record", "run.rec"});
  expect_same_outcome(
      played, json(0, {"replay", "run.rec", "--from", "650", "--write-inputs", "keys.txt"}));
  expect_same_outcome(played, json(0, {"run", "dodger", "--input", "keys.txt", "--steps", "700",
                                       "--set", "checks=[]"}));
}

TEST_F(Recordings, NoChangedByteGoesUnnoticed) {
  report(0, two_discs, {"--record", "run.rec", "--keyframe-every", "100"});
  const std::string whole = read("run.rec");
  for (std::size_t place = 0; place < whole.size(); ++place) {
    std::string damaged = whole;
    damaged[place] = static_cast<char>(damaged[place] ^ (1 << place % 8));
    ASSERT_THROW((void)harness::parse_recording(damaged, "bad.rec"), harness::InputError) << place;
  }
  EXPECT_THAT(expect_exit(2, {"replay", write("long.rec", whole + "x")}).err,
              HasSubstr("long.rec"));
  EXPECT_THAT(expect_exit(2, {"replay", "test.json"}).err, HasSubstr("no recording"));
}

TEST_F(Recordings, AnyCutLeavesATrueBeginning) {
  report(0, two_discs, {"--record", "run.rec", "--keyframe-every", "50"});
  const std::string whole = read("run.rec");
  const std::vector<std::uint64_t> hashes = harness::read_recording("run.rec").hashes;
  std::size_t states = 0;
  for (std::size_t size = 0; size < whole.size(); ++size) {
    try {
      const harness::Recording part = harness::parse_recording(whole.substr(0, size), "part.rec");
      ASSERT_TRUE(part.cut_short &&
                  std::equal(part.hashes.begin(), part.hashes.end(), hashes.begin()));
      states = part.hashes.size();
    } catch (const harness::InputError&) {
      ASSERT_EQ(states, 0) << "refused at " << size << " bytes, though a shorter part was read";
    }
  }
  EXPECT_EQ(states, 121);
}

TEST_F(Recordings, OneCutShortReplaysWithAWarningButIsBadToCheck) {
  report(0, two_discs + R"(, "checks": [{"metric": "steps", "equals": 3000}])",
         {"--steps", "3000", "--record", "run.rec"});
  const std::string whole = read("run.rec");
  write("part.rec", whole.substr(0, whole.size() / 2));
  EXPECT_THAT(expect_exit(0, {"replay", "part.rec"}).err, HasSubstr("cut short"));
  EXPECT_THAT(expect_exit(2, {"check", "part.rec"}).err, HasSubstr("cut short"));
  expect_exit(0, {"diff", "part.rec", "run.rec"});
}

TEST_F(Recordings, ABlockThatIsMissingIsDamage) {
  report(0, two_discs, {"--record", "run.rec", "--keyframe-every", "50"});
  const std::string whole = read("run.rec");
  std::vector<std::size_t> offsets;
  for (harness::BlockReader reader(whole); reader.next();) {
    offsets.push_back(reader.offset());
  }
  write("gap.rec", whole.substr(0, offsets[3]) + whole.substr(offsets[4]));
  EXPECT_THAT(expect_exit(2, {"replay", "gap.rec"}).err, HasSubstr("checksum"));
}

TEST_F(Recordings, OtherPhysicsDivergesAndTheGapsAreMeasured) {
  record_elsewhere("old.rec", physics_revision + 1, true);
  const JsonReader replayed = json(1, {"replay", "old.rec"});
  EXPECT_EQ(replayed["diverged"].number(), 30);
  const std::vector<JsonReader> gaps = replayed["keyframes"].items();
  ASSERT_EQ(gaps.size(), 4);
  EXPECT_EQ(gaps[0]["bodies"].number(), 0);
  EXPECT_EQ(gaps[1]["farthest"].text(), "a");
  EXPECT_NEAR(gaps[1]["velocity"].number(), 1e-6, 1e-18);
  EXPECT_NEAR(gaps[1]["position"].number(), 1e-6 * 19 / 60, 1e-18);
  EXPECT_THAT(expect_exit(1, {"replay", "old.rec"}).out, HasSubstr("revision differs"));
  expect_exit(1, {"check", "old.rec"});
}

TEST_F(Recordings, AnotherRevisionPassesIfItsStepsAgree) {
  record_elsewhere("old.rec", physics_revision + 1, false);
  EXPECT_TRUE(json(0, {"replay", "old.rec"})["recording"]["revision_differs"].flag());
}

TEST_F(Recordings, ThoseInTheRepositoryStillReplay) {
  EXPECT_GE(json(0, {"check", INVAR2D_SOURCE_DIR "/tests/recordings"})["results"].items().size(),
            6);
}

using Diff = Recordings;

TEST_F(Diff, NamesTheStepTheBodyAndTheField) {
  report(0, small_gas, {"--record", "a.rec"});
  report(0, small_gas, {"--record", "same.rec", "--set", "name=other", "--keyframe-every", "7"});
  report(0,
         small_gas + R"(, "script": [{"step": 77, "tamper": {"body": "gas#9", "spin": 5e-324}}])",
         {"--record", "b.rec"});
  EXPECT_TRUE(json(0, {"diff", "a.rec", "same.rec"})["same"].flag());

  const JsonReader found = json(1, {"diff", "same.rec", "b.rec"});
  EXPECT_EQ(found["step"].number(), 77);
  EXPECT_EQ(found["cause"].text(), "scenario");
  EXPECT_FALSE(found.has("state_step"));
  ASSERT_EQ(found["differences"].items().size(), 1);
  const JsonReader row = found["differences"].where("field", "spin");
  EXPECT_EQ(row["body"].text(), "gas#9");
  EXPECT_EQ(row["ulps"].number(), 1);
}

TEST_F(Diff, TellsInputFromAHarmlessChangeOfScenario) {
  for (const auto& [file, keys] :
       {std::pair{"a.rec", "10 +thrust"}, {"b.rec", "10 +thrust\n40 -thrust"}}) {
    expect_exit(0, {"run", "dodger", "--steps", "60", "--input", write("keys", keys), "--record",
                    file, "--set", "checks=[]", "--set",
                    std::string("shapes.unused={\"circle\": ") + (file[0] == 'a' ? "1}" : "2}")});
  }
  const JsonReader found = json(1, {"diff", "a.rec", "b.rec"});
  EXPECT_EQ(found["step"].number(), 40);
  EXPECT_EQ(found["cause"].text(), "input");
  EXPECT_EQ(found["differences"].where("field", "input.thrust")["a"].number(), 1);
}

TEST_F(Diff, UsesTheNextKeyframeOfARunThatThisMachineCannotReproduce) {
  record_elsewhere("here.rec", physics_revision, false);
  record_elsewhere("there.rec", physics_revision, true);
  // The second time, this program does not even have the game.
  for (int round = 0; round < 2; ++round) {
    const JsonReader found = json(1, {"diff", "here.rec", "there.rec"});
    EXPECT_EQ(found["step"].number(), 30);
    EXPECT_EQ(found["cause"].text(), "game");
    EXPECT_THAT(found["bodies"].texts(), testing::SizeIs(1 - round));
    EXPECT_EQ(found["state_step"].number(), 50);
    EXPECT_NEAR(found["differences"].where("field", "velocity.y")["b"].number(), 1e-6, 1e-18);
    games.clear();
  }
}

TEST_F(Diff, BlamesThePhysicsForAnotherRevision) {
  record_elsewhere("here.rec", physics_revision, false);
  record_elsewhere("there.rec", physics_revision + 1, true);
  EXPECT_EQ(json(1, {"diff", "here.rec", "there.rec"})["cause"].text(), "physics");
}

TEST_F(Diff, ComparesWorldsWithOtherBodies) {
  report(0, two_discs, {"--record", "a.rec"});
  report(0, two_discs + R"(, "script": [{"step": 5, "remove": "b"}])", {"--record", "b.rec"});
  report(0, small_gas, {"--record", "c.rec"});
  EXPECT_EQ(
      json(1, {"diff", "a.rec", "b.rec"})["differences"].where("field", "exists")["body"].text(),
      "b");
  EXPECT_THAT(expect_exit(1, {"diff", "a.rec", "c.rec"}).out,
              AllOf(HasSubstr("step 0"), HasSubstr("scenario")));
}

TEST_F(Diff, ARunThatEndsEarlierPartsThere) {
  report(0, two_discs, {"--record", "a.rec"});
  report(0, two_discs, {"--record", "b.rec", "--steps", "70"});
  EXPECT_EQ(json(1, {"diff", "a.rec", "b.rec"})["step"].number(), 70);
}

TEST(Ulps, CountTheDoublesBetween) {
  constexpr double least = std::numeric_limits<double>::denorm_min();
  EXPECT_EQ(harness::ulps_between(1, std::nextafter(1.0, 2.0)), 1);
  EXPECT_EQ(harness::ulps_between(2, 1), std::uint64_t{1} << 52U);
  EXPECT_EQ(harness::ulps_between(-least, least), 2);
  EXPECT_EQ(harness::ulps_between(1, std::nan("")), std::nullopt);
}

}  // namespace
}  // namespace invar2d::test
