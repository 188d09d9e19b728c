#include "cli/run_flags.hpp"

#include "cli/console.hpp"
#include "io/text.hpp"
#include "run/threads.hpp"

namespace invar2d::harness {

Flags scenario_flags() {
  return {
      {"--steps", "N", Flag::Kind::whole, "how many steps to run; 0 gives the first state"},
      {"--set", "PATH=VALUE", Flag::Kind::text,
       "change any key of the scenario, as in material.restitution=0.5", true},
      {"--input", "FILE|random", Flag::Kind::input_file,
       "take the keys from an input file, or from a bot that plays by the seed"},
  };
}

Flags seed_flags() { return {{"--seed", "N", Flag::Kind::whole, "use this seed"}}; }

Flags engine_flags() {
  return {
      {"--broadphase", "auto|brute|grid|sweep|tree", Flag::Kind::choice,
       "how pairs are found; changes no result"},
      {"--threads", "N", Flag::Kind::whole, "threads to use, 0 for all; changes no result"},
      {"--simd", "auto|off", Flag::Kind::choice,
       "whether to use vector instructions; changes no result"},
  };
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

WorldOptions read_engine_options(const Arguments& arguments) {
  WorldOptions options;
  options.broad_phase =
      read_broad_phase("--broadphase", arguments.text("--broadphase").value_or("auto"));
  options.simd = arguments.text("--simd") != "off";
  if (const std::uint64_t threads = arguments.whole("--threads").value_or(1); threads != 1) {
    options.parallel_for = make_parallel_for(threads == 0 ? available_threads() : threads);
  }
  return options;
}

std::string repeat_command(const Invocation& invocation, std::string_view command,
                           const std::string& source) {
  std::string words = shell_word(invocation.program) + " " + std::string(command) + " " +
                      shell_word(source.starts_with('-') ? "./" + source : source);
  // The broad phase changes the counters, which a check may read.
  for (const std::string_view flag : {"--set", "--input", "--broadphase", "--sync-test"}) {
    if (command == "replay" && (flag == "--set" || flag == "--input")) {
      continue;
    }
    for (const std::string& value : invocation.arguments.texts(flag)) {
      words += " " + std::string(flag) + " " + shell_word(value);
    }
  }
  return words;
}

RunSpec read_run_spec(const Invocation& invocation, const std::string& source) {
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

RunSpec read_replay_spec(const Invocation& invocation, const Recording& recording) {
  RunSpec spec = recorded_run(recording, invocation.games);
  spec.options = read_engine_options(invocation.arguments);
  spec.command = repeat_command(invocation, "replay", recording.file);
  spec.command_replays = true;
  return spec;
}

}  // namespace invar2d::harness
