#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace invar2d::harness {

/// The command's own flags, then --json and --help.
[[nodiscard]] Flags all_flags(const Command& command);

/// `words` follow the command's name. Bad usage is an `InputError`, unless they ask for help.
[[nodiscard]] Arguments parse_arguments(const Command& command, std::vector<std::string> words);

}  // namespace invar2d::harness
