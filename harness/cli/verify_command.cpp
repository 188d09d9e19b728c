#include <nlohmann/json.hpp>

#include "cli/ci_outputs.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/page_output.hpp"
#include "cli/run_flags.hpp"
#include "report/ci/ci_cases.hpp"
#include "report/html/verify_page.hpp"
#include "report/text/verify_text.hpp"
#include "session/threads.hpp"

namespace invar2d::harness {
namespace {

Exit verify_scenario(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  Invocation one = invocation;
  one.arguments.values.erase("--threads");  // they go to the runs, one each
  const RunSpec spec = read_run_spec(one, arguments.operands[0]);
  CiOutputs ci(arguments);
  PageOutput html(arguments);

  constexpr std::uint64_t parts = 1'000'000;
  Progress progress(spec.scenario.name, parts);
  const std::uint64_t threads = arguments.whole("--threads").value_or(0);
  VerifyOptions options{threads == 0 ? available_threads() : threads, [&](double share) {
                          progress.update(static_cast<std::uint64_t>(share * parts));
                        }};
  VariantDistances distances;
  if (html.wanted()) {
    options.on_distance = [&](std::size_t variant, std::uint64_t step, double distance) {
      distances[variant].add(step, distance);
    };
  }
  const VerifyResult result = verify(spec, options);
  progress.clear();

  invocation.console.show(verify_json(result), verify_text(result, invocation.console.colour()));
  ci.write(ci_report(result, arguments.operands[0]));
  html.write([&] { return verify_page(result, distances); });
  return result.passed() ? Exit::passed : Exit::failed;
}

}  // namespace

Command verify_command() {
  return {
      .name = "verify",
      .operands = "SCENARIO",
      .summary = "find the checks that hold only by luck, or only at this dt",
      .example = "verify pendulum --html verify.html",
      .flags = joined({seed_flags(), scenario_flags(), engine_flags(), ci_flags(), page_flags()}),
      .run = verify_scenario};
}

}  // namespace invar2d::harness
