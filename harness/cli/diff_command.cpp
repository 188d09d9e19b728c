#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/page_output.hpp"
#include "cli/run_flags.hpp"
#include "diff/trace_diff.hpp"
#include "report/html/diff_page.hpp"
#include "report/text/replay_text.hpp"
#include "report/text/terminal.hpp"

namespace invar2d::harness {
namespace {

std::optional<Divergence> diff_recordings(const Invocation& invocation, PageOutput& html) {
  const Recording a = open_recording(invocation.arguments.operands[0]);
  const Recording b = open_recording(invocation.arguments.operands[1]);
  std::optional<Divergence> divergence =
      compare_recordings(a, b, invocation.games, read_law_mode(invocation.arguments));
  html.write([&] { return recording_diff_page(a, b, invocation.games, divergence); });
  return divergence;
}

std::optional<Divergence> diff_any(const Invocation& invocation) {
  const std::vector<std::string>& files = invocation.arguments.operands;
  PageOutput html(invocation.arguments);
  if (is_recording(files[0]) || is_recording(files[1])) {
    return diff_recordings(invocation, html);
  }
  if (read_law_mode(invocation.arguments) == LawMode::all) {
    warn("traces are compared as they are, so no law is checked");
  }
  TraceDiff diff = diff_traces(files[0], files[1]);
  for (const std::string& remark : diff.notes) {
    warn(printable(remark));
  }
  html.write([&] { return trace_diff_page(files[0], files[1], diff.divergence); });
  return std::move(diff.divergence);
}

Exit diff_files(const Invocation& invocation) {
  const std::optional<Divergence> divergence = diff_any(invocation);
  invocation.console.show(divergence_json(divergence),
                          divergence_text(divergence, invocation.console.colour()));
  return divergence ? Exit::failed : Exit::passed;
}

}  // namespace

Command diff_command() {
  return {.name = "diff",
          .operands = "A B",
          .summary = "find where two recordings, or two traces, part",
          .example = "diff mine.rec theirs.rec",
          .flags =
              joined({law_flags("whether to tell of a law that a recording breaks where they part"),
                      page_flags()}),
          .run = diff_files};
}

}  // namespace invar2d::harness
