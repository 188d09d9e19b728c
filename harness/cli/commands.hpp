#pragma once

#include "cli/command.hpp"

// Each is defined in a file of its name, and listed in commands.cpp.

namespace invar2d::harness {

[[nodiscard]] Command run_command();
[[nodiscard]] Command check_command();
[[nodiscard]] Command verify_command();
[[nodiscard]] Command replay_command();
[[nodiscard]] Command diff_command();
[[nodiscard]] Command sweep_command();
[[nodiscard]] Command merge_command();
[[nodiscard]] Command shrink_command();
[[nodiscard]] Command audit_command();
[[nodiscard]] Command profile_command();
[[nodiscard]] Command list_command();
[[nodiscard]] Command new_command();
[[nodiscard]] Command schema_command();
[[nodiscard]] Command completion_command();

}  // namespace invar2d::harness
