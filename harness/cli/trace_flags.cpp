#include "cli/trace_flags.hpp"

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "trace/column_guesses.hpp"

namespace invar2d::harness {
namespace {

std::pair<Column, std::string> read_column_entry(std::string_view entry) {
  const std::size_t equals = entry.find('=');
  if (equals == std::string_view::npos) {
    throw InputError("--columns takes NAME=HEADING, as in step=frame,x=pos_x, not " +
                     in_quotes(entry));
  }
  const std::string_view name = trimmed(entry.substr(0, equals));
  const std::string_view heading = trimmed(entry.substr(equals + 1));
  if (const std::optional<Column> column = column_named(name)) {
    return {*column, std::string(heading)};
  }
  const std::vector<std::string> names(column_names.begin(), column_names.end());
  throw InputError(fmt::format("--columns knows no column {}{}", in_quotes(name),
                               column_named(heading)
                                   ? "; the log's own heading comes second, as in " +
                                         shell_word(fmt::format("{}={}", heading, name))
                                   : suggestion(name, names)));
}

}  // namespace

Flags trace_flags() {
  return {
      {"--columns", "NAME=HEADING", Flag::Kind::text,
       "the log's own headings, as in step=frame,x=pos_x", true},
      {"--mass", "M", Flag::Kind::number, "the mass of every body, for a log without masses"},
      {"--ignore", "GLOB", Flag::Kind::text, "leave out the bodies whose id matches", true},
  };
}

TraceFormat read_trace_format(const Arguments& arguments) {
  TraceFormat format{.mass = arguments.number("--mass"), .ignored = arguments.texts("--ignore")};
  if (format.mass && *format.mass <= 0) {
    throw InputError(fmt::format("--mass must be above 0, not {}", *format.mass));
  }
  for (const std::string& list : arguments.texts("--columns")) {
    std::bitset<column_names.size()> named;
    for (const std::string& entry : split_at(list, ',')) {
      if (trimmed(entry).empty()) {
        continue;
      }
      const std::pair<Column, std::string> own = read_column_entry(entry);
      if (named[index_of(own.first)]) {
        throw InputError(fmt::format("--columns names {} twice", name_of(own.first)));
      }
      named.set(index_of(own.first));
      // A later flag counts, so that a command can be added to.
      std::erase_if(format.headings, [&](const auto& other) { return other.first == own.first; });
      format.headings.push_back(own);
    }
  }
  return format;
}

}  // namespace invar2d::harness
