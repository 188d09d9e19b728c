#pragma once

#include <map>
#include <string>
#include <vector>

namespace invar2d::harness {

struct CommandResult {
  std::string json;
  std::string text;
};

/// Each with its values: none for a toggle, and several for a list or for a flag that repeats.
using FlagValues = std::map<std::string, std::vector<std::string>>;

/// One command, for a host in another language. It takes neither the signals nor standard output,
/// and what would be a message and an exit code is thrown. `program` is for the printed commands.
[[nodiscard]] CommandResult run_in_process(const std::string& program, const std::string& command,
                                           const std::string& operand, const FlagValues& flags);

}  // namespace invar2d::harness
