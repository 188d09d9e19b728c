// The only file that includes CLI11, which is slow to compile. It gives us text alone: its own
// conversions take -1 as unsigned and 010 as octal.

#include "cli/parser.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "io/errors.hpp"
#include "io/glob.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "platform/system.hpp"

namespace invar2d::harness {
namespace {

/// Returns the value as the command is to see it.
std::string checked_value(const Flag& flag, const std::string& value) {
  if (value.empty() || value.starts_with("--")) {
    throw InputError(fmt::format("{} needs a value: {} {}", flag.name, flag.name, flag.value));
  }
  if (flag.kind == Flag::Kind::whole) {
    static_cast<void>(whole_value(flag.name, value));
  } else if (flag.kind == Flag::Kind::number) {
    static_cast<void>(number_value(flag.name, value));
  } else if (flag.kind == Flag::Kind::choice) {
    const std::vector<std::string> choices = split_at(flag.value, '|');
    if (std::find(choices.begin(), choices.end(), lower_case(value)) == choices.end()) {
      throw InputError(fmt::format("{} cannot be {}{}", flag.name, in_quotes(value),
                                   suggestion(value, choices)));
    }
    return lower_case(value);
  }
  return value;
}

/// CLI11 would give "--state=" the next word, as after `--state=$UNSET`, and so overwrite it.
void check_joined_value(const Flags& flags, const std::string& word) {
  const std::size_t equals = word.find('=');
  const auto flag = std::ranges::find(flags, std::string_view(word).substr(0, equals), &Flag::name);
  if (equals == std::string::npos || flag == flags.end()) {
    return;
  }
  if (flag->kind == Flag::Kind::toggle) {
    throw InputError(fmt::format("{} takes no value", flag->name));
  }
  checked_value(*flag, word.substr(equals + 1));
}

std::vector<std::string> operands_among(const std::vector<std::string>& rest,
                                        const Command& command) {
  std::vector<std::string> names;
  for (const Flag& flag : all_flags(command)) {
    names.emplace_back(flag.name);
  }
  std::vector<std::string> operands;
  bool flags_ended = false;
  for (const std::string& word : rest) {
    if (word.empty()) {
      throw InputError(fmt::format("{} was given an empty name", command.name));
    }
    if (flags_ended || word.size() < 2 || word[0] != '-') {
      const bool is_pattern = on_windows && command.reads_operands;
      std::ranges::copy(is_pattern ? expanded_wildcards(word) : std::vector{word},
                        std::back_inserter(operands));
    } else if (word == "--") {
      flags_ended = true;
    } else {
      const std::string name = word.substr(0, word.find('='));
      throw InputError(fmt::format("{} has no flag {}{}", command.name, in_quotes(name),
                                   did_you_mean(name, names)));
    }
  }
  return operands;
}

void check_operand_count(const Command& command, const std::vector<std::string>& operands) {
  std::size_t least = 0;
  std::size_t most = 0;
  for (const std::string& word : split_at(command.operands, ' ')) {
    least += word.empty() || word[0] == '[' ? 0 : 1;
    most += word.empty() ? 0 : (word.find("...") == std::string::npos ? 1 : operands.size());
  }
  if (operands.size() < least) {
    throw InputError(
        fmt::format("{} needs {}, as in: {}", command.name, command.operands, command.example));
  }
  if (operands.size() > most) {
    throw InputError(fmt::format("{} takes {}; {} is one too many", command.name,
                                 most == 0 ? "only flags" : command.operands,
                                 in_quotes(operands[most])));
  }
}

}  // namespace

Flags all_flags(const Command& command) {
  return joined({command.flags,
                 {{"--json", "", Flag::Kind::toggle, "print one JSON object in place of text"},
                  {"--help", "", Flag::Kind::toggle, "show this help"}}});
}

Arguments parse_arguments(const Command& command, std::vector<std::string> words) {
  const auto last_flag = std::find(words.begin(), words.end(), "--");
  if (std::any_of(words.begin(), last_flag,
                  [](const std::string& word) { return word == "--help" || word == "-h"; })) {
    return {.values = {{"--help", {}}}};
  }

  const Flags flags = all_flags(command);
  std::for_each(words.begin(), last_flag,
                [&](const std::string& word) { check_joined_value(flags, word); });

  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  for (const Flag& flag : flags) {
    if (flag.kind == Flag::Kind::toggle) {
      app.add_flag(std::string(flag.name));
    } else {
      app.add_option(std::string(flag.name))->take_all();
    }
  }
  try {
    std::reverse(words.begin(), words.end());
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    const std::string message = error.what();
    for (const Flag& flag : flags) {
      if (flag.kind != Flag::Kind::toggle && message.starts_with(std::string(flag.name) + ":")) {
        checked_value(flag, "");
      }
    }
    throw InputError(message);
  }

  Arguments arguments{.operands = operands_among(app.remaining(), command)};
  for (const Flag& flag : flags) {
    const std::string name(flag.name);
    for (const std::string& value : app.get_option(name)->results()) {
      // Of a flag that does not repeat, the last counts, so that a command can be added to.
      std::vector<std::string>& values = arguments.values[name];
      if (flag.kind != Flag::Kind::toggle) {
        values.resize(flag.repeats ? values.size() : 0);
        values.push_back(checked_value(flag, value));
      }
    }
  }
  check_operand_count(command, arguments.operands);
  for (const Flag& flag : flags) {
    if (flag.required && !arguments.has(flag.name)) {
      throw InputError(fmt::format("{} needs {} {}", command.name, flag.name, flag.value));
    }
  }
  return arguments;
}

}  // namespace invar2d::harness
