#include "io/quoting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/text.hpp"
#include "io/text_file.hpp"
#include "platform/system.hpp"

namespace invar2d::harness {
namespace {

bool is_control_character(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7F; }

std::string in_single_quotes(std::string_view text) {
  std::string word = "'";
  for (const char c : text) {
    word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  }
  return word + "'";
}

/// As `printf %b` reads it.
std::string with_escapes(std::string_view text, bool is_utf8) {
  std::string escaped;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (is_control_character(c) || (byte >= 0x80 && !is_utf8)) {
      escaped += c == '\n' ? "\\n" : fmt::format("\\0{:03o}", static_cast<int>(byte));
    } else {
      escaped.append(c == '\\' ? 2 : 1, c);
    }
  }
  return escaped;
}

/// As a program's C library reads it, to which backslashes are special only before a quote.
std::string as_windows_argument(std::string_view text) {
  std::string word = "\"";
  const auto double_last_backslashes = [&] {
    word.append(word.size() - 1 - word.find_last_not_of('\\'), '\\');
  };
  for (const char c : text) {
    if (c == '"') {
      double_last_backslashes();
      word += '\\';
    }
    word += c;
  }
  double_last_backslashes();
  return word + '"';
}

}  // namespace

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::string shown = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (shown.size() > longest && starts_character(c)) {
      shown += "...";
      break;
    }
    if (is_control_character(c)) {
      shown += c == '\n' ? "\\n" : fmt::format("\\x{:02x}", byte);
    } else {
      shown += c;
    }
  }
  return shown + '"';
}

std::string shell_word(std::string_view text) {
  return on_windows ? cmd_word(text) : posix_shell_word(text);
}

std::string cmd_word(std::string_view text) {
  constexpr std::string_view safe =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.:/\\";
  if (!text.empty() && text.find_first_not_of(safe) == std::string_view::npos) {
    return std::string(text);
  }
  // cmd takes every quote to open or close, and expands a % even within them. Where that could do
  // harm, a caret hides each quote from it, and all else that it heeds.
  const auto quotes = std::ranges::count(text, '"');
  const bool needs_carets = quotes % 2 != 0 || text.find_first_of(quotes > 0 ? "%&|<>()^" : "%") !=
                                                   std::string_view::npos;
  std::string word;
  for (const char c : as_windows_argument(text)) {
    word +=
        needs_carets && std::string_view("\"%&|<>()^").find(c) != std::string_view::npos ? "^" : "";
    // cmd cannot pass a control character on. No file's name has one, and in JSON it is a blank.
    word += is_control_character(c) ? ' ' : c;
  }
  return word;
}

std::string posix_shell_word(std::string_view text) {
  constexpr std::string_view safe =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
  if (!text.empty() && text.find_first_not_of(safe) == std::string_view::npos) {
    return std::string(text);
  }
  // A shell would drop the line ends that a command prints last.
  const std::string_view start = text.substr(0, text.find_last_not_of('\n') + 1);
  // A file's name may be in another encoding, which a report could not hold.
  const bool is_utf8 = as_utf8(text) == text;
  if (is_utf8 && std::none_of(start.begin(), start.end(), is_control_character)) {
    return in_single_quotes(text);
  }
  return "\"$(printf %b " + in_single_quotes(with_escapes(start, is_utf8)) + ")\"" +
         (start.size() < text.size() ? in_single_quotes(text.substr(start.size())) : "");
}

std::string csv_field(std::string_view text, char separator) {
  if (text.find_first_of("\"\n\r") == std::string_view::npos &&
      text.find(separator) == std::string_view::npos && trimmed(text).size() == text.size()) {
    return std::string(text);
  }
  std::string field = "\"";
  for (const char c : text) {
    field.append(c == '"' ? 2 : 1, c);
  }
  return field + '"';
}

}  // namespace invar2d::harness
