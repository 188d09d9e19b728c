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

/// What a byte is outside of strings. A comma is a gap, and so is all beyond ASCII, which can only
/// be a kind of space.
enum class ByteRole : std::uint8_t { gap, word, other };

constexpr std::array<ByteRole, 256> byte_roles = [] {
  std::array<ByteRole, 256> roles{};
  for (std::size_t byte = 0; byte < 0x80; ++byte) {
    const auto c = static_cast<char>(byte);
    const bool gap = c == ',' || (c > 0 && c <= ' ');
    roles[byte] = gap ? ByteRole::gap : is_word_character(c) ? ByteRole::word : ByteRole::other;
  }
  return roles;
}();

ByteRole role_of(char byte) { return byte_roles[static_cast<unsigned char>(byte)]; }

/// A `pass_` function that gives a truth value gives false at a fault of syntax.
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

  /// Gives what follows.
  [[gnu::always_inline]] char pass_space() {
    for (char next = peek();; next = peek()) {
      if (role_of(next) == ByteRole::gap) {
        line_ += next == '\n' ? 1 : 0;
        ++at_;
      } else if (next == '#' || next == '/') {
        pass_comment();
      } else {
        return next;
      }
    }
  }

  /// Passes a run of numbers in a list, which most of a large file is. Gives how many they were.
  std::uint64_t pass_words() {
    std::uint64_t words = 0;
    ByteRole before = ByteRole::gap;
    while (role_of(peek()) != ByteRole::other) {
      const char* end = at_;
      std::size_t lines = 0;
      for (ByteRole role = role_of(*end); role != ByteRole::other; role = role_of(*++end)) {
        words += role > before ? 1 : 0;
        lines += *end == '\n' ? 1 : 0;
        before = role;
      }
      line_ += lines;
      at_ = end;
    }
    return words;
  }

  void keep_up_to(const char* end, std::string& text) {
    text.append(at_, std::min<std::size_t>(end - at_, most_bytes_kept - text.size()));
    at_ = end;
  }

  bool pass_string(std::string& text, std::uint64_t& characters) {
    text.clear();
    characters = 0;
    ++at_;
    while (peek() != '\0' && *at_ != '\n' && *at_ != '"') {
      const char* end = at_;
      while (static_cast<signed char>(*end) > '"' && *end != '\\') {
        ++end;
      }
      if (end != at_) {
        characters += static_cast<std::uint64_t>(end - at_);
        keep_up_to(end, text);
      } else if (take('\\')) {
        pass_escape();
        ++characters;
      } else {
        characters += starts_character(*at_) ? 1 : 0;
        keep_up_to(at_ + 1, text);
      }
    }
    return take('"');
  }

  void pass_escape() {
    for (int left = peek() == 'u' ? 5 : 1; left > 0 && peek() != '\0'; --left) {
      ++at_;
    }
  }

  bool pass_word(std::string& text) {
    text.clear();
    while (role_of(peek()) == ByteRole::word) {
      keep_up_to(skip_word(at_), text);
    }
    return !text.empty();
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
      if (!is_object && role_of(*at_) == ByteRole::word) {
        container.size += pass_words();
        continue;
      }
      if ((is_object && !pass_key(inner)) || !pass_value(inner)) {
        return false;
      }
      if (inner.kind == Value::Kind::text) {
        container.longest_text = std::max(container.longest_text, inner.size);
      }
      ++container.size;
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
      sound = pass_word(value.text);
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
