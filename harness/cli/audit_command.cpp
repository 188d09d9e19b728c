#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "audit/audit.hpp"
#include "cli/ci_outputs.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/page_output.hpp"
#include "cli/run_flags.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "report/ci/ci_cases.hpp"
#include "report/html/audit_page.hpp"
#include "report/text/audit_text.hpp"

namespace invar2d::harness {
namespace {

Flags audit_flags() {
  return {
      {"--check", "Q,Q", Flag::Kind::text,
       "check only some of mass, momentum, angular_momentum and energy", true},
      {"--elastic", "", Flag::Kind::toggle, "energy may not fall either"},
      {"--gravity", "X,Y", Flag::Kind::text, "uniform gravity acts; needs --dt"},
      {"--dt", "T", Flag::Kind::text, "the time of one step, as 0.02 or 1/60"},
      {"--wrap", "", Flag::Kind::toggle, "the world is a torus"},
      {"--tolerance", "X", Flag::Kind::number, "the largest relative error that passes (1e-12)"},
      {"--float32", "", Flag::Kind::toggle, "the engine uses single precision: tolerance 1e-5"},
      {"--min-splits", "N", Flag::Kind::whole, "fail a trace that shows fewer splits"},
  };
}

void read_quantities(const Arguments& arguments, AuditOptions& options) {
  options.quantities.fill(!arguments.has("--check"));
  const std::vector<std::string> names(quantity_names.begin(), quantity_names.end());
  for (const std::string& list : arguments.texts("--check")) {
    for (const std::string& word : split_at(list, ',')) {
      std::string name = lower_case(trimmed(word));
      std::ranges::replace(name, '-', '_');
      const auto found = std::ranges::find(names, name);
      if (found == names.end()) {
        throw InputError("--check cannot be " + in_quotes(word) + suggestion(name, names));
      }
      options.quantities[static_cast<std::size_t>(found - names.begin())] = true;
    }
  }
}

double read_time_step(const std::string& text) {
  const std::vector<std::string> parts = split_at(text, '/');
  const double dt = parts.size() == 2
                        ? number_value("--dt", parts[0]) / number_value("--dt", parts[1])
                        : number_value("--dt", text);
  if (!(dt > 0) || !std::isfinite(dt)) {
    throw InputError("--dt must be above 0, not " + in_quotes(text));
  }
  return dt;
}

void read_gravity(const Arguments& arguments, AuditOptions& options) {
  if (const std::optional<std::string> dt = arguments.text("--dt")) {
    options.dt = read_time_step(*dt);
  }
  if (const std::optional<std::string> gravity = arguments.text("--gravity")) {
    const std::vector<std::string> parts = split_at(*gravity, ',');
    if (parts.size() != 2) {
      throw InputError("--gravity takes two numbers, as in 0,-9.81, not " + in_quotes(*gravity));
    }
    if (!arguments.has("--dt")) {
      throw InputError("--gravity needs --dt, the time of one step");
    }
    options.gravity = {number_value("--gravity", parts[0]), number_value("--gravity", parts[1])};
  }
}

Exit audit_file(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  AuditOptions options{
      .elastic = arguments.has("--elastic"),
      .wrap = arguments.has("--wrap"),
      .tolerance = arguments.number("--tolerance", 0)
                       .value_or(arguments.has("--float32") ? float_trace_tolerance
                                                            : double_trace_tolerance),
      .min_splits = arguments.whole("--min-splits").value_or(0),
      .command = repeat_invocation(invocation)};
  read_quantities(arguments, options);
  read_gravity(arguments, options);
  CiOutputs ci(arguments);
  PageOutput html(arguments);

  const std::string& path = arguments.operands[0];
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  Progress progress("audit", no_size ? 0 : size);
  options.on_progress = [&](std::uint64_t bytes) { progress.update(bytes); };
  const AuditPage audited =
      html.wanted() ? audit_with_page(path, options) : AuditPage{audit_trace(path, options)};
  progress.clear();
  const AuditResult& result = audited.result;
  invocation.console.show(audit_json(result), audit_text(result, invocation.console.colour()));
  ci.write(ci_report(result));
  html.write([&] { return audited.html; });
  return result.passed ? Exit::passed : Exit::failed;
}

}  // namespace

Command audit_command() {
  return {.name = "audit",
          .operands = "TRACE",
          .summary = "apply the gate to a CSV trace from any engine",
          .example = "audit game.csv --float32 --wrap --check mass,momentum",
          .flags = joined({audit_flags(), ci_flags(), page_flags()}),
          .run = audit_file};
}

}  // namespace invar2d::harness
