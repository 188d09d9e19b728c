#include "io/glob.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "io/text.hpp"
#include "platform/paths.hpp"

namespace invar2d::harness {
namespace {

/// The bytes of UTF-8 sort as its characters do, so they need no decoding.
std::string_view take_character(std::string_view& text) {
  const auto end = std::find_if(text.begin() + 1, text.end(), starts_character);
  const std::string_view character = text.substr(0, static_cast<std::size_t>(end - text.begin()));
  text.remove_prefix(character.size());
  return character;
}

std::string_view take_literal(std::string_view& glob) {
  glob.remove_prefix(glob.size() > 1 && glob[0] == '\\' ? 1 : 0);
  return take_character(glob);
}

/// Whether the [...] that `glob` starts with has the character. Nothing if it is never closed.
std::optional<bool> take_set(std::string_view& glob, std::string_view character) {
  std::string_view rest = glob.substr(1);
  const bool negated = rest.starts_with('!') || rest.starts_with('^');
  rest.remove_prefix(negated ? 1 : 0);
  bool found = false;
  while (!rest.empty()) {
    const std::string_view low = take_literal(rest);
    std::string_view high = low;
    if (rest.size() > 1 && rest[0] == '-' && rest[1] != ']') {
      rest.remove_prefix(1);
      high = take_literal(rest);
    }
    found = found || (low <= character && character <= high);
    if (rest.starts_with(']')) {
      glob = rest.substr(1);
      return found != negated;
    }
  }
  return std::nullopt;
}

bool take_match(std::string_view& glob, std::string_view character) {
  if (glob[0] == '?') {
    glob.remove_prefix(1);
    return true;
  }
  const std::optional<bool> in_set = glob[0] == '[' ? take_set(glob, character) : std::nullopt;
  return in_set ? *in_set : take_literal(glob) == character;
}

}  // namespace

bool matches_glob(std::string_view glob, std::string_view name) {
  // What followed the last star, and the name after what that star has taken so far.
  std::optional<std::pair<std::string_view, std::string_view>> after_star;
  while (!name.empty()) {
    if (glob.starts_with('*')) {
      glob.remove_prefix(1);
      after_star = {glob, name};
    } else if (glob.empty() || !take_match(glob, take_character(name))) {
      if (!after_star) {
        return false;
      }
      take_character(after_star->second);
      glob = after_star->first;
      name = after_star->second;
    }
  }
  return glob.find_first_not_of('*') == std::string_view::npos;
}

std::vector<std::string> expanded_wildcards(const std::string& path) {
  const std::filesystem::path folder = as_path(path).parent_path();
  std::string glob;
  for (const char c : lower_case(as_path(path).filename().string())) {
    glob.append(c == '[' ? "\\" : "").push_back(c);
  }
  std::vector<std::string> found;
  if (glob.find_first_of("*?") != std::string::npos) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder / as_path("."), error), end;
         !error && entry != end; entry.increment(error)) {
      const std::string name = entry->path().filename().string();
      if (!name.starts_with('.') && matches_glob(glob, lower_case(name))) {
        found.push_back((folder / as_path(name)).string());
      }
    }
  }
  std::sort(found.begin(), found.end());
  return found.empty() ? std::vector{path} : found;
}

}  // namespace invar2d::harness
