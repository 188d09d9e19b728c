#include <fmt/format.h>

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
  const Recording recording = read_recording(arguments.operands[0]);
  ReplayOptions options = read_replay_options(invocation, recording);
  // No keyframe has the count of a watched event.
  options.from_the_start = std::ranges::any_of(arguments.texts("--watch"), is_event_metric);
  Replay replay(recording, std::move(options));
  RunSpec spec = read_replay_spec(invocation, replay);
  spec.sync_test = arguments.whole("--sync-test", 1).value_or(0);
  read_range(arguments, recording, spec);
  CiOutputs ci(arguments);
  const std::vector<std::unique_ptr<Observer>> outputs = open_outputs(invocation, spec, &replay);

  if (const auto path = arguments.text("--write-inputs")) {
    const auto last = std::partition_point(
        recording.inputs.begin(), recording.inputs.end(),
        [&](const InputChange& change) { return change.step < spec.scenario.steps; });
    write_file(*path, input_text({recording.inputs.begin(), last}));
  }

  const RunReport report = replay.play(spec, observers_of(outputs));
  const std::string renewed = report.stopped ? "" : arguments.text("--record").value_or("");
  if (report.stopped && arguments.has("--record")) {
    warn(*arguments.text("--record") + " is cut short, as the replay could not go on");
  }
  invocation.console.show(replay_json(replay, report, renewed),
                          replay_text(replay, report, renewed, invocation.console.colour()));
  const FileResult outcome{recording.file, report};
  ci.write(ci_report({&outcome, 1}, "replay"));
  return report.passed ? Exit::passed : Exit::failed;
}

}  // namespace

Command replay_command() {
  const Flags own{
      {"--from", "N", Flag::Kind::whole,
       "seek to the state after N steps, from the nearest keyframe"},
      {"--to", "N", Flag::Kind::whole, "end after N steps"},
      {"--set", "PATH=VALUE", Flag::Kind::text, "play the recorded input on a changed scenario",
       true},
      {"--compare", "all|bodies", Flag::Kind::choice, "bodies leaves the game's own state out"},
      {"--write-inputs", "FILE", Flag::Kind::output_file,
       "write the recorded keys as an input file"},
  };
  return {.name = "replay",
          .operands = "RECORDING",
          .summary = "run a recording again, and verify every step",
          .example = "replay bug.rec --from 2300 --to 2345 --state moment.json",
          .flags = joined({own, tolerance_flags(), engine_flags(), output_flags(), ci_flags()}),
          .run = replay_recording};
}

}  // namespace invar2d::harness
