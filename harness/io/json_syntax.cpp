#include "io/json_syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include "io/document.hpp"
#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace invar2d::harness {
namespace {

constexpr std::string_view escape_letters = "\"\\/bfnrt";
constexpr std::string_view escaped_characters = "\"\\/\b\f\n\r\t";

constexpr bool is_word_character(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '.' ||
         c == '-' || c == '+' || c == '_';
}

/// Past a number or a bare word.
const char* skip_word(const char* at) {
  while (is_word_character(*at)) {
    ++at;
  }
  return at;
}

/// The code unit of a "\uXXXX".
std::optional<char32_t> escaped_unit(const char* at) {
  if (at[0] != '\\' || at[1] != 'u' || strnlen(at, 6) < 6) {
    return std::nullopt;
  }
  unsigned unit = 0;
  const bool whole = std::from_chars(at + 2, at + 6, unit, 16).ptr == at + 6;
  return whole ? std::optional<char32_t>(unit) : std::nullopt;
}

/// Walks the grammar, and keeps nothing but the keys of the objects that it is in.
class SyntaxChecker {
 public:
  explicit SyntaxChecker(const std::string& text) : text_(text), at_(text.c_str()) {}

  void check_all() {
    if (const std::size_t zero = text_.find('\0'); zero != std::string::npos) {
      fail(at_ + zero, "a NUL byte; this is not a JSON text file, or it is damaged");
    }
    at_ = skip_space(at_);
    if (*at_ == '\0') {
      fail(at_, "the file is empty; it must hold JSON");
    }
    check_value(0);
    if (*at_ != '\0') {
      fail_expecting("the end of the file");
    }
  }

 private:
  [[noreturn]] void fail(const char* where, std::string cause) const {
    throw SyntaxFault{static_cast<std::size_t>(where - text_.c_str()), std::move(cause)};
  }

  [[noreturn]] void fail_expecting(std::string_view wanted) const {
    const std::string_view rest = at_;
    if (rest.empty()) {
      fail(at_, fmt::format("expected {}, but the file ends; is it cut short?", wanted));
    }
    if (rest.starts_with("/*")) {
      fail(at_, "this comment is never closed");
    }
    const bool other_quotes = rest[0] == '\'' || rest.starts_with("“") || rest.starts_with("”");
    fail(at_, fmt::format("expected {}, but found {}{}", wanted,
                          in_quotes(rest.substr(0, rest.find_first_of(" \n,:]}", 1))),
                          other_quotes ? "; JSON needs straight double quotes" : ""));
  }

  /// Leaves `at_` at what follows the value.
  void check_value(std::size_t depth) {
    if (*at_ == '{' || *at_ == '[') {
      if (depth == max_json_depth) {
        fail(at_, fmt::format("the nesting is deeper than the limit of {}", max_json_depth));
      }
      check_container(depth + 1);
    } else if (*at_ == '"') {
      check_string();
    } else {
      check_word();
    }
    at_ = skip_space(at_);
  }

  void check_container(std::size_t depth) {
    const bool is_object = *at_ == '{';
    const char closer = is_object ? '}' : ']';
    const std::size_t first_key = is_object ? keys_.size() : 0;
    at_ = skip_space(at_ + 1);
    while (*at_ != closer) {
      if (is_object) {
        check_key();
      }
      check_value(depth);
      if (*at_ == ',') {
        at_ = skip_space(at_ + 1);
      } else if (*at_ != closer) {
        fail_expecting(fmt::format("a comma or \"{}\"", closer));
      }
    }
    ++at_;
    if (is_object && keys_.size() > first_key) {
      refuse_twin_keys(first_key);
    }
  }

  void check_key() {
    const char* const key = at_;
    if (*key != '"') {
      fail_expecting("a key in double quotes");
    }
    check_string();
    keys_.emplace_back(read_string(key), key);
    at_ = skip_space(at_);
    if (*at_ != ':') {
      fail_expecting("a colon");
    }
    at_ = skip_space(at_ + 1);
  }

  void refuse_twin_keys(std::size_t first_key) {
    std::sort(keys_.begin() + static_cast<std::ptrdiff_t>(first_key), keys_.end());
    for (std::size_t k = first_key + 1; k < keys_.size(); ++k) {
      if (keys_[k].first == keys_[k - 1].first) {
        fail(keys_[k].second,
             fmt::format("duplicate key {}; keep one of the two", in_quotes(keys_[k].first)));
      }
    }
    keys_.resize(first_key);
  }

