#include "io/fields.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/quoting.hpp"
#include "io/text.hpp"

namespace invar2d::harness {

ObjectFields::ObjectFields(const Value& object) : source_(object) {
  if (object) {
    members_ = object.members();
  }
  std::erase_if(members_,
                [](const Member& member) { return member.value.kind() == Value::Kind::null; });
  for (Member& member : members_) {
    member.key = lower_case(trimmed(member.key));
  }
}

Value ObjectFields::operator[](std::string_view key) const {
  for (const Member& member : members_) {
    if (member.key == key) {
      return member.value;
    }
  }
  return {};
}

std::optional<double> ObjectFields::number(std::string_view key) const {
  const Value value = (*this)[key];
  return value ? std::optional(value.number()) : std::nullopt;
}

std::optional<Vec2> ObjectFields::vector(std::string_view key) const {
  const Value value = (*this)[key];
  return value ? std::optional(read_vector(value)) : std::nullopt;
}

std::string ObjectFields::text(std::string_view key) const {
  const Value value = (*this)[key];
  return value ? value.text() : "";
}

std::string ObjectFields::word(std::string_view key) const {
  return lower_case(trimmed(text(key)));
}

std::vector<Value> ObjectFields::items(std::string_view key) const {
  std::vector<Value> all;
  if (const Value list = (*this)[key]) {
    for (const Value item : list.items()) {
      all.push_back(item);
    }
  }
  return all;
}

const Member& ObjectFields::one_of(std::span<const std::string_view> keys) const {
  const Member* found = nullptr;
  for (const Member& member : members_) {
    if (std::find(keys.begin(), keys.end(), member.key) == keys.end()) {
      continue;
    }
    if (found != nullptr) {
      member.key_source.fail(fmt::format("has both {} and {}, but takes only one of them",
                                         in_quotes(found->key), in_quotes(member.key)));
    }
    found = &member;
  }
  if (found == nullptr) {
    std::string names;
    for (const std::string_view key : keys) {
      names += (names.empty() ? "" : ", ") + in_quotes(key);
    }
    source_.fail("needs one of the keys " + names);
  }
  return *found;
}

void ObjectFields::refuse(std::initializer_list<std::string_view> keys,
                          std::string_view complaint) const {
  for (const std::string_view key : keys) {
    if (const Value value = (*this)[key]) {
      value.fail(complaint);
    }
  }
}

std::string warning_at(const Value& source, std::string_view complaint) {
  return fmt::format("{}: {} {}", to_string(source.place()), source.path(), complaint);
}

Vec2 read_vector(const Value& value) {
  if (value.size() != 2) {
    value.fail("must be a list of two numbers, such as [3, 4]");
  }
  Value::Items item = value.items();
  const double x = (*item).number();
  ++item;
  return {x, (*item).number()};
}

}  // namespace invar2d::harness
