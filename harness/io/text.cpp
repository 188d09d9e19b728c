#include "io/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include "io/text_file.hpp"

namespace invar2d::harness {
namespace {

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }
char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// Takes the digits off the front of `text`, and returns them without leading zeros.
std::string_view take_digits(std::string_view& text) {
  std::size_t first = 0;
  while (first < text.size() && text[first] == '0') {
    ++first;
  }
  std::size_t end = first;
  while (end < text.size() && is_decimal_digit(text[end])) {
    ++end;
  }
  const std::string_view digits = text.substr(first, end - first);
  text.remove_prefix(end);
  return digits;
}

std::string_view without_quotes(std::string_view text) {
  text = trimmed(text);
  if (text.size() >= 2 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0]) {
    return trimmed(text.substr(1, text.size() - 2));
  }
  return text;
}

template <class Number>
std::optional<Number> convert_all(std::string_view text) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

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

/// Insertions, deletions, changes and swaps of neighbours count one each.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const std::size_t width = b.size() + 1;
  std::vector<std::size_t> cost((a.size() + 1) * width);
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      const std::size_t at = i * width + j;
      if (i == 0 || j == 0) {
        cost[at] = i + j;
        continue;
      }
      cost[at] = std::min({cost[at - 1] + 1, cost[at - width] + 1,
                           cost[at - width - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[at] = std::min(cost[at], cost[at - 2 * width - 2] + 1);
      }
    }
  }
  return cost.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  static constexpr std::array<std::string_view, 11> spaces{
      " ", "\t", "\n", "\r", "\f", "\v", "\u00A0", "\u2009", "\u200B", "\u202F", "\uFEFF"};
  const auto visible = [](char c) { return c > ' ' && c < 0x7F; };
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    if (visible(text.front()) && visible(text.back())) {
      break;
    }
    for (const std::string_view space : spaces) {
      text.remove_prefix(text.starts_with(space) ? space.size() : 0);
      text.remove_suffix(text.ends_with(space) ? space.size() : 0);
    }
    if (text.empty()) {
      break;
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    c = lower_letter(c);
  }
  return lower;
}

bool same_ignoring_case(std::string_view a, std::string_view b) {
  return a.size() == b.size() && std::equal(a.begin(), a.end(), b.begin(), [](char x, char y) {
           return lower_letter(x) == lower_letter(y);
         });
}

bool natural_less(std::string_view a, std::string_view b) {
  std::string_view left = a;
  std::string_view right = b;
  while (!left.empty() && !right.empty()) {
    if (is_decimal_digit(left[0]) && is_decimal_digit(right[0])) {
      const std::string_view x = take_digits(left);
      const std::string_view y = take_digits(right);
      if (x != y) {
        return x.size() != y.size() ? x.size() < y.size() : x < y;
      }
    } else if (left[0] != right[0]) {
      return static_cast<unsigned char>(left[0]) < static_cast<unsigned char>(right[0]);
    } else {
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  // Names that differ only in leading zeros are still told apart.
  return left.empty() && right.empty() ? a < b : left.empty();
}

std::optional<double> parse_number(std::string_view text, bool decimal_comma) {
  std::optional<double> number = convert_all<double>(text);
  if (!number) {
    std::string plain(without_quotes(text));
    constexpr std::string_view typographic_minus = "\u2212";
    if (const std::size_t at = plain.find(typographic_minus); at != std::string::npos) {
      plain.replace(at, typographic_minus.size(), "-");
    }
    if (decimal_comma) {
      std::replace(plain.begin(), plain.end(), ',', '.');
    }
    const bool plus = plain.starts_with('+') && !plain.starts_with("+-");
    number = convert_all<double>(std::string_view(plain).substr(plus ? 1 : 0));
  }
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<double> parse_typed_number(std::string_view text) {
  text = without_quotes(text);
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) {
    return parse_number(text);
  }
  const std::optional<double> number = parse_number(text, true);
  const bool like_thousands =
      number && text.size() == comma + 4 && std::abs(*number) >= 1 && std::abs(*number) < 1000;
  return like_thousands ? std::nullopt : number;
}

std::optional<std::uint64_t> parse_whole(std::string_view text) {
  std::string_view digits = without_quotes(text);
  digits.remove_prefix(digits.starts_with('+') ? 1 : 0);
  const std::size_t point = digits.find('.');
  if (point != std::string_view::npos &&
      digits.find_first_not_of('0', point + 1) == std::string_view::npos) {
    digits = digits.substr(0, point);
  }
  if (const auto whole = convert_all<std::uint64_t>(digits)) {
    return whole;
  }
  const std::optional<double> number = parse_number(text);
  if (number && *number >= 0 && *number < 0x1p64 && *number == std::floor(*number)) {
    return static_cast<std::uint64_t>(*number);
  }
  return std::nullopt;
}

std::string number_text(double number) { return fmt::format("{}", number); }

std::optional<std::string> nearest_word(std::string_view word,
                                        std::span<const std::string> candidates) {
  constexpr std::size_t longest_compared = 200;
  const std::string typed = lower_case(trimmed(word).substr(0, longest_compared));
  const std::size_t allowed = std::max<std::size_t>(1, typed.size() / 3);
  std::optional<std::string> nearest;
  std::size_t least = allowed + 2;
  for (const std::string& candidate : candidates) {
    const std::string meant = lower_case(std::string_view(candidate).substr(0, longest_compared));
    std::size_t distance = edit_distance(typed, meant);
    if (distance > allowed || (distance > 0 && distance >= typed.size())) {
      // An abbreviation, or a word with something added, comes after any slip of the finger.
      const bool related = std::min(typed.size(), meant.size()) >= 3 &&
                           (meant.starts_with(typed) || typed.starts_with(meant) ||
                            typed.ends_with(meant) || meant.ends_with(typed));
      distance = allowed + (related ? 1 : 2);
    }
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string did_you_mean(std::string_view word, std::span<const std::string> candidates) {
  const std::optional<std::string> nearest = nearest_word(word, candidates);
  return nearest ? "; did you mean " + in_quotes(*nearest) + "?" : "";
}

std::string suggestion(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t most_listed = 24;
  std::string text = did_you_mean(word, candidates);
  if (!text.empty() || candidates.empty() || candidates.size() > most_listed) {
    return text;
  }
  text = candidates.size() == 1 ? "; the only choice is " : "; the choices are ";
  for (std::size_t k = 0; k < candidates.size(); ++k) {
    text += (k == 0 ? "" : k + 1 == candidates.size() ? " and " : ", ") + candidates[k];
  }
  return text;
}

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
  constexpr std::string_view safe =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
  if (!text.empty() && text.find_first_not_of(safe) == std::string_view::npos) {
    return std::string(text);
  }
  // A shell would drop the line ends that a command prints last.
  const std::string_view start = text.substr(0, text.find_last_not_of('\n') + 1);
  // A file's name may be in another encoding, which a report could not hold.
  const bool is_utf8 = decode_text(text) == text;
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
