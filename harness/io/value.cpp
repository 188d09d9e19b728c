#include <fmt/format.h>

#include <algorithm>

#include "io/document.hpp"
#include "io/json_syntax.hpp"
#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/suggestions.hpp"
#include "io/text.hpp"

namespace invar2d::harness {
namespace {

/// From the end of an item or member to the next one, or to the closing bracket.
const char* skip_comma(const char* at) {
  at = skip_space(at);
  return *at == ',' ? skip_space(at + 1) : at;
}

}  // namespace

const char* Value::start() const { return document_->text_.c_str() + offset_; }

Value Value::moved_to(const char* position) const {
  return {document_, static_cast<std::size_t>(position - document_->text_.c_str())};
}

Value::Kind Value::kind() const {
  switch (*start()) {
    case '{':
      return Kind::object;
    case '[':
      return Kind::list;
    case '"':
      return Kind::text;
    case 't':
    case 'T':
    case 'f':
    case 'F':
      return Kind::boolean;
    case 'n':
    case 'N':
      return Kind::null;
    default:
      return Kind::number;
  }
}

std::string_view Value::source() const {
  const char* const first = start();
  return {first, static_cast<std::size_t>(skip_value(first) - first)};
}

void Value::fail_kind(std::string_view name) const {
  const std::string found = kind() == Kind::object ? "an object"
                            : kind() == Kind::list ? "a list"
                            : kind() == Kind::text ? in_quotes(text())
                                                   : std::string(source().substr(0, 40));
  fail(fmt::format("must be {}, not {}", name, found));
}

void Value::expect(Kind wanted, std::string_view name) const {
  if (kind() != wanted) {
    fail_kind(name);
  }
}

double Value::number() const {
  std::optional<double> number;
  if (kind() == Kind::number) {
    number = parse_number(source());
  } else if (kind() == Kind::text) {
    number = parse_typed_number(text());
    if (!number && parse_number(text(), true)) {
      fail_kind("a number with a decimal point and no thousands separator");
    }
  }
  if (!number) {
    fail_kind("a number");
  }
  return *number;
}

std::uint64_t Value::whole(std::uint64_t most) const {
  const std::optional<std::uint64_t> whole =
      kind() == Kind::text ? parse_whole(text()) : parse_whole(source());
  if (!whole || *whole > most) {
    fail_kind(most == UINT64_MAX ? "a whole number, 0 or more"
                                 : fmt::format("a whole number from 0 to {}", most));
  }
  return *whole;
}

bool Value::boolean() const {
  const std::string word = lower_case(kind() == Kind::text ? trimmed(text()) : source());
  if (word != "true" && word != "false" && word != "1" && word != "0") {
    fail_kind("true or false");
  }
  return word == "true" || word == "1";
}

std::string Value::text() const {
  // So that a name such as 7 needs no quotes on the command line.
  if (kind() == Kind::number) {
    return std::string(source());
  }
  expect(Kind::text, "a string");
  return read_string(start());
}

std::size_t Value::choice(std::span<const std::string> choices) const {
  const std::string word = text();
  for (std::size_t k = 0; k < choices.size(); ++k) {
    if (same_ignoring_case(trimmed(word), choices[k])) {
      return k;
    }
  }
  fail("cannot be " + in_quotes(word) + suggestion(word, choices));
}

Value::Items Value::items() const {
  expect(Kind::list, "a list");
  const char* const first = skip_space(start() + 1);
  return Items(*first == ']' ? Value() : moved_to(first));
}

void Value::Items::operator++() {
  const char* const next = skip_comma(skip_value(item_.start()));
  item_ = *next == ']' ? Value() : item_.moved_to(next);
}

std::size_t Value::size() const {
  expect(Kind::list, "a list");
  std::size_t count = 0;
  for (const char* at = skip_space(start() + 1); *at != ']'; at = skip_comma(skip_value(at))) {
    ++count;
  }
  return count;
}

std::vector<Member> Value::members() const {
  expect(Kind::object, "an object");
  std::vector<Member> all;
  for (const char* key = skip_space(start() + 1); *key != '}';) {
    const char* const value = skip_space(skip_space(skip_value(key)) + 1);
    all.push_back({read_string(key), moved_to(key), moved_to(value)});
    key = skip_comma(skip_value(value));
  }
  return all;
}

Value Value::find(std::string_view key) const {
  if (!*this) {
    return {};
  }
  Value found;
  for (const Member& member : members()) {
    if (member.key == key || (!found && same_ignoring_case(trimmed(member.key), key))) {
      found = member.value;
    }
  }
  return found && found.kind() != Kind::null ? found : Value();
}

Value Value::at(std::string_view key) const {
  const Value found = find(key);
  if (!found) {
    fail("needs the key " + in_quotes(key));
  }
  return found;
}

void Value::allow_keys(std::span<const std::string> keys) const {
  std::vector<bool> seen(keys.size());
  for (const Member& member : members()) {
    const auto known = std::find_if(keys.begin(), keys.end(), [&](const std::string& key) {
      return same_ignoring_case(trimmed(member.key), key);
    });
    if (known == keys.end()) {
      member.key_source.fail("has no key " + in_quotes(member.key) + suggestion(member.key, keys));
    }
    const auto index = static_cast<std::size_t>(known - keys.begin());
    if (seen[index]) {
      member.key_source.fail("has the duplicate key " + in_quotes(*known) +
                             ", spelt two ways; keep one of the two");
    }
    seen[index] = true;
  }
}

Place Value::place() const { return *this ? document_->place_of(offset_) : Place{}; }

std::string Value::path() const {
  std::string path;
  for (Value outer = *this ? document_->root() : Value(); outer.offset_ != offset_;) {
    if (outer.kind() == Kind::list) {
      std::size_t count = 0;
      for (const Value item : outer.items()) {
        if (item.offset_ > offset_) {
          break;
        }
        outer = item;
        ++count;
      }
      path += fmt::format("[{}]", count - 1);
      continue;
    }
    const std::vector<Member> all = outer.members();
    const auto holder = std::find_if(all.rbegin(), all.rend(), [&](const Member& member) {
      return member.key_source.offset_ <= offset_;
    });
    if (holder->key_source.offset_ == offset_) {
      break;  // a key has the path of its object
    }
    const std::string quoted = in_quotes(holder->key);
    path += (path.empty() ? "" : ".") + quoted.substr(1, quoted.size() - 2);
    outer = holder->value;
  }
  return path;
}

void Value::fail(std::string_view complaint) const {
  const std::string name = path();
  if (name.empty() && complaint.starts_with(": ")) {
    throw InputError(place(), std::string(complaint.substr(2)));
  }
  throw InputError(place(), fmt::format("{}{}{}", name.empty() ? "the top level" : name,
                                        complaint.starts_with(':') ? "" : " ", complaint));
}

}  // namespace invar2d::harness
