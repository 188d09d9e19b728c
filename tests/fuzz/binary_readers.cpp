#include "fuzz/readers.hpp"
#include "fuzz/small_runs.hpp"
#include "recording/replay.hpp"
#include "report/text/replay_text.hpp"

namespace invar2d::fuzz {

using namespace harness;

void try_recording(const std::string& bytes) {
  const Recording recording = parse_recording(bytes, "fuzz.rec");
  RunSpec spec = recorded_run(recording, {});
  if (!is_small(spec.scenario) || recording.steps() > 4 * most_steps) {
    return;
  }
  // So that it starts from a keyframe.
  spec.observe_from = recording.steps();
  Replay replay(recording);
  const RunReport report = replay.play(spec);
  expect(!replay_text(replay, report, "", false).empty(), "a replay has a report");
}

void try_snapshot(const std::string& bytes) {
  static const Scenario scenario =
      load_scenario(INVAR2D_SOURCE_DIR "/tests/stored/0.1/scenario.json");
  Snapshot snapshot;
  try {
    snapshot = Snapshot::decode(std::vector<std::uint8_t>(bytes.begin(), bytes.end()));
  } catch (const Error& error) {
    throw InputError(error.what());
  }
  expect(Snapshot::decode(snapshot.encode()).differences(snapshot).empty(),
         "a snapshot reads back as it was written");
  World world(scenario.world);
  world.restore(snapshot);
  world.step();
  world.step();
}

}  // namespace invar2d::fuzz
