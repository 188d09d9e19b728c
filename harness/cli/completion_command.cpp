#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/parser.hpp"
#include "io/errors.hpp"
#include "io/quoting.hpp"
#include "platform/paths.hpp"
#include "scenario/built_in.hpp"

namespace invar2d::harness {
namespace {

constexpr std::string_view bash_script = R"(_invar2d_complete() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD-1]}}
  local flags= offers= files=
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    offers='{commands}--help --version'
  else
    case ${{COMP_WORDS[1]}} in
{cases}    esac
    if [[ $word == -* ]]; then
      offers=$flags files=
    fi
  fi
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$word"
                           [[ -z $files ]] || compgen -f -- "$word")
}}
complete -o filenames -F _invar2d_complete {program}
)";

std::string bash_case(const Command& command) {
  std::string flags;
  std::string values;
  for (const Flag& flag : all_flags(command)) {
    flags += fmt::format("{} ", flag.name);
    if (flag.kind == Flag::Kind::choice) {
      std::string choices(flag.value);
      std::replace(choices.begin(), choices.end(), '|', ' ');
      values += fmt::format("          {}) offers='{}' ;;\n", flag.name, choices);
    } else if (flag.kind == Flag::Kind::input_file || flag.kind == Flag::Kind::output_file) {
      values += fmt::format("          {}) files=yes{} ;;\n", flag.name,
                            flag.value.ends_with("|random") ? " offers=random" : "");
    } else if (flag.kind != Flag::Kind::toggle) {
      values += fmt::format("          {}) ;;\n", flag.name);
    }
  }
  std::string scenarios;
  if (command.operands.find("SCENARIO") != std::string_view::npos) {
    for (const std::string& name : built_in_names()) {
      scenarios += name + " ";
    }
  }
  return fmt::format(
      "      {})\n        flags='{}'\n        case $previous in\n{}"
      "          *) files={} offers='{}' ;;\n        esac ;;\n",
      command.name, flags, values, command.operands.empty() ? "" : "yes", scenarios);
}

Exit print_completion(const Invocation& invocation) {
  const std::vector<std::string>& operands = invocation.arguments.operands;
  if (!operands.empty() && operands[0] != "bash") {
    throw InputError("there is completion for bash only, not for " + in_quotes(operands[0]));
  }
  std::string commands;
  std::string cases;
  for (const Command& command : all_commands()) {
    commands += fmt::format("{} ", command.name);
    cases += bash_case(command);
  }
  const std::string program = as_path(invocation.program).filename().string();
  const std::string script =
      fmt::format(bash_script, fmt::arg("commands", commands), fmt::arg("cases", cases),
                  fmt::arg("program", posix_shell_word(program)));
  invocation.console.show({{"shell", "bash"}, {"script", script}}, script);
  return Exit::passed;
}

}  // namespace

Command completion_command() {
  return {.name = "completion",
          .operands = "[bash]",
          .summary = "print a script that has bash complete commands and flags",
          .example = "completion bash > invar2d.bash",
          .run = print_completion,
          .reads_operands = false};
}

}  // namespace invar2d::harness
