#pragma once

#include <string>

#include "io/json.hpp"
#include "recording/replay.hpp"

// What `replay` prints.

namespace invar2d::harness {

[[nodiscard]] std::string replay_text(const Recording& recording, const Replay& replay,
                                      bool colour);
[[nodiscard]] Json replay_json(const Recording& recording, const Replay& replay);

}  // namespace invar2d::harness
