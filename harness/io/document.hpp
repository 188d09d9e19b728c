#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/errors.hpp"
#include "io/json.hpp"

// JSON as people write it, read in place: a value is only an offset into the checked text. So
// every value knows its line, and a file costs no more memory than its own size.

namespace invar2d::harness {

inline constexpr std::size_t max_json_depth = 64;

class Document;
struct Member;

/// A value in a `Document`, which must outlive it. A getter that meets the wrong kind of value
/// throws an `InputError` with the place and the path.
class Value {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, text, list, object };
  class Items;

  /// No value: false in a condition. Only `fail`, `place`, `path` and `find` may be called on it.
  Value() = default;
  Value(const Document* document, std::size_t offset) : document_(document), offset_(offset) {}
  explicit operator bool() const { return document_ != nullptr; }

  [[nodiscard]] Kind kind() const;
  /// Numbers and truth values may be in quotes, and a whole number may be written 120.0.
  [[nodiscard]] double number() const;
  [[nodiscard]] std::uint64_t whole(std::uint64_t most = UINT64_MAX) const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;
  /// The index of the text among `choices`, in any letter case.
  [[nodiscard]] std::size_t choice(std::span<const std::string> choices) const;

  /// Of a list: `for (const Value item : list.items())`.
  [[nodiscard]] Items items() const;
  [[nodiscard]] std::size_t size() const;
  /// Of an object, in the order written.
  [[nodiscard]] std::vector<Member> members() const;
  /// The member with that key in any letter case. No value if there is none, or if it is null.
  [[nodiscard]] Value find(std::string_view key) const;
  /// Like `find`, but fails if there is none.
  [[nodiscard]] Value at(std::string_view key) const;
  /// Fails at the first key that is not among `keys`, and names the nearest one. Also fails at two
  /// keys that differ only in letter case.
  void allow_keys(std::span<const std::string> keys) const;

  /// As written.
  [[nodiscard]] std::string_view source() const;
  [[nodiscard]] Json to_json() const;
  // These search the document: they are for messages.
  [[nodiscard]] Place place() const;
  /// Such as "bodies[2].shape".
  [[nodiscard]] std::string path() const;
  /// Throws "file:line:column: PATH COMPLAINT"; a complaint that starts with ":" has no space.
  [[noreturn]] void fail(std::string_view complaint) const;

 private:
  friend class Document;
  void expect(Kind wanted, std::string_view name) const;
  [[noreturn]] void fail_kind(std::string_view name) const;
  [[nodiscard]] const char* start() const;
  [[nodiscard]] Value moved_to(const char* position) const;

  const Document* document_ = nullptr;
  std::size_t offset_ = 0;
};

struct Member {
  std::string key;
  Value key_source;
  Value value;
};

class Value::Items {
 public:
  explicit Items(Value first) : item_(first) {}
  [[nodiscard]] Items begin() const { return *this; }
  [[nodiscard]] static std::nullptr_t end() { return nullptr; }
  bool operator!=(std::nullptr_t) const { return static_cast<bool>(item_); }
  Value operator*() const { return item_; }
  void operator++();

 private:
  Value item_;
};

/// Checked JSON text. It may have comments and trailing commas. Duplicate keys, deep nesting and
/// numbers out of range are refused.
class Document {
 public:
  /// How messages say where a value is. Text that a program wrote has no lines to look up.
  enum class Places : std::uint8_t { lines, keys };

  /// `text` is decoded already (io/text_file.hpp). Messages call it `file`.
  Document(std::string text, std::string file, Places places = Places::lines);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  [[nodiscard]] Value root() const;
  [[nodiscard]] const std::string& file() const { return file_; }

  /// The value at a dotted path, if any. An item of a list goes by its index or its "name".
  [[nodiscard]] Value find(std::string_view path) const;
  /// Sets the value at a dotted path such as "populations.0.count", making the objects on the
  /// way. `value` is JSON, or else a string. Messages about it name `origin` in place of a line.
  /// Values taken before this call are no longer valid.
  void set(std::string_view path, std::string_view value, const std::string& origin);

 private:
  friend class Value;
  struct Edit {
    std::size_t offset = 0;
    std::size_t removed = 0;
    std::size_t inserted = 0;
    std::string origin;
  };

  /// The place of every so many bytes of the file, so that none is counted from its start.
  struct Milestone {
    std::size_t line = 1;
    std::size_t column = 1;
  };
  static constexpr std::size_t milestone_distance = 1024;

  static Milestone past(Milestone start, std::string_view text);
  [[nodiscard]] Place place_of(std::size_t offset) const;
  void replace(std::size_t offset, std::size_t size, const std::string& text,
               const std::string& origin);

  std::string text_;
  std::string file_;
  Places places_;
  std::vector<Edit> edits_;
  std::string unedited_;  ///< once there are edits
  std::vector<Milestone> milestones_ = std::vector<Milestone>(1);
};

/// For stored formats that need no places afterwards. Bad text is an `InputError`.
[[nodiscard]] Json parse_json(std::string text, std::string file);

}  // namespace invar2d::harness
