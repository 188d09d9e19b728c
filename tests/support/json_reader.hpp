#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/document.hpp"

namespace invar2d::test {

/// Reads a command's JSON output, at a small part of nlohmann-json's compile time. A key that is
/// missing, or a value of another kind, throws.
class JsonReader {
 public:
  explicit JsonReader(const std::string& text)
      : document_(std::make_shared<harness::Document>(text, "output")), value_(document_->root()) {}

  JsonReader operator[](const std::string& key) const { return {document_, value_.at(key)}; }
  [[nodiscard]] bool has(const std::string& key) const {
    return static_cast<bool>(value_.find(key));
  }

  [[nodiscard]] double number() const { return value_.number(); }
  [[nodiscard]] bool flag() const { return value_.boolean(); }
  [[nodiscard]] std::string text() const { return value_.text(); }
  [[nodiscard]] std::string source() const { return std::string(value_.source()); }

  [[nodiscard]] std::vector<JsonReader> items() const {
    std::vector<JsonReader> items;
    for (const harness::Value item : value_.items()) {
      items.push_back({document_, item});
    }
    return items;
  }

  [[nodiscard]] std::vector<std::string> texts() const {
    std::vector<std::string> texts;
    for (const JsonReader& item : items()) {
      texts.push_back(item.text());
    }
    return texts;
  }

  /// The first item of a list whose `key` is `text`.
  [[nodiscard]] JsonReader where(const std::string& key, const std::string& text) const {
    for (const JsonReader& item : items()) {
      if (item[key].text() == text) {
        return item;
      }
    }
    value_.fail("has no item whose " + key + " is " + text);
  }

 private:
  JsonReader(std::shared_ptr<const harness::Document> document, harness::Value value)
      : document_(std::move(document)), value_(value) {}

  std::shared_ptr<const harness::Document> document_;
  harness::Value value_;
};

}  // namespace invar2d::test
