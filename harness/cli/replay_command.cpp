#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "checks/metric.hpp"
#include "cli/ci_outputs.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/run_flags.hpp"
#include "cli/run_outputs.hpp"
#include "io/output_file.hpp"
#include "report/ci/ci_cases.hpp"
#include "report/ci/file_result.hpp"
#include "report/text/replay_text.hpp"

namespace invar2d::harness {
namespace {

void read_range(const Arguments& arguments, const Recording& recording, RunSpec& spec) {
  const std::uint64_t to = arguments.whole("--to").value_or(recording.steps());
  const std::uint64_t from = arguments.whole("--from").value_or(0);
  if (std::max(from, to) > recording.steps()) {
    throw InputError({recording.file}, fmt::format("it has {} steps, so there is no step {}",
                                                   recording.steps(), std::max(from, to)));
  }
  if (from > to) {
    throw InputError(fmt::format("--from {} comes after --to {}", from, to));
  }
  if (from > 0 && arguments.has("--record")) {
    throw InputError("a recording begins at step 0, so --record cannot go with --from");
  }
  spec.observe_from = from;
  spec.scenario.steps = to;
}

Exit replay_recording(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const Recording recording = open_recording(arguments.operands[0]);
  RunSpec spec = read_replay_spec(invocation, recording);
  spec.sync_test = arguments.whole("--sync-test", 1).value_or(0);
  read_range(arguments, recording, spec);
  CiOutputs ci(arguments);
  const std::vector<std::unique_ptr<Observer>> outputs = open_outputs(invocation, spec);

  if (const auto path = arguments.text("--write-inputs")) {
    const auto last = std::partition_point(
        recording.inputs.begin(), recording.inputs.end(),
        [&](const InputChange& change) { return change.step < spec.scenario.steps; });
    write_file(*path, input_text({recording.inputs.begin(), last}));
  }

  // No keyframe has the count of a watched event.
  const std::vector<std::string> watched = arguments.texts("--watch");
  const bool from_the_start = std::any_of(watched.begin(), watched.end(),
                                          [](const auto& path) { return is_event_metric(path); });
  const Replay result = replay(recording, spec, observers_of(outputs), from_the_start);
  if (!result.stopped_by.empty()) {
    warn("after it diverged the replay could not go on, and wrote no outputs: " +
         result.stopped_by);
  }
  invocation.console.show(replay_json(recording, result),
                          replay_text(recording, result, invocation.console.colour()));
  const FileResult outcome{recording.file, result.report};
  ci.write(ci_report({&outcome, 1}, "replay"));
  return result.report.passed ? Exit::passed : Exit::failed;
}

}  // namespace

Command replay_command() {
  const Flags own{
      {"--from", "N", Flag::Kind::whole,
       "seek to the state after N steps, from the nearest keyframe"},
      {"--to", "N", Flag::Kind::whole, "end after N steps"},
      {"--write-inputs", "FILE", Flag::Kind::output_file,
       "write the recorded keys as an input file"},
  };
  return {.name = "replay",
          .operands = "RECORDING",
          .summary = "run a recording again, and verify every step",
          .example = "replay bug.rec --from 2300 --to 2345 --state moment.json",
          .flags = joined({own, engine_flags(), output_flags(), ci_flags()}),
          .run = replay_recording};
}

}  // namespace invar2d::harness
