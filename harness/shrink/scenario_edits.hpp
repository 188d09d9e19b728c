#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "io/json.hpp"
#include "session/run.hpp"

// Ways to make a document such as `spelled_out` gives smaller. None promises the same result: the
// shrinker tries each, and keeps it if the run still fails.

namespace invar2d::harness {

[[nodiscard]] std::size_t list_size(const Json& document, const char* list);
/// Whether it lists a joint, or its script makes one.
[[nodiscard]] bool has_joints(const Json& document);

/// Puts `changes` in place of the script's timed presses and releases.
void inline_input(Json& document, std::span<const InputChange> changes);

/// Drops some items of a list, and the joints and script entries that cannot do without them.
[[nodiscard]] Json without_items(const Json& document, const char* list,
                                 const std::function<bool(std::size_t)>& is_dropped);

/// Ends the run there, and drops the script entries that would never act.
[[nodiscard]] Json with_steps(const Json& document, std::uint64_t steps);

/// The steps in which timed script entries act, rising and each once.
[[nodiscard]] std::vector<std::uint64_t> script_steps(const Json& document);
/// Brings all that happens from step `from` on, and the end, forward by `steps`.
[[nodiscard]] Json brought_forward(const Json& document, std::uint64_t from, std::uint64_t steps);

/// Begins with the bodies as they are after `steps` steps. `spec` is the document's run, which
/// must have no game. A scenario cannot hold the state of a game or a joint, so the caller drops
/// the jointed bodies.
[[nodiscard]] Json started_later(const Json& document, RunSpec spec, std::uint64_t steps);

}  // namespace invar2d::harness
