#pragma once

#include <string>
#include <vector>

#include "io/json.hpp"
#include "recording/replay.hpp"
#include "report/text/text_table.hpp"

// What `replay` prints. `renewed` is the file that it has recorded to, if any.

namespace invar2d::harness {

/// Who made the recording, whose run this is, and how far the two agree.
[[nodiscard]] std::vector<std::string> replay_notes(const Replay& replay);
[[nodiscard]] TextTable gap_table(const Replay& replay);
[[nodiscard]] std::string replay_text(const Replay& replay, const RunReport& report,
                                      const std::string& renewed, bool colour);
[[nodiscard]] Json replay_json(const Replay& replay, const RunReport& report,
                               const std::string& renewed);

}  // namespace invar2d::harness
