// Files as each release stored them. They never change: if a test here fails, mend the reader.
// What is asserted holds under any physics revision.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <invar2d/world.hpp>

#include "profile/formats.hpp"
#include "scenario/input_file.hpp"
#include "stored_files.hpp"
#include "sweep/merge.hpp"

namespace invar2d::test {
namespace {

class StoredByRelease01 : public StoredTest {
 protected:
  StoredByRelease01() : StoredTest("0.1") {}

  /// What the release did not have yet must open as if it had never acted.
  static void expect_later_fields_idle(const World& world) {
    const Amounts sleep = world.ledger()[Account::sleep];
    EXPECT_THAT((std::vector{sleep.mass, sleep.momentum.x(), sleep.momentum.y(),
                             sleep.angular_momentum, sleep.energy}),
                testing::Each(0.0));
    EXPECT_EQ(world.counters().body_substeps, 0U);
    EXPECT_EQ(world.counters().solver_rows, 0U);
    for (const BodyId body : world.bodies()) {
      const BodyDef def = world.describe(body);
      EXPECT_THAT((std::vector{def.force.x(), def.force.y(), def.torque}), testing::Each(0.0))
          << def.name;
      EXPECT_EQ(def.gravity_scale, 1) << def.name;
      EXPECT_FALSE(world.state(body).asleep) << def.name;
    }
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

TEST_F(StoredByRelease01, EachKeyframeHoldsWhatTheReleaseReadInIt) {
  const auto expect_keyframes = [&](const std::string& name,
                                    const std::vector<std::uint64_t>& steps) {
    for_each_keyframe(name, steps, [&](const harness::Session& session) {
      expect_as_released(listing_of(session), fmt::format("{}-{}", name, session.steps()));
      expect_later_fields_idle(session.world());
    });
  };
  expect_keyframes("recording", {0, 16, 32});
  expect_keyframes("recording-game", {0, 30, 40});
}

TEST_F(StoredByRelease01, KeyframesFollowTheLawsOfMotion) {
  for_each_keyframe("recording", {0, 16, 32}, [](const harness::Session& session) {
    const World& world = session.world();
    const double time = static_cast<double>(world.steps()) / 64;
    // Thrown from (10, 50) at a speed of 2 and a spin of 1, with g = 8.
    const BodyState thrown = world.state(world.find("thrown").value());
    EXPECT_NEAR(thrown.position.x(), 10 + 2 * time, 1e-12);
    EXPECT_NEAR(thrown.position.y(), 50 - 4 * time * time, 1e-12);
    EXPECT_NEAR(thrown.velocity.y(), -8 * time, 1e-12);
    EXPECT_EQ(thrown.angle, 0.5 + time);
    // "late" came in step 4 with a mass of 2, and took an impulse of 6.
    EXPECT_EQ(world.ledger()[Account::spawn].mass, time > 0 ? 2 : 0);
    EXPECT_NEAR(world.ledger()[Account::input].momentum.x(), time > 0 ? 6 : 0, 1e-12);
  });
}

// This reaches what no reading shows: the joints' settings, and the state behind the books.
TEST_F(StoredByRelease01, ARunGoesOnFromEachKeyframeAndPassesItsChecks) {
  expect_goes_on("recording", 32);
  expect_goes_on("recording-game", 40);
}

TEST_F(StoredByRelease01, RecordingsReplayToTheirEnd) {
  for (const auto& [name, steps] : {std::pair{"recording", 32U}, {"recording-game", 40U}}) {
    const harness::Recording recording = recording_called(name);
    EXPECT_FALSE(recording.cut_short);
    EXPECT_EQ(recording.made_by.physics_revision, 1U);
    EXPECT_EQ(recording.keyframes.size(), 3U);
    expect_replays(recording, steps);
  }
}

TEST_F(StoredByRelease01, ASnapshotHoldsWhatTheReleaseReadInIt) {
  const World world = world_of_snapshot(LawMode::off);
  expect_as_released(listing_of(world), "snapshot");
  expect_later_fields_idle(world);
}

TEST_F(StoredByRelease01, ASnapshotGoesOnFromItsStep) {
  World world = world_of_snapshot(LawMode::off);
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
  EXPECT_THAT(audit["notes"].texts(),
              testing::ElementsAre(testing::StartsWith("positions were not checked")));
}

TEST_F(StoredByRelease01, ASweepFileGivesItsSummary) {
  const harness::SweepResult result = harness::merge_sweeps(std::vector{stored("sweep.jsonl")});
  EXPECT_THAT(result.problems, testing::IsEmpty());
  EXPECT_EQ(result.plan.laws, LawMode::off);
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
