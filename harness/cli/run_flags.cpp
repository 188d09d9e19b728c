#include "cli/run_flags.hpp"

#include <algorithm>
#include <filesystem>

#include "cli/console.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "platform/paths.hpp"
#include "session/threads.hpp"

namespace invar2d::harness {
namespace {

/// A shell command: `command` on `operands`, with those of `flags` that were given here.
std::string command_line(const Invocation& invocation, std::string_view command,
                         std::span<const std::string> operands,
                         const std::vector<std::string_view>& flags) {
  std::string words = shell_word(invocation.program) + " " + std::string(command);
  for (const std::string& operand : operands) {
    words += " " + shell_word(operand.starts_with('-') ? "./" + operand : operand);
  }
  for (const std::string_view flag : flags) {
    const std::vector<std::string> values = invocation.arguments.texts(flag);
    if (values.empty() && invocation.arguments.has(flag)) {
      words += " " + std::string(flag);
    }
    for (const std::string& value : values) {
      // A last line end cannot be shown, and means nothing after JSON.
      const std::size_t size = flag == "--set" ? value.find_last_not_of('\n') + 1 : value.size();
      words += " " + std::string(flag) + " " + shell_word(value.substr(0, size));
    }
  }
  return words;
}

}  // namespace

Flags scenario_flags() {
  return {
      {"--steps", "N", Flag::Kind::whole, "how many steps to run; 0 gives the first state"},
      {"--set", "PATH=VALUE", Flag::Kind::text,
       "change any key of the scenario, as in material.restitution=0.5", true},
      {"--input", "FILE|random", Flag::Kind::input_file,
       "take the keys from an input file, or from a bot that plays by the seed"},
  };
}

Flags tolerance_flags() {
  return {{"--tolerance", "X", Flag::Kind::number,
           "pass a recording of other physics if its bodies are within X of each keyframe"}};
}

Flags seed_flags() { return {{"--seed", "N", Flag::Kind::whole, "use this seed"}}; }

Flags law_flags(const char* help) { return {{"--laws", "auto|all|off", Flag::Kind::choice, help}}; }

Flags engine_flags() {
  const Flags speed{
      {"--broadphase", "auto|brute|grid|sweep|tree", Flag::Kind::choice,
       "how pairs are found; changes no result"},
      {"--threads", "N", Flag::Kind::whole, "threads to use, 0 for all; changes no result"},
      {"--simd", "auto|off", Flag::Kind::choice,
       "whether to use vector instructions; changes no result"},
  };
  return joined(
      {speed, law_flags("how closely the motion is held to the laws; changes no motion")});
}

Overrides read_overrides(const Arguments& arguments) {
  return {arguments.whole("--seed"), arguments.whole("--steps"), arguments.texts("--set")};
}

BroadPhase read_broad_phase(std::string_view flag, std::string_view name) {
  std::vector<std::string> names;
  for (const BroadPhase choice : {BroadPhase::automatic, BroadPhase::brute, BroadPhase::grid,
                                  BroadPhase::sweep, BroadPhase::tree}) {
    if (same_ignoring_case(name, broad_phase_name(choice))) {
      return choice;
    }
    names.emplace_back(broad_phase_name(choice));
  }
  throw InputError(std::string(flag) + " cannot be " + in_quotes(name) + suggestion(name, names));
}

LawMode read_law_mode(const Arguments& arguments) {
  const std::optional<std::string> laws = arguments.text("--laws");
  return laws == "off" ? LawMode::off : laws == "all" ? LawMode::all : LawMode::automatic;
}

WorldOptions read_engine_options(const Arguments& arguments) {
  WorldOptions options;
  options.broad_phase =
      read_broad_phase("--broadphase", arguments.text("--broadphase").value_or("auto"));
  options.simd = arguments.text("--simd") != "off";
  options.laws = read_law_mode(arguments);
  if (const std::uint64_t threads = arguments.whole("--threads").value_or(1); threads != 1) {
    options.parallel_for = make_parallel_for(threads == 0 ? available_threads() : threads);
  }
  return options;
}

std::string repeat_invocation(const Invocation& invocation) {
  std::vector<std::string_view> flags;
  for (const Flag& flag : invocation.command.flags) {
    if (flag.kind != Flag::Kind::output_file) {
      flags.push_back(flag.name);
    }
  }
  return command_line(invocation, invocation.command.name, invocation.arguments.operands, flags);
}

std::string repeat_command(const Invocation& invocation, std::string_view command,
                           const std::string& source) {
  // The broad phase changes the counters, which a check may read.
  std::vector<std::string_view> flags{"--broadphase", "--laws", "--sync-test"};
  if (command != "replay") {
    flags.insert(flags.begin(), {"--set", "--input"});
  } else if (invocation.command.name == command) {
    flags.insert(flags.begin(), {"--set", "--compare", "--tolerance"});
  }
  return command_line(invocation, command, {&source, 1}, flags);
}

RunSpec read_run_spec(const Invocation& invocation, const std::string& source) {
  if (is_recording(source)) {
    throw InputError({source}, "this is a recording, not a scenario; `replay` runs it again");
  }
  const Arguments& arguments = invocation.arguments;
  RunSpec spec{.scenario = load_scenario(source, read_overrides(arguments)),
               .games = invocation.games,
               .options = read_engine_options(arguments),
               .command = repeat_command(invocation, "run", source)};
  for (const std::string& warning : spec.scenario.warnings) {
    warn(warning);
  }
  protect_inputs(invocation, spec.scenario.files);

  const std::optional<std::string> input = arguments.text("--input");
  if (input == "random") {
    spec.input.kind = InputSource::Kind::random;
  } else if (input) {
    spec.input =
        InputSource::listed(read_input_file(*input, action_names(spec.scenario, spec.games)));
  }
  return spec;
}

ReplayOptions read_replay_options(const Invocation& invocation, const Recording& recording) {
  const Arguments& arguments = invocation.arguments;
  ReplayOptions options{.bodies_only = arguments.text("--compare") == "bodies",
                        .tolerance = arguments.number("--tolerance", 0)};
  // The --set of `check` is for its scenarios, and its tolerance must not hide what a change of the
  // game does to the recordings of today's physics.
  if (invocation.command.name == "replay") {
    options.sets = arguments.texts("--set");
  } else if (recording.made_by.physics_revision == physics_revision) {
    options.tolerance.reset();
  }
  if (!arguments.has("--record")) {
    const std::filesystem::path renewed =
        as_path(recording.file).replace_extension(as_path(".new.rec"));
    options.renew_command = repeat_command(invocation, "replay", recording.file) + " --record " +
                            shell_word(renewed.string());
  }
  return options;
}

RunSpec read_replay_spec(const Invocation& invocation, const Replay& replay) {
  RunSpec spec = recorded_run(replay.recording(), invocation.games, replay.options().sets);
  spec.options = read_engine_options(invocation.arguments);
  spec.command = repeat_command(invocation, "replay", replay.recording().file);
  if (invocation.command.name != "replay" && replay.options().tolerance) {
    spec.command += " --tolerance " + shell_word(*invocation.arguments.text("--tolerance"));
  }
  spec.command_replays = true;
  std::ranges::for_each(spec.scenario.warnings, warn);
  return spec;
}

}  // namespace invar2d::harness
