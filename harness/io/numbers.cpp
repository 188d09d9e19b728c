#include "io/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "io/text.hpp"

namespace invar2d::harness {
namespace {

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

}  // namespace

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

std::optional<double> parse_non_finite(std::string_view text) {
  const double sign = text.starts_with('-') ? -1 : 1;
  const std::string word = lower_case(text.substr(text.find_first_of("+-") == 0 ? 1 : 0));
  if (word == "nan" || word.starts_with("nan(") || word.starts_with("1.#ind") ||
      word.starts_with("1.#qnan")) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  if (word == "inf" || word == "infinity" || word == "∞" || word.starts_with("1.#inf")) {
    return sign * std::numeric_limits<double>::infinity();
  }
  return std::nullopt;
}

bool could_group_thousands(std::string_view number) {
  if (number.size() < 5 || (number[number.size() - 4] != '.' && number[number.size() - 4] != ',')) {
    return false;
  }
  number.remove_prefix(std::min(number.find_first_of("0123456789"), number.size()));
  return number.size() >= 5 && number.size() <= 7 && number.front() != '0' &&
         number.find_first_not_of("0123456789,.") == std::string_view::npos;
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

int digits_to_tell(double a, double b, int least) {
  constexpr int most_digits = 17;
  int digits = least;
  while (digits < most_digits && a != b &&
         fmt::format("{:.{}g}", a, digits - 1) == fmt::format("{:.{}g}", b, digits - 1)) {
    ++digits;
  }
  return digits;
}

}  // namespace invar2d::harness
