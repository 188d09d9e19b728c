#pragma once

#include <string>

#include "cli/command.hpp"
#include "recording/replay.hpp"
#include "session/run.hpp"

// The flags that several commands share, and what they come to.

namespace invar2d::harness {

/// --steps, --set and --input.
[[nodiscard]] Flags scenario_flags();
/// --tolerance, for recordings.
[[nodiscard]] Flags tolerance_flags();
/// --seed.
[[nodiscard]] Flags seed_flags();
/// --laws, with what it does for one command.
[[nodiscard]] Flags law_flags(const char* help);
/// --broadphase, --threads, --simd and --laws.
[[nodiscard]] Flags engine_flags();

[[nodiscard]] Overrides read_overrides(const Arguments& arguments);
/// One thread unless --threads says otherwise; 0 is all that there are.
[[nodiscard]] LawMode read_law_mode(const Arguments& arguments);
[[nodiscard]] WorldOptions read_engine_options(const Arguments& arguments);
[[nodiscard]] BroadPhase read_broad_phase(std::string_view flag, std::string_view name);

/// The command that was typed, without its outputs.
[[nodiscard]] std::string repeat_invocation(const Invocation& invocation);
/// For `RunSpec::command`: `command` on `source`, with the flags given here that bear on a result.
[[nodiscard]] std::string repeat_command(const Invocation& invocation, std::string_view command,
                                         const std::string& source);

/// Loads the scenario at `source` under those of the flags above that were given. Prints its
/// warnings, and refuses an output that would overwrite one of its files.
[[nodiscard]] RunSpec read_run_spec(const Invocation& invocation, const std::string& source);
[[nodiscard]] ReplayOptions read_replay_options(const Invocation& invocation,
                                                const Recording& recording);
/// The recorded run, under the engine's flags. Prints its warnings.
[[nodiscard]] RunSpec read_replay_spec(const Invocation& invocation, const Replay& replay);

}  // namespace invar2d::harness
