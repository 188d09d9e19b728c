#include <fmt/format.h>

#include <filesystem>

#include "cli/command.hpp"
#include "io/errors.hpp"
#include "io/numbers.hpp"
#include "io/output_file.hpp"
#include "io/quoting.hpp"
#include "platform/paths.hpp"
#include "platform/streams.hpp"

namespace invar2d::harness {

Flags joined(std::initializer_list<Flags> groups) {
  Flags all;
  for (const Flags& group : groups) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

std::optional<std::string> Arguments::text(std::string_view flag) const {
  const auto found = values.find(flag);
  if (found == values.end() || found->second.empty()) {
    return std::nullopt;
  }
  return found->second.back();
}

std::vector<std::string> Arguments::texts(std::string_view flag) const {
  const auto found = values.find(flag);
  return found == values.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::uint64_t> Arguments::whole(std::string_view flag, std::uint64_t low,
                                              std::uint64_t high) const {
  const std::optional<std::string> given = text(flag);
  if (!given) {
    return std::nullopt;
  }
  const std::uint64_t value = whole_value(flag, *given);
  if (value < low || value > high) {
    throw InputError(fmt::format("{} must be at {} {}, not {}", flag,
                                 value < low ? "least" : "most", value < low ? low : high, value));
  }
  return value;
}

std::optional<double> Arguments::number(std::string_view flag, double low) const {
  const std::optional<std::string> given = text(flag);
  if (!given) {
    return std::nullopt;
  }
  const double value = number_value(flag, *given);
  if (value < low) {
    throw InputError(fmt::format("{} must be at least {}, not {}", flag, low, value));
  }
  return value;
}

std::uint64_t whole_value(std::string_view flag, std::string_view text) {
  const std::optional<std::uint64_t> value = parse_whole(text);
  if (!value) {
    throw InputError(
        fmt::format("{} takes a whole number from 0 up, not {}", flag, in_quotes(text)));
  }
  return *value;
}

double number_value(std::string_view flag, std::string_view text) {
  const std::optional<double> value = parse_number(text);
  if (!value) {
    throw InputError(fmt::format("{} takes a finite number, not {}", flag, in_quotes(text)));
  }
  return *value;
}

std::vector<std::string> split_at(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char character : text) {
    if (character == separator) {
      parts.emplace_back();
    } else {
      parts.back() += character;
    }
  }
  return parts;
}

void protect_inputs(const Invocation& invocation, std::span<const std::string> inputs) {
  // An input that is no file is a built-in scenario's name, or "random".
  std::vector<std::string> files;
  for (const std::string& input : inputs) {
    if (std::error_code ignored; std::filesystem::exists(as_path(input), ignored)) {
      files.push_back(input);
    }
  }
  std::vector<std::string> outputs;
  for (const Flag& flag : invocation.command.flags) {
    if (flag.kind == Flag::Kind::output_file && invocation.arguments.has(flag.name)) {
      outputs.push_back(*invocation.arguments.text(flag.name));
    }
  }
  guard_outputs(files, outputs);
}

void refuse_pipes(std::span<const std::string> inputs) {
  for (const std::string& input : inputs) {
    if (is_pipe(input)) {
      throw InputError({input}, "a pipe cannot be read more than once; save it to a file first");
    }
  }
}

}  // namespace invar2d::harness
