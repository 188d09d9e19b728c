#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/command.hpp"

namespace invar2d::harness {

[[nodiscard]] std::string program_help(std::string_view program, std::span<const Command> commands);
[[nodiscard]] std::string command_help(std::string_view program, const Command& command);

}  // namespace invar2d::harness
