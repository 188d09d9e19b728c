#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// A command is one row of data. Parsing, help and shell completion all come from that row.

namespace invar2d {
struct GameType;
}

namespace invar2d::harness {

enum class Exit : std::uint8_t {
  passed = 0,
  failed = 1,     ///< a check failed, or runs diverged
  bad_input = 2,  ///< or bad usage
  fault = 3,      ///< an output could not be written, or an internal error
};

struct Flag {
  /// The parser refuses a value that is not of its kind.
  enum class Kind : std::uint8_t {
    toggle,
    text,
    whole,   ///< decimal, from 0 up
    number,  ///< finite
    choice,  ///< one of the words in `value`, which are joined by |
    input_file,
    output_file,  ///< refused if it is also an operand, an input or another output
  };

  std::string_view name;   ///< "--seed"
  std::string_view value;  ///< what help calls the value: "N"
  Kind kind = Kind::toggle;
  std::string_view help;
  bool repeats = false;
  bool required = false;
};

using Flags = std::vector<Flag>;

[[nodiscard]] Flags joined(std::initializer_list<Flags> groups);

/// What the user typed. A flag that was left out, or that the command lacks, has no value.
struct Arguments {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>, std::less<>> values;

  [[nodiscard]] bool has(std::string_view flag) const { return values.contains(flag); }
  [[nodiscard]] std::optional<std::string> text(std::string_view flag) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view flag) const;
  // A value outside the range is bad usage.
  [[nodiscard]] std::optional<std::uint64_t> whole(
      std::string_view flag, std::uint64_t low = 0,
      std::uint64_t high = std::numeric_limits<std::uint64_t>::max()) const;
  [[nodiscard]] std::optional<double> number(
      std::string_view flag, double low = std::numeric_limits<double>::lowest()) const;
};

// For the parts of a flag's value, as in `--seeds 1..20`. A message names `flag`.
[[nodiscard]] std::uint64_t whole_value(std::string_view flag, std::string_view text);
[[nodiscard]] double number_value(std::string_view flag, std::string_view text);
[[nodiscard]] std::vector<std::string> split_at(std::string_view text, char separator);

class Console;
struct Command;

struct Invocation {
  const Command& command;
  Arguments arguments;
  std::string program;              ///< how to call this program again, for `reproduce`
  std::span<const GameType> games;  ///< the program's own, beside the built-in ones
  Console& console;
};

struct Command {
  std::string_view name;
  /// As help shows them, which also gives their number: "", "SCENARIO", "[SCENARIO]", "A B",
  /// "PATH...".
  std::string_view operands;
  std::string_view summary;
  std::string_view example;  ///< the words after the program's name
  Flags flags;               ///< `--json` and `--help` come by themselves
  /// May throw the errors of io/errors.hpp, which become a message and an exit code.
  Exit (*run)(const Invocation&) = nullptr;
  bool reads_operands = true;  ///< they name inputs, and "-" is standard input
};

/// The table, in the order of the help page.
[[nodiscard]] std::vector<Command> all_commands();

/// Bad usage if an output flag names one of these files. Operands and input flags are covered
/// already; this is for inputs that come to light later, such as a scenario's map.
void protect_inputs(const Invocation& invocation, std::span<const std::string> inputs);

/// Bad usage if one of these inputs is a pipe, which would be empty the second time.
void refuse_pipes(std::span<const std::string> inputs);

}  // namespace invar2d::harness
