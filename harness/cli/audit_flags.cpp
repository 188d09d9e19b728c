#include "cli/audit_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/commands.hpp"
#include "cli/run_flags.hpp"
#include "cli/trace_flags.hpp"
#include "io/errors.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"

namespace invar2d::harness {
namespace {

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

std::optional<V2> read_pair(const Arguments& arguments, std::string_view flag,
                            std::string_view example) {
  const std::optional<std::string> text = arguments.text(flag);
  if (!text) {
    return std::nullopt;
  }
  const std::vector<std::string> parts = split_at(*text, ',');
  if (parts.size() != 2) {
    throw InputError(
        fmt::format("{} takes two numbers, as in {}, not {}", flag, example, in_quotes(*text)));
  }
  return V2{number_value(flag, parts[0]), number_value(flag, parts[1])};
}

void read_trace_world(const Arguments& arguments, AuditOptions& options) {
  if (const std::optional<std::string> dt = arguments.text("--dt")) {
    options.dt = read_time_step(*dt);
  }
  options.gravity = read_pair(arguments, "--gravity", "0,-9.81").value_or(V2{});
  options.damping = arguments.number("--damping", 0).value_or(0);
  options.size = read_pair(arguments, "--size", "800,600");
  if (options.size && !(options.size->x > 0 && options.size->y > 0)) {
    throw InputError("--size must be above 0 both ways, not " +
                     in_quotes(*arguments.text("--size")));
  }
  for (const std::string_view flag : {"--gravity", "--damping", "--laws"}) {
    if (!arguments.has("--dt") && (flag == "--laws" ? options.laws : arguments.has(flag))) {
      throw InputError(fmt::format("{} needs --dt, the time of one step", flag));
    }
  }
  if (options.laws && options.wrap && !options.size) {
    throw InputError("--wrap needs --size W,H under --laws all, to tell a wrap from a jump");
  }
}

void read_limits(const Arguments& arguments, AuditOptions& options) {
  const std::vector<std::string> metrics = limited_metrics();
  for (const std::string& text : arguments.texts("--tolerance")) {
    const std::size_t equals = text.find('=');
    const double limit = number_value("--tolerance", std::string_view(text).substr(equals + 1));
    if (limit < 0) {
      throw InputError(fmt::format("--tolerance must be at least 0, not {}", limit));
    }
    if (equals == std::string::npos) {
      options.tolerance = limit;
      continue;
    }
    const std::string metric = lower_case(trimmed(std::string_view(text).substr(0, equals)));
    if (std::ranges::find(metrics, metric) == metrics.end()) {
      throw InputError("--tolerance knows no check " + in_quotes(metric) +
                       suggestion(metric, metrics));
    }
    if (metric.starts_with("laws.") && !options.laws) {
      throw InputError(fmt::format("--tolerance sets {}, which needs --laws all", metric));
    }
    options.limits[metric] = limit;
  }
}

}  // namespace

Flags audit_flags() {
  const Flags world{
      {"--laws", "all|off", Flag::Kind::choice,
       "check positions too, and keep books for each group of bodies; needs --dt and a radius"},
      {"--dt", "T", Flag::Kind::text, "the time of one step, as 0.02 or 1/60"},
      {"--size", "W,H", Flag::Kind::text, "the world reaches from 0 to W and H, and has walls"},
      {"--wrap", "", Flag::Kind::toggle, "the world is a torus"},
      {"--gravity", "X,Y", Flag::Kind::text, "uniform gravity acts; needs --dt"},
      {"--damping", "C", Flag::Kind::number,
       "a velocity or spin may shrink by C times dt of itself in a step"},
      {"--elastic", "", Flag::Kind::toggle, "energy may not fall either"},
      {"--float32", "", Flag::Kind::toggle, "the engine uses single precision"},
      {"--check", "Q,Q", Flag::Kind::text,
       "check only some of mass, momentum, angular_momentum and energy", true},
      {"--min-splits", "N", Flag::Kind::whole, "fail a trace that shows fewer splits"},
      {"--tolerance", "[METRIC=]X", Flag::Kind::text,
       "the limit of one check, or else of every residual and split (1e-12)", true},
  };
  return joined({world, trace_flags()});
}

AuditOptions read_audit_options(const Arguments& arguments) {
  AuditOptions options{.elastic = arguments.has("--elastic"),
                       .wrap = arguments.has("--wrap"),
                       .min_splits = arguments.whole("--min-splits").value_or(0),
                       .laws = arguments.text("--laws") == "all",
                       .float32 = arguments.has("--float32"),
                       .format = read_trace_format(arguments)};
  read_quantities(arguments, options);
  read_trace_world(arguments, options);
  read_limits(arguments, options);
  return options;
}

AuditOptions read_audit_options(const Invocation& invocation, const Arguments& arguments,
                                const std::string& trace) {
  AuditOptions options = read_audit_options(arguments);
  const Command audit = audit_command();
  options.command = repeat_invocation(
      {audit, {{trace}, arguments.values}, invocation.program, {}, invocation.console});
  return options;
}

}  // namespace invar2d::harness
