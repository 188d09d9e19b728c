#include "cli/new_gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/audit_flags.hpp"
#include "cli/audit_settings.hpp"
#include "cli/console.hpp"
#include "io/numbers.hpp"
#include "io/output_file.hpp"
#include "io/quoting.hpp"
#include "platform/paths.hpp"
#include "report/text/audit_text.hpp"
#include "report/text/terminal.hpp"

namespace invar2d::harness {
namespace {

/// Rounding differs more from run to run than an engine's own errors do.
double with_margin(double worst) {
  const double margin = worst <= float_trace_tolerance ? 10 : 2;
  return parse_number(fmt::format("{:.2g}", 1.05 * margin * worst)).value_or(worst);
}

/// A relative error is at most 1, so a limit near that would pass anything.
std::optional<double> wider_limit(const CheckResult& check, const AuditOptions& options) {
  constexpr double widest = 0.75;
  constexpr double worst_to_trust = 0.5;
  if (!check.max || options.limits.contains(check.metric)) {
    return std::nullopt;
  }
  if (check.metric.starts_with("laws.")) {
    return with_margin(check.value);
  }
  return check.value < worst_to_trust ? std::optional(std::min(with_margin(check.value), widest))
                                      : std::nullopt;
}

void require_a_file(const std::string& trace) {
  if (std::error_code ignored;
      trace == "-" || (std::filesystem::exists(as_path(trace), ignored) &&
                       !std::filesystem::is_regular_file(as_path(trace), ignored))) {
    throw InputError({trace}, "--from needs a trace that is a file, as the gate names its path");
  }
}

Exit refuse_gate(const Invocation& invocation, const AuditResult& result, const CheckResult& check,
                 bool is_given) {
  const std::string why = fmt::format(
      "nothing was written, as {}",
      is_given ? fmt::format("the trace breaks the limit that you gave for {}", check.metric)
               : fmt::format("no limit of {} would pass this trace and still fail a wrong one; "
                             "mend the game, or follow the advice of that failure",
                             check.metric));
  Json json = audit_json(result);
  json["error"] = why;
  invocation.console.show(json, audit_text(result, invocation.console.colour()) + why + "\n");
  return Exit::failed;
}

}  // namespace

Exit write_gate(const Invocation& invocation, const std::string& path) {
  const AuditSettings settings{invocation.arguments.text("--from").value_or(""),
                               invocation.arguments};
  require_a_file(settings.trace);
  const AuditOptions options = read_audit_options(invocation, settings.flags, settings.trace);
  const AuditResult result = audit_trace(settings.trace, options);

  const bool colour = invocation.console.colour();
  std::vector<WiderLimit> wider;
  std::string text = notes_text(result, colour);
  Json widened = Json::array();
  for (const CheckResult& check : result.failures()) {
    const std::optional<double> limit = wider_limit(check, options);
    if (!limit) {
      return refuse_gate(invocation, result, check, options.limits.contains(check.metric));
    }
    wider.push_back({check.metric, *limit,
                     fmt::format("widened from {}, as the trusted trace reached {:.2g}",
                                 check.max.value_or(0), check.value)});
    text += warning_line(
                fmt::format("the limit of {} is {}, {}", check.metric, *limit, wider.back().reason),
                colour) +
            fmt::format("      {}\n      {}\n", printable(describe(check)), printable(check.note));
    widened.push_back({{"metric", check.metric}, {"value", check.value}, {"max", *limit}});
  }
  write_file(path, audit_settings_text(path, settings, wider));
  invocation.console.show(
      {{"file", path}, {"trace", settings.trace}, {"widened", widened}, {"notes", result.notes}},
      text + fmt::format("Wrote {}. Gate each new log with:\n  {} check {}\n", printable(path),
                         shell_word(invocation.program),
                         shell_word(path.starts_with('-') ? "./" + path : path)));
  return Exit::passed;
}

}  // namespace invar2d::harness
