#include <fmt/format.h>

#include <algorithm>
#include <cfenv>
#include <cstdlib>
#include <filesystem>
#include <invar2d/cli.hpp>
#include <nlohmann/json.hpp>

#include "cli/audit_settings.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/help.hpp"
#include "cli/in_process.hpp"
#include "cli/parser.hpp"
#include "cli/stale_reports.hpp"
#include "io/output_file.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "platform/interrupt.hpp"
#include "platform/paths.hpp"
#include "platform/system.hpp"
#include "profile/profile.hpp"
#include "recording/recording.hpp"
#include "sweep/sweep_file.hpp"

namespace invar2d::harness {
namespace {

/// The program's bare name if a shell would find this very file by it, and else its path.
std::string shortest_call(const std::filesystem::path& program) {
  const char* search_path = std::getenv("PATH");
  std::filesystem::path file = program;
  file += as_path(program.has_extension() ? "" : program_ending);
  for (const std::string& folder :
       split_at(search_path == nullptr ? "" : search_path, search_path_separator)) {
    const std::filesystem::path found = as_path(folder) / file.filename();
    if (std::error_code ignored; std::filesystem::is_regular_file(found, ignored)) {
      return (std::filesystem::equivalent(found, file, ignored) ? program.filename() : program)
          .string();
    }
  }
  return program.string();
}

void show_version(Console& console) {
  console.show(
      {{"version", INVAR2D_VERSION},
       {"physics_revision", physics_revision},
       {"scenario_format", scenario_version},
       {"recording_format", recording_version},
       {"sweep_format", sweep_file_version},
       {"baseline_format", profile_version},
       {"audit_format", audit_settings_version}},
      fmt::format("invar2d {}\nphysics revision {}\nscenario format {}\nrecording format {}\n"
                  "sweep format {}\nbaseline format {}\naudit format {}\n",
                  INVAR2D_VERSION, physics_revision, scenario_version, recording_version,
                  sweep_file_version, profile_version, audit_settings_version));
}

const Command& find_command(const std::vector<Command>& commands, const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (command.name == name) {
      return command;
    }
    names.emplace_back(command.name);
  }
  throw InputError("there is no command " + in_quotes(name) + suggestion(name, names));
}

bool asks_for_json(const std::vector<std::string>& words) {
  const auto last_flag = std::find(words.begin(), words.end(), "--");
  return std::find(words.begin(), last_flag, "--json") != last_flag;
}

/// An output named "-" is standard output, which has room for one thing only.
void route_standard_output(Invocation& invocation) {
  std::string_view taken_by = invocation.console.json() ? "--json" : "";
  for (const Flag& flag : invocation.command.flags) {
    const std::optional<std::string> path = invocation.arguments.text(flag.name);
    if (flag.kind != Flag::Kind::output_file ||
        !(path == "-" || path == "/dev/stdout" || path == "/dev/fd/1")) {
      continue;
    }
    if (!taken_by.empty()) {
      throw InputError(
          fmt::format("{} and {} cannot both go to standard output", flag.name, taken_by));
    }
    taken_by = flag.name;
    invocation.arguments.values[std::string(flag.name)] = {"/dev/stdout"};
    invocation.console.yield_standard_output();
  }
}

/// An input named "-" is standard input. Returns all the inputs that were typed.
std::vector<std::string> route_inputs(Invocation& invocation) {
  std::vector<std::string> inputs;
  const auto add = [&](std::vector<std::string>& paths) {
    std::replace(paths.begin(), paths.end(), std::string("-"), std::string("/dev/stdin"));
    inputs.insert(inputs.end(), paths.begin(), paths.end());
  };
  if (invocation.command.reads_operands) {
    add(invocation.arguments.operands);
  }
  for (const Flag& flag : invocation.command.flags) {
    if (flag.kind == Flag::Kind::input_file && invocation.arguments.has(flag.name)) {
      add(invocation.arguments.values[std::string(flag.name)]);
    }
  }
  if (std::count(inputs.begin(), inputs.end(), "/dev/stdin") > 1) {
    throw InputError("only one input can come from standard input");
  }
  return inputs;
}

Exit dispatch(const std::string& program, std::vector<std::string> words,
              std::span<const GameType> games, Console& console) {
  const std::vector<Command> commands = all_commands();
  const std::string name = as_path(program).filename().string();
  if (words.empty()) {
    for (const std::string& line : split_at(program_help(name, commands), '\n')) {
      note(line);
    }
    return Exit::bad_input;
  }
  if (words[0] == "--json" && words.size() > 1) {
    std::swap(words[0], words[1]);
  }
  if (words[0] == "--version") {
    show_version(console);
    return Exit::passed;
  }
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    console.print(words.size() > 1 ? command_help(name, find_command(commands, words[1]))
                                   : program_help(name, commands));
    return Exit::passed;
  }

