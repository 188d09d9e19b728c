#include "io/text.hpp"

#include <algorithm>
#include <array>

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

}  // namespace invar2d::harness
