#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/run_flags.hpp"
#include "cli/run_outputs.hpp"
#include "report/terminal.hpp"

namespace invar2d::harness {
namespace {

Exit run_scenario(const Invocation& invocation) {
  RunSpec spec = read_run_spec(invocation, invocation.arguments.operands[0]);
  spec.sync_test = invocation.arguments.whole("--sync-test", 1).value_or(0);
  const Report report = run(spec, observers_of(open_outputs(invocation, spec)));
  if (invocation.json()) {
    print_json(report_json(report));
  } else {
    print(report_text(report, use_colour()));
  }
  return report.passed ? Exit::passed : Exit::failed;
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .operands = "SCENARIO",
          .summary = "step a world, report its books, and apply its checks",
          .example = "run wave --seed 7 --input random --log wave.csv",
          .flags = joined({seed_flags(), scenario_flags(), engine_flags(), output_flags()}),
          .run = run_scenario};
}

}  // namespace invar2d::harness