  const Command& command = find_command(commands, words[0]);
  Invocation invocation{command, parse_arguments(command, {words.begin() + 1, words.end()}),
                        shortest_call(as_path(program)), games, console};
  if (invocation.arguments.has("--help")) {
    console.print(command_help(name, command));
    return Exit::passed;
  }
  route_standard_output(invocation);
  protect_inputs(invocation, route_inputs(invocation));
  const StaleReports stale(invocation);
  try {
    return command.run(invocation);
  } catch (const OverwriteError&) {
    throw;
  } catch (const std::exception& error) {
    if (pending_signal() == 0) {
      stale.replace_with(error.what());
    }
    throw;
  }
}

/// Tells of the exception in flight, and returns its exit code.
int report_exception(const std::string& name, const Console& console) {
  // A signal may also show as a read or write that it broke off.
  if (const int signal = pending_signal(); signal != 0) {
    console.show_error(name + ": interrupted");
    constexpr int shell_signal_base = 128;
    return shell_signal_base + signal;
  }
  try {
    throw;
  } catch (const InputError& error) {
    console.show_error(error.place().file.empty() ? name + ": " + error.what() : error.what());
    return static_cast<int>(Exit::bad_input);
  } catch (const OutputError& error) {
    console.show_error(name + ": " + error.what());
  } catch (const std::bad_alloc&) {
    console.show_error(name + ": out of memory");
  } catch (const std::exception& error) {
    console.show_error(name + ": internal error: " + error.what());
  } catch (...) {
    console.show_error(name + ": internal error");
  }
  return static_cast<int>(Exit::fault);
}

}  // namespace

CommandResult run_in_process(const std::string& program, const std::string& command,
                             const std::string& operand, const FlagValues& flags) {
  const std::vector<Command> commands = all_commands();
  const Flags& known = find_command(commands, command).flags;
  std::vector<std::string> words{command};
  for (const auto& given : flags) {
    const auto flag = std::ranges::find(known, given.first, &Flag::name);
    const bool repeats = flag != known.end() && flag->repeats;
    words.push_back(given.first);
    for (std::size_t k = 0; k < given.second.size(); ++k) {
      if (k > 0 && repeats) {
        words.push_back(given.first);
      }
      words.back().append(k == 0 || repeats ? "=" : ",").append(given.second[k]);
    }
  }
  words.insert(words.end(), {"--", operand});
  Json json;
  std::string text;
  Console console(json, text);
  dispatch(program, words, {}, console);
  return {dump(json), text};
}

}  // namespace invar2d::harness

int invar2d::run_cli(int argc, const char* const* argv, const std::vector<GameType>& games) {
  const std::string program = argc > 0 ? argv[0] : "invar2d";
  const std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  harness::Console console(harness::asks_for_json(words));
  const harness::SignalGuard signals;
  // A host that is linked with -ffast-math starts by flushing subnormals. Threads inherit this.
  std::fesetenv(FE_DFL_ENV);
  try {
    return static_cast<int>(harness::dispatch(program, words, games, console));
  } catch (...) {
    return harness::report_exception(harness::as_path(program).filename().string(), console);
  }
}
