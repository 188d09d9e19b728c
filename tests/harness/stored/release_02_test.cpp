// Files as release 0.2 stored them. They never change: if a test here fails, mend the reader.
// What is asserted holds under any physics revision.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <invar2d/world.hpp>

#include "profile/formats.hpp"
#include "stored_files.hpp"
#include "sweep/merge.hpp"

namespace invar2d::test {
namespace {

class StoredByRelease02 : public StoredTest {
 protected:
  StoredByRelease02() : StoredTest("0.2") {}

  [[nodiscard]] JsonReader audit_by(const std::string& settings) const {
    return json(0, {"check", stored(settings)})["results"].items().at(0);
  }
};

TEST_F(StoredByRelease02, ScenariosPassTheirChecks) {
  for (const char* name : {"scenario.json", "fault.json"}) {
    expect_exit(0, {"run", stored(name), "--laws", "all"});
  }
}

TEST_F(StoredByRelease02, LevelsGiveTheirTilesAndObjects) {
  for (const char* name :
       {"level-tmx.json", "level-tmj.json", "level-ldtk.json", "level-csv.json"}) {
    expect_exit(0, {"run", stored(name)});
  }
}

TEST_F(StoredByRelease02, EachKeyframeHoldsWhatTheReleaseReadInIt) {
  const auto expect_keyframes = [&](const std::string& name,
                                    const std::vector<std::uint64_t>& steps) {
    for_each_keyframe(name, steps, [&](const harness::Session& session) {
      expect_as_released(listing_of(session), fmt::format("{}-{}", name, session.steps()));
    });
  };
  expect_keyframes("recording", {0, 40, 64});
  expect_keyframes("recording-fault", {0, 4, 8});
  expect_keyframes("recording-live", {0, 24});
  expect_keyframes("recording-killed", {0});
}

TEST_F(StoredByRelease02, KeyframesFollowTheLawsOfMotion) {
  for_each_keyframe("recording", {0, 40, 64}, [](const harness::Session& session) {
    const World& world = session.world();
    const double time = static_cast<double>(world.steps()) / 64;
    // Its force and torque are twice its mass and inertia, and end after three quarters of a
    // second.
    const BodyState rocket = world.state(world.find("rocket").value());
    EXPECT_NEAR(rocket.velocity.x(), 2 * std::min(time, 0.75), 1e-12);
    EXPECT_NEAR(rocket.spin, 2 * std::min(time, 0.75), 1e-12);
    EXPECT_EQ(world.state(world.find("sleeper").value()).asleep, time > 0.5);
  });
}

// This reaches what no reading shows: the joints' settings, the fragments that pass through each
// other, and the shapes of the level's tiles.
TEST_F(StoredByRelease02, ARunGoesOnFromEachKeyframeAndPassesItsChecks) {
  expect_goes_on("recording", 64);
  expect_goes_on("recording-live", 24);
}

TEST_F(StoredByRelease02, ARecordingReplaysToItsEnd) {
  const harness::Recording recording = recording_called("recording");
  EXPECT_FALSE(recording.cut_short);
  EXPECT_FALSE(recording.made_by.live);
  EXPECT_EQ(recording.made_by.physics_revision, 2U);
  EXPECT_EQ(recording.made_by.laws, LawMode::all);
  expect_replays(recording, 64);
}

TEST_F(StoredByRelease02, LiveRecordingsReplayAsFarAsTheyWerePlayed) {
  for (const auto& [name, steps] : {std::pair{"recording-live", 24U}, {"recording-killed", 12U}}) {
    const harness::Recording recording = recording_called(name);
    EXPECT_TRUE(recording.made_by.live);
    EXPECT_EQ(recording.cut_short, steps < 24);
    // A jump was played too, and rolled back.
    EXPECT_THAT(recording.inputs, testing::ElementsAre(harness::InputChange{0, "right", 1}));
    expect_replays(recording, steps);
  }
}

// Digests belong to a revision, as hashes do. Under another, they need only be read.
TEST_F(StoredByRelease02, DigestsNameTheBodyThatDiffers) {
  const JsonReader replay =
      json(1, {"replay", stored("recording.rec"), "--set", "bodies.pebble.mass=9"});
  if (physics_revision == 2) {
    EXPECT_THAT(replay["diverged_bodies"].texts(), testing::ElementsAre("pebble"));
  }
  EXPECT_THAT(recording_called("recording").digests, testing::Not(testing::IsEmpty()));
}

TEST_F(StoredByRelease02, AKeyframeRemembersTheFailuresBeforeIt) {
  const harness::Recording recording = recording_called("recording-fault");
  const harness::SessionState state = harness::unpack_keyframe(recording.keyframes.at(1));
  harness::RunSpec spec = harness::recorded_run(recording, {});
  spec.resume = &state;
  spec.resume_step = 4;
  std::vector<std::string> failed;
  for (const harness::CheckResult& result : harness::run(spec).checks) {
    if (result.metric == "body.a.velocity.x") {
      // Its speed was tampered from 1 to 2 in step 1, and to 8 in step 2.
      EXPECT_EQ(result.step, 1U);
      EXPECT_EQ(result.first_value(), 2);
      EXPECT_EQ(result.worst_step(), 2U);
      EXPECT_EQ(result.value, 8);
    }
    if (!result.passed) {
      failed.push_back(result.metric);
    }
  }
  EXPECT_THAT(failed, testing::IsSupersetOf({"body.a.velocity.x", "residual.momentum"}));
}

TEST_F(StoredByRelease02, ASnapshotHoldsWhatTheReleaseReadInIt) {
  const World world = world_of_snapshot(LawMode::all);
  expect_as_released(listing_of(world), "snapshot");
  EXPECT_EQ(world.user_data(world.find("rocket").value()), 0xfedcba9876543210U);
  EXPECT_EQ(world.user_data(world.joints().at(1)), 77U);
}

TEST_F(StoredByRelease02, ASnapshotGoesOnWithTheForcesThatWereDue) {
  World world = world_of_snapshot(LawMode::all);
  EXPECT_EQ(world.steps(), 41U);
  const BodyId rocket = world.find("rocket").value();
  // A force of 4 and a torque of 8 last. It was given 128 and 32 more for the next step alone.
  for (const auto& [force, torque] : {std::pair{132.0, 40.0}, {4.0, 8.0}}) {
    const BodyState before = world.state(rocket);
    world.step();
    EXPECT_NEAR(world.state(rocket).velocity.x() - before.velocity.x(), force / 2 / 64, 1e-12);
    EXPECT_NEAR(world.state(rocket).spin - before.spin, torque / 4 / 64, 1e-12);
  }
  EXPECT_TRUE(world.state(world.find("sleeper").value()).asleep);
  EXPECT_LE(world.ledger().residual.energy, 1e-13);
  // "ram" was moved off its rail on purpose, which the laws must remember.
  EXPECT_LE(world.ledger().laws[Law::joint], law_limits[Law::joint]);
}

TEST_F(StoredByRelease02, APackedTracePassesWithItsSplitAndItsNewMass) {
  const JsonReader audit = json(0, {"audit", stored("trace.csv.gz"), "--min-splits", "1"});
  EXPECT_EQ(audit["steps"].number(), 4);
  EXPECT_EQ(audit["spawns"].number(), 2);
  EXPECT_EQ(audit["removals"].number(), 1);
}

TEST_F(StoredByRelease02, AnAuditsSettingsGateItsTrace) {
  const JsonReader table = audit_by("table.audit.json");
  EXPECT_EQ(table["steps"].number(), 2);
  EXPECT_EQ(check(table, "laws.motion")["max"].number(), 3);
  EXPECT_EQ(check(table, "residual.momentum")["max"].number(), 1e-5);

  const JsonReader torus = audit_by("torus.audit.json");
  EXPECT_EQ(torus["totals"]["end"]["mass"].number(), 2);
  EXPECT_EQ(check(torus, "residual.energy")["max"].number(), 1e-9);
  EXPECT_THAT(torus["unchecked"].texts(), testing::ElementsAre("angular_momentum"));
}

TEST_F(StoredByRelease02, ASweepFileGivesItsSummaryWithTheLaws) {
  const harness::SweepResult result = harness::merge_sweeps(std::vector{stored("sweep.jsonl")});
  EXPECT_THAT(result.problems, testing::IsEmpty());
  EXPECT_EQ(result.plan.laws, LawMode::all);
  EXPECT_EQ(result.runs, 4U);
  EXPECT_EQ(result.failed, 2U);
  EXPECT_EQ(result.plan.label(result.metrics.at("laws.motion").worst.front().run),
            "seed 1, steps=8");
}

TEST_F(StoredByRelease02, ABaselineGivesItsCountsAndGates) {
  const harness::Profile baseline = harness::read_baseline(stored("baseline.json"));
  ASSERT_EQ(baseline.rows.size(), 2U);
  EXPECT_EQ(baseline.rows.front().solver_rows_per_step, 93.6);
  EXPECT_EQ(baseline.rows.front().body_substeps_per_step, 20);
  // A later solver may work much more, or less.
  const JsonReader profile =
      json(0, {"profile", stored("scenario.json"), "--steps", "5", "--baseline",
               stored("baseline.json"), "--max-growth", "100"});
  EXPECT_EQ(check(profile, "growth.solver_rows")["baseline"].number(), 93.6);
}

TEST_F(StoredByRelease02, ABaselineOfLoggedCountsGatesThem) {
  const std::string baseline = stored("baseline-logged.json");
  expect_exit(0, {"profile", "--from", stored("counts.csv"), "--baseline", baseline});
  write("grown.csv", "bodies,pair_checks,narrow_checks\n100,9900,10\n200,19900,20\n");
  expect_exit(1, {"profile", "--from", "grown.csv", "--baseline", baseline});
}

}  // namespace
}  // namespace invar2d::test
