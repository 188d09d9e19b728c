#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/audit_flags.hpp"
#include "cli/audit_settings.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/new_gate.hpp"
#include "cli/new_level.hpp"
#include "cli/run_flags.hpp"
#include "io/errors.hpp"
#include "io/output_file.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "level/readers.hpp"
#include "platform/paths.hpp"
#include "report/text/terminal.hpp"
#include "scenario/built_in.hpp"

namespace invar2d::harness {
namespace {

constexpr std::string_view starter_scenario =
    R"(// An invar2d scenario. Every key is optional; comments and trailing commas are allowed.
// `invar2d schema` describes all keys. Units are your own, and angles are in radians.
{
  "version": 1,
  "description": "A ball is fired through some dust, and a plank is cut in two",
  "seed": 0,      // of every random draw
  "dt": "1/60",
  "steps": 600,

  // The boundary is "open", "walls" or "wrap" (a torus).
  "world": {"boundary": "walls", "size": [40, 30], "gravity": [0, 0]},

  // The default of bodies and walls. With restitution 1 and no friction, no energy is lost.
  "material": {"density": 1, "restitution": 1, "friction": 0},

  // A shape is a "circle", a "box", a "polygon" or a "rock".
  "bodies": [
    {"name": "ball", "shape": {"circle": 1.5}, "position": [5, 15], "velocity": [12, 3]},
    {"name": "plank", "shape": {"box": [8, 1]}, "position": [28, 15], "spin": 1}
  ],

  // Many bodies at random places, without overlap. Any number here may be a range.
  "populations": [
    {"name": "dust", "count": 40, "shape": {"circle": {"between": [0.3, 0.6]}}, "speed": 4}
  ],

  // Each entry applies before its step. The plank's fragments are "plank/0" and "plank/1".
  "script": [
    {"step": 120, "split": {"body": "plank"}}
    // To see the gate catch a change that is off the books, remove the slashes below.
    // , {"step": 200, "tamper": {"body": "ball", "velocity": [0.000001, 0]}}
  ],

  // Mass, momentum, angular momentum and energy are checked on every step anyway.
  "checks": [
    {"metric": "counters.impacts", "min": 1},
    {"metric": "body.plank.exists", "equals": false}
  ]
}
)";

std::string_view text_to_start_from(const std::optional<std::string>& built_in) {
  if (!built_in) {
    return starter_scenario;
  }
  const std::optional<std::string_view> text = built_in_text(*built_in);
  if (!text) {
    throw InputError("--from: there is no built-in scenario " + in_quotes(*built_in) +
                     " and no such file" + suggestion(*built_in, built_in_names()));
  }
  return *text;
}

/// A built-in scenario keeps its name, whatever files there are.
bool starts_from_trace(const Arguments& arguments) {
  const std::optional<std::string> from = arguments.text("--from");
  for (const Flag& flag : audit_flags()) {
    if (arguments.has(flag.name) && !from) {
      throw InputError(fmt::format("{} needs --from TRACE, the log to gate", flag.name));
    }
    if (arguments.has(flag.name)) {
      return true;
    }
  }
  std::error_code ignored;
  return from && !built_in_text(*from) &&
         (from == "-" || std::filesystem::exists(as_path(*from), ignored));
}

bool starts_from_level(const Arguments& arguments) {
  const std::optional<std::string> from = arguments.text("--from");
  const std::vector<Flag> of_traces = audit_flags();
  return from &&
         std::none_of(of_traces.begin(), of_traces.end(),
                      [&](const Flag& flag) { return arguments.has(flag.name); }) &&
         levels::format_of_file(*from);
}

std::string new_path(std::string name, std::string_view ending) {
  if (name.ends_with('/')) {
    throw InputError("new: give the file a name, as in `new bounce`");
  }
  const std::string lower = lower_case(name);
  if (!lower.ends_with(ending)) {
    name.resize(name.size() - (lower.ends_with(".json") ? std::string_view(".json").size() : 0));
    name += ending;
  }
  std::error_code error;
  if (std::filesystem::exists(std::filesystem::symlink_status(as_path(name), error))) {
    throw InputError({name}, "exists already; choose another name");
  }
  return name;
}

Exit write_starter(const Invocation& invocation) {
  const std::string& name = invocation.arguments.operands[0];
  const std::optional<std::string> from = invocation.arguments.text("--from");
  const bool from_level = starts_from_level(invocation.arguments);
  if (!from_level && starts_from_trace(invocation.arguments)) {
    return write_gate(invocation, new_path(name, audit_settings_ending));
  }
  const std::string path = new_path(name, ".json");
  write_file(path, from_level ? level_scenario(from.value_or(""), path)
                              : std::string(text_to_start_from(from)));
  invocation.console.show({{"file", path}},
                          fmt::format("Wrote {}. Try it with:\n  {}\n", printable(path),
                                      repeat_command(invocation, "run", path)));
  return Exit::passed;
}

}  // namespace

Command new_command() {
  return {.name = "new",
          .operands = "NAME",
          .summary = "write a commented scenario to start from, or the gate for a trace",
          .example = "new bounce",
          .flags = joined({{{"--from", "SCENARIO|LEVEL|TRACE", Flag::Kind::text,
                             "copy a built-in scenario; or play a level of Tiled or LDtk; or gate "
                             "a trace that you trust, with the "
                             "flags below, as NAME.audit.json"}},
                           audit_flags()}),
          .run = write_starter,
          .reads_operands = false};
}

}  // namespace invar2d::harness
