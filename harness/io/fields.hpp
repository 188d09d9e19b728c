#pragma once

#include <initializer_list>
#include <invar2d/error.hpp>
#include <invar2d/math.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/document.hpp"

namespace invar2d::harness {

/// The members of an object, listed once for many look-ups. A null counts as left out.
class ObjectFields {
 public:
  /// `object` may be no value, which has no members.
  explicit ObjectFields(const Value& object);

  [[nodiscard]] const Value& source() const { return source_; }
  /// Their keys are in lower case.
  [[nodiscard]] const std::vector<Member>& members() const { return members_; }
  [[nodiscard]] Value operator[](std::string_view key) const;

  [[nodiscard]] std::optional<double> number(std::string_view key) const;
  [[nodiscard]] std::optional<Vec2> vector(std::string_view key) const;
  /// Empty if left out.
  [[nodiscard]] std::string text(std::string_view key) const;
  /// The text of a choice, in lower case.
  [[nodiscard]] std::string word(std::string_view key) const;
  [[nodiscard]] std::vector<Value> items(std::string_view key) const;

  /// The one of `keys` that is there. Fails if none is, or more than one.
  [[nodiscard]] const Member& one_of(std::span<const std::string_view> keys) const;
  [[nodiscard]] const Member& one_of(std::initializer_list<std::string_view> keys) const {
    return one_of(std::span(keys.begin(), keys.size()));
  }
  /// Fails with `complaint` at the first of `keys` that is there.
  void refuse(std::initializer_list<std::string_view> keys, std::string_view complaint) const;

 private:
  Value source_;
  std::vector<Member> members_;
};

/// Runs `call`, and gives an error of the core the place of the value that led to it.
template <class Call>
auto located(const Value& source, const Call& call) {
  try {
    return call();
  } catch (const Error& error) {
    source.fail(std::string(": ") + error.what());
  }
}

[[nodiscard]] Vec2 read_vector(const Value& value);

/// A warning's text, in the form of an error's.
[[nodiscard]] std::string warning_at(const Value& source, std::string_view complaint);

}  // namespace invar2d::harness
