#pragma once

#include <optional>
#include <string>

#include "diff/divergence.hpp"
#include "io/json.hpp"
#include "recording/replay.hpp"

// What `replay` and `diff` print.

namespace invar2d::harness {

[[nodiscard]] std::string replay_text(const Recording& recording, const Replay& replay,
                                      bool colour);
[[nodiscard]] Json replay_json(const Recording& recording, const Replay& replay);

[[nodiscard]] std::string_view cause_name(Divergence::Cause cause);
[[nodiscard]] std::string divergence_text(const std::optional<Divergence>& divergence, bool colour);
[[nodiscard]] Json divergence_json(const std::optional<Divergence>& divergence);

}  // namespace invar2d::harness
