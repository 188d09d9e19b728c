#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/ci_outputs.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/page_output.hpp"
#include "cli/run_flags.hpp"
#include "cli/trace_flags.hpp"
#include "diff/trace_diff.hpp"
#include "report/html/diff_page.hpp"
#include "report/text/diff_text.hpp"

namespace invar2d::harness {
namespace {

Flags trace_diff_flags() {
  Flags flags = trace_flags();
  std::erase_if(flags, [](const Flag& flag) { return flag.name == "--mass"; });
  return joined(
      {flags,
       {{"--tolerance", "X", Flag::Kind::number, "numbers of traces may be this far apart (0)"},
        {"--float32", "", Flag::Kind::toggle, "count the ulps of traces in single precision"}}});
}

DiffResult diff_recordings(const Invocation& invocation, PageOutput& html) {
  const Recording a = read_recording(invocation.arguments.operands[0]);
  const Recording b = read_recording(invocation.arguments.operands[1]);
  for (const Flag& flag : trace_diff_flags()) {
    if (invocation.arguments.has(flag.name)) {
      throw InputError(
          fmt::format("{} is for traces; recordings are compared bit for bit, by the hash of each "
                      "step. `replay --trace FILE` writes a recording's trace",
                      flag.name));
    }
  }
  DiffResult result =
      compare_recordings(a, b, invocation.games, read_law_mode(invocation.arguments));
  html.write([&] { return recording_diff_page(a, b, invocation.games, result); });
  return result;
}

DiffResult diff_trace_files(const Arguments& arguments, PageOutput& html) {
  TraceDiffOptions options{.format = read_trace_format(arguments),
                           .tolerance = arguments.number("--tolerance", 0).value_or(0)};
  options.format.use = arguments.has("--compare") ? TraceUse::diff_all : TraceUse::diff;
  DiffResult result = diff_traces(arguments.operands[0], arguments.operands[1], options);
  result.precision = arguments.has("--float32") ? Precision::float32 : Precision::float64;
  if (read_law_mode(arguments) == LawMode::all) {
    result.warnings.emplace_back("traces are compared as they are, so no law is checked");
  }
  html.write([&] { return trace_diff_page(result, options.format); });
  return result;
}

Exit diff_files(const Invocation& invocation) {
  const std::vector<std::string>& files = invocation.arguments.operands;
  CiOutputs ci(invocation.arguments);
  PageOutput html(invocation.arguments);
  const DiffResult result = is_recording(files[0]) || is_recording(files[1])
                                ? diff_recordings(invocation, html)
                                : diff_trace_files(invocation.arguments, html);
  std::ranges::for_each(result.warnings, warn);
  invocation.console.show(diff_json(result), diff_text(result, invocation.console.colour()));
  ci.write(ci_report(result, repeat_invocation(invocation)));
  return result.divergence ? Exit::failed : Exit::passed;
}

}  // namespace

Command diff_command() {
  // Recordings are always compared in full, so --compare does them no harm.
  const Flags compare{
      {"--compare", "all", Flag::Kind::choice, "compare every column of traces, text too"}};
  return {.name = "diff",
          .operands = "A B",
          .summary = "find where two recordings, or two traces, part",
          .example = "diff mine.rec theirs.rec",
          .flags =
              joined({compare, trace_diff_flags(),
                      law_flags("whether to tell of a law that a recording breaks where they part"),
                      ci_flags(), page_flags()}),
          .run = diff_files};
}

}  // namespace invar2d::harness
