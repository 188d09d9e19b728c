#include "cli/help.hpp"

#include <fmt/format.h>

#include "cli/parser.hpp"

namespace invar2d::harness {
namespace {

/// A term, and beside it a text that is broken into lines.
std::string help_entry(const std::string& term, std::string_view text, std::size_t column) {
  constexpr std::size_t width = 80;
  std::string entry;
  std::string line = "  " + term;
  if (line.size() >= column) {
    entry = line + "\n";
    line.clear();
  }
  line.resize(column, ' ');
  for (const std::string& word : split_at(text, ' ')) {
    if (line.size() > column && line.size() + 1 + word.size() > width) {
      entry += line + "\n";
      line.assign(column, ' ');
    }
    line += " " + word;
  }
  return entry + line + "\n";
}

std::string flag_term(const Flag& flag) {
  return flag.value.empty() ? std::string(flag.name) : fmt::format("{} {}", flag.name, flag.value);
}

}  // namespace

std::string program_help(std::string_view program, std::span<const Command> commands) {
  std::string text = fmt::format(
      "A headless, deterministic 2D physics harness that proves what it conserves.\n\n"
      "Usage: {} COMMAND [FLAG]...\n\nCommands:\n",
      program);
  for (const Command& command : commands) {
    text += help_entry(std::string(command.name), command.summary, 13);
  }
  return text + fmt::format(
                    "\nExamples:\n  {0} run wave\n  {0} run --help\n  {0} --version\n\n"
                    "Exit codes: 0 passed, 1 a check failed or runs diverged, 2 bad input or\n"
                    "usage, 3 an output could not be written or an internal error.\n",
                    program);
}

std::string command_help(std::string_view program, const Command& command) {
  std::string usage = fmt::format("{} {}", program, command.name);
  if (!command.operands.empty()) {
    usage += fmt::format(" {}", command.operands);
  }
  std::string flags;
  for (const Flag& flag : all_flags(command)) {
    usage += flag.required ? " " + flag_term(flag) : "";
    flags += help_entry(flag_term(flag),
                        std::string(flag.help) + (flag.repeats ? " (may be repeated)" : ""), 23);
  }
  return fmt::format("{}: {}\n\nUsage: {} [FLAG]...\n\nFlags:\n{}\nExample:\n  {} {}\n",
                     command.name, command.summary, usage, flags, program, command.example);
}

}  // namespace invar2d::harness
