#include <nlohmann/json.hpp>

#include "cli/ci_outputs.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/run_flags.hpp"
#include "cli/run_outputs.hpp"
#include "report/ci/ci_cases.hpp"
#include "report/text/terminal.hpp"
#include "session/file_result.hpp"

namespace invar2d::harness {
namespace {

Exit run_scenario(const Invocation& invocation) {
  RunSpec spec = read_run_spec(invocation, invocation.arguments.operands[0]);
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
  return {
      .name = "run",
      .operands = "SCENARIO",
      .summary = "step a world, report its books, and apply its checks",
      .example = "run wave --seed 7 --input random --log wave.csv",
      .flags = joined({seed_flags(), scenario_flags(), engine_flags(), output_flags(), ci_flags()}),
      .run = run_scenario};
}

}  // namespace invar2d::harness
