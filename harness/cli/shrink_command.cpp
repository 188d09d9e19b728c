#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/run_flags.hpp"
#include "io/output_file.hpp"
#include "recording/recording.hpp"
#include "report/text/terminal.hpp"
#include "shrink/shrink.hpp"

namespace invar2d::harness {
namespace {

RunSpec run_to_shrink(const Invocation& invocation) {
  const std::string& source = invocation.arguments.operands[0];
  if (!is_recording(source)) {
    return read_run_spec(invocation, source);
  }
  for (const Flag& flag : joined({seed_flags(), scenario_flags()})) {
    if (invocation.arguments.has(flag.name)) {
      throw InputError({source}, fmt::format("a recording cannot be changed by {}", flag.name));
    }
  }
  const Recording recording = read_recording(source);
  return read_replay_spec(invocation, Replay(recording));
}

/// The result holds its own settings and input.
std::string command_for_result(Invocation invocation, const std::string& out) {
  invocation.arguments.values.erase("--set");
  invocation.arguments.values.erase("--input");
  return repeat_command(invocation, "run", out == "/dev/stdout" ? "/dev/stdin" : out);
}

Json scenario_size_json(const ScenarioSize& size) {
  return {{"bodies", size.bodies}, {"script", size.entries}, {"steps", size.steps}};
}

Exit shrink_run(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const RunSpec spec = run_to_shrink(invocation);
  OutputFile out(*arguments.text("--out"));
  ShrinkOptions options{arguments.text("--metric").value_or(""),
                        command_for_result(invocation, out.path())};
  options.max_runs = arguments.whole("--max-runs", 1).value_or(options.max_runs);
  Progress progress("shrink", options.max_runs);
  options.on_progress = [&](std::uint64_t runs) { progress.update(runs); };
  const ShrinkResult result = shrink(spec, options);
  progress.clear();
  out.write(result.scenario);
  out.commit();

  if (!result.finished) {
    warn("the search was cut short; shrink the result again to go on");
  }
  invocation.console.show(
      {{"file", out.path()},
       {"metric", result.failure.metric},
       {"before", scenario_size_json(result.before)},
       {"after", scenario_size_json(result.after)},
       {"runs", result.runs},
       {"finished", result.finished},
       {"check", check_json(result.failure)},
       {"timing", {{"seconds", result.seconds}}}},
      fmt::format("{}: bodies {} -> {}, script {} -> {}, steps {} -> {}, in {} runs\n{}",
                  printable(out.path()), result.before.bodies, result.after.bodies,
                  result.before.entries, result.after.entries, result.before.steps,
                  result.after.steps, result.runs,
                  failure_text(result.failure, invocation.console.colour())));
  return Exit::passed;
}

}  // namespace

Command shrink_command() {
  const Flags own{
      {"--out", "FILE", Flag::Kind::output_file, "write the small scenario here", false, true},
      {"--metric", "PATH", Flag::Kind::text, "keep this check failing, not the first that fails"},
      {"--max-runs", "N", Flag::Kind::whole, "give up the search after so many runs (10000)"}};
  return {.name = "shrink",
          .operands = "SCENARIO|RECORDING",
          .summary = "write the smallest scenario that fails the same check",
          .example = "shrink level.json --seed 41 --input random --out small.json",
          .flags = joined({own, seed_flags(), scenario_flags(), engine_flags()}),
          .run = shrink_run};
}

}  // namespace invar2d::harness
