#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "io/errors.hpp"

namespace invar2d::harness {

struct XmlElement {
  std::string_view tag;
  std::string attributes;  ///< names and values in turn, each ended by a zero byte
  std::string text;        ///< all that stands between its tags, but for its children's
  const XmlElement* first_child = nullptr;
  const XmlElement* next_sibling = nullptr;
  std::size_t offset = 0;  ///< of its "<"

  [[nodiscard]] std::optional<std::string_view> attribute(std::string_view name) const;
  /// The first of that tag, or else one without a tag, attributes or children.
  [[nodiscard]] const XmlElement& child(std::string_view child_tag) const;
  [[nodiscard]] bool exists() const { return !tag.empty(); }
};

/// Expands no entity and opens no other file.
class XmlDocument {
 public:
  /// `text` is UTF-8, whatever it declares. If it is not well formed, that is an `InputError`.
  XmlDocument(std::string text, std::string file);
  XmlDocument(const XmlDocument&) = delete;
  XmlDocument& operator=(const XmlDocument&) = delete;

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] const XmlElement& root() const { return elements_.front(); }
  [[nodiscard]] Place place_of(std::size_t offset) const;

 private:
  struct Builder;

  std::string text_;
  std::string file_;
  std::set<std::string, std::less<>> tags_;
  std::deque<XmlElement> elements_;
};

}  // namespace invar2d::harness
