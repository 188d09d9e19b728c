#include "io/json_skim.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/json_syntax.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t most_bytes_kept = 256;

/// Each `pass_` function returns false at a fault of syntax.
class Skimmer {
 public:
  Skimmer(const std::string& path, const std::function<void(const Skimmed&)>& visit)
      : bytes_(path), visit_(visit) {
    for (std::size_t depth = 1; depth < open_.size(); ++depth) {
      open_[depth].outer = &open_[depth - 1];
      open_[depth].depth = depth;
    }
  }

  void pass_all() {
    pass_space();
    pass_value(open_[0]);
  }

 private:
  /// NUL at the end of the file.
  char peek() { return *at_ != '\0' ? *at_ : peek_into_next_block(); }

  [[gnu::noinline]] char peek_into_next_block() {
    while (at_ == block_.c_str() + block_.size() && !at_end_) {
      const std::string_view bytes = bytes_.next();
      at_end_ = bytes.empty();
      block_.clear();
      decoder_.decode(bytes, at_end_, block_);
      at_ = block_.c_str();
    }
    return *at_;
  }

  bool take(char wanted) {
    const bool found = peek() == wanted;
    at_ += found ? 1 : 0;
    return found;
  }

  void pass_comment() {
    if (take('/') && take('*')) {
      while (peek() != '\0') {
        const char passed = *at_++;
        line_ += passed == '\n' ? 1 : 0;
        if (passed == '*' && take('/')) {
          return;
        }
      }
    }
    while (peek() != '\0' && *at_ != '\n') {
      ++at_;
    }
  }

  /// Gives what follows. Outside of strings, all that is not ASCII can only be a kind of space.
  char pass_space() {
    for (char next = peek();; next = peek()) {
      if (next == '#' || next == '/') {
        pass_comment();
      } else if (next != '\0' && static_cast<signed char>(next) <= ' ') {
        line_ += next == '\n' ? 1 : 0;
        ++at_;
      } else {
        return next;
      }
    }
  }

  static void keep(std::string& text, const char* first, const char* end) {
    text.append(first, std::min<std::size_t>(end - first, most_bytes_kept - text.size()));
  }

  bool pass_string(std::string& text, std::uint64_t& characters) {
    text.clear();
    characters = 0;
    ++at_;
    int escaped = 0;  // how many bytes of an escape are to come
    while (peek() != '\0' && *at_ != '\n') {
      const char* end = at_;
      std::uint64_t count = 0;
      for (; *end != '\0' && *end != '\n' && (*end != '"' || escaped > 0); ++end) {
        if (escaped > 0) {
          escaped += *end == 'u' ? 3 : -1;
        } else {
          escaped = *end == '\\' ? 1 : 0;
          count += starts_character(*end) ? 1 : 0;
        }
      }
      keep(text, at_, end);
      characters += count;
      at_ = end;
      if (*at_ == '"') {
        return take('"');
      }
    }
    return false;
  }

  /// Keeps it in `text`, if there is one.
  bool pass_word(std::string* text) {
    const bool found = is_word_character(peek());
    while (is_word_character(peek())) {
      const char* const end = skip_word(at_);
      if (text != nullptr) {
        keep(*text, at_, end);
      }
      at_ = end;
    }
    return found;
  }

  bool pass_key(Skimmed& member) {
    if (*at_ != '"' || !pass_string(member.key, member.size) || pass_space() != ':') {
      return false;
    }
    ++at_;
    pass_space();
    return true;
  }

  bool pass_container(Skimmed& container) {
    if (container.depth == max_json_depth) {
      throw InputError({bytes_.path(), line_}, nesting_complaint());
    }
    const bool is_object = container.kind == Value::Kind::object;
    const char closer = is_object ? '}' : ']';
    Skimmed& inner = open_[container.depth + 1];
    inner.key.clear();
    container.size = container.longest_text = 0;
    ++at_;
    while (pass_space() != closer) {
      if (!is_object && is_word_character(*at_)) {
        pass_word(nullptr);  // by far the most common value
      } else if ((is_object && !pass_key(inner)) || !pass_value(inner)) {
        return false;
      } else if (inner.kind == Value::Kind::text) {
        container.longest_text = std::max(container.longest_text, inner.size);
      }
      ++container.size;
      if (pass_space() != closer && !take(',')) {
        return false;
      }
    }
    return take(closer);
  }

  bool pass_value(Skimmed& value) {
    value.line = line_;
    value.text.clear();
    bool sound = false;
    if (*at_ == '{' || *at_ == '[') {
      value.kind = *at_ == '{' ? Value::Kind::object : Value::Kind::list;
      sound = pass_container(value);
    } else if (*at_ == '"') {
      value.kind = Value::Kind::text;
      sound = pass_string(value.text, value.size);
    } else {
      value.kind = Value::Kind::number;
      sound = pass_word(&value.text);
    }
    if (sound && (!value.key.empty() || value.kind == Value::Kind::object)) {
      visit_(value);
    }
    return sound;
  }

  ByteReader bytes_;
  TextDecoder decoder_;
  const std::function<void(const Skimmed&)>& visit_;
  std::array<Skimmed, max_json_depth + 1> open_;  ///< the value that the walk is in, by depth
  std::string block_;
  const char* at_ = block_.c_str();
  std::size_t line_ = 1;
  bool at_end_ = false;
};

}  // namespace

bool Skimmed::has_key(std::string_view wanted) const {
  return key.size() >= wanted.size() && same_ignoring_case(trimmed(key), wanted);
}

std::string Skimmed::path() const {
  if (outer == nullptr) {
    return "";
  }
  if (outer->kind == Value::Kind::list) {
    return fmt::format("{}[{}]", outer->path(), outer->size);
  }
  const std::string quoted = in_quotes(key);
  return outer->path() + (depth == 1 ? "" : ".") + quoted.substr(1, quoted.size() - 2);
}

void skim_json(const std::string& path, const std::function<void(const Skimmed&)>& visit) {
  Skimmer(path, visit).pass_all();
}

}  // namespace invar2d::harness
