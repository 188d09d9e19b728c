#include "scenario/input_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"
#include "scenario/scenario.hpp"

namespace invar2d::harness {
namespace {

const std::string* declared_action(std::string_view name, std::span<const std::string> actions) {
  const auto found = std::find_if(actions.begin(), actions.end(), [&](const std::string& action) {
    return same_ignoring_case(action, name);
  });
  return found == actions.end() ? nullptr : &*found;
}

std::string unknown_action(std::string_view name, std::span<const std::string> actions) {
  return "there is no action " + in_quotes(name) +
         (actions.empty()
              ? "; only a game or a trigger declares actions, and this scenario has none"
              : suggestion(name, actions));
}

void sort_by_step(std::vector<InputChange>& changes) {
  std::stable_sort(changes.begin(), changes.end(),
                   [](const InputChange& a, const InputChange& b) { return a.step < b.step; });
}

struct InputWord {
  std::string text;
  std::size_t column = 0;
};

bool is_input_digit(std::string_view line, std::size_t at) {
  return at < line.size() && line[at] >= '0' && line[at] <= '9';
}

/// The length of the separator at `at`, or 0. Spreadsheets add commas, semicolons and quotes.
std::size_t separator_length(std::string_view line, std::size_t at) {
  if (line[at] == ',') {
    return at > 0 && is_input_digit(line, at - 1) && is_input_digit(line, at + 1) ? 0 : 1;
  }
  if (line[at] == ';' || line[at] == '"') {
    return 1;
  }
  for (std::size_t length = 1; length <= 3; ++length) {
    if (trimmed(line.substr(at, length)).empty()) {
      return length;
    }
  }
  return 0;
}

/// "aim = 0.5" and "+ fire" are one word each.
std::vector<InputWord> input_words(std::string_view line) {
  line = line.substr(0, std::min(line.find('#'), line.find("//")));
  std::vector<InputWord> words;
  bool apart = true;
  for (std::size_t at = 0; at < line.size();) {
    if (const std::size_t length = separator_length(line, at); length > 0) {
      apart = true;
      at += length;
      continue;
    }
    const bool joins = !words.empty() && (line[at] == '=' || words.back().text.ends_with('=') ||
                                          words.back().text == "+" || words.back().text == "-");
    if (apart && !joins) {
      words.push_back({"", at + 1});
    }
    apart = false;
    // Word processors turn a hyphen into a dash or a minus sign.
    const bool dash = line.substr(at).starts_with("–") || line.substr(at).starts_with("−");
    words.back().text += dash ? '-' : line[at];
    at += dash ? 3 : 1;
  }
  return words;
}

InputChange read_change(std::string_view word, std::uint64_t step, const Place& place,
                        std::span<const std::string> actions) {
  const std::size_t equals = word.find('=');
  const bool signed_word = word[0] == '+' || word[0] == '-';
  if (signed_word == (equals != std::string_view::npos)) {
    throw InputError(place, "expected +action, -action or action=NUMBER, not " + in_quotes(word));
  }
  const std::string_view name = signed_word ? word.substr(1) : word.substr(0, equals);
  const std::string* const action = declared_action(name, actions);
  if (action == nullptr) {
    throw InputError(place, unknown_action(name, actions));
  }
  const std::optional<double> value =
      signed_word ? (word[0] == '+' ? 1 : 0) : parse_typed_number(word.substr(equals + 1));
  if (!value) {
    throw InputError(place, fmt::format("the value of {} must be a number such as 0.37, not {}",
                                        *action, in_quotes(word.substr(equals + 1))));
  }
  return {step, *action, *value};
}

/// The last value that one line gives an action at a step.
struct LineValue {
  std::size_t line = 0;
  double value = 0;
};

}  // namespace

bool is_action_name(std::string_view name) {
  const std::vector<InputWord> words = input_words(name);
  return words.size() == 1 && words[0].text == name && name.find_first_of("+-") != 0 &&
         name.find_first_of("=,") == std::string_view::npos;
}

std::vector<InputChange> parse_input(std::string_view text, const std::string& file,
                                     std::span<const std::string> actions) {
  std::vector<InputChange> changes;
  std::map<std::pair<std::uint64_t, std::string>, LineValue> given;
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    const std::vector<InputWord> words = input_words(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
    if (words.empty()) {
      continue;
    }
    const std::string_view first = words[0].text;
    const auto step = parse_whole(first.substr(0, first.size() - (first.ends_with(':') ? 1 : 0)));
    if (!step) {
      throw InputError({file, line, words[0].column},
                       "a line must start with its step, a whole number from 0, not " +
                           in_quotes(first) + "; a comment starts with #");
    }
    for (std::size_t k = 1; k < words.size(); ++k) {
      const Place place{file, line, words[k].column};
      changes.push_back(read_change(words[k].text, *step, place, actions));
      const InputChange& change = changes.back();
      // Lines come in any order, so no later line can be said to win.
      LineValue& earlier = given[{*step, change.action}];
      if (earlier.line != 0 && earlier.line != line && earlier.value != change.value) {
        throw InputError(place, fmt::format("line {} gives {} another value at step {}; keep one",
                                            earlier.line, change.action, *step));
      }
      earlier = {line, change.value};
    }
  }
  sort_by_step(changes);
  return changes;
}

std::vector<InputChange> read_input_file(const std::string& path,
                                         std::span<const std::string> actions) {
  return parse_input(read_text(path), path, actions);
}

std::vector<InputChange> script_input(const Scenario& scenario,
                                      std::span<const std::string> actions) {
  std::vector<InputChange> changes;
  for (const ScriptEntry& entry : scenario.script) {
    const auto* const press = std::get_if<PressAction>(&entry.action);
    if (press == nullptr) {
      continue;
    }
    const std::string* const action = declared_action(press->action, actions);
    if (action == nullptr) {
      entry.source.fail(": " + unknown_action(press->action, actions));
    }
    if (!entry.on) {
      changes.push_back({entry.step, *action, press->value});
    }
  }
  sort_by_step(changes);
  return changes;
}

std::vector<std::string> trigger_actions(const Scenario& scenario) {
  std::set<std::string> names;
  for (const ScriptEntry& entry : scenario.script) {
    if (entry.on && !entry.on->action.empty()) {
      names.insert(entry.on->action);
    }
  }
  return {names.begin(), names.end()};
}

std::string input_text(std::span<const InputChange> changes) {
  std::string text = "# invar2d input, version 1: STEP +action -action action=NUMBER";
  for (std::size_t k = 0; k < changes.size(); ++k) {
    const InputChange& change = changes[k];
    if (k == 0 || change.step != changes[k - 1].step) {
      text += "\n" + std::to_string(change.step);
    }
    const std::string value = number_text(change.value);
    text += value == "1"   ? " +" + change.action
            : value == "0" ? " -" + change.action
                           : " " + change.action + "=" + value;
  }
  return text + "\n";
}

}  // namespace invar2d::harness
