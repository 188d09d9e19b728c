#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <invar2d/world.hpp>
#include <string>
#include <utility>
#include <vector>

#include "listing.hpp"
#include "recording/keyframe.hpp"
#include "recording/replay.hpp"
#include "support/runs.hpp"

namespace invar2d::test {

/// Opens the files of one release. What it asserts holds under any physics revision.
class StoredTest : public RunTest {
 protected:
  explicit StoredTest(std::string release) : release_(std::move(release)) {}

  [[nodiscard]] std::string stored(const std::string& name) const {
    return INVAR2D_SOURCE_DIR "/tests/stored/" + release_ + "/" + name;
  }

  [[nodiscard]] harness::Recording recording_called(const std::string& name) const {
    return harness::read_recording(stored(name + ".rec"));
  }

  /// A world shows the laws' worst values only while it has them on.
  [[nodiscard]] World world_of_snapshot(LawMode laws) const {
    const std::string bytes = read(stored("snapshot.bin"));
    World world(harness::load_scenario(stored("scenario.json")).world, {.laws = laws});
    world.restore(Snapshot::decode(std::vector<std::uint8_t>(bytes.begin(), bytes.end())));
    return world;
  }

  /// Calls `visit(session)` with each keyframe restored, which must be at `steps`.
  void for_each_keyframe(const std::string& name, const std::vector<std::uint64_t>& steps,
                         const auto& visit) const {
    const harness::Recording recording = recording_called(name);
    const harness::RunSpec spec = harness::recorded_run(recording, {});
    std::vector<std::uint64_t> found;
    for (const harness::Keyframe& keyframe : recording.keyframes) {
      SCOPED_TRACE(fmt::format("{} at step {}", name, keyframe.step));
      harness::Session session(spec.scenario, spec.input, {}, {.laws = recording.made_by.laws});
      session.restore(harness::unpack_keyframe(keyframe));
      EXPECT_EQ(session.steps(), keyframe.step);
      visit(session);
      found.push_back(keyframe.step);
    }
    EXPECT_EQ(found, steps);
  }

  /// Later releases may list more, such as a new account. The lines count the bodies and joints.
  void expect_as_released(const Listing& listing, const std::string& name) const {
    const std::vector<std::string> released =
        lines(INVAR2D_SOURCE_DIR "/tests/harness/stored/" + release_ + "/" + name + ".txt");
    ASSERT_THAT(released, testing::Not(testing::IsEmpty())) << name;
    // Lines may begin alike, as the touches of two parts do, so each is matched once.
    std::vector<std::string> left = listing.lines;
    for (const std::string& line : released) {
      const std::string what = line.substr(0, line.find(':') + 1);
      const auto found = std::find_if(
          left.begin(), left.end(), [&](const std::string& own) { return own.starts_with(what); });
      EXPECT_EQ(found == left.end() ? "(missing)" : std::exchange(*found, ""), line);
    }
  }

  /// From each keyframe, the run reaches `steps` and passes its checks.
  void expect_goes_on(const std::string& name, std::uint64_t steps) const {
    const harness::Recording recording = recording_called(name);
    for (const harness::Keyframe& keyframe : recording.keyframes) {
      SCOPED_TRACE(fmt::format("{} from step {}", name, keyframe.step));
      const harness::SessionState state = harness::unpack_keyframe(keyframe);
      harness::RunSpec spec = harness::recorded_run(recording, {});
      spec.resume = &state;
      spec.resume_step = keyframe.step;
      const harness::RunReport resumed = harness::run(spec);
      EXPECT_EQ(resumed.steps, steps);
      for (const harness::CheckResult& result : resumed.checks) {
        EXPECT_TRUE(result.passed) << harness::describe(result);
      }
      EXPECT_LE(resumed.ledger.drift.energy, 1e-13);
    }
  }

  static void expect_replays(const harness::Recording& recording, std::uint64_t steps) {
    SCOPED_TRACE(recording.file);
    harness::Replay replay(recording);
    const harness::RunReport report = replay.play(harness::recorded_run(recording, {}));
    EXPECT_EQ(report.steps, steps);
    // Only the hashes belong to a revision. Under another, each keyframe is compared instead.
    const bool same_physics = recording.made_by.physics_revision == physics_revision;
    for (const harness::CheckResult& result : report.checks) {
      EXPECT_TRUE(result.passed || (result.metric == "diverged" && !same_physics))
          << harness::describe(result);
    }
    EXPECT_EQ(replay.gaps().size(), same_physics ? 0U : recording.keyframes.size());
    for (const harness::KeyframeGap& gap : replay.gaps()) {
      EXPECT_TRUE(gap.readable) << "at step " << gap.step;
    }
  }

 private:
  std::string release_;
};

}  // namespace invar2d::test
