// Files as each release stored them. They never change: if a test here fails, mend the reader.
// What is asserted holds under any physics revision.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <invar2d/world.hpp>

#include "profile/formats.hpp"
#include "recording/keyframe.hpp"
#include "recording/replay.hpp"
#include "scenario/input_file.hpp"
#include "search/merge.hpp"
#include "support/runs.hpp"

namespace invar2d::test {
namespace {

class StoredByRelease01 : public RunTest {
 protected:
  static std::string stored(const std::string& name) {
    return INVAR2D_SOURCE_DIR "/tests/stored/0.1/" + name;
  }
};

TEST_F(StoredByRelease01, ScenariosPassTheirChecks) {
  for (const char* name : {"scenario.json", "torus.json", "tiles.json", "fault.json"}) {
    expect_exit(0, {"run", stored(name)});
  }
}

TEST_F(StoredByRelease01, AnInputFileGivesItsChanges) {
  const std::vector<std::string> actions{"thrust", "fire", "right"};
  using Change = harness::InputChange;
  EXPECT_THAT(harness::read_input_file(stored("inputs.txt"), actions),
              testing::UnorderedElementsAre(Change{0, "thrust", 1}, Change{30, "thrust", 0},
                                            Change{30, "fire", 1}, Change{45, "right", 0.37}));
}

TEST_F(StoredByRelease01, RecordingsReplayToTheirEndAndEachKeyframeOpens) {
  for (const auto& [name, steps] : {std::pair{"recording.rec", 32U}, {"recording-game.rec", 40U}}) {
    const harness::Recording recording = harness::read_recording(stored(name));
    EXPECT_FALSE(recording.cut_short);
    EXPECT_EQ(recording.keyframes.size(), 3U);
    for (const harness::Keyframe& keyframe : recording.keyframes) {
      EXPECT_NO_THROW((void)harness::unpack_keyframe(keyframe));
    }
    harness::RunSpec spec = harness::recorded_run(recording, {});
    spec.observe_from = steps;
    const harness::Replay replay = harness::replay(recording, spec);
    EXPECT_EQ(replay.report.steps, steps);
    EXPECT_TRUE(replay.report.passed || recording.made_by.physics_revision != physics_revision);
  }
}

TEST_F(StoredByRelease01, ASnapshotGoesOnFromItsStep) {
  const std::string bytes = read(stored("snapshot.bin"));
  World world(harness::load_scenario(stored("scenario.json")).world);
  world.restore(Snapshot::decode(std::vector<std::uint8_t>(bytes.begin(), bytes.end())));
  EXPECT_EQ(world.steps(), 16U);
  EXPECT_EQ(world.joints().size(), 5U);
  EXPECT_EQ(world.describe(world.find("damped").value()).spin_damping, 2);
  while (world.steps() < 32) {
    world.step();
  }
  // Half a second of fall from y = 50, at g = 8.
  EXPECT_NEAR(world.state(world.find("thrown").value()).position.y(), 49, 1e-9);
  EXPECT_NEAR(world.state(world.find("wheel").value()).spin, 2, 1e-6);
  EXPECT_LE(world.ledger().residual.energy, 1e-13);
}

TEST_F(StoredByRelease01, ATracePassesWithItsSplits) {
  const JsonReader audit = json(0, {"audit", stored("trace.csv"), "--min-splits", "3"});
  EXPECT_EQ(audit["steps"].number(), 5);
  EXPECT_THAT(audit["notes"].texts(), testing::IsEmpty());
}

TEST_F(StoredByRelease01, ASweepFileGivesItsSummary) {
  const harness::SweepResult result = harness::merge_sweeps(std::vector{stored("sweep.jsonl")});
  EXPECT_THAT(result.problems, testing::IsEmpty());
  EXPECT_EQ(result.runs, 4U);
  EXPECT_EQ(result.failed, 2U);
  EXPECT_EQ(result.plan.label(result.metrics.at("seed").worst.front().run), "seed 2, steps=1");
}

TEST_F(StoredByRelease01, ABaselineGivesItsCountsAndGates) {
  const harness::Profile baseline = harness::read_baseline(stored("baseline.json"));
  ASSERT_EQ(baseline.rows.size(), 4U);
  EXPECT_EQ(baseline.find({BroadPhase::brute, 100})->pair_checks_per_step, 100 * 99 / 2);
  expect_exit(0, {"profile", "--bodies", "50,100", "--broadphase", "brute", "--steps", "5",
                  "--baseline", stored("baseline.json"), "--max-growth", "2"});
}

}  // namespace
}  // namespace invar2d::test
