#include <nlohmann/json.hpp>

#include "cli/ci_outputs.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/run_flags.hpp"
#include "cli/run_outputs.hpp"
#include "report/ci/ci_cases.hpp"
#include "report/ci/file_result.hpp"
#include "report/text/terminal.hpp"
#include "verify/variant.hpp"

namespace invar2d::harness {
namespace {

void apply_variant(const Arguments& arguments, RunSpec& spec) {
  if (const std::optional<std::string> name = arguments.text("--variant")) {
    if (arguments.has("--record")) {
      throw InputError("a recording cannot hold a variant, so --record cannot go with --variant");
    }
    spec = varied(spec, find_variant(spec.scenario, *name));
    spec.scenario.steps = arguments.whole("--steps").value_or(spec.scenario.steps);
  }
}

Exit run_scenario(const Invocation& invocation) {
  RunSpec spec = read_run_spec(invocation, invocation.arguments.operands[0]);
  apply_variant(invocation.arguments, spec);
  spec.sync_test = invocation.arguments.whole("--sync-test", 1).value_or(0);
  CiOutputs ci(invocation.arguments);
  const RunReport report = run(spec, observers_of(open_outputs(invocation, spec)));
  invocation.console.show(report_json(report), report_text(report, invocation.console.colour()));
  const FileResult result{invocation.arguments.operands[0], report};
  ci.write(ci_report({&result, 1}, "run"));
  return report.passed ? Exit::passed : Exit::failed;
}

}  // namespace

Command run_command() {
  const Flags own{{"--variant", "NAME", Flag::Kind::text,
                   "make one of verify's runs: nudge1 to nudge6, dt/2 or dt/4"}};
  return {.name = "run",
          .operands = "SCENARIO",
          .summary = "step a world, report its books, and apply its checks",
          .example = "run wave --seed 7 --input random --log wave.csv",
          .flags = joined(
              {seed_flags(), scenario_flags(), engine_flags(), output_flags(), ci_flags(), own}),
          .run = run_scenario};
}

}  // namespace invar2d::harness