  void check_string() {
    const char* const opening = at_++;
    for (at_ += std::strcspn(at_, "\"\\\n"); *at_ == '\\'; at_ += std::strcspn(at_, "\"\\\n")) {
      if (escape_letters.find(at_[1]) == std::string_view::npos && !escaped_unit(at_)) {
        fail(at_, R"(this backslash starts no escape; write \\ for one, or / in a path)");
      }
      at_ += 2;
    }
    if (*at_ != '"') {
      fail(opening, "this string is not closed on its line");
    }
    ++at_;
  }

  void check_word() {
    const char* digits_end = at_;
    while (*digits_end >= '0' && *digits_end <= '9') {
      ++digits_end;
    }
    const char* const end = skip_word(digits_end);
    const bool short_whole = end == digits_end && end != at_ && end - at_ < 20;
    if (!short_whole) {
      const std::string_view word(at_, static_cast<std::size_t>(end - at_));
      if (!same_ignoring_case(word, "true") && !same_ignoring_case(word, "false") &&
          !same_ignoring_case(word, "null") && !parse_number(word)) {
        if (word.find_first_of("+-.0123456789") == 0) {
          fail(at_, in_quotes(word) + " is not a number, or is out of range");
        }
        fail_expecting("a value");
      }
    }
    at_ = end;
  }

  const std::string& text_;
  const char* at_;
  std::vector<std::pair<std::string, const char*>> keys_;
};

const char* skip_string(const char* at) {
  ++at;
  for (at += std::strcspn(at, "\"\\"); *at == '\\'; at += std::strcspn(at, "\"\\")) {
    at += 2;
  }
  return at + 1;
}

}  // namespace

std::optional<SyntaxFault> find_syntax_fault(const std::string& text) {
  try {
    SyntaxChecker(text).check_all();
  } catch (const SyntaxFault& fault) {
    return fault;
  }
  return std::nullopt;
}

const char* skip_space(const char* at) {
  while (true) {
    if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
      ++at;
    } else if (at[0] == '\xC2' && at[1] == '\xA0') {  // pasted from a web page
      at += 2;
    } else if (at[0] == '\xEF' && at[1] == '\xBB' && at[2] == '\xBF') {  // a second BOM
      at += 3;
    } else if (*at == '#' || (at[0] == '/' && at[1] == '/')) {
      at += std::strcspn(at, "\n");
    } else {
      const char* const closer = at[0] == '/' && at[1] == '*' ? std::strstr(at + 2, "*/") : nullptr;
      if (closer == nullptr) {
        return at;
      }
      at = closer + 2;
    }
  }
}

const char* skip_value(const char* at) {
  if (*at != '[' && *at != '{') {
    return *at == '"' ? skip_string(at) : skip_word(at);
  }
  std::size_t depth = 0;
  while (true) {
    if (*at == '"') {
      at = skip_string(at);
    } else if (*at == '[' || *at == '{') {
      ++depth;
      ++at;
    } else if (*at == ']' || *at == '}') {
      ++at;
      if (--depth == 0) {
        return at;
      }
    } else {
      at = skip_space(at);
      at += *at == ',' ? 1 : std::strcspn(at, "\"[]{}/#");
    }
  }
}

std::string read_string(const char* at) {
  std::string text;
  for (++at;;) {
    const std::size_t plain = std::strcspn(at, "\"\\");
    text.append(at, plain);
    at += plain;
    if (*at == '"') {
      return text;
    }
    if (const std::optional<char32_t> unit = escaped_unit(at)) {
      at += 6;
      const char32_t next = escaped_unit(at).value_or(0);
      const bool pair = (*unit & 0xFC00U) == 0xD800 && (next & 0xFC00U) == 0xDC00;
      append_utf8(pair ? 0x10000 + ((*unit & 0x3FFU) << 10U | (next & 0x3FFU)) : *unit, text);
      at += pair ? 6 : 0;
    } else {
      text += escaped_characters.at(escape_letters.find(at[1]));
      at += 2;
    }
  }
}

}  // namespace invar2d::harness
